"""Paths as git spells them."""

import os
import sys
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path


def git_path(file: Path, root: Path) -> str:
    """On macOS git composes the accents in a name (core.precomposeUnicode), while a shell or an editor may not."""
    path = file.relative_to(root).as_posix()
    if _ignores_case(root, path):
        for part in path.split("/"):
            with suppress(OSError):
                names = [entry.name for entry in root.iterdir()]
                part = part if part in names else next((name for name in names if name.lower() == part.lower()), part)
            root /= part
        path = "/".join(root.parts[-path.count("/") - 1 :])
    return unicodedata.normalize("NFC", path) if sys.platform == "darwin" else path


def tracked_spelling(root: Path, tracked: Collection[str], path: str) -> str:
    """Where letter case is ignored, git keeps a file's committed spelling, however the disk spells it now."""
    if path in tracked or not _ignores_case(root, path):
        return path
    return next((other for other in tracked if other.lower() == path.lower()), path)


def _ignores_case(root: Path, path: str) -> bool:
    try:
        return path != path.swapcase() and os.path.samestat((root / path).lstat(), (root / path.swapcase()).lstat())
    except (OSError, ValueError):
        return False
