"""Says why one symbol of a file is suggested, and not another."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from tacit.common.wording import counted
from tacit.findings.records import Evidence
from tacit.ranking import tokens
from tacit.ranking.edits import FileChange
from tacit.ranking.reasons import Describe, Reason, rule_text
from tacit.ranking.symbols.change import ChangedFile
from tacit.ranking.symbols.contents import folded_name
from tacit.ranking.symbols.signals import SymbolSignals
from tacit.source.symbols import REMAINDER

# For some of the change's groups of tokens: how much a hit tells a reader, and how to say it.
_IN_THE_BODY = {
    "lost": (8.0, "still uses `{}`, whose definition you removed"),
    "resigned": (3.0, "uses `{}`, whose definition you changed"),
    "gone": (2.0, "still uses `{}`, which you removed"),
    "calls": (1.0, "uses `{}`, which you edited"),
    "kept": (0.6, "uses `{}`, as your changed lines do"),
    "added": (0.5, "uses `{}`, as the lines that you added do"),
}
_IN_THE_NAME = {
    "named_added": (0.6, "is used by the lines that you added"),
    "named_removed": (0.6, "was used by the lines that you removed"),
    "called": (0.2, "is used by the code that you edited"),
}
_SPELLED = re.compile(r"\w+")
_LIKE_CODE = re.compile(r"_|.[A-Z]")
_PLAIN_WORD = 0.2
_LONGEST_QUOTE = 60
_MOST_RULES = 2

Weighed = Iterator[tuple[float, Reason]]


def artifact_name(path: str, symbol: str) -> str:
    return path if symbol == REMAINDER else f"{path}::{symbol}"


def first_edited_line(file: ChangedFile, name: str) -> int | None:
    """Where the first hunk in a symbol starts, counted from 0."""
    old, new = file.old.owners, file.new.owners
    for old_start, old_end, new_start, new_end in file.edit.hunks:
        if name in new[new_start:new_end] or file.old_name(name) in old[old_start:old_end]:
            return new_start
    return None


def symbol_reasons(
    signals: SymbolSignals, row: int, fallback: FileChange, describe: Describe
) -> list[tuple[float, Reason]]:
    """Best first, each with how telling it is. `fallback` is the edit to blame where no single one is."""
    found = (
        *_rules(signals, row, describe),
        *_mentions(signals, row, fallback),
        *_names(signals, row, fallback),
        *_habits(signals, row, fallback),
    )
    return sorted(found, key=lambda pair: -pair[0])


def _value(signals: SymbolSignals, row: int, name: str) -> float:
    return float(signals.matrix[row, signals.names.index(name)])


def _rules(signals: SymbolSignals, row: int, describe: Describe) -> Weighed:
    past = signals.past
    antecedents = list(past.antecedents.items())
    for position in np.argsort(-past.confidence[row], kind="stable")[:_MOST_RULES]:
        artifact, places = antecedents[position]
        shared = np.intersect1d(past.voters[past.votes[row] > 0], places)
        if len(shared):
            file, name = signals.change.artifacts[artifact]
            rest = f"the top level of {file.edit.path}" if file.new.symbols else file.edit.path
            text = rule_text(f"`{name}`" if name else rest, len(shared), len(places), lately=True)
            antecedent = (artifact_name(file.edit.path, name),)
            evidence = Evidence("rule", text, antecedent, len(shared), len(places), describe(shared))
            weight = past.confidence[row, position] * min(len(shared), 4)
            yield weight, Reason(evidence, file.edit, first_edited_line(file, name))


def _mentions(signals: SymbolSignals, row: int, fallback: FileChange) -> Weighed:
    owner = signals.owner[row]
    contents = signals.sources[owner].contents
    text = contents.texts[row - signals.starts[owner]]
    groups = {group: how for group, how in _IN_THE_BODY.items() if _value(signals, row, group)}
    spelled = {**_spellings(text)} if groups else {}
    spelled.pop(folded_name(signals.symbols[row]), None)
    clues = []
    for group, (weight, wording) in groups.items():
        shared = sorted(signals.change.groups[group][0] & spelled.keys())
        for item, rarity in zip(shared, signals.rarity(contents, shared).tolist(), strict=True):
            plain = group not in ("lost", "resigned", "calls") and not _LIKE_CODE.search(spelled[item])
            clues.append((weight * rarity * (_PLAIN_WORD if plain else 1), "identifier", wording, spelled[item], item))
    removed = signals.change.groups["removed_line"][0]
    for line in text.split("\n") if _value(signals, row, "removed_line") else ():
        for item in tokens.lines(line.encode()) & removed:
            weight = min(3 * _value(signals, row, "removed_line"), len(item) / 20)
            clues.append((weight, "line", "has the line `{}`, which you changed elsewhere", line.strip(), item))
    if clues:
        weight, kind, wording, quote, item = max(clues)
        edit, start = _origin(signals, item) or (fallback, None)
        quote = quote if len(quote) <= _LONGEST_QUOTE else f"{quote[: _LONGEST_QUOTE - 1]}…"
        yield weight, Reason(Evidence(kind, wording.format(quote), (edit.path,)), edit, start)


@lru_cache(32)
def _spellings(text: str) -> dict[bytes, str]:
    return {tokens.fold(name.encode()): name for name in sorted(set(_SPELLED.findall(text)))}


def _origin(signals: SymbolSignals, item: bytes) -> tuple[FileChange, int | None] | None:
    """The edit and hunk that a token of the change came from."""
    for file in signals.change.files:
        edit, diff = file.edit, file.edit.diff
        for name in file.names:
            if item in (folded_name(name), folded_name(file.old_name(name))):
                return edit, first_edited_line(file, name)
        if item in diff.removed_names or item in diff.added_names or item in diff.removed_lines:
            for old_start, old_end, new_start, new_end in edit.hunks:
                both = b"\n".join(edit.before.lines[old_start:old_end] + edit.after.lines[new_start:new_end])
                if item in tokens.names(both) or item in tokens.lines(both):
                    return edit, new_start
    return None


def _names(signals: SymbolSignals, row: int, fallback: FileChange) -> Weighed:
    own = signals.symbols[row]
    if own == REMAINDER:
        return
    title = folded_name(own)
    for file in signals.change.files if _value(signals, row, "namesake") + _value(signals, row, "title_holds") else ():
        for name in filter(None, file.names):
            if folded_name(name) in title:
                evidence = Evidence("path", f"is named like `{name}`", (artifact_name(file.edit.path, name),))
                yield 0.7, Reason(evidence, file.edit, first_edited_line(file, name))
                return
    for group, (weight, text) in _IN_THE_NAME.items():
        if title in signals.change.groups[group][0]:
            edit, start = _origin(signals, title) or (fallback, None)
            yield weight, Reason(Evidence("identifier", text, (edit.path,)), edit, start)
            return


def _habits(signals: SymbolSignals, row: int, fallback: FileChange) -> Weighed:
    edits, total = (int(_value(signals, row, name)) for name in ("edits", "file_edits"))
    if edits:
        text = f"changed in {edits} of the last {counted(total, 'commit')} to its file"
        yield edits / (total + 2) / 2, Reason(Evidence("habit", text, (), edits, total), fallback)
    if signals.symbols[row] == REMAINDER and _value(signals, row, "own_new_calls"):
        yield (
            0.5,
            Reason(Evidence("identifier", "may lack an import: your lines use a name new to this file"), fallback),
        )
    if signals.sources[signals.owner[row]].changed:
        yield 0, Reason(Evidence("path", "is in a file that you changed"), fallback)
