"""Finds the commits that changed nothing but white space or file modes."""

from __future__ import annotations

from collections.abc import Sequence

from tacit.common.progress import Progress
from tacit.git.files import read_blobs
from tacit.git.log import PathChange, read_changes
from tacit.git.repository import Repository
from tacit.history.cached import read_through
from tacit.store import Store


def layout_only(repository: Repository, store: Store, shas: Sequence[str], progress: Progress) -> list[str]:
    def compute(missing: Sequence[str]) -> dict[str, bytes]:
        if repository.is_partial():
            return {}
        commits = {commit.sha: commit.changes for commit in read_changes(repository, missing, renames=False)}
        # One file is enough to clear nearly every commit.
        suspects = _unaltered(repository, {sha: changes[-1:] for sha, changes in commits.items()})
        found = _unaltered(repository, {sha: commits[sha] for sha in suspects})
        return {sha: b"y" if sha in found else b"n" for sha in commits}

    verdicts = read_through(store, "layout/1", shas, compute, "Looking for reformatting", progress, 1000)
    return [sha for sha, verdict in verdicts.items() if verdict == b"y"]


def _unaltered(repository: Repository, commits: dict[str, list[PathChange]]) -> set[str]:
    blobs = (blob for changes in commits.values() for one in changes for blob in (one.old_blob, one.new_blob))
    content = {blob: hash(data.translate(None, b" \t\r\n\f")) for blob, data in read_blobs(repository, blobs)}
    return {
        sha
        for sha, changes in commits.items()
        if all(content.get(one.old_blob, one.old_blob) == content.get(one.new_blob, one.new_blob) for one in changes)
    }
