"""What each family of signals provides."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Floats, Ints, distinct_pairs, spans
from tacit.ranking.query import Columns, Query

_OWN_DEPTH = 30


class Family:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.by_file: dict[str, Floats] = {}
        self.overall: dict[str, float] = {}
        self.leads: dict[str, int] = {}
        """The signals in `by_file` that nominate candidates, and how many each."""

    def columns(self, candidates: Ints) -> Columns:
        """Override it to add the signals that are too dear to compute for every file."""
        return {**{name: values[candidates] for name, values in self.by_file.items()}, **self.overall}


class Votes:
    """Past commits that resemble the change in some way, voting for the other files that they changed."""

    def __init__(self, query: Query, commits: Ints) -> None:
        transactions = query.index.history.transactions
        self.query = query
        self.commits = commits
        self.file, self.voter = transactions.members(commits)
        self.size = transactions.sizes[commits]
        self.overlap = np.bincount(self.voter, query.holds[self.file], len(commits))
        self.others = np.bincount(self.voter, query.open[self.file], len(commits))

    def count(self, family: Family, name: str, weights: Floats, smoothing: float) -> None:
        """`smoothing` weighs an imagined commit that votes for nothing, so that one commit is not certainty."""
        total = weights.sum() + smoothing
        family.by_file[name] = self.query.tally(self.file, (weights / total)[self.voter])
        family.overall[f"{name}_weight"] = total - smoothing
        family.overall[f"{name}_complete"] = weights[self.others == 0].sum() / total
        family.overall[f"{name}_others"] = (weights * self.others).sum() / total

    def count_groups(self, family: Family, name: str, weights: Floats, group: Ints, smoothing: float) -> None:
        """How often these commits changed some file of each file's group, whichever it was."""
        outside = ~self.query.holds[self.file]
        voter, groups = distinct_pairs(self.voter[outside], group[self.file[outside]])
        share = np.bincount(groups, weights[voter], int(group.max(initial=0)) + 1)
        family.by_file[name] = share[group[: self.query.index.size]] / (weights.sum() + smoothing)


class OwnPast:
    """Each candidate's own latest commits, a row for each."""

    def __init__(self, query: Query, candidates: Ints) -> None:
        transactions = query.index.history.transactions
        ends = transactions.holder_starts[candidates + 1]
        at, self.owner = spans(ends - np.minimum(transactions.counts[candidates], _OWN_DEPTH), ends)
        commits = transactions.holders[at]
        self.file, self.row = transactions.members(commits)
        self.size = transactions.sizes[commits]
        self._weights = 0.9 ** (ends[self.owner] - 1 - at)
        self._totals = np.bincount(self.owner, self._weights, len(candidates)) + 1

    def share(self, values: Floats) -> Floats:
        """For each candidate, a cautious mean of its rows' values in which newer ones weigh more."""
        return np.bincount(self.owner, self._weights * values, len(self._totals)) / self._totals
