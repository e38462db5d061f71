"""One work tree: its settings, its index and the questions that can be put to it."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tacit.common.arrays import Ints
from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent
from tacit.findings.records import Answer, Coupling, PastCommit
from tacit.git.repository import Repository
from tacit.history.history import History
from tacit.history.reader import HistoryReader
from tacit.history.records import read_records
from tacit.ranking.index import Index
from tacit.ranking.reasons import SHOWN_COMMITS
from tacit.settings.load import load_settings
from tacit.settings.schema import Settings
from tacit.store import Store, cache_folder
from tacit.workspace import change as changes
from tacit.workspace.advice import Adviser
from tacit.workspace.change import Change
from tacit.workspace.notes import caveats, obstacle

if TYPE_CHECKING:
    from tacit.workspace.symbols import Symbols

_COMMITS_IN_WHY = 10
_PARTNERS = 5
_LEAST_TOGETHER = 3
_LEAST_CONFIDENCE = 0.2


@dataclass(frozen=True)
class Status:
    root: str
    head: str | None
    commits: int
    transactions: int
    """Commits that couple something: not merges, bulk commits, reverts or a bot's."""
    bulk: int
    unread: int
    files: int
    shallow: bool
    partial: bool
    cache: str
    cache_bytes: int
    cache_limit: int
    cache_problem: str | None


