"""A file that is open in the editor."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pygls.workspace import PositionCodec

from tacit.lsp.text import Alignment, Text
from tacit.source.text import LARGEST_FILE, decode, is_text, read_inside

if TYPE_CHECKING:
    from tacit.lsp.project import Project


class Document:
    def __init__(self, uri: str, project: Project, path: str, source: str, codec: PositionCodec) -> None:
        self.uri = uri
        self.project = project
        self.path = path
        self.autosaving = False
        """Whether the editor, and not its user, chose to make the coming save."""
        self._codec = codec
        self.edit(source)

    def edit(self, source: str) -> None:
        self.text = Text(self.path, source if len(source) <= LARGEST_FILE else "", self._codec)
        self._aligned: tuple[object, Alignment] | None = None

    @property
    def alignment(self) -> Alignment:
        """Against the disk, which other programs write too."""
        try:
            status = (self.project.root / self.path).stat()
            stamp: object = (status.st_mtime_ns, status.st_size)
        except OSError:
            stamp = None
        if self._aligned is None or self._aligned[0] != stamp:
            data = read_inside(self.project.root, self.path)
            saved = decode(data).split("\n") if data and is_text(data) else self.text.rows
            self._aligned = stamp, Alignment(saved, self.text.rows)
        return self._aligned[1]
