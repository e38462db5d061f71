"""A change, set against an index."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tacit.common.arrays import Floats, Ints
from tacit.ranking.edits import FileChange
from tacit.ranking.index import Index
from tacit.ranking.traits import traits

MOST_EDITS = 60
"""Files of one change that are studied. The others are only kept out of the answer."""

Columns = dict[str, Floats | Ints | float]
"""Signals by name: a value for each candidate, or one for the whole query."""


class Query:
    def __init__(self, index: Index, edits: Sequence[FileChange], author: str) -> None:
        history = index.history
        self.index = index
        numbers = [history.file_of(path) for edit in edits for path in (edit.path, edit.old_path)]
        self.holds = np.zeros(index.size, bool)
        self.holds[[number for number in numbers if number >= 0]] = True
        self.open = history.present & ~self.holds
        """The files that could be suggested."""
        self.overlaps = np.bincount(index.recent_ago, self.holds[index.recent_file], len(index.recent))
        """How many of the changed files each recent commit changed."""
        self.changes = edits
        """All of them, where `edits` has those that are studied."""
        self.total = len(edits)
        # Files with a past say more than new ones, such as a folder of build output that nothing ignores.
        self.edits = sorted(edits, key=lambda edit: (edit.old is None, edit.path))[:MOST_EDITS]
        self.traits = [traits(edit.path) for edit in self.edits]
        self.files = np.array([history.file_of(edit.old_path) for edit in self.edits], int)
        """A number for each edit; -1 for a file with no past."""
        self.author = history.authors.numbers.get(author, -2)

    def tally(self, files: Ints, weights: Floats | None = None) -> Floats:
        """The sum of the weights for each file of the index."""
        return np.bincount(files, weights, self.index.size).astype(float, copy=False)

    def peak(self, files: Ints, weights: Floats) -> Floats:
        """The largest weight for each file of the index."""
        best = np.zeros(self.index.size)
        np.maximum.at(best, files, weights)
        return best
