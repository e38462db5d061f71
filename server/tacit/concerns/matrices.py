"""Sparse matrices whose rows are sets, and sums over their rows."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from tacit.common.arrays import Flags, Floats, Ints, offsets

Matrix = Any
"""A `scipy.sparse.csr_array`."""


def rows_of(sizes: Ints, columns: Ints, width: int, values: Floats | None = None) -> Matrix:
    """Row after row, each with so many of the columns."""
    data = np.ones(len(columns), np.float32) if values is None else values.astype(np.float32, copy=False)
    indices = columns.astype(np.int32, copy=False), offsets(sizes).astype(np.int32)
    return csr_array((data, *indices), shape=(len(sizes), width))


def one_hot(columns: Ints, width: int) -> Matrix:
    """A row for each entry, empty if the entry is negative."""
    return rows_of((columns >= 0).view(np.uint8), columns[columns >= 0], width)


def sizes(matrix: Matrix) -> Ints:
    counts: Ints = np.diff(matrix.indptr)
    return counts


def row_of_entry(matrix: Matrix) -> Ints:
    return np.repeat(np.arange(matrix.shape[0]), sizes(matrix))


def keeping(matrix: Matrix, kept: Flags, values: Floats | None = None) -> Matrix:
    """The flagged entries, as ones or with their `values`."""
    counts = np.diff(offsets(kept.view(np.uint8))[matrix.indptr])
    return rows_of(counts, matrix.indices[kept], matrix.shape[1], None if values is None else values[kept])


def picked(matrix: Matrix, rows: Ints, columns: Ints) -> Floats:
    """One entry for each row and column."""
    return np.asarray(matrix[rows, columns]) if len(rows) else np.zeros(0, np.float32)


def as_sets(matrix: Matrix) -> Matrix:
    return rows_of(sizes(matrix), matrix.indices, matrix.shape[1])


def row_sums(matrix: Matrix, values: Floats | Flags) -> Floats:
    """Of one value for each entry."""
    return np.bincount(row_of_entry(matrix), values, matrix.shape[0]).astype(np.float64, copy=False)


def tally(matrix: Matrix, bucket_of_column: Ints, buckets: int) -> Matrix:
    """How many of each row's columns fall in each bucket."""
    counts = rows_of(sizes(matrix), bucket_of_column[matrix.indices], buckets)
    counts.sum_duplicates()
    return counts


def best_in_rows(matrix: Matrix, most: int) -> Ints:
    """The columns of each row's largest values, best first, padded with -1."""
    owner = row_of_entry(matrix)
    order = np.lexsort((matrix.indices, -matrix.data, owner))
    rank = np.arange(len(order)) - matrix.indptr[owner]
    best = np.full((matrix.shape[0], most), -1, np.int32)
    best[owner[rank < most], rank[rank < most]] = matrix.indices[order[rank < most]]
    return best


def jaccard(first: Matrix, second: Matrix) -> Matrix:
    """Between each row of the first and each row of the second."""
    shared = (first @ second.T).tocsr()
    shared.data /= sizes(first)[row_of_entry(shared)] + sizes(second)[shared.indices] - shared.data
    return shared


def distinct_rows(matrix: Matrix, order: Ints, likeness: float = 0.5) -> Ints:
    """Those rows of `order` that are not like an earlier one that was kept."""
    similar = jaccard(matrix[order], matrix[order])
    similar = keeping(similar, similar.data >= likeness)
    covered = np.zeros(len(order), np.bool_)
    for number in np.flatnonzero(sizes(similar) > 1).tolist():
        if not covered[number]:
            alike = similar.indices[similar.indptr[number] : similar.indptr[number + 1]]
            covered[alike[alike > number]] = True
    return order[~covered]
