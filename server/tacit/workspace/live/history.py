"""Follows git and the settings, on a thread that may take its time."""

from __future__ import annotations

import copy
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.common.errors import Cancelled, TacitError
from tacit.common.progress import Progress
from tacit.workspace.live.board import Board
from tacit.workspace.live.concerns import LiveConcerns
from tacit.workspace.live.lane import Lane
from tacit.workspace.live.suggestions import LiveSuggestions
from tacit.workspace.live.symbols import LiveSymbols

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

    from tacit.workspace.change import Change
    from tacit.workspace.workspace import Workspace

SKETCH_DEPTH = 1000
"""Commits that are read for a first answer, when there is more than this to read."""
PATIENT_SECONDS, FEW_STEPS = 0.3, 50
"""A smaller first index gives way to a sketch too, once it has taken this long and has more than this left."""
GIT_SECONDS = 0.015
"""One git command writes several files. We look when it has been quiet for this long."""
REBASE_SECONDS = 0.4
_TASK = "reading the history"


class _TooMuchToRead(Cancelled):
    pass


class LiveHistory:
    def __init__(
        self, root: Path, board: Board, suggestions: LiveSuggestions, symbols: LiveSymbols, concerns: LiveConcerns
    ) -> None:
        self.indexed: Workspace | None = None
        """A copy of the workspace as it was last indexed, which further indexing leaves alone."""
        self.sketching = False
        self._root = root
        self._board = board
        self._suggestions = suggestions
        self._symbols = symbols
        self._concerns = concerns
        self._lane = Lane("history")
        self._overrides: Mapping[str, object] = {}
        self._workspace: Workspace | None = None
        self._watcher: BaseObserver | None = None
        self._indexed_for: object = None
        self._change: Change | None = None

    def configure(self, overrides: Mapping[str, object]) -> None:
        self._overrides = overrides
        self.look("settings")

    def look(self, cause: str, delay: float = 0) -> None:
        """Each cause has its own delay, so that a stream of one cannot put off another."""
        self._lane.schedule(cause, self._catch_up, delay)

    def caught_up(self) -> Future[None]:
        """Raises the TacitError that stands in the way, if one does."""

        def catch_up() -> None:
            self._catch_up()
            for problem in self._board.problems_of(_TASK):
                raise TacitError(problem)

        return self._lane.ask(catch_up)

    def rebuild(self) -> None:
        def forget() -> None:
            if self._workspace:
                self._workspace.store.clear()
            self._workspace = self._indexed_for = None
            self._concerns.forget()
            self._catch_up()

        self._lane.schedule("rebuild", forget)

    def close(self) -> None:
        self._lane.schedule("close", lambda: self._watcher.stop() if self._watcher else None)
        self._lane.close()

    def _catch_up(self) -> None:
        if self._board.closed:
            return
        with self._board.task(_TASK) as progress:
            try:
                self._read(self._workspace or self._open(), progress)
            finally:
                self.sketching = False
        for problem in self._board.problems_of(_TASK):
            self._suggestions.withdraw(problem)

    def _open(self) -> Workspace:
        from tacit.workspace.live.watch import watch
        from tacit.workspace.workspace import Workspace

        workspace = Workspace.open(self._root)
        git_dir = workspace.repository.git_dir

        def git_moved() -> None:
            rebasing = any((git_dir / name).exists() for name in ("rebase-merge", "rebase-apply"))
            self.look("git", REBASE_SECONDS if rebasing else GIT_SECONDS)

        self._watcher = self._watcher or watch(workspace.repository, git_moved, lambda: self.look("settings", 0.1))
        self._workspace = workspace
        return workspace

    def _read(self, workspace: Workspace, progress: Progress) -> None:
        self._board.complain("settings", workspace.configure(self._overrides))
        self._board.post(settings=workspace.settings)
        read_at = time.monotonic()
        change = workspace.change()

        def hand_over() -> None:
            # If HEAD has moved meanwhile, the watcher has asked for another look.
            if self.indexed and self.indexed.history and self.indexed.history.commit == change.base:
                self._suggestions.adopt(self.indexed, change, read_at)

        wanted = change.head, change.base, workspace.repository.graph_digest(), workspace.settings
        if wanted != self._indexed_for:
            self._index(workspace, progress, hand_over)
            self._indexed_for = wanted
            self._concerns.refresh(workspace.store)
        elif self._change:
            before, after = self._change.files, change.files
            self._concerns.saved([path for path in {*before, *after} if before.get(path) != after.get(path)])
        self._change = change
        hand_over()

    def _index(self, workspace: Workspace, progress: Progress, hand_over: Callable[[], None]) -> None:
        started = time.monotonic()

        def impatient(stage: str, done: int, total: int) -> None:
            if total - done > (SKETCH_DEPTH if time.monotonic() - started < PATIENT_SECONDS else FEW_STEPS):
                raise _TooMuchToRead
            progress(stage, done, total)

        try:
            workspace.index(progress if self.indexed else impatient)
        except _TooMuchToRead:
            workspace.index(progress, SKETCH_DEPTH)
            self.indexed = copy.copy(workspace)
            hand_over()
            self.sketching = True
            workspace.index(progress)
        self.indexed = copy.copy(workspace)
        self._symbols.adopt(self.indexed)
