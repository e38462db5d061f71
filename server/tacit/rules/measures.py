"""The forty interestingness measures of a rule A → x."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
from numpy import log2, sqrt

from tacit.common.arrays import Floats, Ints

_ROUNDING_ERROR = 1e-14


class Shares:
    """Of n transactions: a hold A, b hold x, s both, u only A, v only x, and w neither."""

    def __init__(self, together: Ints, antecedent: Ints, consequent: Ints, total: int) -> None:
        # Counts are subtracted before they are divided, so that a share that should be 0 is exactly 0.
        self.n = total
        self.a, self.b, self.s = antecedent / total, consequent / total, together / total
        self.not_a, self.not_b = (total - antecedent) / total, (total - consequent) / total
        self.u, self.v = (antecedent - together) / total, (consequent - together) / total
        self.w = (total - antecedent - consequent + together) / total
        self.ab = self.a * self.b
        self.c = together / antecedent
        self.lift = self.s / self.ab
        self.e = self.ab + self.not_a * self.not_b


class Measure(NamedTuple):
    formula: Callable[[Shares], Floats]
    neutral: float = 0
    bound: float = 1
    """What HCG approaches."""


def _term(numerator: Floats, denominator: Floats) -> Floats:
    """A quotient inside a sum, where 0/0 adds nothing and leaves the other terms standing."""
    return np.where(numerator == 0, 0, numerator / denominator)


def _times_log(weight: Floats, value: Floats) -> Floats:
    return np.where(weight == 0, 0, weight * log2(value))


def _contrast(first: Floats, second: Floats) -> Floats:
    return (first - second) / (first + second)


MEASURES = {
    "added-value": Measure(lambda r: r.c - r.b),
    "causal-confidence": Measure(lambda r: (r.c + _term(r.w, r.not_a)) / 2),
    "causal-support": Measure(lambda r: r.s + r.w),
    "collective-strength": Measure(lambda r: (r.s + r.w) / r.e * (1 - r.e) / (r.u + r.v), 1, inf),
    "confidence": Measure(lambda r: r.c),
    "conviction": Measure(lambda r: r.a * r.not_b / r.u, 1, inf),
    "cosine": Measure(lambda r: r.s / sqrt(r.ab)),
    "coverage": Measure(lambda r: r.a),
    "descriptive-confirmed-confidence": Measure(lambda r: (r.s - r.u) / r.a),
    "difference-of-confidence": Measure(lambda r: r.c - _term(r.v, r.not_a)),
    "example-counterexample-rate": Measure(lambda r: (r.s - r.u) / r.s),
    "gini": Measure(
        lambda r: (r.s**2 + r.u**2) / r.a + _term(r.v**2 + r.w**2, r.not_a) - r.b**2 - r.not_b**2, bound=0.5
    ),
    "imbalance-ratio": Measure(lambda r: abs(r.a - r.b) / (r.a + r.v)),
    "interestingness-weighting-dependency": Measure(lambda r: (r.lift**2 - 1) * r.s**2),
    "j-measure": Measure(lambda r: _times_log(r.s, r.lift) + _times_log(r.u, r.u / (r.a * r.not_b))),
    "jaccard": Measure(lambda r: r.s / (r.a + r.v)),
    "kappa": Measure(lambda r: (r.s + r.w - r.e) / (1 - r.e)),
    "klosgen": Measure(lambda r: sqrt(r.s) * (r.c - r.b)),
    "kulczynski": Measure(lambda r: (r.c + r.s / r.b) / 2),
    "laplace": Measure(lambda r: (r.n * r.s + 1) / (r.n * r.a + 2)),
    "least-contradiction": Measure(lambda r: (r.s - r.u) / r.b),
    "leverage": Measure(lambda r: r.c - r.ab),
    "lift": Measure(lambda r: r.lift, 1, inf),
    "linear-correlation": Measure(lambda r: (r.s - r.ab) / sqrt(r.ab * r.not_a * r.not_b)),
    "loevinger": Measure(lambda r: 1 - r.u / (r.a * r.not_b)),
    "odd-multiplier": Measure(lambda r: r.s * r.not_b / (r.b * r.u), 1, inf),
    "odds-ratio": Measure(lambda r: r.s * r.w / (r.u * r.v), 1, inf),
    "one-way-support": Measure(lambda r: _times_log(r.c, r.lift), bound=inf),
    "piatetsky-shapiro": Measure(lambda r: r.s - r.ab, bound=0.25),
    "prevalence": Measure(lambda r: r.b),
    "recall": Measure(lambda r: r.s / r.b),
    "relative-risk": Measure(lambda r: r.c * r.not_a / r.v, 1, inf),
    "sebag-schoenauer": Measure(lambda r: r.s / r.u, bound=inf),
    "specificity": Measure(lambda r: r.w / r.not_a),
    "support": Measure(lambda r: r.s),
    "two-way-support": Measure(lambda r: _times_log(r.s, r.lift)),
    "varying-rates-liaison": Measure(lambda r: r.lift - 1, bound=inf),
    "yules-q": Measure(lambda r: _contrast(r.s * r.w, r.u * r.v)),
    "yules-y": Measure(lambda r: _contrast(sqrt(r.s * r.w), sqrt(r.u * r.v))),
    "zhang": Measure(lambda r: (r.s - r.ab) / np.maximum(r.s * r.not_b, r.b * r.u)),
}
BLIND_TO_THE_CONSEQUENT = frozenset(
    {"confidence", "coverage", "descriptive-confirmed-confidence", "example-counterexample-rate", "laplace"}
    | {"sebag-schoenauer", "support"}
)
"""The measures that do not depend on how often x occurs without A."""


def gains(shares: Shares, measures: Sequence[Measure]) -> Floats:
    """How far each rule is above neutral, a row for each measure. May be infinite; 0/0 is neutral."""
    with np.errstate(divide="ignore", invalid="ignore"):
        values = np.array([measure.formula(shares) - measure.neutral for measure in measures])
    return np.where(abs(values) > _ROUNDING_ERROR, values, 0)
