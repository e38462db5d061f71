"""Boosted trees as plain arrays, so that scoring needs NumPy alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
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

    def select(self, names: Sequence[str], matrix: Floats) -> Floats:
        """The columns that these trees were trained on, in their order."""
        column = {name: number for number, name in enumerate(names)}
        return matrix[:, [column[name] for name in self.names.tolist()]]

    def predict(self, rows: Floats) -> Floats:
        """Log odds."""
        *_, leaves = self._descend(rows)
        total: Floats = self.value.take(leaves).sum(axis=1, dtype=float)
        return total

    def explain(self, rows: Floats) -> Floats:
        """How far each feature moved each row's log odds on the way down the trees."""
        nodes = np.stack(list(self._descend(rows)))
        cell = np.arange(len(rows))[:, None] * len(self.names) + self.feature[nodes[:-1]]
        moved = np.bincount(cell.ravel(), np.diff(self.value[nodes], axis=0).ravel(), rows.size)
        return moved.reshape(rows.shape).astype(float)

    def _descend(self, rows: Floats) -> Iterator[Ints]:
        flat = np.ascontiguousarray(rows, np.float32).ravel()
        row_starts = np.arange(len(rows))[:, None] * rows.shape[1]
        nodes: Ints = np.broadcast_to(self.roots, (len(rows), len(self.roots)))
        yield nodes
        for _ in range(int(self.depth)):
            nodes = self.left.take(nodes) + (
                flat.take(self.feature.take(nodes) + row_starts) > self.threshold.take(nodes)
            )
            yield nodes
