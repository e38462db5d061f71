"""Reads the two sides of files that may have changed, and keeps those that have."""

from __future__ import annotations

import os
from codecs import BOM_UTF8
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from tacit.git import files
from tacit.git.repository import Repository
from tacit.git.status import SAVED
from tacit.ranking.edits import FileChange, as_text
from tacit.source.text import is_text, read_inside

_MOST_FILES = 500
_MOST_TEXT = 64 << 20
_FILES_A_READ = 100


def read_edits(
    repository: Repository, tree: Mapping[str, str], new: Mapping[str, str | None], named: Collection[str] = ()
) -> tuple[dict[str, FileChange], list[str]]:
    """The files that really differ, and the paths left unread once there are enough of those."""
    waiting = sorted(new, key=lambda path: (path not in tree, path))
    edits: dict[str, FileChange] = {}
    done = size = 0
    while done < len(waiting) and len(edits) < _MOST_FILES and size < _MOST_TEXT:
        paths = waiting[done : done + _FILES_A_READ]
        done += len(paths)
        blobs = _blobs(repository, (blob for path in paths for blob in (tree.get(path), new[path])))
        for path in paths:
            old = blobs[tree.get(path)]
            edit = compare(path, old, saved(repository, path) if new[path] == SAVED else blobs[new[path]])
            if edit is None and path in named:
                edit = FileChange(path, path, *[None if old is None else as_text(old)] * 2)
            if edit:
                edits[path] = edit
                size += len(edit.old or "") + len(edit.new or "")
    return edits, waiting[done:]


def _blobs(repository: Repository, shas: Iterable[str | None]) -> dict[str | None, bytes | None]:
    wanted = [sha for sha in shas if sha and sha != SAVED]
    found = dict(files.read_blobs(repository, wanted))
    return {None: None, **{sha: found.get(sha, _stand_in(sha)) for sha in wanted}}


def committed(repository: Repository, tree: Mapping[str, str], path: str) -> bytes | None:
    if path not in tree:
        return None
    try:
        return _recent_blob(repository, tree[path])
    except KeyError:
        return _stand_in(tree[path])


@lru_cache(32)
def _recent_blob(repository: Repository, sha: str) -> bytes:
    """Raises KeyError for a blob that is not at hand, so that its absence is not remembered."""
    return dict(files.read_blobs(repository, [sha]))[sha]


def _stand_in(sha: str) -> bytes:
    """A blob that is too large or missing reads as binary content, which differs where the blob does."""
    return f"\0{sha}".encode()


def saved(repository: Repository, path: str) -> bytes | None:
    data = read_inside(repository.root, path)
    return b"\0" if data is None and os.path.lexists(repository.root / path) else data


def compare(path: str, old: bytes | None, new: bytes | None) -> FileChange | None:
    """None if the sides differ at most in their line endings or a BOM."""
    old, new = _plain(old), _plain(new)
    if old == new:
        return None
    if not all(data is None or is_text(data) for data in (old, new)):
        # Set against a side that cannot be read, every line would seem added or removed.
        return FileChange(path, path, *(None if data is None else "" for data in (old, new)))
    before, after = (None if data is None else as_text(data) for data in (old, new))
    if old and new and before and before == after:
        # Only bytes that are not UTF-8 differ. A character for each keeps the edited lines apart.
        before, after = old.decode("latin-1"), new.decode("latin-1")
    return FileChange(path, path, before, after)


def past_filter(edit: FileChange) -> FileChange:
    """Without its texts if they share no line, since the committed one is then a cipher or a pointer."""
    if edit.old and edit.new and not set(filter(None, edit.old.split("\n"))).intersection(edit.new.split("\n")):
        return FileChange(edit.path, edit.old_path, "", "")
    return edit


def _plain(data: bytes | None) -> bytes | None:
    if data is None or not is_text(data):
        return data
    return data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
