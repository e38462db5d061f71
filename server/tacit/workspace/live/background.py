"""What the worker keeps up to date for a folder: its concerns, and the partners of its open files' symbols."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.common.progress import Progress
from tacit.findings.records import Coupling
from tacit.settings.schema import Settings
from tacit.workspace.live import tasks
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.suggestions import LiveSuggestions
from tacit.workspace.live.worker import Worker

if TYPE_CHECKING:
    from tacit.concerns.snapshot import Snapshot

MOST_PREPARED = 20
"""Of the files opened last."""


class LiveConcerns:
    def __init__(self, root: Path, cache: Path, worker: Worker, post: Callable[..., None], after: Job | None) -> None:
        """Work waits for the job `after`, since suggestions come first."""
        self.job = Job("finding concerns", self._update, post)
        self.problems: list[str] = []
        self._root, self._cache, self._worker, self._post, self._after = root, cache, worker, post, after
        self._name = uuid.uuid4().hex
        self._settings = Settings()
        self._wanted: object = None
        self._tried: object = None
        self._edited: set[str] = set()
        self._fitted = False

    def follow(self, settings: Settings, head: str | None) -> None:
        self._settings, self._wanted = settings, (settings, head)
        if self._wanted != self._tried:
            self.job.request()

    def refresh(self) -> None:
        """Looks at every file again."""
        self._tried = None
        self.job.request()

    def edited(self, paths: Iterable[str], delay: float) -> None:
        self._edited.update(paths)
        if self._edited:
            self.job.request(delay)

    def close(self) -> None:
        self._worker.notify(tasks.drop_concerns, self._name)

    async def _update(self, progress: Progress) -> None:
        if self._after:
            await self._after.finished()
        paths = sorted(self._edited) if self._tried == self._wanted else None
        self._tried, self._edited = self._wanted, set()
        # A save does not start again a first fit that failed or was cancelled.
        if self._wanted and (paths is None or (paths and self._fitted)):
            arguments = self._name, self._root, self._cache, replace(self._settings), paths
            await self._worker.call(tasks.update_concerns, *arguments, progress=progress, receive=self._receive)

    def _receive(self, result: tuple[Snapshot | None, list[str]]) -> None:
        snapshot, self.problems = result
        self._fitted |= snapshot is not None
        self._post(**{"concerns": snapshot} if snapshot else {})


class LivePartners:
    def __init__(self, suggestions: LiveSuggestions, open_paths: list[str], worker: Worker, post: Callable[[], None]):
        self.job = Job("reading symbols", self._prepare, post)
        self._suggestions, self._open, self._worker = suggestions, open_paths, worker
        self._found: dict[str, dict[str, list[Coupling]]] = {}
        self._found_for: dict[str, object] = {}

    def of(self, path: str, symbol: str) -> list[Coupling]:
        """The symbol's, or else its file's. It never waits."""
        snapshot = self._suggestions.snapshot
        return self._found.get(path, {}).get(symbol) or (snapshot.file_partners(path) if snapshot else [])

    async def _prepare(self, progress: Progress) -> None:
        from tacit.source.languages import grammar_of

        await self._suggestions.index.finished()
        workspace, snapshot = self._suggestions.workspace, self._suggestions.snapshot
        if snapshot is None or self._suggestions.quick or not workspace.settings.hovers:
            return
        wanted = snapshot.history.commit, workspace.settings
        paths = [path for path in self._open[: -MOST_PREPARED - 1 : -1] if grammar_of(path)]
        stale = [path for path in paths if path in snapshot.history.tree and self._found_for.get(path) != wanted]
        self._found = {path: self._found[path] for path in paths if path in self._found}
        self._found_for = dict.fromkeys(paths, wanted)
        if stale:  # Nobody waits for this, so it shows no progress.
            arguments = workspace.root, replace(workspace.settings), stale
            await self._worker.call(tasks.find_partners, *arguments, receive=lambda found: self._found.update([found]))
