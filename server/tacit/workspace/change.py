"""Reads the present change: what differs from HEAD, or from where the branch began."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from tacit.common.errors import TacitError
from tacit.git import files
from tacit.git.log import read_changes
from tacit.git.repository import Repository
from tacit.ranking.edits import FileChange, as_text, with_renames
from tacit.settings.schema import Settings
from tacit.source.text import is_oversized, read_inside

MOST_READ = 500
"""Files of one change whose text is read. The others count as changed, by their path alone."""
_FEW_COMMITS = 20


@dataclass(frozen=True)
class Change:
    head: str | None
    base: str | None
    """The commit that it is compared with, and whose ancestors are the history."""
    author: str
    files: Mapping[str, FileChange]
    """Each changed path, with a rename as a deletion and a creation."""
    edits: tuple[FileChange, ...]
    """The same in order of path, with renames joined."""
    already_changed: frozenset[str] = frozenset()
    """By the branch's own commits beyond its upstream."""
    merging: bool = False

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(sorted(self.files))


def read_change(
    repository: Repository,
    settings: Settings,
    head: str | None,
    base: str | None,
    tree: Mapping[str, str],
    paths: Sequence[str],
    staged: bool,
) -> Change:
    """`tree` is the base's. Files named in `paths` count as changed even where they are not."""
    index = files.staged_tree(repository) if staged else {}
    if paths:
        suspects = _expanded(repository, tree, paths)
    elif staged:
        suspects = _differing(tree, index)
    else:
        committed = _differing(tree, files.tree(repository, head)) if base != head else []
        suspects = [*files.dirty_paths(repository), *committed]
    suspects = sorted({path for path in suspects if paths or not settings.ignores(path)})
    suspects.sort(key=lambda path: path not in tree)
    read = suspects[:MOST_READ]
    old = _blobs(repository, tree, read)
    new = _blobs(repository, index, read) if staged else {path: _saved(repository, path) for path in read}
    edits = {path: _edit(path, old[path], new[path], always=path in paths) for path in read}
    edits |= {path: FileChange(path, path, "" if path in tree else None, "") for path in suspects[MOST_READ:]}
    changed = {path: edit for path, edit in edits.items() if edit}
    unpushed = read_changes(repository, own, renames=False) if (own := repository.unpushed(_FEW_COMMITS)) else ()
    return Change(
        head,
        base,
        repository.config().email,
        changed,
        with_renames(changed.values()),
        frozenset(change.path for commit in unpushed for change in commit.changes),
        merging=(repository.git_dir / "MERGE_HEAD").exists(),
    )


def after_save(
    repository: Repository, settings: Settings, tree: Mapping[str, str], change: Change, path: str
) -> Change:
    unknown = path not in tree and path not in change.files
    if settings.ignores(path) or (unknown and files.is_ignored(repository, path)):
        return change
    before = change.files.get(path)
    # A text that we hold saves a call to git. An empty one may stand for a binary file.
    old = before.old.encode() if before and before.old else _committed(repository, tree, path)
    edit = _edit(path, old, _saved(repository, path), always=False)
    if edit == before:
        return change
    changed = {other: kept for other, kept in change.files.items() if other != path} | ({path: edit} if edit else {})
    return replace(change, files=changed, edits=with_renames(changed.values()))


def expect_save(repository: Repository, tree: Mapping[str, str], path: str) -> None:
    """Does the part of a save's work that depends only on the committed file."""
    if not is_oversized(repository.root, path) and (data := _committed(repository, tree, path)):
        FileChange(path, path, as_text(data), None).before.definitions  # noqa: B018


def _committed(repository: Repository, tree: Mapping[str, str], path: str) -> bytes | None:
    if path not in tree:
        return None
    try:
        return _recent_blob(repository, tree[path])
    except KeyError:
        return _stand_in(tree[path])


@lru_cache(8)
def _recent_blob(repository: Repository, sha: str) -> bytes:
    """Raises KeyError for a blob that is not at hand, so that its absence is not remembered."""
    return dict(files.read_blobs(repository, [sha]))[sha]


def _differing(first: Mapping[str, str], second: Mapping[str, str]) -> list[str]:
    return [path for path, _ in first.items() ^ second.items()]


def _expanded(repository: Repository, tree: Mapping[str, str], paths: Sequence[str]) -> list[str]:
    """A folder stands for its changed files."""
    folders = [path for path in paths if path not in tree and (repository.root / path).is_dir()]
    for path in paths:
        if path not in tree and not os.path.lexists(repository.root / path):
            raise TacitError(f"no such file: {path}")
    prefixes = tuple("" if folder in ("", ".") else f"{folder}/" for folder in folders)
    inside = [path for path in files.dirty_paths(repository) if path.startswith(prefixes)] if folders else []
    return [path for path in paths if path not in folders] + inside


def _blobs(repository: Repository, tree: Mapping[str, str], paths: Collection[str]) -> dict[str, bytes | None]:
    found = dict(files.read_blobs(repository, (tree[path] for path in paths if path in tree)))
    return {path: found.get(tree[path], _stand_in(tree[path])) if path in tree else None for path in paths}


def _stand_in(sha: str) -> bytes:
    """A blob that is too large or missing reads as binary content, which differs where the blob does."""
    return f"\0{sha}".encode()


def _saved(repository: Repository, path: str) -> bytes | None:
    data = read_inside(repository.root, path)
    return b"\0" if data is None and os.path.lexists(repository.root / path) else data


def _edit(path: str, old: bytes | None, new: bytes | None, always: bool) -> FileChange | None:
    """None if the sides differ at most in their line endings or a BOM."""
    before, after = (None if data is None else as_text(data) for data in (old, new))
    same = before == after and (bool(before) or old == new)
    return None if same and not always else FileChange(path, path, before, after)
