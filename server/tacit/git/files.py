"""Trees, blobs, and which paths differ from a commit."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from tacit.git.repository import Repository
from tacit.git.runner import GitFailed, as_text

LARGEST_BLOB = 2 * 1024 * 1024
_SUBMODULE = "160000"


def tree(repository: Repository, commit: str | None) -> dict[str, str]:
    """The blob of each file in a commit."""
    if commit is None:
        return {}
    # Each entry is "MODE blob HASH<tab>PATH", and every hash is as long as the commit's.
    tab = 12 + len(commit)
    entries = _fields(repository.git.output("ls-tree", "-r", "-z", commit))
    return {entry[tab + 1 :]: entry[12:tab] for entry in entries if entry[7] == "b"}


def staged_tree(repository: Repository) -> dict[str, str]:
    """The blob of each file in the index. Of a conflict's sides, the last one counts."""
    entries = (entry.partition("\t") for entry in _fields(repository.git.output("ls-files", "--stage", "-z")))
    return {path: meta[7:-2] for meta, _, path in entries if not meta.startswith(_SUBMODULE)}


def work_files(repository: Repository) -> list[str]:
    """Tracked paths, which may be absent from the disk, and untracked ones that are not ignored."""
    listed = repository.git.output("ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return sorted({path for path in _fields(listed) if not path.endswith("/")})


def folder_holding(repository: Repository, commit: str, other: str) -> bytes:
    """The folder of `commit` that is the whole tree of `other`, or nothing."""
    try:
        whole = repository.git.output("rev-parse", f"{other}^{{tree}}").strip()
        listed = repository.git.output("ls-tree", "-r", "-d", "-z", commit)
    except GitFailed:
        return b""
    return listed.partition(b" tree %s\t" % whole)[2].partition(b"\0")[0]


def present_blobs(repository: Repository, shas: Iterable[str]) -> set[str]:
    """Those that a partial clone holds; it takes trees too. Most commands die at the first that it lacks."""
    alone = ("--objects", "--no-object-names", "--filter=tree:0", "--missing=print", "--ignore-missing")
    found = repository.git.output("rev-list", *alone, "--stdin", lines=shas)
    return set(found.decode().split())


def read_blobs(repository: Repository, shas: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Each distinct blob with its content. Missing and oversized ones are left out."""
    waiting = dict.fromkeys(shas)
    try:
        yield from _stream_blobs(repository, waiting)
    except GitFailed:
        yield from _stream_blobs(repository, dict.fromkeys(present_blobs(repository, waiting)))


def _stream_blobs(repository: Repository, waiting: dict[str, None]) -> Iterator[tuple[str, bytes]]:
    if not waiting:
        return
    with repository.git.stream("cat-file", "--batch", "--buffer", lines=waiting) as stream:
        while header := stream.readline().split():
            sha = header[0].decode()
            waiting.pop(sha, None)
            size = int(header[2]) if len(header) == 3 else -1
            if size > LARGEST_BLOB:
                for left in range(size + 1, 0, -LARGEST_BLOB):
                    stream.read(min(left, LARGEST_BLOB))
            elif size >= 0:
                content = stream.read(size)
                if stream.read(1):
                    yield sha, content


def _fields(output: bytes) -> list[str]:
    return as_text(output).split("\0")[:-1]
