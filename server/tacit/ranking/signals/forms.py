"""What went with past diffs of the same form: a new function needs its header changed, and a comment does not."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Floats, Ints
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.family import Family, Votes
from tacit.source.paths import Kind

_MOST_COMPARED = 8
_UNSEEN_LIKENESS = 0.3


class Forms(Family):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        index = query.index
        past = index.past_edits
        self._forms = np.array([edit.diff.form for edit in query.edits], np.float32)
        self._kinds = np.array([row.kind for row in query.traits])
        self._fading = (1 + np.arange(len(index.recent)) / 300) ** -0.7

        edit_of = np.full(index.size + 1, -1)
        edit_of[query.files] = np.arange(len(query.edits))
        same = np.flatnonzero(edit_of[past.file] >= 0)
        likeness = _likeness(past.form[same] - self._forms[edit_of[past.file[same]]])
        guessed = _UNSEEN_LIKENESS * index.unseen * query.overlaps
        shared = (np.bincount(past.ago[same], likeness, len(index.recent)) + guessed) / len(query.edits)
        ago = np.flatnonzero(shared)
        voters = Votes(query, index.recent[ago])
        weights = shared[ago] ** 1.5 * self._fading[ago] / np.sqrt(voters.size)
        voters.count(self, "same_files", weights, 0.02)
        voters.count_groups(self, "same_files_kind", weights, index.table.kind, 0.02)
        self._by_kinds()
        self.leads = {"same_files": 8}

    def _by_kinds(self) -> None:
        """Commits anywhere in the project whose files of these kinds changed in this way: what else did they need?"""
        query, index = self.query, self.query.index
        past = index.past_edits
        counts = np.bincount(self._kinds, minlength=len(Kind))
        kinds = np.flatnonzero(counts)
        own = np.array([self._forms[self._kinds == kind].max(axis=0) for kind in kinds])
        ago = np.flatnonzero(past.kind_counts[:, kinds].all(axis=1))
        theirs = past.kind_counts[ago]
        likeness = _likeness(past.kind_forms[ago][:, kinds] - own).mean(axis=1) * self._fading[ago]
        likeness *= (theirs >= np.minimum(counts, 3)).all(axis=1)
        yours = index.history.author[index.recent[ago]] == query.author
        for name, weights in (("anyone", likeness), ("author", likeness * yours)):
            total = weights.sum() + 0.3
            self.by_file[f"{name}_needs"] = (weights @ (theirs > counts) / total)[index.table.kind[: index.size]]
            self.overall[f"{name}_complete"] = weights @ (theirs <= counts).all(axis=1) / total
            self.overall[f"{name}_kinds_complete"] = weights @ ~theirs[:, counts == 0].any(axis=1) / total
            self.overall[f"{name}_weight"] = total

    def columns(self, candidates: Ints) -> Columns:
        """For a changed file's namesake: how often a diff of this form, in any such file, took the namesake along."""
        query, index = self.query, self.query.index
        past, table = index.past_edits, index.table
        namesake, alone = np.zeros(len(candidates)), []
        for number, row in enumerate(query.traits[:_MOST_COMPARED]):
            peers = np.flatnonzero(past.kind == row.kind)
            weights = _likeness(past.form[peers] - self._forms[number]) * self._fading[past.ago[peers]]
            weights /= weights.sum() + 0.3
            alone.append(weights @ (past.kind_counts.sum(axis=1)[past.ago[peers]] == 1))
            named = table.stem[candidates] == table.stems.numbers.get(row.stem.hex(), -1)
            namesake = np.maximum(namesake, named * (weights @ past.namesakes[peers])[table.kind[candidates]])
        return {**super().columns(candidates), "namesake": namesake, "alone": min(alone)}


def _likeness(differences: Floats) -> Floats:
    likeness: Floats = np.exp(-np.einsum("...i,...i->...", differences, differences)).astype(float)
    return likeness
