"""Array types, and the few operations on ragged rows that NumPy lacks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def no_ints() -> Ints:
    """A column with no rows yet."""
    return np.zeros(0, np.int32)


def offsets(sizes: Ints | Sequence[int]) -> Ints:
    """Where rows of these sizes start when laid end to end, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


def spans(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """Every position in the ranges [start, end), and the number of the range that each came from."""
    sizes = ends - starts
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owner)) + (ends - np.cumsum(sizes))[owner], owner


def distinct(values: Ints) -> Ints:
    """Sorted, without repeats. `np.unique` hashes integers first, which is several times slower."""
    ordered = np.sort(values)
    return ordered[np.concatenate(([True], ordered[1:] != ordered[:-1]))] if len(ordered) else ordered


def pack_pairs(first: Ints, second: Ints) -> Ints:
    """One number for each pair of 32-bit numbers. They sort by the first, and then by the second."""
    return first.astype(np.int64, copy=False) << 32 | second


def unpack_pairs(pairs: Ints) -> tuple[Ints, Ints]:
    return pairs >> 32, pairs & 0xFFFFFFFF


def distinct_pairs(first: Ints, second: Ints) -> tuple[Ints, Ints]:
    """Sorted, without repeats."""
    return unpack_pairs(distinct(pack_pairs(first, second)))


def joined(arrays: Sequence[np.ndarray], dtype: np.dtype) -> np.ndarray:
    """Through bytes, since `np.concatenate` compares the fields of every pair of record arrays."""
    return np.frombuffer(bytearray().join([array.tobytes() for array in arrays]), dtype)
