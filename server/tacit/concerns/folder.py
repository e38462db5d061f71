"""The text that concerns are drawn from: a commit's blobs, or the files on disk."""

from __future__ import annotations

import hashlib
import os
import stat
import time
from collections.abc import Container, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from tacit.git import files
from tacit.git.repository import Repository
from tacit.settings.schema import Settings
from tacit.source.authored import reader_of
from tacit.source.statements import PROSE
from tacit.source.text import LARGEST_FILE, decode, is_text, read_inside

LARGEST_CORPUS = 64 << 20
"""Bytes of text. Past this, prose is left out first, and then the files that come last by name."""
MOST_UNTRACKED = 500
"""More are the output of some tool. Then only those that were saved in the editor count."""
_BUILT = ("build", "target", "out")
"""Folders that git would be told to ignore, if there were a repository."""
_CLOCK_TICK = 2_000_000_000
"""Nanoseconds. A file written this recently could be written again without its time changing."""


class Text(NamedTuple):
    version: str
    """Its blob, or its size and times on disk. Empty if those cannot be trusted."""
    digest: str
    size: int
    text: str


class Folder:
    def __init__(self, root: Path, repository: Repository | None) -> None:
        self.root, self.repository = root, repository
        self.left_out = 0
        """How many files the last reading dropped to stay within `LARGEST_CORPUS`."""
        self._prefix = f"{root.relative_to(repository.root).as_posix()}/".removeprefix("./") if repository else ""

    def committed(self, settings: Settings) -> dict[str, str]:
        """The version of each wanted file in HEAD."""
        tree = files.tree(self.repository, self.repository.head()) if self.repository else {}
        return {path: tree[self._prefix + path] for path in self._wanted(self._inside(tree), settings)}

    def saved(self, settings: Settings, committed: Container[str] = (), asked: Container[str] = ()) -> dict[str, str]:
        """The same on disk. Of a flood of files beside the `committed` ones, only those `asked` for are listed."""
        paths = self._inside(files.work_files(self.repository)) if self.repository else []
        if not self.repository or (self._prefix and not paths):  # A folder that git ignores was asked for by name.
            paths = list(self._walk())
        paths = self._wanted(paths, settings)
        if committed and sum(path not in committed for path in paths) > MOST_UNTRACKED:
            paths = [path for path in paths if path in committed or path in asked]
        return self.versions(paths)

    def versions(self, paths: Iterable[str]) -> dict[str, str]:
        found, now = {}, time.time_ns()
        for path in paths:
            try:
                status = os.lstat(f"{self.root}/{path}")
            except (OSError, ValueError):
                continue
            if stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_FILE:
                is_settled = now - status.st_ctime_ns > _CLOCK_TICK
                found[path] = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}" * is_settled
        return found

    def read(self, versions: Mapping[str, str], taken: int, in_git: bool) -> dict[str, Text]:
        """As many of these as fit beside the `taken` bytes."""
        wanted = sorted(versions, key=lambda path: (reader_of(path) == PROSE, path))
        found, room, self.left_out = {}, LARGEST_CORPUS - taken, 0
        for done, (path, data) in enumerate(self._blobs(wanted, versions) if in_git else self._files(wanted)):
            text = decode(data) if is_text(data) else ""
            if (room := room - len(text)) < 0:
                self.left_out = len(wanted) - done
                break
            found[path] = Text(versions[path], hashlib.sha256(text.encode()).hexdigest()[:32], len(text), text)
        return found

    def _blobs(self, paths: list[str], blobs: Mapping[str, str]) -> Iterator[tuple[str, bytes]]:
        holders: dict[str, list[str]] = {}
        for path in paths:
            holders.setdefault(blobs[path], []).append(path)
        for blob, data in files.read_blobs(self.repository, holders) if self.repository else ():
            yield from ((path, data) for path in holders[blob])

    def _files(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        return ((path, data) for path in paths if (data := read_inside(self.root, path)) is not None)

    def _inside(self, paths: Iterable[str]) -> list[str]:
        return [path.removeprefix(self._prefix) for path in paths if path.startswith(self._prefix)]

    def _wanted(self, paths: Iterable[str], settings: Settings) -> list[str]:
        return [path for path in paths if reader_of(path) is not None and not settings.ignores(self._prefix + path)]

    def _walk(self) -> Iterable[str]:
        for folder, inner, names in os.walk(self.root):
            prefix = f"{Path(folder).relative_to(self.root).as_posix()}/".removeprefix("./")
            inner[:] = [name for name in inner if reader_of(f"{prefix}{name}/file.c") and prefix + name not in _BUILT]
            yield from (prefix + name for name in names)
