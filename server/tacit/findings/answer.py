"""From places with probabilities to findings: which alert, in what order, and each one's reason."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tacit.findings.judged import LEAST, Judged, whole_file
from tacit.findings.records import Suggestion
from tacit.findings.search import NEAR, Read, quoted
from tacit.source.paths import Kind, generated_notice, kind_of

_CLEAR_LINE = 0.12
"""Given its file, how likely a line must be for a finding about the file to point to it."""
_WEAKEST_PLACE = 0.3
"""Against the best of its finding."""
_GENERATOR = re.compile(
    r"\b(?:by|with|using|run|from)\s+[`'\"]?([\w./-]*\w[./][\w./-]*\w|(?<=[`'\"])[^`'\"\n]+)", re.IGNORECASE
)


@dataclass(frozen=True)
class Findings:
    judged: Judged | None
    found: Sequence[Suggestion]
    """The places that were found without the judge."""
    read: Read
    threshold: float
    wants: Callable[[str], bool]
    """Whether a path may be named at all."""
    may_alert: Callable[[Suggestion], bool]

    def by_line(self, top: int) -> list[Suggestion]:
        """The places of the best `top` findings, best first."""
        facts = [one for one in self.found if one.kind != "step"]
        taken = {(one.path, one.line + step) for one in facts for step in range(-NEAR, NEAR + 1)}
        settled = {one.key for one in facts}
        judged = self.judged.lines() if self.judged else ()
        others = (one for one in judged if (one.path, one.line) not in taken and one.key not in settled)
        lines = list(self._grouped(one for one in (*self.found, *others) if self.wants(one.path)))
        files = list(self._grouped(self._files(lines, top)))
        pointed = {(one.path, one.line) for one in files} | {(one.path, one.key) for one in files}
        rest = (one for one in lines if pointed.isdisjoint({(one.path, one.line), (one.path, one.key)}))
        return self._explained(numbered(sorted([*rest, *files], key=_priority), top))

    def by_file(self, by_line: Sequence[Suggestion], top: int) -> list[Suggestion]:
        """Each file once. One that was changed already is listed only where it alerts."""
        chances = self.judged.files if self.judged else {}
        best = {path: whole_file(path, chances[path]) for path in islice(filter(self.wants, chances), top)}
        for one in reversed(by_line):
            if one.alert or one.path in chances:
                best[one.path] = replace(one, score=max(one.score, chances.get(one.path, 0)), scope="file")
        ranked = (replace(one, key=one.path) for one in sorted(best.values(), key=lambda one: -one.score))
        return [one if one.reason else self._explained([one])[0] for one in numbered(ranked, top)]

    def _files(self, lines: Sequence[Suggestion], top: int) -> Iterator[Suggestion]:
        """A file stands for itself where it says more than any of its lines."""
        best = {one.path: one for one in sorted(lines, key=_priority, reverse=True)}
        chances = self.judged.files if self.judged else {}
        for path in islice(filter(self.wants, chances), top):
            line, whole = best.get(path), whole_file(path, chances[path])
            whole = replace(whole, alert=self._alerts(whole))
            if line and line.score >= _CLEAR_LINE * whole.score:
                whole = replace(line, score=whole.score, alert=whole.alert, scope="file", key=whole.key)
            if whole.score >= LEAST and not (line and (line.alert or _priority(line) <= _priority(whole))):
                yield whole

    def _alerts(self, one: Suggestion) -> bool:
        return one.score >= self.threshold and self.may_alert(one)

    def _grouped(self, places: Iterable[Suggestion]) -> Iterator[Suggestion]:
        """A finding alerts as a whole, and leaves out places that are far weaker than its best."""
        ranked = sorted(places, key=lambda one: -one.score)
        texts = self.read(list({one.path: None for one in ranked}))
        groups: dict[str, dict[tuple[str, int], Suggestion]] = {}
        for one in ranked:
            is_output = _regenerate(one.path, texts.get(one.path, "")) is not None
            one = replace(one, key=f"generated {one.path}") if is_output else one
            group = groups.setdefault(one.key, {})
            best = next(iter(group.values()), one)
            if one is best or not (is_output or one.kind == "partner" or one.score < _WEAKEST_PLACE * best.score):
                group.setdefault((one.path, one.line), one)
        for group in groups.values():
            alert = any(map(self._alerts, group.values()))
            yield from (replace(one, alert=alert) for one in group.values())

    def _explained(self, places: Sequence[Suggestion]) -> list[Suggestion]:
        """Each place gets its finding's cause and reason, and an edit unless a better place's is in its way."""
        texts = self.read(list({one.path: None for one in places}))
        groups: dict[str, list[Suggestion]] = {}
        for one in map(self.judged.explained, places) if self.judged else places:
            if advice := _regenerate(one.path, texts.get(one.path, "")):
                one = replace(one, kind="partner", reason=f"{advice}: {one.reason}", edit=None)
            group = groups.setdefault(one.key, [])
            group.append(replace(one, edit=None) if any(_clash(one, other) for other in group[-20:]) else one)
        done = {}
        for best, *others in groups.values():
            # A sibling's last evidence is the wording that holds of all its places.
            reason = best.evidence[-1].text if others and best.kind == "sibling" else best.reason
            for one in (best, *others):
                evidence = one.evidence[:1] if one.kind == "sibling" else one.evidence
                shared = replace(
                    one, reason=reason, evidence=evidence, source=best.source, source_lines=best.source_lines
                )
                done[one.key, one.path, one.line] = shared
        return [done[one.key, one.path, one.line] for one in places]


def numbered(suggestions: Iterable[Suggestion], top: int) -> list[Suggestion]:
    numbers: dict[str, int] = {}
    each = [replace(one, finding=numbers.setdefault(one.key, len(numbers) + 1)) for one in suggestions]
    return [one for one in each if one.finding <= top]


def _priority(one: Suggestion) -> tuple[bool, float]:
    """Alerts first. Of the rest, a file helps less than a line, unless it is likely."""
    # A step's probability assumes that some call is missing, which is rarer than that some line is.
    worth = 0.4 * one.score if one.scope == "file" else 0.4 if one.kind == "step" else 1
    return not one.alert, -one.score * (1 if one.alert else worth)


def _clash(one: Suggestion, other: Suggestion) -> bool:
    """Two places may share an edit that keeps the number of lines, since making it twice does no harm."""
    first, second = one.edit, other.edit
    if not first or not second or one.path != other.path or (first == second and first.remove == len(first.insert)):
        return False
    return first.line < second.line + max(second.remove, 1) and second.line < first.line + max(first.remove, 1)


def _regenerate(path: str, text: str) -> str | None:
    """What to say of a file that a tool wrote, which is one place and is not edited by hand."""
    if kind_of(path) == Kind.LOCK:
        return "is a lock file, so regenerate it"
    if (notice := generated_notice(text)) is None:
        return None
    tool = _GENERATOR.search(notice)
    return f"is generated{f' by {quoted(tool[1])}' if tool else ''}, so regenerate it"
