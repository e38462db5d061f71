"""What is known of one commit, frozen, and the questions that it answers. Any thread may ask them."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from tacit.common.arrays import Ints
from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent
from tacit.findings.partners import SHOWN_COMMITS
from tacit.findings.reading import BlobTexts
from tacit.findings.records import Answer, Coupling, PastCommit
from tacit.git.repository import Repository
from tacit.history.history import History
from tacit.history.records import read_records
from tacit.ranking.edits import as_text
from tacit.ranking.index import Index
from tacit.ranking.query import MOST_EDITS
from tacit.settings.schema import Settings
from tacit.source.text import read_inside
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
    reason = None if change.merge_sides and not settings.algorithm else obstacle(change)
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
        read = partial(self._saved_texts if change.named else self._texts.read, self.history.tree)
        adviser = Adviser(self.settings, change, read, self.describe, self.store)
        if not miner:
            assert self.index
            found = adviser.learned(self.index, level, top)
        elif level == "symbol":
            symbols = self._symbols.history(self.history)
            found = adviser.mined(adviser.miner(miner).symbols(symbols, change.edits[:MOST_EDITS], read, progress), top)
        else:
            found = adviser.mined(adviser.miner(miner).files(self.history, change.edits), top)
        shallow = bool(self.repository.shallow_boundary())
        notes = caveats(root, change, self.history, self.settings, shallow, empty=not found)
        return Answer(change.paths, tuple(found), tuple(notes), calibrated=not miner)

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
        return self._symbols.partners(self.history, path, self.settings, progress)

    def describe(self, places: Ints, most: int = SHOWN_COMMITS) -> tuple[PastCommit, ...]:
        """The last `most` of these commits, last first."""
        shas, known = self.history.shas(places[::-1][:most]), self._described
        for sha, record in read_records(self.repository, self.store, [sha for sha in shas if sha not in known]):
            known[sha] = PastCommit(sha, record.subject, record.name, record.time)
        return tuple(known[sha] for sha in shas if sha in known)

    def _saved_texts(self, _: object, paths: Sequence[str]) -> dict[str, str]:
        """A change that is given as paths leaves out other files that may have been edited."""
        return {path: as_text(read_inside(self.repository.root, path) or b"") for path in paths}

    @cached_property
    def _texts(self) -> BlobTexts:
        return BlobTexts(self.repository)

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
