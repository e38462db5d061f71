"""Commits in bulk: their parents, the files they changed and their patches."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from tacit.git.files import present_blobs
from tacit.git.repository import Repository
from tacit.git.runner import GitFailed, Runner, as_text

_FAILURES_IN_A_ROW = 20
_RENAMES = ("-M", "-l1000")
_EXACT_RENAMES = ("-M100%",)
_HERE = Path(__file__).parent
_CONFIG = {
    "core.attributesFile": str(_HERE / "drivers"),
    "core.bigFileThreshold": "2m",
    # Git 2.31 reads the user's settings whatever GIT_CONFIG_GLOBAL says.
    "diff.indentHeuristic": "true",
    "diff.suppressBlankEmpty": "false",
}


class PathChange(NamedTuple):
    status: str
    """A, M, D, R or T."""
    path: str
    old_path: str
    """The same as `path`, except in a rename."""
    old_blob: str
    new_blob: str
    """All zeros on a side that has no file."""


class Commit(NamedTuple):
    sha: str
    author: str
    """The address, in lower case."""
    name: str
    time: int
    subject: str
    changes: list[PathChange]
    """Empty for a merge."""


def read_parents(repository: Repository, commit: str, known: str | None) -> dict[str, list[str]]:
    """The parents of `commit` and of its ancestors, leaving out those that `known` reaches."""
    limit = [f"^{known}"] if known else []
    listed = repository.git.output("rev-list", "--parents", "--ignore-missing", commit, *limit, "--")
    return {line[0]: line[1:] for line in map(str.split, listed.decode().splitlines())}


def read_changes(repository: Repository, shas: Iterable[str], *, renames: bool = True) -> Iterator[Commit]:
    """In the order asked for, less the commits whose trees are missing."""
    similar = _RENAMES if renames else ("--no-renames",)
    # Telling an edited rename needs both blobs, and an exact one needs neither.
    ways = [_EXACT_RENAMES] if renames and repository.is_partial() else [similar, _EXACT_RENAMES]
    return (_parse(record)[0] for record in _records(repository, list(shas), ways))


def read_patches(repository: Repository, shas: Iterable[str]) -> Iterator[tuple[str, list[tuple[str, bytes]]]]:
    """Each commit with its files' paths and hunks, which have one line of context. Unreadable ones are left out."""
    way = (*_RENAMES, "--patch", "-U1", "--diff-filter=AMDR", "--no-ext-diff", "--no-textconv", "--full-index")
    for record in _records(repository, list(shas), [way]):
        commit, patch = _parse(record)
        hunks = [section.partition(b"\n@@")[2] for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]]
        yield commit.sha, [(change.path, b"\n@@" + text) for change, text in zip(commit.changes, hunks, strict=False)]


def _records(repository: Repository, shas: list[str], ways: Sequence[Sequence[str]]) -> Iterator[bytes]:
    """Git dies at a missing object, so try the next way on that commit alone, and then go on."""
    done = failures = 0
    sifted = False
    while done < len(shas) and failures < _FAILURES_IN_A_ROW:
        try:
            for record in _diff_tree(repository, shas[done:], ways[0]):
                yield record
                done, failures = done + 1, 0
            return
        except GitFailed:
            if not sifted:
                shas, done, sifted = _with_trees(repository, shas[done:]), 0, True
            # The commit before the bad one may have been cut off too, so each of the two is read alone.
            for sha in shas[done : done + 2]:
                alone = _first_success(repository, sha, ways)
                failures = 0 if alone else failures + 1
                yield from alone
            done += 2


def _with_trees(repository: Repository, shas: list[str]) -> list[str]:
    """Those whose top folder is here. In a treeless clone that is next to none, and trying each takes seconds."""
    listed = repository.git.output("rev-list", "--no-walk", "--ignore-missing", "--format=%T", "--stdin", lines=shas)
    words = listed.decode().split()  # "commit", its hash, its tree.
    trees = dict(zip(words[1::3], words[2::3], strict=True))
    present = present_blobs(repository, trees.values())
    return [sha for sha in shas if trees.get(sha) in present]


def _first_success(repository: Repository, sha: str, ways: Sequence[Sequence[str]]) -> list[bytes]:
    for way in ways:
        try:
            return list(_diff_tree(repository, [sha], way))
        except GitFailed:
            continue
    return []


def _diff_tree(repository: Repository, shas: Sequence[str], way: Sequence[str]) -> Iterator[bytes]:
    git = _objects_alone(repository, "sha256" if len(shas[0]) == 64 else "sha1")
    # A subject or a patch can hold any fixed separator.
    marker = os.urandom(12).hex()
    arguments = ("--stdin", "--always", "--root", "-r", "-z", "--raw", "--ignore-submodules=all", "--encoding=UTF-8")
    header = f"--format={marker}%H%x00%ae%x00%an%x00%at%x00%s"
    pending = bytearray()
    with git.stream("diff-tree", *arguments, *way, header, lines=shas, config=_CONFIG) as stream:
        while chunk := stream.read(1 << 16):
            searched = max(len(pending) - len(marker), 0)
            pending += chunk
            if (last := pending.rfind(marker.encode(), searched)) > 0:
                yield from filter(None, bytes(pending[:last]).split(marker.encode()))
                del pending[:last]
    yield from filter(None, bytes(pending).split(marker.encode()))


def _objects_alone(repository: Repository, hash_name: str) -> Runner:
    """Git in an empty repository of ours that borrows the objects.

    What a commit changed is kept under its hash, so no setting, attribute, graft or shallow boundary may bear on it.
    Git has no switch for some of those, such as a diff driver's patterns and `info/attributes`.
    """
    empty = str(_HERE / "bare" / hash_name)
    places = {"GIT_DIR": empty, "GIT_OBJECT_DIRECTORY": str(repository.common_dir / "objects")}
    no_files = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    return Runner(repository.root, places | no_files | {"GIT_CONFIG_COUNT": "0", "GIT_CONFIG_PARAMETERS": ""})


def _parse(record: bytes) -> tuple[Commit, bytes]:
    sha, email, name, time, subject, rest = record.split(b"\0", 5)
    raw, _, patch = rest.lstrip(b"\n").partition(b"\0\0")
    changes = []
    fields = iter(as_text(raw).split("\0"))
    for meta in filter(None, fields):
        _, _, old_blob, new_blob, status = meta.split()
        old_path = next(fields)
        changes.append(
            PathChange(status[0], next(fields) if status[0] == "R" else old_path, old_path, old_blob, new_blob)
        )
    author, who, what = (text.decode(errors="replace") for text in (email, name, subject))
    return Commit(sha.decode(), author.lower(), who, int(time or 0), what, changes), patch
