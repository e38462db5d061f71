"""Replays past commits as unfinished and finished changes, each seeing only its own ancestors."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tacit.git.files import read_blobs
from tacit.git.log import Commit, read_changes
from tacit.git.repository import Repository
from tacit.history.reader import HistoryReader
from tacit.progress import Progress, silent
from tacit.ranking.documents import patch_tokens
from tacit.ranking.edits import Edit, as_text, with_renames
from tacit.ranking.index import Index
from tacit.store import Store

SPLIT, FORGOTTEN, COMPLETE = SCENARIOS = "split", "forgotten", "complete"
_COMMITS_A_READ = 50


@dataclass(frozen=True)
class Case:
    """`split` withholds a random part of the modified files, `forgotten` one of them, and `complete` none."""

    scenario: str
    edits: tuple[Edit, ...]
    withheld: frozenset[str]


@dataclass(frozen=True)
class Replayed:
    commit: Commit
    index: Index
    """At the commit's parent."""
    edits: tuple[Edit, ...]

    def cases(self, seed: int = 1) -> Iterator[Case]:
        modified = [change.path for change in self.commit.changes if change.status == "M"]
        if modified and len(self.commit.changes) > 1:
            chance = random.Random(f"{seed}{self.commit.sha}")
            withheld = chance.sample(modified, chance.randint(1, min(len(modified), len(self.commit.changes) - 1)))
            yield self._without(SPLIT, withheld)
            yield self._without(FORGOTTEN, withheld[:1])
        yield self._without(COMPLETE, [])

    def _without(self, scenario: str, withheld: list[str]) -> Case:
        return Case(scenario, tuple(edit for edit in self.edits if edit.path not in withheld), frozenset(withheld))


def replay(
    repository: Repository, store: Store, count: int, largest_commit: int, progress: Progress = silent
) -> Iterator[Replayed]:
    """The newest `count` commits that couple something, oldest first."""
    reader = HistoryReader(repository, store)
    newest = reader.at(repository.head(), largest_commit, progress)
    places = np.flatnonzero(newest.transactions.sizes)
    parents = {newest.sha(place): newest.parent(place) for place in places[-count:].tolist()}
    shas = [sha for sha, parent in parents.items() if parent]
    # One bulk read, where each step would otherwise start git for a single patch.
    patch_tokens(repository, store, shas, progress)
    index = None
    for start in range(0, len(shas), _COMMITS_A_READ):
        commits = list(read_changes(repository, shas[start : start + _COMMITS_A_READ], renames=False))
        commits = [commit for commit in commits if len(commit.changes) <= largest_commit]
        wanted = (blob for commit in commits for change in commit.changes for blob in change[-2:] if blob.strip("0"))
        texts = {sha: as_text(data) for sha, data in read_blobs(repository, wanted)}
        for done, commit in enumerate(commits, start):
            history = reader.at(parents[commit.sha], largest_commit)
            index = Index(repository, store, history, index, silent if index else progress)
            progress("Replaying commits", done, len(shas))
            edits = (
                Edit(
                    change.path,
                    change.path,
                    None if change.status == "A" else texts.get(change.old_blob, ""),
                    None if change.status == "D" else texts.get(change.new_blob, ""),
                )
                for change in commit.changes
            )
            yield Replayed(commit, index, with_renames(edits))
