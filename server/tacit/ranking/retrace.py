"""Goes back over past commits, each with the index as it stood just before it."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from tacit.common.arrays import Ints
from tacit.common.progress import Progress, silent
from tacit.git.files import read_blobs, tree
from tacit.git.log import Commit, read_changes
from tacit.git.repository import Repository
from tacit.history.history import History
from tacit.ranking.edits import FileChange, as_text, with_renames
from tacit.ranking.index import Index
from tacit.store import Store

Item = TypeVar("Item")
_COMMITS_A_READ = 25


@dataclass(frozen=True)
class Step:
    commit: Commit
    index: Index
    """At the commit's parent."""
    edits: tuple[FileChange, ...]


def retrace(
    repository: Repository,
    store: Store,
    history: History,
    places: Ints,
    index: Index | None = None,
    progress: Progress = silent,
) -> Iterator[Step]:
    """The commits at these places that have a parent. A nearby `index` saves building one."""
    place_of = dict(zip(history.shas(places), places.tolist(), strict=True))
    shas = list(place_of)
    for start in range(0, len(shas), _COMMITS_A_READ):
        commits = list(read_changes(repository, shas[start : start + _COMMITS_A_READ], renames=False))
        wanted = (blob for commit in commits for change in commit.changes for blob in change[-2:] if blob.strip("0"))
        texts = {sha: as_text(data) for sha, data in read_blobs(repository, wanted)}
        pasts = _ahead((commit, history.before(place_of[commit.sha], partial(tree, repository))) for commit in commits)
        for done, (commit, earlier) in enumerate(pasts, start):
            if earlier is None:
                continue
            index = Index(repository, store, earlier, index, silent if index else progress)
            progress("Replaying recent commits", done, len(shas))
            edits = (
                FileChange(
                    change.path,
                    change.path,
                    None if change.status == "A" else texts.get(change.old_blob, ""),
                    None if change.status == "D" else texts.get(change.new_blob, ""),
                )
                for change in commit.changes
            )
            yield Step(commit, index, with_renames(edits))


def _ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Makes each item while the last one is in use, so that waiting for git costs no time."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
