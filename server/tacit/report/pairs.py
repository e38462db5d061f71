"""Each file's usual partners, and the pairs among them that are worth drawing."""

from collections import Counter
from collections.abc import Sequence
from posixpath import splitext
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tacit.common.arrays import Ints
from tacit.history.history import History
from tacit.settings.schema import Settings

_PARTNERS_A_FILE = 8
_ONE_OFF_PARTNERS = 3
"""For a file that has met no other twice."""
_DRAWN_FROM = 100
_DRAWN_FILES = 80
_DRAWN_A_FILE = 2
# Commits added to each file's count, so that 2 of 2 ranks below 40 of 60.
_SMOOTHING = 15


class Pair(NamedTuple):
    files: tuple[int, int]
    together: int
    strength: float
    """From 0 to 1: the cosine measure, lowered where commits are few."""


class Partners(NamedTuple):
    pairs: list[Pair]
    """Best first. Files are positions in the paths that were asked about."""
    best: list[list[int]]
    """For each file, the pairs that it is most often part of, most often first."""
    totals: list[int]
    """For each file, how many partners it has in all."""


def find_partners(history: History, paths: Sequence[str], files: Ints, settings: Settings) -> Partners:
    transactions = history.transactions
    holds = sparse.csr_array(
        (np.ones(len(transactions.items), np.int32), transactions.items, transactions.starts),
        shape=(len(transactions), len(transactions.counts)),
    )[:, files]
    shared = (holds.T @ holds).tocsr()
    counts = transactions.counts[files] + _SMOOTHING
    chosen: list[list[Pair]] = []
    totals = []
    for file, path in enumerate(paths):
        row = slice(shared.indptr[file], shared.indptr[file + 1])
        others, together = shared.indices[row], shared.data[row]
        kept = others != file
        if settings.muted:
            kept[kept] = [not settings.mutes(path, paths[other]) for other in others[kept]]
        repeated = kept & (together > 1)
        kept, most = (repeated, _PARTNERS_A_FILE) if repeated.any() else (kept, _ONE_OFF_PARTNERS)
        others, together = others[kept], together[kept]
        strength = together / np.sqrt(counts[file] * counts[others])
        best = np.lexsort((others, -strength, -together))[:most]
        found = zip(others[best].tolist(), together[best].tolist(), strength[best].tolist(), strict=True)
        chosen.append([Pair((min(file, other), max(file, other)), *rest) for other, *rest in found])
        totals.append(len(others))
    # Of two pairs that are as tight, the one that people meet more often matters more.
    pairs = sorted({pair for some in chosen for pair in some}, key=lambda p: (-p.strength * p.together**0.4, p.files))
    numbers = {pair: number for number, pair in enumerate(pairs)}
    return Partners(pairs, [[numbers[pair] for pair in some] for some in chosen], totals)


def readable_graph(pairs: Sequence[Pair], paths: Sequence[str]) -> list[int]:
    """The best pairs, up to as many files and lines as a screen can label."""
    repeated = [number for number, pair in enumerate(pairs) if pair.together > 1]
    # Namesakes, such as a C file and its header, surprise nobody and would fill the picture.
    repeated.sort(key=lambda number: len({splitext(paths[file])[0] for file in pairs[number].files}) == 1)
    drawn = []
    lines: Counter[int] = Counter()
    for number in repeated[:_DRAWN_FROM]:
        pair = pairs[number]
        crowded = min(lines[file] for file in pair.files) >= _DRAWN_A_FILE
        if not crowded and len(lines.keys() | pair.files) <= _DRAWN_FILES:
            drawn.append(number)
            lines.update(pair.files)
            if len(lines) >= _DRAWN_FILES:
                break
    return drawn