class Workspace:
    """One thread at a time may index or suggest. Any thread may ask the rest, of the latest history."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.root = repository.root
        self.store = Store(cache_folder(repository.common_dir))
        self.settings = Settings()
        self.problems: list[str] = []
        self.history: History | None = None
        self.ranking: Index | None = None
        self._reader = HistoryReader(repository, self.store)
        self._depth: int | None = None
        self._commits: dict[str, PastCommit] = {}

    @classmethod
    def open(cls, folder: Path, overrides: Mapping[str, object] | None = None) -> Workspace:
        workspace = cls(Repository.discover(folder))
        workspace.configure(overrides)
        return workspace

    def configure(self, overrides: Mapping[str, object] | None = None) -> list[str]:
        """Reads tacit.toml again, and returns what is wrong with the settings. Call `index` to apply them all."""
        self.settings, self.problems = load_settings(self.root, overrides)
        return self.problems

    def index(self, progress: Progress = silent, depth: int | None = None) -> None:
        """Brings up to date all that a suggestion needs. With `depth`, makes a quick sketch from the newest commits."""
        self._depth = depth
        history = self.read_history(progress)
        if not self.settings.algorithm:
            self._ranking_of(history, progress)

    def read_history(self, progress: Progress = silent) -> History:
        """Brings only the history up to date, which is all that rules and couplings need."""
        return self._history_at(self._ends(None)[1], progress)

    def change(self, paths: Sequence[str] = (), staged: bool = False, base: str | None = None) -> Change:
        head, start = self._ends(base)
        return changes.read_change(self.repository, self.settings, head, start, self._tree(start), paths, staged)

    def expect_save(self, change: Change, path: str) -> None:
        changes.expect_save(self.repository, self._tree(change.base), path)

    def after_save(self, change: Change, path: str) -> Change:
        """The same change with one file read again, which is far quicker than asking git what has changed."""
        return changes.after_save(self.repository, self.settings, self._tree(change.base), change, path)

    def suggest(
        self, change: Change, level: str = "file", top: int = 10, progress: Progress = silent, faintest: float = 0
    ) -> Answer:
        """An editor passes the `faintest` probability that it would show, and so is spared the rest."""
        miner = self.settings.algorithm
        if reason := obstacle(change):
            return Answer(change.paths, (), (reason,), calibrated=not miner)
        history = self.history
        if history is None or history.commit != change.base:
            history = self._history_at(change.base, progress)
        adviser = Adviser(self.root, self.settings, change, self.describe, faintest)
        if level == "symbol":
            adviser = self._symbols.adviser(adviser, progress)
        if miner:
            found = tuple(adviser.mined(history, miner, top))
        else:
            found = tuple(adviser.learned(self._ranking_of(history, progress), top))
        found = tuple(replace(one, finding=n, key=f"{one.path}::{one.symbol}") for n, one in enumerate(found, 1))
        shallow = bool(self.repository.shallow_boundary())
        notes = caveats(self.root, change, history, self.settings, shallow, empty=not found)
        return Answer(change.paths, found, tuple(notes), calibrated=not miner)

    def why(self, first: str, second: str) -> Coupling:
        """Each side is a path, or `path::symbol`."""
        history = self.history or self.read_history()
        paths = [one if history.file_of(one) >= 0 else one.partition("::")[0] for one in (first, second)]
        for path in paths:
            if history.file_of(path) < 0:
                cause = (
                    "has no history yet" if os.path.lexists(self.root / path) else "is not a file of this repository"
                )
                raise TacitError(f"{path} {cause}")
        if paths != [first, second]:
            return self._symbols.why(history, first, second, lambda places: self.describe(places, _COMMITS_IN_WHY))
        return self._coupling(history, first, second, _COMMITS_IN_WHY)

    def prepare_partners(self, path: str, progress: Progress = silent) -> None:
        """Parses the commits that `partners` needs in order to answer for the symbols of a file."""
        if history := self.history:
            self._symbols.prepare(history, path, progress)

    def partners(self, path: str, symbol: str | None = None) -> list[Coupling]:
        """What usually changes with a symbol, or else its file, without the commits. It never waits for an index."""
        if symbol and "_symbols" in vars(self) and (found := self._symbols.partners(path, symbol, self.settings)):
            return found
        history = self.history
        if history is None or (file := history.file_of(path)) < 0:
            return []
        own = history.transactions.holding(file)
        together = np.bincount(history.transactions.members(own)[0], minlength=len(history.present)) * history.present
        usual = np.flatnonzero(together >= max(_LEAST_TOGETHER, _LEAST_CONFIDENCE * len(own)))
        others = [other for _, other in sorted((-together[number], history.paths[number]) for number in usual.tolist())]
        wanted = [
            one for one in others if one != path and not (self.settings.ignores(one) or self.settings.mutes(path, one))
        ]
        return [self._coupling(history, path, other, 0) for other in wanted[:_PARTNERS]]

    def describe(self, places: Ints, most: int = SHOWN_COMMITS) -> tuple[PastCommit, ...]:
        """The last `most` of these commits of the latest history, last first."""
        shas = self.history.shas(places[::-1][:most]) if self.history else []
        for sha, record in read_records(self.repository, self.store, [sha for sha in shas if sha not in self._commits]):
            self._commits[sha] = PastCommit(sha, record.subject, record.name, record.time)
        return tuple(self._commits[sha] for sha in shas if sha in self._commits)

    def status(self) -> Status:
        history = self.history or self.read_history()
        return Status(
            root=str(self.root),
            head=history.commit,
            commits=len(history),
            transactions=int(np.count_nonzero(history.transactions.sizes)),
            bulk=history.bulk,
            unread=history.unread,
            files=len(history.tree),
            shallow=bool(self.repository.shallow_boundary()),
            partial=self.repository.config().partial,
            cache=str(self.store.folder),
            cache_bytes=self.store.size(),
            cache_limit=self.store.limit,
            cache_problem=self.store.problem,
        )

    @cached_property
    def _symbols(self) -> Symbols:
        from tacit.workspace.symbols import Symbols

        return Symbols(self.repository, self.store)

    def _ends(self, base: str | None) -> tuple[str | None, str | None]:
        """HEAD, and the commit that changes are measured from."""
        head, base = self.repository.head(), base or self.settings.base
        return head, self.repository.fork_point(base, head) if base and head else head

    def _tree(self, commit: str | None) -> Mapping[str, str]:
        history = self.history
        return history.tree if history and history.commit == commit else self._reader.tree(commit)

    def _history_at(self, commit: str | None, progress: Progress) -> History:
        self.history = self._reader.at(commit, self.settings.largest_commit, progress, self._depth)
        return self.history

    def _ranking_of(self, history: History, progress: Progress) -> Index:
        if self.ranking is None or self.ranking.history is not history:
            self.ranking = Index(self.repository, self.store, history, self.ranking, progress, self._depth is not None)
        return self.ranking

    def _coupling(self, history: History, first: str, second: str, commits: int) -> Coupling:
        transactions = history.transactions
        one, other = (transactions.holding(history.file_of(path)) for path in (first, second))
        shared = np.intersect1d(one, other, assume_unique=True)
        total = int(np.count_nonzero(transactions.sizes))
        return Coupling(first, second, len(shared), len(one), len(other), total, self.describe(shared, commits))
