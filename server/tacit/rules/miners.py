"""Miners: the rules A → x whose antecedent A is part of a query and whose consequent x is not."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from tacit.common.arrays import Ints, distinct, pack_pairs, unpack_pairs
from tacit.rules.transactions import Transactions

Antecedents = list[tuple[tuple[int, ...], Ints]]
"""Each with all the transactions that hold it."""


@dataclass(frozen=True)
class Rules:
    """One rule at each position of the arrays, in order of consequent."""

    antecedents: Antecedents
    antecedent: Ints
    """A position in `antecedents`."""
    consequent: Ints
    together: Ints
    antecedent_count: Ints
    consequent_count: Ints
    total: int
    """Transactions that are not empty."""


def _co_change(transactions: Transactions, query: list[int]) -> Antecedents:
    return [((artifact,), transactions.holding(artifact)) for artifact in query if artifact >= 0]


def _tarmaq(transactions: Transactions, query: list[int]) -> Antecedents:
    known = [artifact for artifact in query if artifact >= 0 and transactions.counts[artifact]]
    if not known:
        return []
    touched, overlap = np.unique(np.concatenate([transactions.holding(each) for each in known]), return_counts=True)
    closest = touched[overlap == overlap.max()]
    members, _ = transactions.members(closest)
    shared = members[np.isin(members, known)].reshape(len(closest), -1)
    holders: dict[tuple[int, ...], list[int]] = {}
    for transaction, antecedent in zip(closest.tolist(), shared.tolist(), strict=True):
        holders.setdefault(tuple(antecedent), []).append(transaction)
    return [(antecedent, np.array(held)) for antecedent, held in holders.items()]


def _rose(transactions: Transactions, query: list[int]) -> Antecedents:
    if not query or min(query) < 0:
        return []
    return [(tuple(query), reduce(np.intersect1d, map(transactions.holding, query)))]


MINERS: dict[str, Callable[[Transactions, list[int]], Antecedents]] = {
    "co-change": _co_change,
    "tarmaq": _tarmaq,
    "rose": _rose,
}


def mine(transactions: Transactions, query: Ints | Sequence[int], miner: str) -> Rules:
    """A negative number in the query stands for an artifact that the history has never seen."""
    asked = distinct(np.asarray(query, np.int64))
    antecedents = MINERS[miner](transactions, asked.tolist())
    counts = np.array([len(holders) for _, holders in antecedents], np.int64)
    members, owner = transactions.members(np.concatenate([counts[:0], *(holders for _, holders in antecedents)]))
    pairs = pack_pairs(members, np.repeat(np.arange(len(counts)), counts)[owner])
    pairs, together = np.unique(pairs[~np.isin(members, asked)], return_counts=True)
    consequent, antecedent = unpack_pairs(pairs)
    total = int(np.count_nonzero(transactions.sizes))
    return Rules(
        antecedents, antecedent, consequent, together, counts[antecedent], transactions.counts[consequent], total
    )
