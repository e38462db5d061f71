"""The table of a folder's concerns, and the rules by which statements belong to them.

A rule looks only at a statement and the definitions around it. So an edit cannot change what other code belongs to.
"""

from typing import get_args

import numpy as np
from scipy.sparse import vstack

from tacit.common.arrays import Ints
from tacit.concerns.corpus import Corpus
from tacit.concerns.matrices import Matrix, best_in_rows, keeping, row_of_entry, rows_of
from tacit.concerns.records import Kind
from tacit.source.statements import DECLARES

KINDS: tuple[Kind, ...] = get_args(Kind)
IDIOM, TOPIC, THEME = range(3)
RULE_TERMS = 8
KEY_TERMS = 3
WORDS = 10
_CELLS_AT_ONCE = 50_000_000
"""Bounds the memory for statements that hold some term of a rule, but too few to belong."""

Catalogue = np.ndarray
ENTRY = np.dtype(
    [
        ("id", "i4"),
        ("kind", "u1"),
        ("prose", "?"),
        # A statement belongs when the weights of the terms that it holds reach 1. Lists of terms are padded with -1.
        ("terms", "i4", RULE_TERMS),
        ("weights", "f4", RULE_TERMS),
        # For a topic, the model must also have given the statement this label.
        ("topic", "i4"),
        ("key", "i4", KEY_TERMS),
        ("words", "i4", WORDS),
        ("subtlety", "f4"),
        ("coherence", "f4"),
        ("parent", "i4"),
        ("worth", "f4"),
        ("lens", "i2"),  # Its place among the lenses, from 1; or 0.
    ]
)


def blank(kind: int, count: int) -> Catalogue:
    entries = np.zeros(count, ENTRY)
    entries["kind"] = kind
    for field in ("id", "terms", "topic", "key", "words", "parent"):
        entries[field] = -1
    return entries


def ruled(kind: int, weights: Matrix) -> Catalogue:
    """An entry for each row of weights over terms."""
    entries = blank(kind, weights.shape[0])
    entries["terms"] = best_in_rows(weights, RULE_TERMS)
    owner, place = np.nonzero(entries["terms"] >= 0)
    if len(owner):
        entries["weights"][owner, place] = weights[owner, entries["terms"][owner, place]]
    return entries


def members(entries: Catalogue, corpus: Corpus, labels: Ints | None = None) -> Matrix:
    """Entries by the statements that belong to them."""
    if not len(entries):
        return rows_of(entries["id"], entries["id"], corpus.size)
    if len(entries) * corpus.size <= _CELLS_AT_ONCE or len(entries) == 1:
        return _members(entries, corpus, labels)
    return vstack([members(half, corpus, labels) for half in np.array_split(entries, 2)], format="csr")


def _members(entries: Catalogue, corpus: Corpus, labels: Ints | None) -> Matrix:
    used = entries["terms"] >= 0
    terms, column = np.unique(entries["terms"][used], return_inverse=True)
    weights = rows_of(used.sum(axis=1), column, len(terms), entries["weights"][used])
    found = weights @ corpus.holders(terms)
    if (themes := entries["kind"] == THEME).any():
        named = weights @ corpus.titles[:, terms].T.tocsr()
        found += keeping(named, themes[row_of_entry(named)]) @ corpus.bodies
    found = keeping(found, found.data > 0.999)
    owner, statements = row_of_entry(found), corpus.statements[found.indices]
    kind = entries["kind"][owner]
    belongs = (kind != IDIOM) | (statements["role"] != DECLARES) & (statements["prose"] == entries["prose"][owner])
    if labels is not None:
        belongs &= (kind != TOPIC) | (labels[found.indices] == entries["topic"][owner])
    found = keeping(found, belongs)
    found.sort_indices()
    return found
