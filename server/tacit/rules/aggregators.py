"""Aggregators: one score from all the rules that share a consequent."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Floats, Ints, distinct
from tacit.rules.measures import Measure, Shares, gains
from tacit.rules.miners import Rules

INFINITE = 1e12
"""What an infinite value adds to a score. It outranks every finite one, two outrank one, and JSON can hold it."""
_NOISY_BITS = 12


def _hyper_cumulative(values: Floats, bound: Floats) -> Floats:
    total = values[0]
    for value in values[1:]:
        total = total + value * (1 - total / bound)
    return np.asarray(total)


AGGREGATORS: dict[str, Callable[[Floats, Floats], Floats]] = {
    "max": lambda values, _: values[0],
    "cg": lambda values, _: values.sum(axis=0),
    "dcg": lambda values, _: np.tensordot(1 / np.log2(np.arange(len(values)) + 2), values, 1),
    "hcg": _hyper_cumulative,
}
"""Each folds the first axis of gains that are finite, not negative and sorted from the largest down."""


class Scores(NamedTuple):
    consequents: Ints
    values: Floats
    """Indexed by aggregator, measure and consequent."""
    ties: Ints
    """Likewise. Of equal values the larger wins: more positive rules (HCG only), then the best rule's support."""


def score(rules: Rules, measures: Sequence[Measure], aggregators: Sequence[str]) -> Scores:
    """Every aggregate of every measure, from one set of counts."""
    consequents, starts, sizes = np.unique(rules.consequent, return_index=True, return_counts=True)
    gain = _rounded(
        gains(Shares(rules.together, rules.antecedent_count, rules.consequent_count, rules.total), measures)
    )
    bound = np.array([[measure.bound] for measure in measures], float)
    values = np.empty((len(aggregators), len(measures), len(consequents)))
    ties = np.empty(values.shape, np.int64)
    for size in distinct(sizes):
        chosen = np.flatnonzero(sizes == size)
        group = starts[chosen] + np.arange(size)[:, None]
        block = gain[:, group].swapaxes(0, 1)
        best = block.max(axis=0)
        support = ((block == best) * rules.together[group][:, None]).max(axis=0)
        infinite = np.count_nonzero(block == np.inf, axis=0)
        finite = np.sort(np.where((block > 0) & (block < np.inf), block, 0), axis=0)[::-1]
        for row, name in enumerate(aggregators):
            total = np.minimum(_rounded(AGGREGATORS[name](finite, bound)), INFINITE - 1)
            total = np.where(infinite, INFINITE, total) if name == "max" else total + infinite * INFINITE
            values[row][:, chosen] = np.where(best > 0, total, best)
            positive = np.count_nonzero(block > 0, axis=0) if name == "hcg" else 0
            ties[row][:, chosen] = positive << 24 | support
    return Scores(consequents, values + np.array([[measure.neutral] for measure in measures]), ties)


def _rounded(values: Floats) -> Floats:
    """Without the last few bits, so that values tie when they are equal but for rounding errors."""
    bits = np.ascontiguousarray(values, np.float64).view(np.int64) + (1 << _NOISY_BITS - 1)
    return (bits >> _NOISY_BITS << _NOISY_BITS).view(np.float64)
