"""One folder, kept up to date in the background. No method blocks, except the two that write tacit.toml."""

from __future__ import annotations

import asyncio
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.common.errors import TacitError
from tacit.concerns.records import Concern
from tacit.findings.records import Answer, Coupling, Suggestion
from tacit.settings.schema import FILE_NAME
from tacit.source.text import decode, is_text
from tacit.workspace.live.board import Board
from tacit.workspace.live.concerns import LiveConcerns
from tacit.workspace.live.history import LiveHistory
from tacit.workspace.live.state import State
from tacit.workspace.live.suggestions import BURST_SECONDS, LiveSuggestions
from tacit.workspace.live.symbols import LiveSymbols

if TYPE_CHECKING:
    from tacit.concerns.snapshot import Snapshot
    from tacit.workspace.workspace import Workspace

AFTER_SAVE_SECONDS = 1.0
"""A save is answered from that file alone. This much later, git is asked what else has changed."""
AFTER_WRITE_SECONDS = 0.3


class LiveProject:
    """`on_change` is called on any thread when `state` is replaced. Work starts with the first `configure`."""

    def __init__(self, root: Path, in_git: bool, on_change: Callable[[], object]) -> None:
        self.root = root
        self.in_git = in_git
        self._board = Board(on_change)
        self.symbols = LiveSymbols(self._board)
        self._suggestions = LiveSuggestions(self._board, self.symbols)
        self._concerns = LiveConcerns(root, self._board)
        self._history = LiveHistory(root, self._board, self._suggestions, self.symbols, self._concerns)
        self._overrides: Mapping[str, object] = {}
        self._configured = asyncio.Event()
        if not in_git:
            self._suggestions.withdraw("this folder is not a git repository, so it has no history")

    @property
    def state(self) -> State:
        return self._board.state

    def configure(self, overrides: Mapping[str, object]) -> None:
        self._overrides = overrides
        self._configured.set()
        self._reload_settings()

    def saved(self, path: str, automatic: bool) -> None:
        if self.in_git:
            answered = self._suggestions.saved(path, automatic)
            self._history.look("save", AFTER_SAVE_SECONDS if answered else BURST_SECONDS)
        elif path == FILE_NAME:
            self._reload_settings()
        self._concerns.saved([path])

    def opened(self, path: str) -> None:
        self._suggestions.expect_save(path)
        self.symbols.opened(path)

    def typed(self, path: str) -> None:
        self._suggestions.expect_save(path)
        self._suggestions.typed()

    def written(self, path: str) -> None:
        """By another program. The path may be a folder's."""
        if self.in_git:
            self._history.look("write", AFTER_WRITE_SECONDS)
        else:
            self._concerns.saved([path])

    def dismiss(self, suggestion: Suggestion) -> None:
        self._suggestions.dismiss(suggestion)

    def mute(self, suggestion: Suggestion) -> None:
        from tacit.settings.edit import mute_pair

        mute_pair(self.root, suggestion.source, suggestion.path)
        self._reload_settings()

    def hide(self, concern: Concern) -> None:
        from tacit.settings.edit import hide_concern

        hide_concern(self.root, concern.key.split())
        self._reload_settings()

    def rebuild(self) -> None:
        self._board.cancel()
        if self.in_git:
            self._history.rebuild()
        else:
            self._concerns.rebuild_outside_git()

    def cancel(self) -> None:
        """What was learned so far is kept, and the work goes on when it is next needed."""
        self._board.cancel()

    def close(self) -> None:
        self._board.closed = True
        for part in (self._history, self._suggestions, self.symbols, self._concerns):
            part.close()

    async def fresh_answer(self) -> Answer:
        await self._catch_up()
        return await asyncio.wrap_future(self._suggestions.latest())

    async def fitted_concerns(self) -> Snapshot | None:
        await self._catch_up()
        await asyncio.wrap_future(self._concerns.fitted())
        return self.state.concerns

    async def why(self, first: str, second: str) -> Coupling:
        return await asyncio.to_thread((await self._indexed()).why, first, second)

    async def commit_files(self, sha: str) -> list[tuple[str, str, str]]:
        """Each path with its blob before and after."""
        repository = (await self._indexed()).repository
        from tacit.git.log import read_changes

        for commit in await asyncio.to_thread(lambda: list(read_changes(repository, _object_names(sha)))):
            return [(change.path, change.old_blob, change.new_blob) for change in commit.changes]
        raise TacitError(f"no such commit: {sha}")

    async def blob_text(self, blob: str) -> str:
        """Empty if it is absent, binary or too large."""
        repository = (await self._indexed()).repository
        from tacit.git.files import read_blobs

        found = await asyncio.to_thread(lambda: list(read_blobs(repository, _object_names(blob))))
        return "".join(decode(data) for _, data in found if is_text(data))

    def _reload_settings(self) -> None:
        if self.in_git:
            self._history.configure(self._overrides)
        else:
            self._concerns.configure_outside_git(self._overrides)

    async def _catch_up(self) -> None:
        await self._configured.wait()
        if self.in_git and not self._history.sketching:
            await asyncio.wrap_future(self._history.caught_up())

    async def _indexed(self) -> Workspace:
        if self._history.indexed is None:
            await self._catch_up()
        if self._history.indexed is None:
            raise TacitError(self.state.answer.notes[0])
        return self._history.indexed


def _object_names(name: str) -> list[str]:
    return [name] if re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", name) else []
