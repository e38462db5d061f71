"""Reads the present change: what differs from HEAD, or from where the branch began."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tacit.common.errors import TacitError
from tacit.git import files
from tacit.git.branch import already_changed
from tacit.git.paths import tracked_spelling
from tacit.git.repository import Config, Repository
from tacit.git.status import SAVED, Status, changed_blobs, filtered, is_taken_as_saved, read_status
from tacit.ranking.edits import FileChange, as_text, with_renames
from tacit.settings.schema import FILE_NAME, Settings
from tacit.source.text import is_oversized
from tacit.workspace.edits import committed, compare, past_filter, read_edits, saved
from tacit.workspace.strays import strays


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
    on_branch: frozenset[str] = frozenset()
    """The paths changed by the branch's own latest commits, or by the one being amended."""
    just_committed: frozenset[str] = frozenset()
    """The path that the last commit changed, if there is only one and the author is the same."""
    merging: bool = False
    merge_sides: tuple[tuple[FileChange, ...], ...] = ()
    """What HEAD, and then MERGE_HEAD, changed since their merge base, as far as it was read."""
    staged: bool = False
    """Whether the new texts are git's, and not those on disk."""
    named: bool = False
    """Whether the user gave the paths."""
    untracked: frozenset[str] = frozenset()
    filtered: frozenset[str] = frozenset()
    """The changed paths under a clean filter, whose saved text may be a secret that git holds encrypted."""
    strays: frozenset[str] = field(default=frozenset(), compare=False)
    """Untracked paths that are no part of the change."""
    largest_commit: int = Settings.largest_commit

    @property
    def paths(self) -> tuple[str, ...]:
        return tuple(sorted(self.files))

    @property
    def already_changed(self) -> frozenset[str]:
        """History raises no alert for these. Other files than one just committed alone are taken to complete it."""
        return self.on_branch | self.just_committed.difference(self.files)

    @property
    def private(self) -> frozenset[str]:
        """The changed paths whose new text must not be published."""
        return self.untracked | self.filtered

    @property
    def bulk(self) -> bool:
        """Whether it is unlike any commit that couples files. Untracked files alone never make it so."""
        return sum(edit.old is not None or edit.path not in self.untracked for edit in self.edits) > self.largest_commit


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
    config = repository.config()
    status = Status(set(), set(), set()) if staged else read_status(repository, config)
    if base is None:
        new: dict[str, str | None] = dict(files.staged_tree(repository))
    else:
        new = changed_blobs(repository, base, None) if staged or status.staged or base != head else {}
        if not new and base == head:
            # Another git may have unstaged them between the two calls.
            new = dict.fromkeys(status.staged, SAVED)
    untracked = status.untracked - tree.keys()
    known = new.keys() | status.unstaged
    deleted = [path for path in known if not os.path.lexists(repository.root / path)] if untracked else []
    left_out = strays(untracked, tree.keys() | known if untracked else (), deleted)
    new |= dict.fromkeys((status.unstaged | status.untracked) - left_out, SAVED)
    named, folders = _files_and_folders(repository, tree, new, paths)
    untracked |= {path for path in named if path not in tree and path not in known}
    wanted = {path: blob for path, blob in new.items() if path.startswith(folders) and _counts(settings, path)}
    wanted |= {path: new.get(path, tree.get(path, SAVED)) for path in named}
    change = _read(repository, config, settings, head, base, tree, wanted, named)
    merged = repository.merge_head()
    on_branch, just_committed = already_changed(repository, head, config.email, wanted) if head else (frozenset(),) * 2
    return replace(
        change,
        on_branch=on_branch,
        just_committed=just_committed,
        merging=merged is not None,
        merge_sides=_merge_sides(repository, settings, head, merged) if head and merged else (),
        staged=staged,
        named=bool(paths),
        untracked=frozenset(untracked & change.files.keys()),
        strays=left_out,
    )


def read_commits(repository: Repository, settings: Settings, start: str, end: str) -> Change:
    """What `end` has changed since it left `start`, whatever is checked out."""
    head = repository.resolve(end)
    if head is None:
        raise TacitError(f"'{end}' is not a branch, tag or commit here")
    base = repository.fork_point(start, head)
    wanted = {path: blob for path, blob in changed_blobs(repository, base, head).items() if _counts(settings, path)}
    change = _read(repository, repository.config(), settings, head, base, files.tree(repository, base), wanted)
    return replace(change, staged=True)


