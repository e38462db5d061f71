"""Documents laid end to end. Statements and definitions are numbered through them all."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints, distinct, joined, offsets, spans
from tacit.concerns.document import DEFINITION, STATEMENT, Document
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.matrices import Matrix, rows_of
from tacit.topics.state import Tokens


class Corpus:
    def __init__(self, documents: Mapping[str, Document], lexicon: Lexicon) -> None:
        self.documents, self.lexicon, self.width = dict(documents), lexicon, len(lexicon.terms)
        self.paths, parts = list(documents), list(documents.values())
        self.files = offsets([len(part.statements) for part in parts])
        self.first_definition = offsets([len(part.definitions) for part in parts])
        self.statements = joined([part.statements for part in parts], STATEMENT)
        self.definitions = joined([part.definitions for part in parts], DEFINITION)
        self.size = len(self.statements)
        self.file: Ints = np.repeat(np.arange(len(parts), dtype=np.int32), np.diff(self.files))
        self.first_statement: Ints = self.definitions["first"] + np.repeat(
            self.files[:-1], np.diff(self.first_definition)
        )
        self.scope: Ints = self.statements["scope"] + self.first_definition[self.file]
        """For each statement, the definition that is its function, or else its file."""
        self.holds = self._matrix(self.statements["size"], [part.terms for part in parts])
        self.comments = self._matrix(self.statements["comment_size"], [part.comments for part in parts])
        """Both are statements by terms."""
        self.titles = self._matrix(self.definitions["title_size"], [part.titles for part in parts])
        """Definitions by the terms of their names."""

    def compacted(self) -> tuple[Corpus, Ints]:
        """With only the terms in use, in alphabetical order, and each old term's new number or -1."""
        used = distinct(np.concatenate([self.holds.indices, self.comments.indices, self.titles.indices])).tolist()
        used.sort(key=self.lexicon.terms.__getitem__)
        new = np.full(self.width + 1, -1, np.int32)
        new[used] = np.arange(len(used))
        documents = {
            path: each._replace(terms=new[each.terms], comments=new[each.comments], titles=new[each.titles])
            for path, each in self.documents.items()
        }
        return Corpus(documents, Lexicon(self.lexicon.terms[term] for term in used)), new

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.files, self.holds.indptr, self.holds.indices)

    @cached_property
    def frequency(self) -> Ints:
        """Of each term, in statements."""
        return np.bincount(self.holds.indices, minlength=self.width)

    @cached_property
    def rarity(self) -> Floats:
        return np.log((self.size + 1) / np.maximum(self.frequency, 1))

    @cached_property
    def is_phrase(self) -> Flags:
        return np.array([" " in term for term in self.lexicon.terms[: self.width]], np.bool_)

    @cached_property
    def mostly_prose(self) -> bool:
        """Otherwise the prose is the code's documentation, and serves no feature."""
        return bool(self.statements["prose"].sum() > 0.75 * self.size)

    @cached_property
    def bodies(self) -> Matrix:
        """Statements by the definitions around them."""
        first, sizes = self.first_statement, np.maximum(self.definitions["end"] - self.definitions["first"], 0)
        return rows_of(sizes, spans(first, first + sizes)[0], self.size).T.tocsr()

    @cached_property
    def stretches(self) -> Ints:
        """Where each run of statements with one scope starts, and where the last ends."""
        return np.append(np.flatnonzero(np.diff(self.scope, prepend=-1)), self.size)

    def window(self, reach: int, decay: float) -> Matrix:
        """Statements by those near them in their stretch, each step away worth `decay` of the last."""
        stretch = np.repeat(np.arange(len(self.stretches) - 1, dtype=np.int32), np.diff(self.stretches))
        steps = np.arange(-reach, reach + 1, dtype=np.int32)
        others = np.arange(self.size, dtype=np.int32)[:, None] + steps
        near = np.pad(stretch, reach, constant_values=-1)[others + reach] == stretch[:, None]
        weights = np.broadcast_to((decay ** abs(steps)).astype(np.float32), near.shape)
        return rows_of(near.sum(axis=1), others[near], self.size, weights[near])

    def _matrix(self, sizes: Ints, terms: list[Ints]) -> Matrix:
        return rows_of(sizes, joined(terms, np.dtype(np.int32)), self.width)
