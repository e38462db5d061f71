"""Tells untracked files that merely lie about, such as logs and build output, from new work."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from functools import partial

from tacit.source.languages import grammar_of

_MANY_SOURCES = 25
_MANY_OTHERS = 10
_SCRAPS = re.compile(r"(?:\.(?:log|out|tmp|bak|orig|rej|swp|pid|patch|diff)|~|(?:^|/)(?:tacit-report\.html|\.env))$")
_OUTPUT_FOLDERS = frozenset("node_modules .venv venv __pycache__ build dist out target coverage log logs tmp".split())  # noqa: SIM905


def strays(untracked: Collection[str], tracked: Collection[str], deleted: Collection[str]) -> frozenset[str]:
    """Those of a kind that the project does not have, those in a folder of output, and those that come by the dozen."""
    if not untracked:
        return frozenset()
    kinds = {_kind(path) for path in tracked}
    folders = {""}
    for folder in {path.rpartition("/")[0] for path in tracked}:
        while folder not in folders:
            folders.add(folder)
            folder = folder.rpartition("/")[0]
    moved = {_stem(path) for path in deleted}
    kept = {path for path in untracked if not _SCRAPS.search(path) and not _is_output(_batch(path, folders))}
    renamed = {path for path in kept if _stem(path) in moved}
    kept = {path for path in kept - renamed if _kind(path) in kinds or grammar_of(path)}
    # The narrowest grouping comes first, so that one new module outlasts a series of numbered files beside it.
    for group in (partial(_batch, folders=folders), _folder_and_kind, lambda path: path if grammar_of(path) else ""):
        sizes = Counter(map(group, kept))
        kept = {path for path in kept if sizes[group(path)] < (_MANY_SOURCES if grammar_of(path) else _MANY_OTHERS)}
    return frozenset(untracked) - kept - renamed


def _is_output(batch: str) -> bool:
    return batch.endswith("/") and batch.split("/")[-2] in _OUTPUT_FOLDERS


def _folder_and_kind(path: str) -> str:
    return f"{path.rpartition('/')[0]}/{_kind(path)}"


def _kind(path: str) -> str:
    """The extension, or the name that has none."""
    return path.rpartition("/")[2].rpartition(".")[2]


def _stem(path: str) -> str:
    return path.rpartition("/")[2].rsplit(".", 1)[0]


def _batch(path: str, folders: Collection[str]) -> str:
    """The outermost new folder around a file, or else its path with any numbers left out."""
    ends = (slash.start() for slash in re.finditer("/", path))
    return next((path[: end + 1] for end in ends if path[:end] not in folders), None) or re.sub(r"\d+", "0", path)
