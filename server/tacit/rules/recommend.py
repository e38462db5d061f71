"""A miner, a measure and an aggregator together: from a query to ranked artifacts."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Ints
from tacit.rules.aggregators import score
from tacit.rules.measures import MEASURES
from tacit.rules.miners import mine
from tacit.rules.transactions import Transactions


class Rule(NamedTuple):
    antecedent: tuple[int, ...]
    shared: Ints
    """The transactions that hold both sides, oldest first."""
    total: int
    """How many hold the antecedent."""


class Recommendation(NamedTuple):
    artifact: int
    score: float
    """Always finite: see `aggregators.INFINITE`."""
    rules: list[Rule]
    """The most confident first."""


def recommend(
    transactions: Transactions,
    query: Ints | Sequence[int],
    miner: str,
    measure: str,
    aggregator: str,
    name: Callable[[int], str] = str,
) -> Iterator[Recommendation]:
    """Best first, and lazily: take as many as you need. Full ties go by `name`.

    A negative number in the query stands for an artifact that the history has never seen.
    """
    rules = mine(transactions, query, miner)
    consequents, [[values]], [[ties]] = score(rules, [MEASURES[measure]], [aggregator])
    names = np.array([name(artifact) for artifact in consequents.tolist()])
    for position in np.lexsort((names, -ties, -values)):
        artifact = int(consequents[position])
        behind = []
        for index in rules.antecedent[slice(*np.searchsorted(rules.consequent, (artifact, artifact + 1)))]:
            antecedent, holders = rules.antecedents[index]
            shared = np.intersect1d(holders, transactions.holding(artifact), assume_unique=True)
            behind.append(Rule(antecedent, shared, len(holders)))
        behind.sort(key=lambda rule: (-len(rule.shared) / rule.total, -rule.total))
        yield Recommendation(artifact, float(f"{values[position]:.11g}"), behind)
