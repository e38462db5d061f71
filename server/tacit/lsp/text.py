"""An open file's text. Rows count from 0 in the buffer, and lines from 1 in the file as saved."""

from __future__ import annotations

import re
from collections import deque
from functools import cached_property
from typing import TYPE_CHECKING

from lsprotocol import types
from pygls.workspace import PositionCodec

from tacit.source.text import LARGEST_FILE, decode, is_text, read_inside
from tacit.workspace.live.project import LiveProject

if TYPE_CHECKING:
    from tacit.source.symbols import Symbol

_IDENTIFIER = re.compile(r"\w+")
_SAVES_KEPT = 20


class Text:
    def __init__(self, path: str, source: str, codec: PositionCodec) -> None:
        self._path = path
        self.source = source
        self._codec = codec

    @cached_property
    def rows(self) -> list[str]:
        """As LSP counts them: pygls also breaks at form feeds."""
        return self.source.replace("\r\n", "\n").replace("\r", "\n").split("\n")

    @cached_property
    def symbols(self) -> list[Symbol]:
        from tacit.source.symbols import symbols

        return symbols(self._path, "\n".join(self.rows).encode(errors="replace").decode())

    def row(self, row: int) -> str:
        return self.rows[row] if row < len(self.rows) else ""

    def column(self, position: types.Position) -> int:
        """In code points."""
        units = 0
        for column, character in enumerate(self.row(position.line)):
            units += self._codec.client_num_units(character)
            if units > position.character:
                return column
        return len(self.row(position.line))

    def span(self, row: int, start: int, end: int) -> types.Range:
        first, last = (self._codec.client_num_units(self.row(row)[:column]) for column in (start, end))
        return types.Range(
            start=types.Position(line=row, character=first), end=types.Position(line=row, character=last)
        )

    def content(self, row: int) -> types.Range:
        """A row without its indentation."""
        text = self.row(row).rstrip()
        return self.span(row, len(text) - len(text.lstrip()), len(text))

    def identifier_at(self, row: int, column: int) -> re.Match[str] | None:
        return next((found for found in _IDENTIFIER.finditer(self.row(row)) if column in range(*found.span())), None)


class Alignment:
    """Answers are about the saved file, and the buffer may have been edited since."""

    def __init__(self, saved: list[str], rows: list[str]) -> None:
        self._blocks = [(0, len(saved), 0, len(rows))]
        self._last_row = len(rows) - 1
        if saved != rows:
            from tacit.source.diff import aligned_blocks

            # A line that was only indented is the same line.
            saved, rows = ([line.strip() for line in lines] for lines in (saved, rows))
            self._blocks = [block[1:] for block in aligned_blocks(saved, rows)]

    def row(self, line: int) -> int | None:
        """None if the line has been deleted."""
        for start, end, first_row, end_row in self._blocks:
            if start < line <= end and first_row < end_row:
                return first_row + line - 1 - start
        return None

    def nearest_row(self, line: int) -> int:
        row = self.row(line)
        after = (first_row for _, end, first_row, _ in self._blocks if line <= end)
        return row if row is not None else min(next(after, self._last_row), self._last_row)

    def line(self, row: int) -> int | None:
        """None if the row is new."""
        for start, end, first_row, end_row in self._blocks:
            if first_row <= row < end_row and start < end:
                return start + row - first_row + 1
        return None


class Buffer:
    """A file that is open in the editor. Each model's lines are those of the save that it last took in."""

    def __init__(self, uri: str, live: LiveProject, path: str, source: str, version: int, codec: PositionCodec) -> None:
        self.uri = uri
        self.path = path
        self.autosaving = False
        """Whether the editor, and not its user, chose to make the coming save."""
        self._live, self._codec = live, codec
        self.edit(source, version)
        self._stamp, self._saved = self._read_stamp(), self._read()
        self._earlier: deque[tuple[int, str | None]] = deque(maxlen=_SAVES_KEPT)
        """The last revision of each text that the file had before."""

    def edit(self, source: str, version: int) -> None:
        self.text = Text(self.path, source if len(source) <= LARGEST_FILE else "", self._codec)
        self.version = version
        self._alignments: dict[str | None, Alignment] = {}

    def note_write(self, taken_in: bool = False) -> bool:
        """Whether the file has changed on disk. If so, tell the project at once."""
        before, self._stamp = self._stamp, self._read_stamp()
        if before != self._stamp:
            if not taken_in:
                self._earlier.append((self._live.inputs.revision, self._saved))
            self._saved = self._read()
        return before != self._stamp

    @property
    def alignment(self) -> Alignment:
        """For the lines of the answer."""
        return self._alignment_at(self._live.state.answer_revision)

    @property
    def concern_alignment(self) -> Alignment:
        return self._alignment_at(self._live.state.concerns_revision)

    def _alignment_at(self, revision: int) -> Alignment:
        saved = next((text for last, text in self._earlier if revision <= last), self._saved)
        if saved not in self._alignments:
            self._alignments[saved] = Alignment(saved.split("\n") if saved else self.text.rows, self.text.rows)
        return self._alignments[saved]

    def _read(self) -> str | None:
        data = read_inside(self._live.root, self.path)
        return decode(data) if data and is_text(data) else None

    def _read_stamp(self) -> object:
        try:
            status = (self._live.root / self.path).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size
