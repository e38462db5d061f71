"""Documents laid end to end. Statements and definitions are numbered through the whole folder."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints, offsets, spans
from tacit.concerns.document import DEFINITION, STATEMENT, Document
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.matrices import Matrix, rows_of
from tacit.topics.state import Tokens

UBIQUITOUS_SHARE = 0.03
UBIQUITOUS_FLOOR = 200
"""A term in more than that share of the statements, and more than this many, tells nothing about any of them."""


class Owner(NamedTuple):
    name: str
    is_file: bool


class Corpus:
    def __init__(self, documents: Mapping[str, Document], lexicon: Lexicon) -> None:
        self.documents = dict(documents)
        self.lexicon = lexicon
        self.is_name = lexicon.is_name()
        self.width = len(self.is_name)
        self.paths = list(documents)
        self.number_of = {path: number for number, path in enumerate(self.paths)}
        parts = list(documents.values())
        self.files = offsets([len(part.statements) for part in parts])
        self.first_definition = offsets([len(part.definitions) for part in parts])
        self.statements = _joined([part.statements for part in parts], STATEMENT)
        self.definitions = _joined([part.definitions for part in parts], DEFINITION)
        self.size = len(self.statements)
        self.file: Ints = np.repeat(np.arange(len(parts), dtype=np.int32), np.diff(self.files))
        terms = _joined([part.terms for part in parts], np.dtype(np.int32))
        titles = _joined([part.titles for part in parts], np.dtype(np.int32))
        self.holds: Matrix = rows_of(self.statements["size"], terms, self.width)
        """Statements by terms."""
        self.titles: Matrix = rows_of(self.definitions["title_size"], titles, self.width)
        """Definitions by the words of their names."""

    def changed(self, documents: Mapping[str, Document | None]) -> Corpus:
        """With these documents in place of ours. None deletes one."""
        merged = sorted({**self.documents, **documents}.items())
        corpus = Corpus({path: each for path, each in merged if each}, self.lexicon)
        # Counting only what differs spares a save a pass over every token.
        corpus.frequency = np.pad(self.frequency, (0, corpus.width - self.width))
        for path, new in documents.items():
            for document, step in ((self.documents.get(path), -1), (new, 1)):
                if document:
                    np.add.at(corpus.frequency, document.terms, np.float32(step))
        return corpus

    @property
    def tokens(self) -> Tokens:
        return Tokens(self.files, self.holds.indptr, self.holds.indices)

    @cached_property
    def frequency(self) -> Floats:
        """Of each term, in statements."""
        counts: Floats = np.ones(self.size, np.float32) @ self.holds
        return counts

    @cached_property
    def telling(self) -> Flags:
        """Terms that recur, but not everywhere."""
        return (self.frequency > 1) & (self.frequency <= max(UBIQUITOUS_FLOOR, UBIQUITOUS_SHARE * self.size))

    @cached_property
    def rarity(self) -> Floats:
        return np.log((self.size + 1) / np.maximum(self.frequency, 1))

    @cached_property
    def mostly_prose(self) -> bool:
        """Otherwise the prose is the code's documentation, and what recurs in it is not worth showing."""
        return bool(self.statements["prose"].sum() > 0.75 * self.size)

    @cached_property
    def scope(self) -> Ints:
        """For each statement, the definition that is its function, or else its file."""
        scopes: Ints = self.statements["scope"] + self.first_definition[self.file]
        return scopes

    @cached_property
    def bodies(self) -> Matrix:
        """Definitions by the statements in them."""
        before = np.repeat(self.files[:-1], np.diff(self.first_definition))
        first = self.definitions["first"] + before
        end = np.maximum(self.definitions["end"] + before, first)
        return rows_of(end - first, spans(first, end)[0], self.size)

    def owners(self, names: set[str]) -> dict[str, list[Owner]]:
        """For each of these names, the classes, or else the files, that define it."""
        owners: dict[str, list[Owner]] = {name: [] for name in names}
        for document in self.documents.values():
            if not names.isdisjoint(document.own_names):
                for qualified, name in zip(document.names[1:], document.own_names[1:], strict=True):
                    if name in names:
                        outer = qualified.replace(name, "") if "." in qualified else ""
                        owners[name].append(Owner(outer or document.names[0], is_file=not outer))
        return owners

    def holders(self, terms: Ints) -> Matrix:
        """These terms by the statements that hold them."""
        return self.holds[:, terms].T.tocsr()

    def rows(self, path: str) -> range:
        number = self.number_of.get(path)
        return range(0) if number is None else range(self.files[number], self.files[number + 1])


def _joined(arrays: list[np.ndarray], dtype: np.dtype) -> np.ndarray:
    """Through bytes, since `np.concatenate` compares the fields of every pair of record arrays."""
    return np.frombuffer(bytearray().join([array.tobytes() for array in arrays]), dtype)
