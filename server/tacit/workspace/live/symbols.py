"""The slower questions about symbols, which only ever sharpen an answer that has been given already."""

from __future__ import annotations

import copy
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tacit.common.errors import Cancelled
from tacit.common.progress import Progress
from tacit.findings.records import Answer, Coupling
from tacit.workspace.live.board import Board
from tacit.workspace.live.lane import Lane
from tacit.workspace.live.steadiness import FAINTEST

if TYPE_CHECKING:
    from tacit.workspace.change import Change
    from tacit.workspace.workspace import Workspace

REFINE_SECONDS = 0.05
PREPARE_SECONDS = 0.5
"""A file that is only glanced at costs nothing."""
MOST_PREPARED = 20
"""Of the files opened last."""


class LiveSymbols:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._lane = Lane("symbols", niceness=5)
        self._indexed: Workspace | None = None
        self._workspace: Workspace | None = None
        """This thread's own, which keeps what it has parsed from one commit to the next."""
        self._open: list[str] = []
        self._questions = 0

    def adopt(self, indexed: Workspace) -> None:
        """`indexed` has the whole history, and no other thread will change it."""
        self._indexed = indexed
        self._lane.schedule("adopt", partial(self._own, indexed))
        self._prepare_soon(self._open)

    def opened(self, path: str) -> None:
        self._open = [*(other for other in self._open if other != path), path][-MOST_PREPARED:]
        self._prepare_soon([path])

    def closed(self, path: str) -> None:
        self._open = [other for other in self._open if other != path]

    def partners(self, path: str, symbol: str) -> list[Coupling]:
        workspace = self._workspace or self._indexed
        return workspace.partners(path, symbol) if workspace else []

    def refine(self, indexed: Workspace, change: Change, take: Callable[[Answer], None]) -> None:
        """Abandons the last such question. `take` is called on this lane's thread."""

        def answer() -> None:
            if indexed is self._indexed and change.edits and not indexed.settings.algorithm:
                self._attempt(lambda step: take(self._own(indexed).suggest(change, "symbol", 20, step, FAINTEST)))

        self._questions += 1
        self._lane.schedule("refine", answer, REFINE_SECONDS)

    def close(self) -> None:
        self._lane.close()

    def _prepare_soon(self, paths: list[str]) -> None:
        for path in reversed(paths):
            self._lane.schedule(("prepare", path), partial(self._prepare, path), PREPARE_SECONDS)

    def _prepare(self, path: str) -> None:
        questions, indexed = self._questions, self._indexed
        if indexed and indexed.settings.hovers and path in self._open:
            self._attempt(partial(self._own(indexed).prepare_partners, path))
            if questions != self._questions:
                self._prepare_soon([path])

    def _attempt(self, work: Callable[[Progress], None]) -> None:
        """Shows no progress, since nobody waits for it, and gives way to a newer question."""
        questions = self._questions
        with self._board.task("reading symbols", shown=False) as progress:

            def step(stage: str, done: int, total: int) -> None:
                if questions != self._questions:
                    raise Cancelled
                progress(stage, done, total)

            work(step)

    def _own(self, indexed: Workspace) -> Workspace:
        if self._workspace is None or self._workspace.store is not indexed.store:
            self._workspace = copy.copy(indexed)
        vars(self._workspace).update(vars(indexed))
        return self._workspace
