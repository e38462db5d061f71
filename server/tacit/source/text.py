"""Files as text: the one place that reads the work tree and decodes bytes."""

import io
import os
from pathlib import Path

LARGEST_FILE = 2 * 1024 * 1024
"""Bytes. A larger file still has a history, but its text is not read."""


def decode(data: bytes) -> str:
    """Text without a BOM whose lines end in LF alone. Split it with `split("\\n")`, as editors count lines."""
    return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()


def is_text(data: bytes) -> bool:
    """Git's own test for binary content, and our limit on size."""
    return len(data) <= LARGEST_FILE and b"\0" not in data[:8000]


def read_inside(root: Path, path: str) -> bytes | None:
    """A regular file's bytes, cut one byte past the limit; None if it is unreadable, outside or behind a link.

    `root` must be resolved already.
    """
    try:
        if not _is_inside(root, path):
            return None
        with (root / path).open("rb") as stream:
            return stream.read(LARGEST_FILE + 1)
    except (OSError, ValueError):
        return None


def is_oversized(root: Path, path: str) -> bool:
    try:
        return _is_inside(root, path) and (root / path).stat().st_size > LARGEST_FILE
    except (OSError, ValueError):
        return False


def _is_inside(root: Path, path: str) -> bool:
    file = root / path
    return file.is_relative_to(root) and Path(os.path.realpath(file)) == file and file.is_file()
