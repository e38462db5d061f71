"""The tokens of blobs and of past commits' patches, kept under their hashes."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterable, Iterator, Sequence

from tacit.common.progress import Progress
from tacit.git.files import present_blobs, read_blobs
from tacit.git.log import read_changes, read_patches
from tacit.git.repository import Repository
from tacit.history.cached import read_through
from tacit.ranking import tokens
from tacit.ranking.edits import LONGEST_DIFF, as_text
from tacit.ranking.form import DIMENSIONS, form
from tacit.ranking.tokens import Role
from tacit.store import Store

_PARTS_OF_A_PATCH = [re.compile(rb"\n%b([^\r\n]*)" % start) for start in (b"-", rb"\+", b" ", rb"@@[^@\n]*@@")]
_OFTEN = 5
_SIZES = struct.Struct("<II")
_FORM = struct.Struct(f"<{DIMENSIONS}f")


def blob_tokens(repository: Repository, store: Store, blobs: Iterable[str], progress: Progress) -> dict[str, bytes]:
    def compute(missing: Sequence[str]) -> dict[str, bytes]:
        found = {sha: _text_tokens(data) for sha, data in read_blobs(repository, missing)}
        absent = [sha for sha in missing if sha not in found]
        # What git has but did not hand over is too large, and need not be asked for again.
        return dict.fromkeys(present_blobs(repository, absent) if absent else (), b"") | found

    return read_through(store, "blob-tokens/3", blobs, compute, "Reading files", progress, 1000)


def patch_tokens(
    repository: Repository, store: Store, commits: Iterable[str], progress: Progress
) -> Iterator[tuple[str, list[tuple[str, bytes, bytes]]]]:
    """For each commit, each file's path, tokens and form."""

    def compute(missing: Sequence[str]) -> dict[str, bytes]:
        readable = _with_blobs(repository, missing) if repository.config().partial else missing
        return {sha: b"".join(map(_encode, patches)) for sha, patches in read_patches(repository, readable)}

    found = read_through(store, "patch-tokens/3", commits, compute, "Reading recent changes", progress, 320)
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
    shape = _FORM.pack(*form(removed, added, len(old_names ^ new_names)))
    return _SIZES.pack(len(path), len(packed)) + shape + path + packed


def _decode(value: bytes) -> Iterator[tuple[str, bytes, bytes]]:
    end = 0
    while end < len(value):
        path_size, size = _SIZES.unpack_from(value, end)
        form_at = end + _SIZES.size
        path_at = form_at + _FORM.size
        tokens_at = path_at + path_size
        end = tokens_at + size
        yield os.fsdecode(value[path_at:tokens_at]), value[tokens_at:end], value[form_at:path_at]
