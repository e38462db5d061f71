"""Answers saves, on a thread that does nothing slow."""

from __future__ import annotations

import threading
import time
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from tacit.findings.records import Answer, Suggestion
from tacit.workspace.live.board import Board
from tacit.workspace.live.lane import Lane
from tacit.workspace.live.refinement import Refinement
from tacit.workspace.live.steadiness import FAINTEST, Steadiness
from tacit.workspace.live.symbols import LiveSymbols

if TYPE_CHECKING:
    from tacit.workspace.change import Change
    from tacit.workspace.workspace import Workspace

BURST_SECONDS = 0.05
"""Saves that overlap are answered together, this long after the last."""
TYPING_SECONDS = 2.0
"""After an autosave, what is on show stays until the keyboard has been quiet for this long."""
EXPECT_SECONDS = 0.1
"""This long after a file is opened or edited, its committed text is read, so that a save need not wait for git."""
MOST_SAVES = 12
"""Files that are read again one by one. For more, asking git what has changed is quicker."""


class LiveSuggestions:
    def __init__(self, board: Board, symbols: LiveSymbols) -> None:
        self._board = board
        self._symbols = symbols
        self._refinement = Refinement()
        self._lane = Lane("suggestions")
        self._steadiness = Steadiness()
        self._lock = threading.Lock()
        self._basis: tuple[Workspace, Change] | None = None
        self._saves: dict[str, float] = {}
        """When each file was last saved, if that was after git was last asked."""
        self._unread: set[str] = set()
        """Those of them that the basis does not show."""
        self._busy = False
        self._held_until = 0.0
        self._asked: tuple[Workspace, Change] | None = None
        self._answer: Answer | None = None

    def adopt(self, workspace: Workspace, change: Change, read_at: float) -> None:
        """`workspace` is indexed for the change's base, and no other thread will touch it."""
        with self._lock:
            self._basis = workspace, change
            self._saves = {path: at for path, at in self._saves.items() if at >= read_at}
            self._unread = set(self._saves)
        self._lane.schedule("answer", self._update)

    def withdraw(self, reason: str) -> None:
        with self._lock:
            self._basis = None
        self._lane.schedule("withdraw", lambda: self._show(None, Answer((), (), (reason,))))

    def saved(self, path: str, automatic: bool) -> bool:
        """False if too many files have been saved, so that nothing will happen before the next `adopt`."""
        with self._lock:
            self._saves[path] = time.monotonic()
            self._unread.add(path)
            self._held_until = time.monotonic() + TYPING_SECONDS if automatic else 0
            in_burst, self._busy = self._busy, True
        self._lane.schedule("answer", self._update, BURST_SECONDS if in_burst else 0)
        return len(self._unread) <= MOST_SAVES

    def expect_save(self, path: str) -> None:
        def prepare() -> None:
            if basis := self._basis:
                workspace, change = basis
                with self._board.task("reading a file", shown=False):
                    workspace.expect_save(change, path)

        self._lane.schedule(("expect", path), prepare, EXPECT_SECONDS)

    def typed(self) -> None:
        if time.monotonic() < self._held_until:
            self._held_until = time.monotonic() + TYPING_SECONDS

    def dismiss(self, suggestion: Suggestion) -> None:
        def hide() -> None:
            if self._answer:
                self._steadiness.dismiss(self._answer, suggestion)
                self._show(self._asked, self._answer)

        self._lane.ask(hide)

    def latest(self) -> Future[Answer]:
        """For someone who asks on purpose, and so has stopped typing."""

        def answer() -> Answer:
            self._held_until = 0
            self._update()
            return self._board.state.answer

        return self._lane.ask(answer)

    def close(self) -> None:
        self._lane.close()

    def _update(self) -> None:
        if (wait := self._held_until - time.monotonic()) > 0:
            self._lane.schedule("answer", self._update, wait)
            return
        with self._lock:
            basis, saves, unread = self._basis, dict(self._saves), set(self._unread)
        if basis is None or len(unread) > MOST_SAVES:
            self._busy = False
            return
        with self._board.task("suggesting"):
            workspace, change = basis
            for path in unread:
                change = workspace.after_save(change, path)
            is_new = (workspace, change) != self._asked
            answer = workspace.suggest(change, faintest=FAINTEST) if is_new else self._answer
            if self._asked and not is_new:
                change = self._asked[1]  # It is equal, and has its diffs worked out.
            with self._lock:
                # Otherwise another update is waiting, and this answer is stale before it is shown.
                current = self._basis is basis and self._saves == saves
                if current:
                    self._basis, self._unread, self._busy = (workspace, change), set(), False
            if current and answer:
                self._show((workspace, change), answer)
                if is_new:
                    self._symbols.refine(workspace, change, partial(self._refined, answer))

    def _refined(self, files: Answer, symbols: Answer) -> None:
        def show() -> None:
            if files is self._answer:
                self._refinement = Refinement(files, symbols)
                self._update()

        self._lane.schedule("refined", show)

    def _show(self, asked: tuple[Workspace, Change] | None, answer: Answer) -> None:
        if asked and self._asked and asked[0] is not self._asked[0]:
            self._steadiness.forget_shown()
        if not answer.changed or (asked and self._asked and asked[0].settings != self._asked[0].settings):
            self._refinement = Refinement()
        self._asked, self._answer = asked, answer
        shown = self._steadiness.present(self._refinement.applied_to(answer))
        self._board.post(answer=shown, base=asked[1].base if asked else None)
