"""Markdown pages in a private temporary folder: how a long answer reaches an editor that has only standard LSP."""

import shutil
import tempfile
from functools import cache
from pathlib import Path


@cache
def _folder() -> Path:
    return Path(tempfile.mkdtemp(prefix="tacit-"))


def write_page(name: str, markdown: str) -> Path:
    """A new file each time, since an editor may not reload one that it has open."""
    page = _folder() / f"{name}-{len(list(_folder().iterdir())) + 1}.md"
    page.write_text(markdown, encoding="utf-8")
    return page


def remove_pages() -> None:
    if _folder.cache_info().currsize:
        shutil.rmtree(_folder(), ignore_errors=True)
