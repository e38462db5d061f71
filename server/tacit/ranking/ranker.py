"""From a query to files with their probabilities."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tacit.ranking.model import Model
from tacit.ranking.query import Query
from tacit.ranking.signals.gather import Signals


class Ranked(NamedTuple):
    path: str
    file: int
    row: int
    """In the signals' matrix."""
    score: float


def rank(query: Query, model: Model) -> tuple[Signals, list[Ranked]]:
    """Every candidate, best first."""
    signals = Signals(query)
    if not len(signals.candidates):
        return signals, []
    scores = model.probabilities(signals.names, signals.matrix)
    paths = query.index.history.paths
    order = np.argsort(-scores, kind="stable")
    rows = zip(signals.candidates[order].tolist(), order.tolist(), scores[order].tolist(), strict=True)
    return signals, [Ranked(paths[file], file, row, score) for file, row, score in rows]
