"""Past commits with some of their symbols put back as they were."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from tacit.evaluation.replay import COMPLETE, FORGOTTEN, SPLIT, Replayed
from tacit.evaluation.study_histories import LARGEST_QUERY, withhold
from tacit.history.symbol_edits import ParsedFile
from tacit.ranking.edits import FileChange
from tacit.ranking.symbols.change import ChangedFile
from tacit.source.symbols import REMAINDER

Named = tuple[str, str]
"""A path and a symbol in it, or `REMAINDER`."""


@dataclass(frozen=True)
class SymbolCase:
    scenario: str
    edits: tuple[FileChange, ...]
    withheld: frozenset[Named]


def symbol_cases(replayed: Replayed, seed: int = 1) -> Iterator[SymbolCase]:
    """The three scenarios of `Replayed.cases`, over symbols. Only those that the commit modified can be withheld."""
    files = [ChangedFile(edit) for edit in replayed.edits]
    changed = sum(len(file.names) for file in files)
    modified = [(file.edit.path, name) for file in files for name in modified_names(file)]
    if modified and 1 < changed <= LARGEST_QUERY:
        withheld = withhold(modified, changed, random.Random(f"{seed}{replayed.commit.sha}"))
        for scenario, some in ((SPLIT, withheld), (FORGOTTEN, withheld[:1])):
            edits = _without(files, some)
            if edits:
                yield SymbolCase(scenario, edits, frozenset(some))
    yield SymbolCase(COMPLETE, replayed.edits, frozenset())


def modified_names(file: ChangedFile) -> list[str]:
    edit = file.edit
    if edit.old is None or edit.new is None or edit.path != edit.old_path:
        return []
    return [name for name in file.names if name in file.old.digests and name in file.new.digests]


def _without(files: list[ChangedFile], withheld: list[Named]) -> tuple[FileChange, ...]:
    """Nothing, if the text that results does not differ in exactly the other symbols."""
    edits = []
    for file in files:
        names = {name for path, name in withheld if path == file.edit.path}
        if not names:
            edits.append(file.edit)
        elif rest := set(file.names) - names:
            edits.append(replace(file.edit, new=_restored(file.old, file.new, names)))
            if set(ChangedFile(edits[-1]).names) != rest:
                return ()
    return tuple(edits)


def _restored(old: ParsedFile, new: ParsedFile, names: set[str]) -> str:
    """The new text with the old lines of these symbols. A class's own lines lie in runs between its members."""
    former: dict[str, list[tuple[str, list[str]]]] = {name: [] for name in names}
    for name, following, lines in _runs(old):
        if name in names:
            former[name].append((following, lines))
    runs = _runs(new)
    last = {name: position for position, (name, _, _) in enumerate(runs)}
    text: list[str] = []
    started = set()
    for position, (name, following, lines) in enumerate(runs):
        if name in names:
            waiting = former[name]
            ahead = [member for member, _ in waiting[:-1]]
            due = ahead.index(following) + 1 if following in ahead else int(name not in started)
            due = len(waiting) if position == last[name] else due
            lines = [line for _, some in waiting[:due] for line in some]
            del waiting[:due]
            started.add(name)
        text += lines
    return "\n".join(text)


def _runs(version: ParsedFile) -> list[tuple[str, str, list[str]]]:
    """Stretches of lines, each with its symbol and the next stretch's. The first is the remainder's, if empty."""
    pairs = zip(version.owners, version.lines, strict=True)
    runs = [(name, [line for _, line in run]) for name, run in groupby(pairs, key=lambda pair: pair[0])]
    if runs[0][0] != REMAINDER:
        runs.insert(0, (REMAINDER, []))
    following = [name for name, _ in runs[1:]] + [REMAINDER]
    return [(name, after, lines) for (name, lines), after in zip(runs, following, strict=True)]
