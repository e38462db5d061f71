"""A file's text, searchable by token."""

from __future__ import annotations

from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np

from tacit.common.arrays import Ints, distinct, offsets, pack_pairs, spans, unpack_pairs
from tacit.ranking import tokens
from tacit.ranking.tokens import Role

_LINE_END = crc32(tokens.LINE_END)
_LONGEST_HEAD = 200
_KEPT_WORDS = 30


class Text:
    """A row is a line's number, counted from 0."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self._words: dict[bytes, Ints] = {}

    @cached_property
    def names(self) -> Ints:
        """Each name's token and row, packed and sorted."""
        parts = []
        for names, rows in tokens.names_by_line(self.text.encode()):
            hashes = tokens.hashed(names)
            ends = hashes == _LINE_END
            parts.append(pack_pairs(hashes[~ends], np.array(rows, int)[np.cumsum(ends)[~ends]]))
        return distinct(np.concatenate(parts))

    @cached_property
    def name_counts(self) -> Ints:
        return np.bincount(unpack_pairs(self.names)[1], minlength=len(self.lines))

    @cached_property
    def heads(self) -> tuple[Ints, list[bytes]]:
        """The rows that open a function or a section, the first row always among them, and their text."""
        data = b"\n" + self.text.encode()
        starts = [0, *(found.start() for found in tokens.HEAD.finditer(data, 1))]
        rows = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n")).searchsorted(starts)
        return rows, [data[start + 1 : start + _LONGEST_HEAD].partition(b"\n")[0] for start in starts]

    @cached_property
    def head_tokens(self) -> Ints:
        """A row for each of `heads`: its own token, and that of the unindented head that it stands under."""
        lines = self.heads[1]
        own = np.array([tokens.head_token(line) for line in lines], np.int64)
        outer = np.maximum.accumulate(np.arange(len(lines)) * [not line[:1].isspace() for line in lines])
        return np.stack((own, own[outer]), axis=1)

    @cached_property
    def _entries(self) -> Ints:
        squeezed = tokens.hashed(self.text.encode().translate(None, tokens.LAYOUT).split(b"\n"), Role.LINE)
        rows, heads = self.heads
        words = [tokens.words(head) for head in heads]
        titles = tokens.hashed([word for some in words for word in some], Role.WORD)
        parts = pack_pairs(squeezed, np.arange(len(squeezed))), pack_pairs(titles, rows.repeat(list(map(len, words))))
        return np.sort(np.concatenate((self.names, *parts)))

    def lookup(self, wanted: Ints) -> tuple[Ints, Ints]:
        """Where names, whole lines and the words of heads stand: a position in `wanted` and a row for each hit."""
        entries = self._entries
        first, last = (entries.searchsorted(pack_pairs(wanted, np.array(row))) for row in (0, len(self.lines)))
        at, which = spans(first, last)
        return which, unpack_pairs(entries[at])[1]

    def nearest(self, wanted: Ints, rows: Ints) -> Ints:
        """For each token, its row that is closest to the given one, or -1."""
        entries, ideal = self._entries, pack_pairs(wanted, rows)
        beside = entries[np.clip(entries.searchsorted(ideal) + np.array([[-1], [0]]), 0, len(entries) - 1)]
        token, found = unpack_pairs(beside)
        found = np.where(token == unpack_pairs(ideal)[0], found, -1)
        nearer = np.argmin(np.where(found < 0, np.inf, abs(found - rows)), axis=0)
        closest: Ints = found[nearer, np.arange(len(rows))]
        return closest

    def rows_with(self, word: bytes) -> Ints:
        """Those that have it in any case, even inside a name."""
        if word not in self._words:
            data, line_ends = self._lowered
            ends = np.cumsum([len(piece) + len(word) for piece in data.split(word)[:-1]], dtype=int)
            self._words = dict([*self._words.items()][-_KEPT_WORDS:]) | {word: distinct(line_ends.searchsorted(ends))}
        return self._words[word]

    @cached_property
    def _lowered(self) -> tuple[bytes, Ints]:
        data = self.text.encode().lower()
        return data, np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))

    def row_at(self, offset: int) -> int:
        return int(self.starts.searchsorted(offset, "right")) - 1

    @cached_property
    def starts(self) -> Ints:
        return offsets([len(line) + 1 for line in self.lines])


text_of = lru_cache(96)(Text)
"""From one save to the next, most of the files that are searched stay the same."""