def after_save(
    repository: Repository, settings: Settings, tree: Mapping[str, str], change: Change, path: str
) -> Change:
    path = tracked_spelling(repository.root, tree, path)
    if not _counts(settings, path) or path in change.strays:
        return change
    before = change.files.get(path)
    edit = compare(path, committed(repository, tree, path), saved(repository, path))
    if edit == before:
        return change
    plain = _is_plain(repository, path, tree[path]) and edit and edit.old != "" if path in tree else before
    if edit and not plain:
        # Only git knows whether the file is ignored, or differs merely by a conversion.
        config = repository.config()
        status = read_status(repository, config, [path])
        if path in status.untracked and path not in tree:
            gone = [one.path for one in change.files.values() if one.new is None]
            if path in strays({*change.untracked, *change.strays, path}, tree, gone):
                return change
            change = replace(change, untracked=change.untracked | {path})
        elif not (status.staged or status.unstaged or status.untracked):
            if change.base != change.head:
                return change
            edit = None
        change = replace(change, filtered=change.filtered | filtered(repository, config.filters, [path]))
    if edit and path in change.filtered:
        edit = past_filter(edit)
    changed = {other: kept for other, kept in change.files.items() if other != path} | ({path: edit} if edit else {})
    return replace(
        change,
        files=changed,
        edits=with_renames(changed.values()),
        untracked=change.untracked.intersection(changed),
        filtered=change.filtered.intersection(changed),
    )


def expect_save(repository: Repository, tree: Mapping[str, str], path: str) -> None:
    """Does the part of a save's work that depends only on the committed file."""
    if not is_oversized(repository.root, path) and (data := committed(repository, tree, path)):
        FileChange(path, path, as_text(data), None).before.definitions  # noqa: B018
        _is_plain(repository, path, tree[path])


@lru_cache(64)
def _is_plain(repository: Repository, path: str, _blob: str) -> bool:
    return is_taken_as_saved(repository, path)


def _counts(settings: Settings, path: str) -> bool:
    return path != FILE_NAME and not settings.ignores(path)


def _files_and_folders(
    repository: Repository, tree: Mapping[str, str], changed: Collection[str], paths: Sequence[str]
) -> tuple[list[str], tuple[str, ...]]:
    """The files named, and the folders, as prefixes, that stand for their changed files. No path at all is the root."""
    named, folders = [], []
    for path in (tracked_spelling(repository.root, tree, typed) for typed in paths or [""]):
        if path not in tree and (repository.root / path).is_dir():
            folders.append("" if path in ("", ".") else f"{path}/")
        elif path in tree or path in changed or os.path.lexists(repository.root / path):
            named.append(path)
        else:
            raise TacitError(f"no such file: {path}")
    return named, tuple(folders)


def _read(
    repository: Repository,
    config: Config,
    settings: Settings,
    head: str | None,
    base: str | None,
    tree: Mapping[str, str],
    new: Mapping[str, str | None],
    named: Collection[str] = (),
) -> Change:
    changed, unread = read_edits(repository, tree, new, named)
    changed |= {path: FileChange(path, path, "" if path in tree else None, new[path] and "") for path in unread}
    under_filter = frozenset(filtered(repository, config.filters, changed))
    changed |= {path: past_filter(changed[path]) for path in under_filter}
    return Change(
        head,
        base,
        config.email,
        changed,
        with_renames(changed.values()),
        filtered=under_filter,
        largest_commit=settings.largest_commit,
    )


def _merge_sides(repository: Repository, settings: Settings, *ends: str) -> tuple[tuple[FileChange, ...], ...]:
    try:
        base = repository.fork_point(*ends)
    except TacitError:
        return ()
    tree = files.tree(repository, base)
    sides = (changed_blobs(repository, base, end).items() for end in ends)
    wanted = ({path: blob for path, blob in side if _counts(settings, path)} for side in sides)
    return tuple(with_renames(read_edits(repository, tree, new)[0].values()) for new in wanted)
