"""What is known of one commit, frozen, and the questions that it answers. Any thread may ask them."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tacit.common.arrays import Ints
from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent
from tacit.findings.records import Answer, Coupling, PastCommit
from tacit.git.repository import Repository
from tacit.history.history import History
from tacit.history.records import read_records
from tacit.ranking.index import Index
from tacit.ranking.reasons import SHOWN_COMMITS
from tacit.settings.schema import Settings
from tacit.store import Store
from tacit.workspace.advice import Adviser
from tacit.workspace.change import Change
from tacit.workspace.notes import caveats, obstacle

if TYPE_CHECKING:
    from tacit.workspace.symbols import Symbols

DEFAULT_LEVEL, DEFAULT_TOP = "line", 10
_COMMITS_IN_WHY = 10
_PARTNERS = 5
_LEAST_TOGETHER = 3
_LEAST_CONFIDENCE = 0.2


def answer_without_index(change: Change, settings: Settings) -> Answer | None:
    """The answer to a change that leaves nothing to ask."""
    reason = obstacle(change)
    return Answer(change.paths, (), (reason,), calibrated=not settings.algorithm) if reason else None


@dataclass(frozen=True, eq=False)
class IndexSnapshot:
    repository: Repository
    store: Store
    settings: Settings
    history: History
    index: Index | None = None
    """What the default ranker needs besides the history."""

    def suggest(
        self, change: Change, level: str = DEFAULT_LEVEL, top: int = DEFAULT_TOP, progress: Progress = silent
    ) -> Answer:
        """The whole answer, for the editor and the command line alike. The change's base is this snapshot's commit."""
        root, miner = self.repository.root, self.settings.algorithm
        adviser = Adviser(root, self.settings, change, self.describe, 0)
        if level == "symbol":
            adviser = self._symbols.adviser(adviser, progress)
        if miner:
            found = tuple(adviser.mined(self.history, miner, top))
        else:
            assert self.index
            found = tuple(adviser.learned(self.index, top))
        found = tuple(replace(one, finding=n, key=f"{one.path}::{one.symbol}") for n, one in enumerate(found, 1))
        shallow = bool(self.repository.shallow_boundary())
        notes = caveats(root, change, self.history, self.settings, shallow, empty=not found)
        return Answer(change.paths, found, tuple(notes), calibrated=not miner)

    def why(self, first: str, second: str) -> Coupling:
        """Each side is a path, or `path::symbol`."""
        history = self.history
        paths = [one if history.file_of(one) >= 0 else one.partition("::")[0] for one in (first, second)]
        for path in paths:
            if history.file_of(path) < 0:
                exists = os.path.lexists(self.repository.root / path)
                raise TacitError(f"{path} {'has no history yet' if exists else 'is not a file of this repository'}")
        if paths != [first, second]:
            return self._symbols.why(history, first, second, lambda places: self.describe(places, _COMMITS_IN_WHY))
        return self._coupling(first, second, _COMMITS_IN_WHY)

    def file_partners(self, path: str) -> list[Coupling]:
        """What usually changes with a file, without the commits. Quick enough for a hover."""
        history, settings = self.history, self.settings
        if (file := history.file_of(path)) < 0:
            return []
        own = history.transactions.holding(file)
        together = np.bincount(history.transactions.members(own)[0], minlength=len(history.present)) * history.present
        usual = np.flatnonzero(together >= max(_LEAST_TOGETHER, _LEAST_CONFIDENCE * len(own)))
        others = [other for _, other in sorted((-together[number], history.paths[number]) for number in usual.tolist())]
        wanted = [one for one in others if one != path and not (settings.ignores(one) or settings.mutes(path, one))]
        return [self._coupling(path, other, 0) for other in wanted[:_PARTNERS]]

    def symbol_partners(self, path: str, progress: Progress = silent) -> dict[str, list[Coupling]]:
        """The same for each symbol of a file that has any. It parses the file's recent commits."""
        from tacit.source.symbols import symbols
        from tacit.source.text import decode, read_inside

        self._symbols.prepare(self.history, path, progress)
        names = (each.name for each in symbols(path, decode(read_inside(self.repository.root, path) or b"")))
        return {name: found for name in names if (found := self._symbols.partners(path, name, self.settings))}

    def describe(self, places: Ints, most: int = SHOWN_COMMITS) -> tuple[PastCommit, ...]:
        """The last `most` of these commits, last first."""
        shas, known = self.history.shas(places[::-1][:most]), self._described
        for sha, record in read_records(self.repository, self.store, [sha for sha in shas if sha not in known]):
            known[sha] = PastCommit(sha, record.subject, record.name, record.time)
        return tuple(known[sha] for sha in shas if sha in known)

    @cached_property
    def _described(self) -> dict[str, PastCommit]:
        return {}

    @cached_property
    def _symbols(self) -> Symbols:
        from tacit.workspace.symbols import Symbols

        return Symbols(self.repository, self.store)

    def _coupling(self, first: str, second: str, commits: int) -> Coupling:
        transactions = self.history.transactions
        one, other = (transactions.holding(self.history.file_of(path)) for path in (first, second))
        shared = np.intersect1d(one, other, assume_unique=True)
        total = int(np.count_nonzero(transactions.sizes))
        return Coupling(first, second, len(shared), len(one), len(other), total, self.describe(shared, commits))
