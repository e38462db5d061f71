"""Text as sets of 32-bit tokens. No grammar is involved, so it is quick and treats every kind of file alike."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from zlib import crc32

import numpy as np

from tacit.common.arrays import Ints
from tacit.source.words import split_identifier

SHORTEST = 3
LAYOUT = b" \t{;"
LINE_END = b"\1"
_SHORTEST_LINE = 10
_MOST_PARTS = 8


class Role(IntEnum):
    """Mixed into a token, so that one index holds the same text in several roles."""

    NAME = 0
    DEFINITION = 0x243F6A88
    LINE = 0x13198A2E
    WORD = 0x299F31D0
    FREQUENT = 0x3707344A
    SCOPE = 0x452821E6


def _keeping(extra: bytes) -> bytes:
    """A table that lowers the case and blanks whatever cannot be in a name."""
    kept = (bytes([code]) for code in range(256))
    return b"".join(one.lower() if one.isalnum() or one[0] > 127 or one in extra else b" " for one in kept)


_CHUNKS = _keeping(b".-")
_CHUNK_LINES = _keeping(b".-\n")
_NAMES = _keeping(b"")
# Only single characters repeat possessively: for a group, Python before 3.11.5 gives wrong matches.
_VERSION = re.compile(rb"(?<![0-9])[0-9]++(?:\.[0-9]++)+")
_SPELLED = re.compile(rb"[\w\x80-\xff]{3,80}")
_CALLED = re.compile(rb"\b(?:\w++(?=\()|(?:(?<=\w\.)|(?<=->)|(?<=::))\w++|[A-Z][A-Z0-9]*+_\w++)")
_MODIFIER = (
    rb"(?:pub(?:\(\w+\))?|export|default|async|public|private|protected|internal|static|final|abstract"
    rb"|unsafe|const|typedef|override|open|data|sealed|local|suspend|inline)"
)
_KEYWORD = rb"(?:def|class|fn|func|function|fun|struct|enum|trait|interface|type|module|object|\# *define|macro_rules!)"
_DEFINITION = re.compile(
    rb"\n(?:[ \t]*+(?:%b )*%b +(?:\([^)\n]*+\) *|self\.)?(\w+)" % (_MODIFIER, _KEYWORD)
    + rb"|(?:[ \t]++(?=public |private |protected |static |pub )|(?=[A-Za-z_]))([^\n(=]{3,120}+)(?:(?<=\w)\(|= ))"
)
HEAD = re.compile(rb"\n(?:[A-Za-z_$]|##+ |[ \t]++(?:(?:%b )*%b |public |private |protected ))" % (_MODIFIER, _KEYWORD))
"""The start of a line that opens a function or a section, much as git sees it."""
_HEAD_END = re.compile(rb"[=:{]|(?<=\w)\(")


def head_token(line: bytes) -> int:
    """Names a function by the start of its first line, so that it is the same after its parameters change."""
    return crc32(_HEAD_END.split(line.strip()[:60], 1)[0].translate(None, LAYOUT))


def fold(text: bytes) -> bytes:
    """`max_retries`, `maxRetries` and `MAX_RETRIES` are one name."""
    return text.lower().replace(b"_", b"")


def names_by_line(text: bytes) -> Iterator[tuple[list[bytes], Sequence[int]]]:
    """As `names`, short ones too, in runs with a `LINE_END` after each of some lines, and those lines' numbers."""
    chunks = text.replace(b"->", b" ").translate(_CHUNK_LINES, b"_")
    rows, end = chunks.split(b"\n"), b" %b " % LINE_END
    yield chunks.replace(b".", b" ").replace(b"-", b" ").replace(b"\n", end).split(), range(len(rows))
    hyphenated = [number for number, row in enumerate(rows) if 45 in row]
    yield end.join([rows[number] for number in hyphenated]).replace(b".", b" ").replace(b"-", b"").split(), hyphenated
    dotted = [number for number, row in enumerate(rows) if 46 in row and _VERSION.search(row)]
    yield [found for number in dotted for found in (*_VERSION.findall(rows[number]), LINE_END)], dotted


def names(text: bytes) -> set[bytes]:
    """Folded identifiers, hyphenated names with their hyphens dropped, and version numbers."""
    chunks = set(text.translate(_CHUNKS, b"_").split())
    joined = b" ".join([chunk for chunk in chunks if not chunk.isalnum()])
    chunks.update(joined.translate(_NAMES).split(), joined.translate(_NAMES, b"-").split())
    found = {name for name in chunks if len(name) >= SHORTEST and 45 not in name and 46 not in name}
    found.update(_VERSION.findall(joined))
    return found


def lines(text: bytes) -> set[bytes]:
    """Lines long enough to be told apart, without what sets a prototype apart from its definition."""
    return {line for line in text.translate(None, LAYOUT).splitlines() if len(line) >= _SHORTEST_LINE}


def definitions(text: bytes) -> set[bytes]:
    """The folded names that these lines seem to define."""
    heads = _DEFINITION.findall(b"\n" + text)
    spelled = [named or b"".join(_SPELLED.findall(head.partition(b": ")[0])[-1:]) for named, head in heads]
    return {name for name in fold(b" ".join(spelled)).split() if len(name) >= SHORTEST}


def called(text: bytes) -> set[bytes]:
    """The folded names that look like code: called, reached through another name, or constants."""
    return set(fold(b" ".join(_CALLED.findall(text))).split())


def repeated(text: bytes, times: int = 2) -> set[bytes]:
    counts = Counter(text.translate(_NAMES, b"_").split())
    return {name for name, count in counts.items() if count >= times and len(name) >= SHORTEST}


def compounds(text: bytes) -> set[bytes]:
    """The folded names of several words, which prose does not use by chance."""
    return {fold(name) for name in set(_SPELLED.findall(text)) if len(_stems(name)) > 1}


def words(text: bytes) -> set[bytes]:
    """The words inside identifiers, without a plural's s."""
    return {word for name in set(_SPELLED.findall(text)) for word in _stems(name)}


def parts(text: bytes) -> set[bytes]:
    """The shorter names inside identifiers, as `parse_args` is inside `test_parse_args_twice`."""
    return {part for name in set(_SPELLED.findall(text)) for part in _parts(name)}


def split(name: bytes) -> list[bytes]:
    return " ".join(split_identifier(name.decode(errors="replace"))).encode().lower().split()


def hashed(items: Collection[bytes], role: Role = Role.NAME) -> Ints:
    return np.fromiter(map(crc32, items), np.uint32, len(items)) ^ np.uint32(role)


def packed(groups: Iterable[tuple[Collection[bytes], Role]]) -> bytes:
    return np.concatenate([hashed(items, role) for items, role in groups]).astype("<u4").tobytes()


@lru_cache(1 << 15)
def _stems(name: bytes) -> tuple[bytes, ...]:
    return tuple(word.removesuffix(b"s") for word in split(name) if len(word) >= SHORTEST)


@lru_cache(1 << 12)
def _parts(name: bytes) -> tuple[bytes, ...]:
    pieces = split(name)[:_MOST_PARTS]
    runs = (pieces[start:end] for start in range(len(pieces)) for end in range(start + 1, len(pieces) + 1))
    return tuple(part for run in runs if len(run) < len(pieces) and len(part := b"".join(run)) > SHORTEST)
