"""Rules of the form: code that meets a condition also makes a call. Lenses and findings both come from here."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints, distinct_pairs, spans
from tacit.conventions.usage import Usage, among
from tacit.rules.aggregators import AGGREGATORS
from tacit.rules.miners import mine
from tacit.rules.transactions import Transactions

FEWEST = 3
"""Cases behind a rule."""


def assured(together: Ints, cases: Ints) -> Floats:
    """The lower end of Wilson's interval for a rule's confidence, so that 40 of 50 outranks 3 of 3."""
    share, z = together / np.maximum(cases, 1), 1.6
    spread = z * np.sqrt(together * (1 - share) + z * z / 4)
    return np.where(together >= FEWEST, (together + z * z / 2 - spread) / (cases + z * z), 0)


class Mined:
    """From cases, each a stretch of code that meets one condition. Consequents are positions in `steps`."""

    def __init__(self, usage: Usage, steps: Ints, condition: Ints, start: Ints, end: Ints) -> None:
        """`steps` is sorted. A case is the uses `start:end`, and conditions are numbered from 0."""
        calls = usage.find(steps)
        places, case = spans(np.searchsorted(calls, start), np.searchsorted(calls, end))
        conditions, cases = int(condition.max(initial=-1)) + 1, np.arange(len(condition))
        self._transactions = Transactions.from_pairs(
            np.concatenate([case, cases]),
            np.concatenate([np.searchsorted(steps, usage.item[calls])[places], len(steps) + condition]),
            len(cases),
            len(steps) + conditions,
        )
        self._steps = len(steps)
        self.rules = mine(self._transactions, len(steps) + np.arange(conditions), "co-change")
        self.assured = assured(self.rules.together, self.rules.antecedent_count)

    def aggregated(self, kept: Flags) -> Floats:
        """For each step, the best of these rules for it, and the discounted sum of them all."""
        kept = kept & (self.assured > 0)
        step, value = self.rules.consequent[kept], self.assured[kept]
        rank = np.arange(len(step)) - np.searchsorted(step, step)
        ranked = np.zeros((rank.max(initial=0) + 1, self._steps))
        ranked[rank, step] = value[np.lexsort((-value, step))]
        return np.array([AGGREGATORS[name](ranked, np.ones(1)) for name in ("max", "dcg")])

    def best(self, kept: Flags) -> int:
        return int(np.argmax(self.assured * kept))

    def cases(self, rule: int) -> tuple[Ints, Flags]:
        """Those that meet the condition of a rule, and whether each has its step."""
        meeting = self.rules.antecedents[self.rules.antecedent[rule]][1]
        return meeting, among(meeting, self._transactions.holding(int(self.rules.consequent[rule])))


def holders(usage: Usage, items: Ints) -> tuple[Ints, Ints]:
    """Pairs of a position in the sorted `items` and a function that uses that item, in that order."""
    uses = usage.find(items)
    return distinct_pairs(np.searchsorted(items, usage.item[uses]), usage.function[uses])
