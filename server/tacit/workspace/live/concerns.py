"""Has the worker keep a folder's concerns up to date."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.common.progress import Progress
from tacit.settings.schema import Settings
from tacit.workspace.live import tasks
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.state import Inputs
from tacit.workspace.live.worker import Worker

if TYPE_CHECKING:
    from tacit.concerns.snapshot import Snapshot

AFTER_SAVE_SECONDS = 0.25
"""The save's own answer goes first."""


class LiveConcerns:
    def __init__(self, root: Path, cache: Path, inputs: Inputs, worker: Worker, post: Callable[..., None]) -> None:
        self.job = Job("finding concerns", self._update, post)
        self.after: Job | None = None
        """Work waits for this job."""
        self.problems: list[str] = []
        self._root, self._cache, self._inputs, self._worker, self._post = root, cache, inputs, worker, post
        self._name = uuid.uuid4().hex
        self._wanted: tuple[Settings, str | None] | None = None
        self._tried: object = None
        self._edited: set[str] = set()
        self._fitted = False

    def follow(self, settings: Settings, head: str | None) -> None:
        """Nothing is done before the first call."""
        self._wanted = settings, head
        if self._wanted != self._tried:
            self.job.request()

    def refresh(self) -> None:
        """Looks at every file again."""
        self._tried = None
        self.job.request()

    def edited(self, paths: Iterable[str]) -> None:
        self._edited.update(paths)
        if self._edited:
            self.job.request(AFTER_SAVE_SECONDS)

    def close(self) -> None:
        self._worker.notify(tasks.drop_concerns, self._name)

    async def _update(self, progress: Progress) -> None:
        if self.after:
            await self.after.finished()
        paths = sorted(self._edited) if self._tried == self._wanted else None
        self._tried, self._edited, revision = self._wanted, set(), self._inputs.revision

        def receive(result: tuple[Snapshot | None, list[str]]) -> None:
            snapshot, self.problems = result
            if snapshot is None:
                return self._post()
            self._fitted = True
            return self._post(concerns=snapshot, concerns_revision=revision)

        # A save does not start again a first fit that failed or was cancelled.
        if self._wanted and (paths is None or (paths and self._fitted)):
            arguments = self._name, self._root, self._cache, replace(self._wanted[0]), paths
            await self._worker.call(tasks.update_concerns, *arguments, progress=progress, receive=receive)
            self._post(concerns_revision=revision)
