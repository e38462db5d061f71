"""One work tree: it reads the settings, the present change and the snapshots that answer it."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent
from tacit.findings.records import Answer, Coupling
from tacit.git.files import read_blobs
from tacit.git.log import read_changes
from tacit.git.repository import Repository
from tacit.history.history import History
from tacit.history.reader import HistoryReader
from tacit.ranking.index import Index
from tacit.settings.load import load_settings
from tacit.settings.schema import Settings
from tacit.source.text import decode, is_text
from tacit.store import Store, cache_folder
from tacit.workspace import change as changes
from tacit.workspace.change import Change
from tacit.workspace.snapshot import DEFAULT_LEVEL, DEFAULT_TOP, IndexSnapshot, answer_without_index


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
    """One thread at a time may read history or take a snapshot. Any thread may read a change."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.root = repository.root
        self.store = Store(cache_folder(repository.common_dir))
        self.settings = Settings()
        self.problems: list[str] = []
        self.unload()

    @classmethod
    def open(cls, folder: Path, overrides: Mapping[str, object] | None = None) -> Workspace:
        workspace = cls(Repository.discover(folder))
        workspace.configure(overrides)
        return workspace

    def configure(self, overrides: Mapping[str, object] | None = None) -> list[str]:
        """Reads tacit.toml again, and returns what is wrong with the settings. Call `index` to apply them all."""
        self.settings, self.problems = load_settings(self.root, overrides)
        return self.problems

    def unload(self) -> None:
        """The next snapshot is built from the store, and not from the last one."""
        self.history: History | None = None
        self.ranking: Index | None = None
        self._reader = HistoryReader(self.repository, self.store)

    def snapshot(self, commit: str | None, progress: Progress = silent, depth: int | None = None) -> IndexSnapshot:
        """Costs only what differs from the last. With `depth`, a quick one of that many of the newest commits."""
        settings = self.settings
        history = self._reader.at(commit, settings.largest_commit, progress, depth)
        index = None
        if not settings.algorithm:
            index = Index(self.repository, self.store, history, self.ranking, progress, depth is not None)
        if depth is None:
            self.history, self.ranking = history, index
        return IndexSnapshot(self.repository, self.store, settings, history, index)

    def index(self, progress: Progress = silent) -> IndexSnapshot:
        """Brings up to date all that a suggestion needs."""
        return self.snapshot(self._ends(None)[1], progress)

    def read_history(self, progress: Progress = silent) -> History:
        """Brings only the history up to date, which is all that rules and couplings need."""
        self.history = self._reader.at(self._ends(None)[1], self.settings.largest_commit, progress)
        return self.history

    def history_snapshot(self) -> IndexSnapshot:
        """For every question but a suggestion."""
        return IndexSnapshot(self.repository, self.store, self.settings, self.history or self.read_history())

    def change(self, paths: Sequence[str] = (), staged: bool = False, base: str | None = None) -> Change:
        head, start = self._ends(base)
        return changes.read_change(self.repository, self.settings, head, start, self._tree(start), paths, staged)

    def expect_save(self, change: Change, path: str) -> None:
        changes.expect_save(self.repository, self._tree(change.base), path)

    def after_save(self, change: Change, path: str) -> Change:
        """The same change with one file read again, which is far quicker than asking git what has changed."""
        return changes.after_save(self.repository, self.settings, self._tree(change.base), change, path)

    def suggest(
        self, change: Change, level: str = DEFAULT_LEVEL, top: int = DEFAULT_TOP, progress: Progress = silent
    ) -> Answer:
        if answer := answer_without_index(change, self.settings):
            return answer
        if self.ranking and self.ranking.history.commit == change.base:
            snapshot = IndexSnapshot(self.repository, self.store, self.settings, self.ranking.history, self.ranking)
        else:
            snapshot = self.snapshot(change.base, progress)
        return snapshot.suggest(change, level, top, progress)

    def why(self, first: str, second: str) -> Coupling:
        return self.history_snapshot().why(first, second)

    def commit_files(self, sha: str) -> list[tuple[str, str, str]]:
        """Each path with its blob before and after."""
        for commit in list(read_changes(self.repository, _object_names(sha))):
            return [(change.path, change.old_blob, change.new_blob) for change in commit.changes]
        raise TacitError(f"no such commit: {sha}")

    def blob_text(self, blob: str) -> str:
        """Empty if it is absent, binary or too large."""
        return "".join(decode(data) for _, data in read_blobs(self.repository, _object_names(blob)) if is_text(data))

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

    def _ends(self, base: str | None) -> tuple[str | None, str | None]:
        """HEAD, and the commit that changes are measured from."""
        head, base = self.repository.head(), base or self.settings.base
        return head, self.repository.fork_point(base, head) if base and head else head

    def _tree(self, commit: str | None) -> Mapping[str, str]:
        history = self.history
        return history.tree if history and history.commit == commit else self._reader.tree(commit)


def _object_names(name: str) -> list[str]:
    return [name] if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", name) else []
