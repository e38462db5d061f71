"""How each candidate stands to the other likely ones: a file that the diff points to brings its own partners."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Floats, Ints
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.family import OwnPast

_HINTS = {"text": "mentions.any", "naming": "naming.any", "history": "precedents.same_files", "alike": "precedents.all"}


def company(query: Query, candidates: Ints, past: OwnPast, known: Columns) -> Columns:
    stem = query.index.table.stem[candidates]
    namesakes = (stem[:, None] == stem) & ~np.eye(len(stem), dtype=bool)
    columns: Columns = {}
    for name, signal in _HINTS.items():
        hint: Floats = np.asarray(known[signal], float) ** 3
        hint = hint / (hint.sum() + 1e-9)
        likely = query.tally(candidates, hint)
        others = np.bincount(past.row, likely[past.file], len(past.size)) - hint[past.owner]
        columns[f"{name}_partners"] = past.share(np.maximum(others, 0) / np.sqrt(past.size)).round(6)
        columns[f"{name}_namesake"] = namesakes @ hint
    return columns
