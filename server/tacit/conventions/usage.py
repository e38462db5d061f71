"""What functions use, as a table of items: the names that they call or mention, hashed."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from tacit.common.arrays import Flags, Ints, offsets, pack_pairs, spans
from tacit.conventions.functions import KEYWORDS, Function

ITEM, ROW, ROLE = range(3)
DEFINES, TAKES, USES = -3, -2, -1
"""A role of 0 or more marks a call made for its effect alone, and numbers its line among the table's `lines`."""

_TOKEN = re.compile(rb"[.>]?\w+!?\(?|\n")
_STEP = re.compile(
    rb"\n[ \t]++(?:defer |await |try |\(void\) ?)?(?:\$?\w++(?:\(\))?(?:\??\.|->|::))*"
    rb"(\w++!?\()(?![^\n]*(?:=>|\{[ \t]*\n))"
)
_CONTINUES = b",(=&|+-*?.[\\"
_BREAK = 2
_LONGEST_LINE = 160
_PLAIN_SIGNATURE = 10
"""Shorter ones make no neighbours."""


class Table(NamedTuple):
    uses: Ints
    """A column for each use, by function and then by line. A function starts with its name and its signature."""
    lines: bytes

    def packed(self) -> bytes:
        return len(self.uses[ITEM]).to_bytes(4, "little") + self.uses.astype("<i4").tobytes() + self.lines

    @staticmethod
    def unpacked(value: bytes) -> Table:
        size = int.from_bytes(value[:4], "little")
        return Table(np.frombuffer(value, "<i4", 3 * size, 4).reshape(3, size), value[4 + 12 * size :])

    def line(self, role: int) -> bytes:
        return self.lines.split(b"\n", role + 1)[role]


def item_of(name: bytes) -> int:
    """Odd for a call, which is spelled with its opening bracket."""
    return crc32(name) & 0x7FFFFFFE | name.endswith(b"(")


@lru_cache(1 << 16)
def _item_of_token(token: bytes) -> int:
    """0 for what cannot be an item. A plain word that is neither called nor a member is a local variable."""
    name = token.lstrip(b".>")
    if len(name) < 3 or name[:1].isdigit() or name.rstrip(b"(") in KEYWORDS:
        return _BREAK if token == b"\n" else 0
    return item_of(name) if name != token or name.endswith(b"(") or not name.islower() else 0


def spellings(code: bytes) -> dict[int, str]:
    """The name of each item in some code."""
    return {_item_of_token(token): token.lstrip(b".>").decode() for token in dict.fromkeys(_TOKEN.findall(code))}


def table_of(found: Sequence[Function], text: str = "") -> Table:
    """Without the text of their file, the table has no lines."""
    code = b"".join(b"\n" + b"\n".join(function.rows) for function in found) + b"\n"
    sizes = np.array([len(function.rows) for function in found], np.int64)
    starts, owner = offsets(sizes)[:-1], np.repeat(np.arange(len(found)), sizes)
    rows = np.arange(len(owner)) - starts[owner] + np.array([function.first for function in found], np.int64)[owner]

    items = np.fromiter(map(_item_of_token, _TOKEN.findall(code)), np.int64)
    place = np.cumsum(items == _BREAK)[items > _BREAK] - 1
    items = items[items > _BREAK]
    written, lines = text.split("\n"), list[bytes]()
    step, role, at, counted = np.zeros(len(rows), np.int64), np.full(len(rows), USES), 0, 0
    for call in _STEP.finditer(code):
        at += code.count(b"\n", counted, call.start())
        counted = call.start()
        if code[max(counted - 200, 0) : counted].rstrip()[-1:] not in _CONTINUES:
            step[at], role[at] = _item_of_token(call[1]), len(lines)
            lines.append(written[rows[at]].strip()[:_LONGEST_LINE].encode(errors="replace") if text else b"")
    uses = np.column_stack([items, rows[place], np.where(items == step[place], role[place], USES)])

    heads = [
        (item_of(written), first, kind)
        for name, signature, first, _ in found
        for written, kind in ((name + b"(", DEFINES), (name * (len(signature) < _PLAIN_SIGNATURE) + signature, TAKES))
    ]
    in_body = place != starts[owner[place]]
    before = np.repeat(np.searchsorted(place[in_body], starts), 2)
    uses = np.insert(uses[in_body], before, np.array(heads, np.int64).reshape(-1, 3), axis=0)
    return Table(np.ascontiguousarray(uses.T, np.int32), b"\n".join(lines))


class Usage:
    """The uses of many files, laid end to end. Uses and functions are numbered through them all."""

    def __init__(self, uses: Ints, file: Ints) -> None:
        """`file` has a number for each function."""
        self.uses, self.file = uses, file
        self.item, self.row, self.role = uses
        self.starts: Ints = np.flatnonzero(self.role == DEFINES)
        self.ends = np.append(self.starts[1:], len(self.role))[: len(self.starts)]
        self.name: Ints = self.item[self.starts]

    @staticmethod
    def of(tables: Sequence[Table]) -> Usage:
        uses = np.concatenate([np.zeros((3, 0), np.int32), *(table.uses for table in tables)], axis=1)
        ends = np.cumsum([table.uses.shape[1] for table in tables])
        return Usage(uses, np.searchsorted(ends, np.flatnonzero(uses[ROLE] == DEFINES), "right"))

    def only(self, functions: Flags) -> Usage:
        return Usage(self.uses.take(spans(self.starts[functions], self.ends[functions])[0], 1), self.file[functions])

    @cached_property
    def function(self) -> Ints:
        return np.repeat(np.arange(len(self.starts)), self.ends - self.starts)

    @cached_property
    def places(self) -> Ints:
        """Of each use. They ascend, by one for each line and by far more from one function to the next."""
        return pack_pairs(self.function, self.row)

    def find(self, items: Ints) -> Ints:
        """Where these sorted items are used."""
        likely = np.zeros(1 << 16, np.bool_)
        likely[items & 0xFFFF] = True
        found = np.flatnonzero(likely.take(self.item & 0xFFFF))
        return np.compress(among(self.item[found], items) & (self.role[found] != DEFINES), found)


def among(values: Ints, ordered: Ints) -> Flags:
    """`np.isin`, which is several times slower on short arrays."""
    return np.greater(np.searchsorted(ordered, values, "right"), np.searchsorted(ordered, values))
