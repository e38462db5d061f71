"""Boosted trees as plain arrays, so that scoring needs NumPy alone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tacit.common.arrays import Floats, Ints


@dataclass(frozen=True)
class Forest:
    """A node's children are `left` and `left + 1`. A leaf is its own left child, and no value exceeds its threshold."""

    names: NDArray[np.str_]
    roots: Ints
    feature: Ints
    threshold: Floats
    left: Ints
    value: Floats
    depth: Ints

    def to_arrays(self, prefix: str) -> dict[str, NDArray[Any]]:
        return {f"{prefix}.{name}": array for name, array in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray[Any]], prefix: str) -> Forest:
        return cls(**{field.name: arrays[f"{prefix}.{field.name}"] for field in fields(cls)})

    def odds(self, names: Sequence[str], matrix: Floats) -> Floats:
        """Log odds for each row. The matrix has a column for each of `names`, in any order."""
        if not len(matrix):
            return np.zeros(0)
        column = {name: number for number, name in enumerate(names)}
        flat = np.ascontiguousarray(matrix[:, [column[name] for name in self.names.tolist()]], np.float32).ravel()
        row_starts = np.arange(len(matrix))[:, None] * len(self.names)
        nodes: Ints = np.broadcast_to(self.roots, (len(matrix), len(self.roots)))
        for _ in range(int(self.depth)):
            values = flat.take(self.feature.take(nodes) + row_starts)
            nodes = self.left.take(nodes) + (values > self.threshold.take(nodes))
        total: Floats = self.value.take(nodes).sum(axis=1, dtype=float)
        return total


def logistic(odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-odds))
    return chance
