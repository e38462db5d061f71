"""The learned ranker: one forest orders the candidates, and a second, seeing that order, gives their probabilities."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from tacit.common.arrays import Floats
from tacit.ranking.forest import Forest

SHIPPED = Path(__file__).with_name("model.npz")
STANDING = tuple(
    f"standing.{name}" for name in ("odds", "place", "lead", "best", "rival", "mass", "share", "kind_share")
)


@dataclass(frozen=True)
class Model:
    first: Forest
    rare: Forest
    """A few trees for signs too rare for the others to learn, such as a prototype left behind."""
    second: Forest

    @cached_property
    def digest(self) -> str:
        return f"{zlib.crc32(self.first.value.tobytes() + self.second.value.tobytes()):08x}"

    def probabilities(self, names: Sequence[str], matrix: Floats) -> Floats:
        odds = self.first.predict(self.first.select(names, matrix))
        rows = np.hstack((matrix, standing(odds, matrix[:, names.index("naming.kind")])))
        later = (forest.predict(forest.select([*names, *STANDING], rows)) for forest in (self.rare, self.second))
        return logistic(sum(later, odds))

    def credit(self, names: Sequence[str], rows: Floats) -> list[dict[str, float]]:
        """For each row, how far each family of signals raised it."""
        moved = self.first.explain(self.first.select(names, rows))
        families = np.strings.partition(self.first.names, ".")[0]
        sums = {family: moved[:, families == family].sum(axis=1) for family in set(families.tolist())}
        return [{family: float(values[row]) for family, values in sums.items()} for row in range(len(rows))]

    def save(self, file: Path) -> None:
        parts = (getattr(self, part.name).to_arrays(part.name) for part in fields(self))
        arrays = {name: array for part in parts for name, array in part.items()}
        np.savez_compressed(file, allow_pickle=False, **arrays)


@cache
def load(file: Path = SHIPPED) -> Model:
    with np.load(file) as arrays:
        return Model(*(Forest.from_arrays(arrays, part.name) for part in fields(Model)))


def logistic(odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-odds))
    return chance


def standing(odds: Floats, kinds: Floats) -> Floats:
    """How each candidate of one query stands among the others: the columns named in `STANDING`."""
    chance = logistic(odds)
    ordered = np.sort(np.append(odds, -20))[::-1]
    rival = np.where(odds == ordered[0], ordered[1], ordered[0])
    place = np.searchsorted(-ordered, -odds)
    kind_mass = np.bincount(kinds.astype(int), chance)[kinds.astype(int)]
    columns = odds, place, odds - rival, ordered[0], rival, chance.sum(), chance / chance.sum(), chance / kind_mass
    return np.stack(np.broadcast_arrays(*columns), axis=1).astype(np.float32)
