"""Keeps a folder's concerns up to date, on a thread of their own."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.common.wording import counted
from tacit.workspace.live.board import Board
from tacit.workspace.live.lane import Lane

if TYPE_CHECKING:
    from tacit.store import Store
    from tacit.workspace.concerns import Concerns

UPDATE_SECONDS = 0.15
"""A save's or a commit's suggestions go first."""
QUIET_SECONDS = 30
"""After this long without a save, the model is stored, or fitted again if much has changed."""


class LiveConcerns:
    def __init__(self, root: Path, board: Board) -> None:
        self._root = root
        self._board = board
        self._lane = Lane("concerns", niceness=5)
        self._store: Store | None = None
        self._model: Concerns | None = None
        self._saved: set[str] = set()

    def refresh(self, store: Store) -> None:
        self._store = store
        self._lane.schedule("refresh", self._refresh, UPDATE_SECONDS if self._model else 0)

    def configure_outside_git(self, overrides: Mapping[str, object]) -> None:
        """In git, the settings and the store come with the history."""

        def configure() -> None:
            with self._board.task("reading the settings"):
                from tacit.settings.load import load_settings
                from tacit.store import Store, user_cache

                settings, problems = load_settings(self._root, overrides)
                self._board.complain("settings", problems)
                self._board.post(settings=settings)
                self._store = self._store or Store(user_cache(self._root))
            if self._model:
                self._refresh()

        self._lane.schedule("configure", configure)

    def forget(self) -> None:
        self._lane.schedule("forget", lambda: setattr(self, "_model", None))

    def rebuild_outside_git(self) -> None:
        self.forget()
        self._lane.schedule("clear", lambda: self._store.clear() if self._store else None)
        self._lane.schedule("refresh", self._refresh)

    def saved(self, paths: Collection[str]) -> None:
        if paths:
            self._saved.update(paths)
            self._lane.schedule("update", self._update, UPDATE_SECONDS)
            self._lane.schedule("quiet", self._when_quiet, QUIET_SECONDS)

    def fitted(self) -> Future[None]:
        """For someone who asks on purpose, and so will wait for the first fit."""
        return self._lane.ask(lambda: None if self._board.state.concerns else self._refresh())

    def close(self) -> None:
        self._lane.close()

    def _refresh(self) -> None:
        if self._store is None or self._board.closed:
            return
        with self._board.task("finding concerns") as progress:
            from tacit.workspace.concerns import Concerns

            if self._model:
                self._model.configure(self._board.state.settings)
            model = self._model = self._model or Concerns(self._root, self._store, self._board.state.settings)
            model.on_listing = self._tell_left_out
            initial = model.snapshot

            def step(stage: str, done: int, total: int) -> None:
                # The stored model is fit to show before the files have been checked against it.
                if model.snapshot is not initial:
                    self._post(model)
                progress(stage, done, total)

            model.refresh(step)
            self._post(model)

    def _update(self) -> None:
        paths = [self._saved.pop() for _ in range(len(self._saved))]
        if self._model and self._board.state.concerns:
            with self._board.task("updating concerns") as progress:
                if self._model.update(paths, progress):
                    self._post(self._model)

    def _when_quiet(self) -> None:
        if self._model and self._model.wants_refit:
            self._refresh()
        elif self._model:
            with self._board.task("storing concerns"):
                self._model.save()

    def _post(self, model: Concerns) -> None:
        state = self._board.state
        if model.snapshot is not state.concerns:
            self._board.post(concerns=model.snapshot, concerns_version=state.concerns_version + 1)

    def _tell_left_out(self, files: int) -> None:
        past_limit = f"concerns leave out {counted(files, 'file')}, past the limit on size"
        self._board.complain("size", [past_limit] if files else [])
