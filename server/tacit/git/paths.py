"""Paths as git spells them."""

import sys
import unicodedata
from pathlib import Path


def git_path(file: Path, root: Path) -> str:
    """On macOS git composes the accents in a name (core.precomposeUnicode), while a shell or an editor may not."""
    path = file.relative_to(root).as_posix()
    return unicodedata.normalize("NFC", path) if sys.platform == "darwin" else path
