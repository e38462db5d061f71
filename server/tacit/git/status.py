"""What differs between a commit, the index and the work tree."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

from tacit.git.repository import Config, Repository
from tacit.git.runner import as_text

SAVED = "saved"
"""In place of a blob's hash, for the file on disk."""
_NO_FILE = ("000000", "160000")  # Absent, or a submodule.


class Status(NamedTuple):
    staged: set[str]
    unstaged: set[str]
    """Tracked paths whose saved content may differ from the index."""
    untracked: set[str]


def read_status(repository: Repository, config: Config, only: Sequence[str] = ()) -> Status:
    listing = "-uno" if config.hides_untracked else "-uall"
    options = ("--porcelain=v1", "-z", listing, "--no-renames", "--ignore-submodules=all")
    listed = repository.git.output("status", *options, "--", *only, config=config.disarmed | {"core.fileMode": "false"})
    # A final slash marks a nested repository.
    entries = [(entry[:2], entry[3:]) for entry in as_text(listed).split("\0")[:-1] if not entry.endswith("/")]
    unstaged = {path for state, path in entries if state[1] not in " ?"}
    modified = [path for state, path in entries if state[1] == "M"]
    skipped = [name for name in config.filters if any(key.startswith(f"filter.{name}.") for key in config.disarmed)]
    unstaged -= _same_size(repository, filtered(repository, skipped, modified))
    untracked = {path for state, path in entries if state == "??"}
    return Status({path for state, path in entries if state[0] not in " ?"}, unstaged, untracked)


def changed_blobs(repository: Repository, base: str, commit: str | None) -> dict[str, str | None]:
    """The blob of each path that `commit`, or else the index, has changed since `base`. None for one that is gone."""
    sides = ("diff-tree", "-r", base, commit) if commit else ("diff-index", "--cached", base)
    fields = as_text(repository.git.output(*sides, "-z", "--ita-invisible-in-index", "--no-renames", "--")).split("\0")
    changed: dict[str, str | None] = {}
    for entry, path in zip(fields[0::2], fields[1::2], strict=False):
        old_mode, new_mode, old, new, status = entry[1:].split()
        if status == "U":
            changed[path] = SAVED
        elif old != new and not (old_mode in _NO_FILE and new_mode in _NO_FILE):
            changed[path] = None if new_mode in _NO_FILE else new
    return changed


def filtered(repository: Repository, filters: Collection[str], paths: Collection[str]) -> set[str]:
    """Those that pass through one of these filters on their way into git."""
    if not filters or not paths:
        return set()
    asked = "".join(f"{path}\0" for path in paths)
    # The runner ends the input with a newline, which git takes for one more path.
    fields = as_text(repository.git.output("check-attr", "-z", "--stdin", "filter", lines=[asked])).split("\0")
    return {path for path, name in zip(fields[0::3], fields[2::3], strict=False) if name in filters} - {"\n"}


def is_taken_as_saved(repository: Repository, path: str) -> bool:
    """Whether git watches this tracked file, and stores its text with at most other line endings."""
    if not repository.git.output("ls-files", "-v", "--stage", "--", path).startswith(b"H 100"):
        return False
    found = repository.git.output("check-attr", "-z", "filter", "ident", "working-tree-encoding", "--", path)
    return set(found.split(b"\0")[2::3]) <= {b"unspecified", b"unset"}


def _same_size(repository: Repository, paths: set[str]) -> set[str]:
    """Those as large as when they were staged. Git calls the others changed, and for these needs their filter."""
    same = set()
    listed = as_text(repository.git.output("ls-files", "-z", "--debug")) if paths else ""
    for path, size in re.findall(r"([^\0]+)\0[^\0]*?  size: (\d+)\t.*\n", listed):
        with suppress(OSError):
            # Git notes a size of 0 for a file that it has yet to look at.
            if path in paths and int(size) in (0, (repository.root / path).lstat().st_size & 0xFFFFFFFF):
                same.add(path)
    return same
