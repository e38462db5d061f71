"""The forms of recent commits' diffs, as columns."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Floats, Ints, pack_pairs
from tacit.ranking.form import DIMENSIONS
from tacit.ranking.path_table import PathTable
from tacit.source.paths import Kind


class PastEdits:
    """A row for each changed file of each recent commit, newest first."""

    def __init__(self, ago: Ints, file: Ints, notes: Floats, commits: int, table: PathTable) -> None:
        order = np.argsort(ago, kind="stable")
        self.ago, self.file, self.form = ago[order], file[order], notes[order, :-1]
        self.hunks = notes[order, -1].astype(int)
        self.commits = commits
        self.kind = table.kind[self.file]
        cell = self.ago * len(Kind) + self.kind
        self.kind_counts = np.bincount(cell, minlength=commits * len(Kind)).reshape(commits, len(Kind))
        kind_forms = np.zeros((DIMENSIONS, commits * len(Kind)), np.float32)
        for peaks, values in zip(kind_forms, self.form.T, strict=True):
            np.maximum.at(peaks, cell, values)
        self.kind_forms = np.ascontiguousarray(kind_forms.T).reshape(commits, len(Kind), DIMENSIONS)
        """For each commit and kind of file, the largest value of each dimension."""
        _, group = np.unique(pack_pairs(self.ago, table.stem[self.file]), return_inverse=True)
        together = np.bincount(group * len(Kind) + self.kind, minlength=len(group) * len(Kind)).reshape(-1, len(Kind))
        self.namesakes = (together[group] > np.eye(len(Kind), dtype=int)[self.kind]).astype(np.float32)
        """For each kind, 1 if the commit changed another file of that kind with the same stem."""
