"""A live project as the editor sees it: its files have URIs, and some of them are open."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from lsprotocol import types

from tacit.git.paths import git_path
from tacit.lsp.text import Buffer
from tacit.lsp.uris import Spelling
from tacit.workspace.live.project import LiveProject
from tacit.workspace.live.state import State
from tacit.workspace.live.worker import Worker


class Project:
    def __init__(
        self, root: Path, in_git: bool, spelling: Spelling, worker: Worker, on_change: Callable[[Project], object]
    ) -> None:
        self.root = root
        self.documents: dict[str, Buffer] = {}
        self.live = LiveProject(root, in_git, worker, lambda: on_change(self))
        self._spelling = spelling

    @property
    def state(self) -> State:
        return self.live.state

    def path(self, file: Path) -> str:
        return git_path(file, self.root) if self.live.in_git else file.relative_to(self.root).as_posix()

    def uri(self, path: str = "") -> str:
        return self.documents[path].uri if path in self.documents else self._spelling.uri(self.root / path)

    def row(self, path: str, line: int) -> int:
        document = self.documents.get(path)
        return document.alignment.nearest_row(max(line, 1)) if document else max(line - 1, 0)

    def location(self, path: str, line: int, end_line: int | None = None) -> types.Location:
        start, end = (types.Position(line=self.row(path, each), character=0) for each in (line, end_line or line))
        return types.Location(uri=self.uri(path), range=types.Range(start=start, end=end))
