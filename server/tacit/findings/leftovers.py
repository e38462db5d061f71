"""Leftovers: lines that still hold a name, key or version that the change removed, replaced or redefined."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE, Cause, whole_file
from tacit.findings.search import COMMON, Claim, Finder, Search, quoted
from tacit.findings.syntax import defined_in, folded, is_comment, is_distinctive, names_in, whole_word
from tacit.ranking.tokens import hashed

_MOST_NAMES = 400
_MOST_USES = 40
_MOST_CLAIMS = 90


class _Signals(NamedTuple):
    removals: int
    hunks: int
    additions: int
    remaining: int
    remaining_here: int
    files: int
    done: float
    defined: bool
    redefined: bool
    replaced: bool
    replaced_by_new: bool
    replacement_near: bool
    distinctive: bool
    version: bool
    file_name: bool
    in_code: bool
    same_spelling: bool
    same_file: bool
    same_function: bool
    defines: bool
    only_name: bool


@dataclass
class _Name:
    spelled: str
    cause: Cause
    removals: int = 0
    hunks: int = 0
    additions: int = 0
    defined: bool = False
    redefined: bool = False
    in_code: bool = False
    file_name: bool = False
    replacement: str | None = None

    @property
    def reason(self) -> str:
        name = quoted(self.spelled)
        if self.file_name:
            change = self.cause.change
            return f"you {'deleted' if change.new is None else 'moved'} {change.old_path}, and {name} is still here"
        if self.replacement:
            return f"you replaced {name} with {quoted(self.replacement)} at {self.cause.where}, but not here"
        if self.redefined:
            return f"you changed how {name} is defined at {self.cause.where}, and it is used here"
        return f"you removed {'the definition of ' * self.defined}{name} at {self.cause.where}, but it is still here"


class Leftovers(Finder):
    SIGNALS = _Signals._fields

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        names = _removed(search)
        hits, files = search.lookup(hashed(names)), search.files_holding(names).tolist()
        news = [folded(name.replacement or name.spelled) for name in names.values()]
        known = search.files_holding(news).tolist()
        ranked = []
        for number, name in enumerate(names.values()):
            if hits.counts[number] and (files[number] <= COMMON or name.defined or not known[number]):
                lines = hits.of(number)
                lines = lines[search.distance[lines] > 0]
                done = name.removals / (name.removals + name.additions + len(lines) + files[number] / 4)
                sure = 1 + name.defined + bool(name.replacement) + (not known[number]) + name.file_name
                ranked.append((done * sure * (0.5 + is_distinctive(name.spelled)), number, name, lines))
        for strength, number, name, lines in sorted(ranked, key=lambda each: -each[0]):
            home = search.start_of.get(name.cause.path, -1)
            own = min(home + name.cause.hunk.new_start, search.size - 1)
            # Of a common name, only the uses near its removal are likely to be the same thing.
            for line in sorted(lines.tolist(), key=lambda line: abs(line - own) if home >= 0 else 0)[:_MOST_USES]:
                if len(self.claims) >= _MOST_CLAIMS:
                    return
                path, text, row = search.at(line)
                written = text.lines[row]
                if len(written) > LONGEST_LINE or not (spelled := names_in(written).get(folded(name.spelled))):
                    continue
                same = spelled == name.spelled or bool(whole_word(name.spelled).search(written))
                nearby = "\n".join(text.lines[max(row - 3, 0) : row + 4])
                signals = _Signals(
                    *(name.removals, name.hunks, name.additions, len(lines)),
                    remaining_here=int((search.file[lines] == search.file[line]).sum()),
                    files=files[number],
                    done=name.removals / (name.removals + len(lines)),
                    defined=name.defined,
                    redefined=name.redefined,
                    replaced=bool(name.replacement),
                    replaced_by_new=not known[number],
                    replacement_near=bool(name.replacement and name.replacement in nearby),
                    distinctive=is_distinctive(name.spelled),
                    version=name.spelled[0].isdigit(),
                    file_name=name.file_name,
                    in_code=name.in_code,
                    same_spelling=same,
                    same_file=path == name.cause.path,
                    same_function=home >= 0 and search.function[line] == search.function[own],
                    defines=folded(spelled) in defined_in(written),
                    only_name=hits.counts[number] == 1,
                )
                new = rewrite.renamed(written, name.spelled, name.replacement) if name.replacement else written
                edit = rewrite.edit_of(text.lines, row, 1, [new])
                reason = name.reason if same else _respelled(spelled, name)
                subject = name.spelled if same else f"{name.spelled} {spelled}"
                weight = strength * (1 if same else 0.5)
                self.claim(Claim("leftover", subject, path, row, written, name.cause, reason, edit, weight, signals))


def _respelled(spelled: str, name: _Name) -> str:
    """Replacing one spelling has not replaced the other."""
    deed = "replaced" if name.replacement else "changed" if name.redefined else "removed"
    return f"{quoted(spelled)} is named like {quoted(name.spelled)}, which you {deed} at {name.cause.where}"


def _gains_a_default(old: str, new: str) -> bool:
    """An optional parameter asks nothing of the callers."""
    return "(" in old and new.count("=") - old.count("=") == new.count(",") - old.count(",") > 0


def _removed(search: Search) -> dict[bytes, _Name]:
    names: dict[bytes, _Name] = {}
    added: dict[bytes, int] = {}
    for cause in search.causes:
        new = [line[:LONGEST_LINE] for line in cause.new]
        kept = {name for line in new for name in names_in(line)}
        redefined = {name for line in new for name in defined_in(line)}
        seen = set()
        for position, line in enumerate(line[:LONGEST_LINE] for line in cause.old):
            became = new[cause.pairs[position]] if position in cause.pairs else ""
            defined = set() if _gains_a_default(line, became) else defined_in(line)
            for key, spelled in names_in(line).items():
                if (key in kept and key not in defined) or (key not in names and len(names) >= _MOST_NAMES):
                    continue
                name = names.setdefault(key, _Name(spelled, cause))
                replacement = cause.replacements.get(spelled)
                if (key in defined or replacement) and not (name.defined or name.replacement):
                    name.spelled, name.cause, name.replacement = spelled, cause, replacement
                    name.defined, name.redefined = key in defined, key in defined and key in redefined
                name.removals += 1
                name.hunks += key not in seen
                name.in_code = name.in_code or not is_comment(cause.path, line)
                seen.add(key)
        for key in kept:
            added[key] = added.get(key, 0) + 1
    for change in search.query.edits:
        if change.new is None or change.path != change.old_path:
            was, now = (
                path.rpartition("/")[2].lstrip(".").partition(".")[0] for path in (change.old_path, change.path)
            )
            if was:
                moved = _Name(was, whole_file(change), 1, 1, file_name=True, replacement=now if now != was else None)
                names[folded(was)] = moved
    for key, name in names.items():
        name.additions = added.get(key, 0)
    return {key: name for key, name in names.items() if key not in search.aliased}
