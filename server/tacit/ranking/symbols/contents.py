"""A version of a file as a table of its symbols, searchable by token."""

from __future__ import annotations

from functools import lru_cache
from itertools import groupby

import numpy as np

from tacit.common.arrays import Ints, spans
from tacit.history.symbol_edits import ParsedFile
from tacit.ranking import tokens
from tacit.ranking.tokens import Role
from tacit.source.languages import grammar_of
from tacit.source.symbols import REMAINDER, short_name

_LONG = 8000
KINDS = ("remainder", "class", "function", "test")
TITLE_WORD, TITLE_PART, CONTAINER = Role.SCOPE, 0x38D01377, 0x34E90C6C
"""Roles for a symbol's name: its words, the shorter names inside it, and the names around it."""


def folded_name(name: str) -> bytes:
    return tokens.fold(short_name(name).encode())


def _tokens(name: str, text: str) -> bytes:
    data, short = text.encode(), short_name(name).encode()
    around = name.removesuffix(short_name(name)).encode()
    groups = [
        (tokens.names(data), Role.NAME),
        (tokens.lines(data), Role.LINE),
        (tokens.words(data), Role.WORD),
        ([tokens.fold(short)], Role.DEFINITION),
        (tokens.words(short), TITLE_WORD),
        (tokens.parts(short) | tokens.names(short), TITLE_PART),
        (tokens.names(around), CONTAINER),
    ]
    return b"".join((tokens.hashed(items) ^ np.uint32(role)).tobytes() for items, role in groups)


# From one save to the next, most symbols stay the same.
_remembered_tokens = lru_cache(1 << 12)(_tokens)


class Contents:
    """A row for the remainder, and then one for each name in order of appearance."""

    def __init__(self, version: ParsedFile) -> None:
        self.version = version
        self.names = list(version.digests)
        self.rows = {name: row for row, name in enumerate(self.names)}
        own: dict[str, list[str]] = {name: [] for name in self.names}
        start = 0
        for name, run in groupby(version.owners):
            end = start + len(list(run))
            own[name] += filter(None, version.lines[start:end])
            start = end
        self.texts = ["\n".join(lines) for lines in own.values()]
        """Each without the symbols inside it."""
        self.length = np.array([len(lines) for lines in own.values()])
        symbols = version.first.values()
        self.kind = np.array([0, *(KINDS.index(symbol.kind) for symbol in symbols)])
        self.first_line = np.array([1, *(symbol.first_line for symbol in symbols)])
        self.last_line = np.array([len(version.lines), *(symbol.last_line for symbol in symbols)])
        self.parent = np.zeros(len(self.names), int)
        around = [0]
        for row, symbol in enumerate(symbols, 1):
            while around[-1] and self.last_line[around[-1]] < symbol.last_line:
                around.pop()
            self.parent[row] = around[-1]
            around.append(row)
        self.title_words = np.array([len(tokens.words(short_name(name).encode())) for name in self.names])

        packed = [
            (_remembered_tokens if len(text) < _LONG else _tokens)(name, text)
            for name, text in zip(self.names, self.texts, strict=True)
        ]
        self.size = np.array([len(each) // 4 for each in packed])
        row_of_token = np.repeat(np.arange(len(packed)), self.size)
        self._postings = np.sort(np.frombuffer(b"".join(packed), np.uint32).astype(np.int64) << 24 | row_of_token)

    def lookup(self, hashes: Ints) -> tuple[Ints, Ints, Ints]:
        """For each hit: its row, its position among the hashes, and how many rows hold that token."""
        lowest = hashes.astype(np.int64) << 24
        starts, ends = self._postings.searchsorted(lowest), self._postings.searchsorted(lowest + (1 << 24))
        at, token = spans(starts, ends)
        return self._postings[at] & 0xFFFFFF, token, (ends - starts)[token]

    def line(self, name: str) -> int:
        return 1 if name == REMAINDER else self.version.first[name].line


@lru_cache(20)
def version_of(path: str, text: str) -> ParsedFile:
    return ParsedFile(grammar_of(path), text)


@lru_cache(20)
def contents_of(path: str, text: str) -> Contents:
    return Contents(version_of(path, text))
