"""Votes of recent commits whose diffs read like this one."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Floats, Ints, distinct_pairs
from tacit.ranking.query import Query
from tacit.ranking.signals.family import Family, Votes
from tacit.ranking.tokens import Role, hashed

_COMMONEST = 250
_VOTERS = 20
_UNSEEN_LIKENESS = 0.4
"""Guessed for a diff that we lack. Zero would say that the commit was nothing like this one."""


class Precedents(Family):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        index = query.index
        diffs = [edit.diff for edit in query.edits]
        groups = {
            "names": hashed({name for diff in diffs for name in diff.added_names | diff.removed_names}),
            "near": hashed({name for diff in diffs for name in diff.context_names | diff.scope_definitions}),
            "words": hashed({word for diff in diffs for word in diff.words}, Role.WORD),
            "lines": hashed(
                {line for diff in diffs for line in diff.removed_lines | diff.added_lines | diff.context_lines},
                Role.LINE,
            ),
            "scopes": hashed({name for diff in diffs for name in diff.scope_names}, Role.SCOPE),
        }
        self._fading = (1 + np.arange(len(index.recent)) / 500) ** -0.5
        likeness = {name: self._compare(name, np.sort(tokens)) for name, tokens in groups.items()}
        overall = sum(likeness.values(), np.zeros(len(index.recent)))
        self.likeness = overall
        """Of each recent commit's diff to this one."""
        self.voters, self.weights = self._vote("all", overall)
        self.voters.count_groups(self, "all_kind", self.weights, index.table.kind, 1e-4)
        self.voters.count_groups(self, "all_category", self.weights, index.table.category, 1e-4)
        shared = query.overlaps
        sizes = index.history.transactions.sizes[index.recent]
        overall = overall + _UNSEEN_LIKENESS * index.unseen
        self._vote("same_files", overall * np.sqrt(shared / (sizes + query.total - shared)))
        self.leads = {"all": 20, "same_files": 10, "names_direct": 8, "words_direct": 5, "lines": 5, "scopes": 4}

    def _compare(self, name: str, tokens: Ints) -> Floats:
        """A cosine of rare tokens with each recent commit. A file's own past diffs speak for it directly, too."""
        query, index = self.query, self.query.index
        patches = index.patches
        hits = patches.lookup(tokens, _COMMONEST)
        rarity = np.log((patches.selected + 2) / (hits.frequency + 1)) ** 2
        worth = rarity / (np.sqrt((rarity * (hits.frequency <= _COMMONEST)).sum()) + 5)
        sums = np.bincount(hits.document, worth[hits.token], len(patches.rank))
        documents = np.flatnonzero(sums)
        direct = sums[documents] / np.sqrt(patches.size[documents] + 20) * self._fading[patches.rank[documents]]
        self.by_file[f"{name}_direct"] = query.peak(index.patch_file[documents], direct)
        self.by_file[f"{name}_direct_sum"] = query.tally(index.patch_file[documents], direct**2)
        commits, token = distinct_pairs(patches.rank[hits.document], hits.token)
        shared = np.bincount(commits, worth[token], len(index.recent))
        likeness: Floats = shared / np.sqrt(index.commit_tokens + 30)
        self._vote(name, likeness)
        return likeness

    def _vote(self, name: str, likeness: Floats) -> tuple[Votes, Floats]:
        likeness = (likeness * self._fading).astype(np.float32)
        ago = np.argsort(-likeness, kind="stable")[:_VOTERS]
        ago = ago[likeness[ago] > 0]
        voters = Votes(self.query, self.query.index.recent[ago])
        weights = likeness[ago].astype(float) ** 3
        voters.count(self, name, weights, 0.003)
        return voters, weights
