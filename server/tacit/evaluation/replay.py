"""Replays past commits as unfinished and finished changes, each seeing only its own ancestors."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tacit.common.progress import Progress, silent
from tacit.git.repository import Repository
from tacit.history.reader import HistoryReader
from tacit.ranking.documents import patch_tokens
from tacit.ranking.edits import FileChange
from tacit.ranking.retrace import Step, retrace
from tacit.store import Store

SPLIT, FORGOTTEN, COMPLETE = SCENARIOS = "split", "forgotten", "complete"


@dataclass(frozen=True)
class Case:
    """`split` withholds a random part of the modified files, `forgotten` one of them, and `complete` none."""

    scenario: str
    edits: tuple[FileChange, ...]
    withheld: frozenset[str]


@dataclass(frozen=True)
class Replayed(Step):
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
    history = HistoryReader(repository, store).at(repository.head(), largest_commit, progress)
    places = np.flatnonzero(history.transactions.sizes)[-count:]
    # One bulk read, where each step would otherwise start git for a single patch.
    patch_tokens(repository, store, history.shas(places), progress)
    for step in retrace(repository, store, history, places, progress=progress):
        if len(step.commit.changes) <= largest_commit:
            yield Replayed(**vars(step))
