"""Replays a repository into rows of signals, each marked with whether its file was withheld."""

from __future__ import annotations

import copy
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints
from tacit.evaluation.replay import SCENARIOS, Replayed, replay
from tacit.ranking.edits import FileChange
from tacit.ranking.index import Index
from tacit.ranking.query import Query
from tacit.ranking.signals.gather import Signals
from tacit.rules.transactions import Transactions
from tacit.workspace.workspace import Workspace

_SHALLOW_SHARE = 0.08
_SHALLOW_DEPTHS = (1, 1, 3, 10, 30, 100)
_TEXTLESS_SHARE = 0.04


@dataclass(frozen=True)
class Samples:
    names: list[str]
    matrix: Floats
    withheld: Flags
    # A row for each query.
    candidates: Ints
    scenario: Ints
    """A position in `SCENARIOS`."""
    wanted: Ints
    handicapped: Flags
    """Whether it was denied some history or its diff, to teach the model about shallow clones and bare paths."""

    def column(self, name: str) -> Floats:
        return self.matrix[:, self.names.index(name)]


def collect(folder: Path, commits: int) -> Samples:
    workspace = Workspace.open(folder)
    names: list[str] = []
    matrices, withheld, queries = [], [], []
    for whole in replay(workspace.repository, workspace.store, commits, workspace.settings.largest_commit):
        for step in (whole, *_handicapped(workspace, whole)):
            studied: dict[frozenset[str], Signals] = {}
            for case in step.cases():
                if case.withheld not in studied:
                    studied[case.withheld] = Signals(Query(step.index, case.edits, step.commit.author))
                signals = studied[case.withheld]
                if len(signals.candidates):
                    names = signals.names
                    matrices.append(signals.matrix)
                withheld += [step.index.history.paths[file] in case.withheld for file in signals.candidates.tolist()]
                queries.append(
                    (len(signals.candidates), SCENARIOS.index(case.scenario), len(case.withheld), step is not whole)
                )
    candidates, scenario, wanted, handicapped = np.array(queries).T
    return Samples(names, np.concatenate(matrices), np.array(withheld), candidates, scenario, wanted, handicapped > 0)


def _handicapped(workspace: Workspace, step: Replayed) -> Iterator[Replayed]:
    chance = random.Random(step.commit.sha)
    if chance.random() < _TEXTLESS_SHARE:
        yield replace(step, edits=tuple(FileChange(edit.path, edit.path, edit.new, edit.new) for edit in step.edits))
    if chance.random() < _SHALLOW_SHARE:
        history = copy.copy(step.index.history)
        first = max(len(history) - chance.choice(_SHALLOW_DEPTHS) + 1, 0)
        file, place = history.transactions.members(np.arange(first, len(history)))
        history.transactions = Transactions.from_pairs(place + first, file, len(history), step.index.size)
        history.last_change = np.where(history.last_change >= first, history.last_change, -1)
        place, file = history.additions
        history.additions = place[place >= first], file[place >= first]
        yield replace(step, index=Index(workspace.repository, workspace.store, history, step.index))
