"""The tokens of blobs and of past commits' patches, kept under their hashes."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tacit.common.progress import Progress
from tacit.git.files import present_blobs, read_blobs
from tacit.git.log import read_changes, read_patches
from tacit.git.repository import Repository
from tacit.history.cached import read_through
from tacit.ranking import tokens
from tacit.ranking.edits import LONGEST_DIFF, as_text
from tacit.ranking.form import DIMENSIONS, form
from tacit.ranking.past_hunks import pack_hunks
from tacit.ranking.tokens import Role
from tacit.store import Store

_PARTS_OF_A_PATCH = [re.compile(rb"\n%b([^\r\n]*)" % start) for start in (b"-", rb"\+", b" ", rb"@@[^@\n]*@@")]
_OFTEN = 5
_SIZES = struct.Struct("<III")
_NOTE = struct.Struct(f"<{DIMENSIONS + 1}f")


class Patch(NamedTuple):
    path: str
    tokens: bytes
    note: bytes
    """Its form, and how many hunks it has."""
    hunks: bytes


def blob_tokens(repository: Repository, store: Store, blobs: Iterable[str], progress: Progress) -> dict[str, bytes]:
    def compute(missing: Sequence[str]) -> dict[str, bytes]:
        found = {sha: _text_tokens(data) for sha, data in read_blobs(repository, missing)}
        absent = [sha for sha in missing if sha not in found]
        # What git has but did not hand over is too large, and need not be asked for again.
        return dict.fromkeys(present_blobs(repository, absent) if absent else (), b"") | found

    return read_through(store, "blob-tokens/3", blobs, compute, "Reading files", progress, 1000)


def patch_tokens(
    repository: Repository, store: Store, commits: Iterable[str], progress: Progress
) -> Iterator[tuple[str, list[Patch]]]:
    """For each commit, its files."""

    def compute(missing: Sequence[str]) -> dict[str, bytes]:
        readable = _with_blobs(repository, missing) if repository.config().partial else missing
        return {sha: b"".join(map(_encode, patches)) for sha, patches in read_patches(repository, readable)}

    found = read_through(store, "patch-tokens/6", commits, compute, "Reading recent changes", progress, 320)
    return ((sha, list(_decode(value))) for sha, value in found.items())


def _text_tokens(data: bytes) -> bytes:
    text = as_text(data).encode()
    return tokens.packed(
        [
            (tokens.names(text), Role.NAME),
            (tokens.repeated(text, _OFTEN), Role.FREQUENT),
            (tokens.definitions(text), Role.DEFINITION),
            (tokens.lines(text), Role.LINE),
        ]
    )


def _with_blobs(repository: Repository, commits: Sequence[str]) -> list[str]:
    needs = {
        commit.sha: {
            blob for change in commit.changes for blob in (change.old_blob, change.new_blob) if blob.strip("0")
        }
        for commit in read_changes(repository, commits)
    }
    present = present_blobs(repository, set().union(*needs.values()))
    return [sha for sha, blobs in needs.items() if blobs <= present]


def _encode(patch: tuple[str, bytes]) -> bytes:
    path, hunks = os.fsencode(patch[0]), patch[1][: 2 * LONGEST_DIFF]
    removed, added, context, scopes = (b"\n".join(pattern.findall(hunks)) for pattern in _PARTS_OF_A_PATCH)
    old_names, new_names = tokens.names(removed), tokens.names(added)
    changed = removed + b"\n" + added
    packed = tokens.packed(
        [
            (old_names | new_names, Role.NAME),
            (tokens.words(changed), Role.WORD),
            (tokens.lines(changed + b"\n" + context), Role.LINE),
            (tokens.names(scopes), Role.SCOPE),
        ]
    )
    rows = pack_hunks(hunks)
    note, joined = _NOTE.pack(*form(removed, added, len(old_names ^ new_names)), len(rows)), b"".join(rows)
    return _SIZES.pack(len(path), len(packed), len(joined)) + note + path + packed + joined


def _decode(value: bytes) -> Iterator[Patch]:
    end = 0
    while end < len(value):
        path_size, tokens_size, hunks_size = _SIZES.unpack_from(value, end)
        note_at = end + _SIZES.size
        path_at = note_at + _NOTE.size
        tokens_at = path_at + path_size
        hunks_at = tokens_at + tokens_size
        end = hunks_at + hunks_size
        path = os.fsdecode(value[path_at:tokens_at])
        yield Patch(path, value[tokens_at:hunks_at], value[note_at:path_at], value[hunks_at:end])
