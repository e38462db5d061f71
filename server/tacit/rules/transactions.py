"""A history as sets of artifact numbers, readable by commit and by artifact."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from tacit.common.arrays import Ints, distinct_pairs, offsets, pack_pairs, spans, unpack_pairs


@dataclass(frozen=True)
class Transactions:
    """Transactions are numbered oldest first, and both views are sorted within a row."""

    starts: Ints
    items: Ints
    sizes: Ints
    """Artifacts in each transaction."""
    holder_starts: Ints
    holders: Ints
    counts: Ints
    """Transactions that hold each artifact."""

    @classmethod
    def from_pairs(cls, transaction: Ints, artifact: Ints, transactions: int, artifacts: int) -> Transactions:
        """Pairs may come in any order, and may repeat."""
        transaction, artifact = distinct_pairs(transaction, artifact)
        sizes = np.bincount(transaction, minlength=transactions)
        counts = np.bincount(artifact, minlength=artifacts)
        _, holders = unpack_pairs(np.sort(pack_pairs(artifact, transaction)))
        return cls(offsets(sizes), artifact, sizes, offsets(counts), holders, counts)

    @classmethod
    def from_sets(cls, sets: Sequence[Iterable[int]], artifacts: int) -> Transactions:
        pairs = np.array([(row, item) for row, items in enumerate(sets) for item in items], np.int64).reshape(-1, 2)
        return cls.from_pairs(pairs[:, 0], pairs[:, 1], len(sets), artifacts)

    def __len__(self) -> int:
        return len(self.sizes)

    def holding(self, artifact: int) -> Ints:
        return self.holders[self.holder_starts[artifact] : self.holder_starts[artifact + 1]]

    def members(self, transactions: Ints) -> tuple[Ints, Ints]:
        """The artifacts of these transactions, and for each its position in the argument."""
        positions, owner = spans(self.starts[transactions], self.starts[transactions + 1])
        return self.items[positions], owner
