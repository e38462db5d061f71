"""The pairs of files that are worth drawing."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tacit.history.history import History
from tacit.settings.schema import Settings

MOST_PAIRS = 4000
_PARTNERS_A_FILE = 8
_FEWEST_COMMITS = 2
_WEAKEST = 0.05
_DRAWN_FILES = 90
_DRAWN_A_FILE = 2
_COMMITS_A_PAIR = 5
# Commits added to each file's count, so that 2 of 2 ranks below 40 of 60.
_DOUBT = 15


class Pair(NamedTuple):
    paths: tuple[str, str]
    together: int
    strength: float
    """From 0 to 1: the cosine measure, lowered where commits are few."""
    shas: list[str]
    """The newest commits that changed both."""


def strongest_pairs(history: History, settings: Settings) -> list[Pair]:
    """Best first. A pair is kept if it is among the best few of either file."""
    transactions = history.transactions
    paths = sorted(path for path in history.tree if not settings.ignores(path))
    files = np.array([history.file_of(path) for path in paths], np.int64)
    holds = sparse.csr_array(
        (np.ones(len(transactions.items), np.int32), transactions.items, transactions.starts),
        shape=(len(transactions), len(transactions.counts)),
    )[:, files]
    shared = sparse.triu(holds.T @ holds, 1).tocoo()
    counts = transactions.counts[files] + _DOUBT
    strength = shared.data / np.sqrt(counts[shared.row] * counts[shared.col])
    # Of two pairs that are as tight, the one that people meet more often matters more.
    order = np.lexsort((shared.col, shared.row, -strength * shared.data**0.4))

    pairs: list[Pair] = []
    partners: Counter[str] = Counter()
    for at in order[(shared.data[order] >= _FEWEST_COMMITS) & (strength[order] >= _WEAKEST)]:
        ends = shared.row[at], shared.col[at]
        first, second = (paths[end] for end in ends)
        if min(partners[first], partners[second]) >= _PARTNERS_A_FILE or settings.mutes(first, second):
            continue
        partners.update((first, second))
        both = np.intersect1d(transactions.holding(files[ends[0]]), transactions.holding(files[ends[1]]))
        pairs.append(Pair((first, second), len(both), float(strength[at]), history.shas(both[::-1][:_COMMITS_A_PAIR])))
        if len(pairs) == MOST_PAIRS:
            break
    return pairs


def readable_graph(pairs: Sequence[Pair]) -> list[tuple[str, str]]:
    """The best pairs, up to as many files and lines as a screen can label."""
    edges = []
    lines: Counter[str] = Counter()
    for pair in pairs:
        crowded = min(lines[path] for path in pair.paths) >= _DRAWN_A_FILE
        if not crowded and len(lines.keys() | pair.paths) <= _DRAWN_FILES:
            edges.append(pair.paths)
            lines.update(pair.paths)
            if len(lines) >= _DRAWN_FILES:
                break
    return edges
