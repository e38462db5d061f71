from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.rules.measures import BLIND_TO_THE_CONSEQUENT, MEASURES, Shares, gains

# The value for N = 100, A = 10, x = 20 and both = 6; the neutral value; the bound.
EXPECTED = {
    "added-value": (0.4, 0, 1),
    "causal-confidence": (0.722222, 0, 1),
    "causal-support": (0.82, 0, 1),
    "collective-strength": (1.6006, 1, inf),
    "confidence": (0.6, 0, 1),
    "conviction": (2, 1, inf),
    "cosine": (0.424264, 0, 1),
    "coverage": (0.1, 0, 1),
    "descriptive-confirmed-confidence": (0.2, 0, 1),
    "difference-of-confidence": (0.444444, 0, 1),
    "example-counterexample-rate": (0.333333, 0, 1),
    "gini": (0.0355556, 0, 0.5),
    "imbalance-ratio": (0.416667, 0, 1),
    "interestingness-weighting-dependency": (0.0288, 0, 1),
    "j-measure": (0.0550978, 0, 1),
    "jaccard": (0.25, 0, 1),
    "kappa": (0.307692, 0, 1),
    "klosgen": (0.0979796, 0, 1),
    "kulczynski": (0.45, 0, 1),
    "laplace": (0.583333, 0, 1),
    "least-contradiction": (0.1, 0, 1),
    "leverage": (0.58, 0, 1),
    "lift": (3, 1, inf),
    "linear-correlation": (0.333333, 0, 1),
    "loevinger": (0.5, 0, 1),
    "odd-multiplier": (6, 1, inf),
    "odds-ratio": (8.14286, 1, inf),
    "one-way-support": (0.950978, 0, inf),
    "piatetsky-shapiro": (0.04, 0, 0.25),
    "prevalence": (0.2, 0, 1),
    "recall": (0.3, 0, 1),
    "relative-risk": (3.85714, 1, inf),
    "sebag-schoenauer": (1.5, 0, inf),
    "specificity": (0.844444, 0, 1),
    "support": (0.06, 0, 1),
    "two-way-support": (0.0950978, 0, 1),
    "varying-rates-liaison": (2, 0, inf),
    "yules-q": (0.78125, 0, 1),
    "yules-y": (0.481001, 0, 1),
    "zhang": (0.833333, 0, 1),
}


def value(name, together, antecedent, consequent, total):
    shares = Shares(np.array([together]), np.array([antecedent]), np.array([consequent]), total)
    return gains(shares, [MEASURES[name]])[0, 0] + MEASURES[name].neutral


@pytest.mark.parametrize("name", sorted(EXPECTED.keys() | MEASURES.keys()))
def test_worked_example(name):
    found = value(name, 6, 10, 20, 100), MEASURES[name].neutral, MEASURES[name].bound
    assert found == pytest.approx(EXPECTED[name], rel=1e-5)


@given(st.integers(1, 4), st.integers(0, 4), st.integers(0, 4), st.integers(0, 4))
def test_no_value_is_undefined_or_past_its_bound(both, only_a, only_x, neither):
    for name, measure in MEASURES.items():
        found = value(name, both, both + only_a, both + only_x, both + only_a + only_x + neither)
        assert -inf < found <= measure.bound + 1e-12, name


def test_certainty_is_infinite_and_zero_over_zero_is_neutral():
    assert value("conviction", 3, 3, 5, 10) == inf
    assert value("conviction", 3, 3, 10, 10) == 1
    assert value("j-measure", 2, 2, 2, 8) == 0.5


def test_which_measures_ignore_the_consequents_own_count():
    blind = {name for name in MEASURES if value(name, 6, 10, 20, 100) == value(name, 6, 10, 30, 100)}
    assert blind == BLIND_TO_THE_CONSEQUENT


def test_independence_is_exactly_neutral():
    for name in ("added-value", "lift", "piatetsky-shapiro", "kappa", "gini", "zhang"):
        assert value(name, 3, 21, 10, 70) == MEASURES[name].neutral
