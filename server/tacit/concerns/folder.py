"""The files of a folder that concerns are drawn from, and which of them have changed."""

from __future__ import annotations

import hashlib
import os
import stat
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from tacit.common.progress import Progress
from tacit.concerns.document import Document, read_document
from tacit.concerns.lexicon import Lexicon
from tacit.git import files
from tacit.git.repository import Repository
from tacit.settings.schema import Settings
from tacit.source.authored import reader_of
from tacit.source.statements import PROSE
from tacit.source.text import LARGEST_FILE, decode, is_text, read_inside

LARGEST_CORPUS = 64 << 20
"""Bytes of text. Past this, prose is left out first, and then the files that come last by name."""
_BUILT = ("build", "target", "out")
"""Folders that git would be told to ignore, if there were a repository."""
_CLOCK_TICK = 2_000_000_000
"""Nanoseconds. A file written this recently could be written again without its time changing."""


class Version(NamedTuple):
    size: int
    modified: int
    changed: int
    digest: str


class Changes(NamedTuple):
    versions: dict[str, Version]
    """Of every file, changed or not."""
    documents: dict[str, Document | None]
    """Of the changed ones. None for one that is gone."""
    moved: dict[str, str]
    """The earlier path of each renamed file."""


class Folder:
    def __init__(self, root: Path, repository: Repository | None, on_listing: Callable[[int], object]) -> None:
        self.root = root
        self.repository = repository
        self.left_out = 0
        """How many files the last listing dropped to stay within `LARGEST_CORPUS`."""
        self._on_listing = on_listing
        self._prefix = f"{root.relative_to(repository.root).as_posix()}/".removeprefix("./") if repository else ""

    def listing(self, settings: Settings) -> list[str]:
        if self.repository:
            listed = files.work_files(self.repository)
            paths = [path.removeprefix(self._prefix) for path in listed if path.startswith(self._prefix)]
        if not self.repository or (self._prefix and not paths):  # A folder that git ignores was asked for by name.
            paths = list(self._walk())
        paths = sorted(
            (path for path in paths if self._wanted(path, settings)), key=lambda path: (reader_of(path) == PROSE, path)
        )
        kept, room, self.left_out = [], LARGEST_CORPUS, 0
        for path in paths:
            if status := self._status(path):
                room -= status.st_size
                if room >= 0:
                    kept.append(path)
                else:
                    self.left_out += 1
        self._on_listing(self.left_out)
        return sorted(kept)

    def admits(self, paths: Iterable[str], settings: Settings) -> list[str]:
        """Those of these new paths that belong in the corpus."""
        wanted = {path for path in paths if self._wanted(path, settings) and self._status(path)}
        return [path for path in self.listing(settings) if path in wanted] if wanted else []

    def changes(
        self,
        known: Mapping[str, Version],
        present: list[str],
        gone: Iterable[str],
        lexicon: Lexicon,
        progress: Progress,
    ) -> Changes:
        versions = dict(known)
        documents: dict[str, Document | None] = dict.fromkeys(gone)
        for done, path in enumerate(present):
            status, before = self._status(path), known.get(path)
            if status and before and before[:3] == (status.st_size, status.st_mtime_ns, status.st_ctime_ns):
                continue
            progress("Reading files", done, len(present))
            recent = status and time.time_ns() - status.st_ctime_ns < _CLOCK_TICK
            data = read_inside(self.root, path)
            if status is None or data is None:
                if before:
                    documents[path] = None
                continue
            digest = hashlib.sha256(data).hexdigest()[:32]
            versions[path] = Version(status.st_size, 0 if recent else status.st_mtime_ns, status.st_ctime_ns, digest)
            if not before or before.digest != digest:
                documents[path] = read_document(path, decode(data) if is_text(data) else "", lexicon)
        vanished = {versions.pop(path).digest: path for path, document in documents.items() if document is None}
        arrived = (path for path, document in documents.items() if document and path not in known)
        moved = {path: vanished.pop(versions[path].digest) for path in arrived if versions[path].digest in vanished}
        return Changes(versions, documents, moved)

    def _wanted(self, path: str, settings: Settings) -> bool:
        return reader_of(path) is not None and not settings.ignores(self._prefix + path)

    def _status(self, path: str) -> os.stat_result | None:
        try:
            status = os.lstat(f"{self.root}/{path}")
        except (OSError, ValueError):
            return None
        return status if stat.S_ISREG(status.st_mode) and status.st_size <= LARGEST_FILE else None

    def _walk(self) -> Iterable[str]:
        for folder, inner, names in os.walk(self.root):
            prefix = f"{Path(folder).relative_to(self.root).as_posix()}/".removeprefix("./")
            inner[:] = [name for name in inner if reader_of(f"{prefix}{name}/file.c") and prefix + name not in _BUILT]
            yield from (prefix + name for name in names)
