"""The paper's measures of a set of words. `counts` is dense, words by files: the statements that hold each word."""

import numpy as np

from tacit.common.arrays import Floats, Ints

TOP_WORDS = 5


def subtlety(counts: Floats, statements: Ints) -> float:
    """The degree of subtlety: the chance that a statement drawn from each file holds none of the words."""
    return float(np.prod(1 - counts.sum(axis=0) / (max(len(counts), 1) * np.maximum(statements, 1))))


def coherence(counts: Floats) -> float:
    """Over pairs of words, best first, the sum of the log share of the better word's files that hold the other."""
    present = (counts > 0).astype(np.float32)
    together = present @ present.T
    return float(np.triu(np.log((together + 0.01) / np.maximum(together.diagonal(), 1)[:, None]), 1).sum())
