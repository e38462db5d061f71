"""Goes back over past commits, each with the index as it stood just before it."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from tacit.arrays import Ints
from tacit.git.files import read_blobs, tree
from tacit.git.log import Commit, read_changes
from tacit.git.repository import Repository
from tacit.history.history import History
from tacit.progress import Progress, silent
from tacit.ranking.alerts import WINDOW
from tacit.ranking.edits import Edit, as_text, with_renames
from tacit.ranking.index import Index
from tacit.ranking.model import Model
from tacit.ranking.query import Query
from tacit.ranking.ranker import rank
from tacit.store import Store

Item = TypeVar("Item")
_COMMITS_A_READ = 25
_SCORE = struct.Struct("<d")


@dataclass(frozen=True)
class Step:
    commit: Commit
    index: Index
    """At the commit's parent."""
    edits: tuple[Edit, ...]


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
                Edit(
                    change.path,
                    change.path,
                    None if change.status == "A" else texts.get(change.old_blob, ""),
                    None if change.status == "D" else texts.get(change.new_blob, ""),
                )
                for change in commit.changes
            )
            yield Step(commit, index, with_renames(edits))


def finished_scores(
    repository: Repository, store: Store, index: Index, model: Model, progress: Progress = silent
) -> list[float]:
    """What the best suggestion would have scored for each commit of the alert window, oldest first."""
    history = index.history
    places = index.recent[:WINDOW][::-1]
    shas = history.shas(places)
    kind = f"finished/{model.digest}/{history.digest}"
    found = store.get(kind, shas)
    missing = places[np.array([sha not in found for sha in shas], bool)]
    # Branches start at different times. In this order, each index is a short step back from the last.
    missing = np.array(sorted(missing.tolist(), key=history.ancestors, reverse=True), int)
    for step in _ahead(retrace(repository, store, history, missing, index, progress)):
        _, ranked = rank(Query(step.index, step.edits, step.commit.author), model)
        found[step.commit.sha] = _SCORE.pack(ranked[0].score if ranked else 0)
        store.put(kind, {step.commit.sha: found[step.commit.sha]})
    return [round(_SCORE.unpack(found[sha])[0], 6) for sha in shas if sha in found]


def _ahead(items: Iterator[Item]) -> Iterator[Item]:
    """Makes each item while the last one is in use, so that waiting for git costs no time."""
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = pool.submit(next, items, None)
            yield item
