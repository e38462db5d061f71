"""Numbers for strings."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat

import numpy as np

from tacit.common.arrays import Ints


class Names:
    """Only ever grows, so that older snapshots can share it. Numbers depend on the cache and must break no ties."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = list(names)
        self.numbers = {name: number for number, name in enumerate(self.names)}

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, number: int) -> str:
        return self.names[number]

    def add(self, name: str) -> int:
        number = self.numbers.get(name)
        if number is None:
            self.names.append(name)
            number = self.numbers[name] = len(self.names) - 1
        return number

    def add_all(self, names: Iterable[str]) -> Ints:
        listed = list(names)
        numbers = np.fromiter(map(self.numbers.get, listed, repeat(-1)), np.int32, len(listed))
        for new in np.flatnonzero(numbers < 0).tolist():
            numbers[new] = self.add(listed[new])
        return numbers

    def to_array(self) -> Ints:
        return np.frombuffer("\0".join([*self.names, ""]).encode(errors="surrogateescape"), np.uint8)

    @classmethod
    def from_array(cls, array: Ints) -> Names:
        return cls(array.tobytes().decode(errors="surrogateescape").split("\0")[:-1])
