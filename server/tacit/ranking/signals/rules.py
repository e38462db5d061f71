"""Association rules, and the votes of past commits that changed the same files."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Floats, Ints, distinct, spans
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.family import Family, OwnPast, Votes
from tacit.rules.aggregators import AGGREGATORS

_DEEPEST = 400
"""Commits of one changed file that count."""
_ONE_SITTING = 2 * 86400


class Rules(Family):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        index = query.index
        history, transactions = index.history, index.history.transactions
        files = query.files[query.files >= 0]
        ends = transactions.holder_starts[files + 1]
        self._depth = np.minimum(transactions.counts[files], _DEEPEST)
        at, self._antecedent = spans(ends - self._depth, ends)
        self._age = ends[self._antecedent] - 1 - at
        self._commit = transactions.holders[at]

        voters = self._voters = Votes(query, distinct(self._commit))
        ago = index.ago[voters.commits]
        jaccard = voters.overlap / (voters.size + query.total - voters.overlap)
        fading = (1 + ago / 50) ** -0.7
        votes = jaccard**2 * fading
        voters.count(self, "votes", votes, 0.01)
        voters.count_groups(self, "votes_kind", votes, index.table.kind, 0.01)
        voters.count_groups(self, "votes_folder", votes, index.table.folder, 0.01)
        voters.count(self, "lasting", jaccard**2 / (1 + ago / 2000), 0.1)
        voters.count(self, "own", votes * (history.author[voters.commits] == query.author), 0.05)
        # A file that changes in every commit says little about which commits are alike.
        rarity = query.tally(files, 1 / np.sqrt(1 + transactions.counts[files]))
        cover = np.bincount(voters.voter, rarity[voters.file], len(voters.commits)) / (rarity.sum() + 1e-9)
        voters.count(self, "covering", cover**3 * (1 + ago / 300) ** -0.7, 0.2)
        voters.count(self, "last_piece", cover**2 * fading / np.maximum(voters.others, 1) ** 2, 0.05)
        widest = voters.overlap.max(initial=0)
        voters.count(self, "tarmaq", (voters.overlap == widest).astype(float), 1)
        self._follow_ups(votes)
        self.overall["overlap"] = widest
        self.overall["overlap_share"] = widest / query.total
        self.overall["unseen_share"] = 1 - np.count_nonzero(self._depth) / len(query.edits)
        self.overall["least_depth"] = self._depth.min(initial=_DEEPEST)
        self.leads = {"votes": 30, "lasting": 15, "covering": 12, "own": 6, "follow_ups": 6}

    def _follow_ups(self, votes: Floats) -> None:
        """Some people spread one piece of work over a few commits in a row."""
        history = self.query.index.history
        commits = self._voters.commits
        beside = np.clip(commits[:, None] + np.array([-2, -1, 1, 2]), 0, len(history) - 1)
        same = (history.author[beside] == history.author[commits, None]) & (beside != commits[:, None])
        same &= abs(history.time[beside] - history.time[commits, None]) < _ONE_SITTING
        Votes(self.query, beside[same]).count(self, "follow_ups", np.repeat(votes, same.sum(axis=1)), 0.01)

    def columns(self, candidates: Ints) -> Columns:
        return {**super().columns(candidates), **self._forward(candidates)}

    def _forward(self, candidates: Ints) -> Columns:
        """Co-Change rules, one for each changed file and candidate, aggregated."""
        index = self.query.index
        transactions = index.history.transactions
        column = np.full(index.size, -1)
        column[candidates] = np.arange(len(candidates))
        file, row = transactions.members(self._commit)
        kept = column[file] >= 0
        shape = max(len(self._depth), 1), len(candidates)
        row = row[kept]
        cell = self._antecedent[row] * shape[1] + column[file[kept]]

        def support(weights: Floats) -> Floats:
            return np.bincount(cell, weights[row], shape[0] * shape[1]).reshape(shape).astype(float)

        def per_antecedent(weights: Floats) -> Floats:
            return np.bincount(self._antecedent, weights, shape[0]).astype(float)

        sizes = transactions.sizes[self._commit]
        ones, quick, slow = np.ones(len(sizes)), 0.85**self._age, 0.97**self._age
        counts = support(ones)
        confidences = {
            "quick": support(quick / np.sqrt(np.maximum(sizes - 1, 1))) / (per_antecedent(quick)[:, None] + 1),
            "slow": support(slow) / (per_antecedent(slow)[:, None] + 2),
            "plain": counts / (per_antecedent(ones)[:, None] + 2),
            "accompanied": support(slow) / (per_antecedent(slow * (sizes > 1))[:, None] + 1),
        }
        columns: Columns = {}
        for name, confidence in confidences.items():
            gains = np.sort(confidence, axis=0)[::-1]
            for aggregator in ("hcg", "dcg", "max"):
                columns[f"{name}_{aggregator}"] = AGGREGATORS[aggregator](gains, np.ones(1))
        best = confidences["slow"].argmax(axis=0)
        newest = np.full(shape[0] * shape[1], _DEEPEST)
        np.minimum.at(newest, cell, self._age[row])
        alone = per_antecedent(slow * (sizes == 1)) / (per_antecedent(slow) + 1)
        return {
            **columns,
            "slow_mean": confidences["slow"].mean(axis=0),
            "slow_min": confidences["slow"].min(axis=0),
            "best_share": (confidences["slow"] / (confidences["slow"].max(axis=1, keepdims=True) + 1e-9)).max(axis=0),
            "count": counts.max(axis=0),
            "best_depth": per_antecedent(ones)[best],
            "best_alone": alone[best],
            "supporters": np.count_nonzero(counts, axis=0) / shape[0],
            "newest": newest.reshape(shape).min(axis=0),
            "alone_mean": alone.mean(),
            "alone_min": alone.min(),
        }


def backward(query: Query, past: OwnPast) -> Columns:
    """Rules read the other way: how much of each candidate's own past it shares with the change."""
    overlap = np.bincount(past.row, query.holds[past.file], len(past.size))
    return {
        "backward": past.share(np.minimum(overlap, 1.0)),
        "backward_cover": past.share(overlap / np.maximum(past.size - 1, 1)),
        "candidate_alone": past.share((past.size == 1).astype(float)),
        "candidate_company": past.share(np.log(past.size)),
    }
