"""Which symbols differ between two versions of a file, and which of them are the same symbol under a new name."""

from __future__ import annotations

import re
import zlib
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple, TypeVar

from tacit.source.languages import grammar_of
from tacit.source.symbols import REMAINDER, Symbol, outline, short_name

MinHash = list[int]
"""The smallest hashes of a body's pairs of words, in order. Two of them estimate how alike the bodies are."""
Key = TypeVar("Key")

_MINHASH_SIZE = 32
_HASHED_LENGTH = 6000
_ALIKE = 0.5
_TOO_COMMON = 50
_WORD = re.compile(r"\w+")


class SymbolDiff(NamedTuple):
    """A symbol goes by its new name, or by its old one if it has gone."""

    changed: list[str]
    """Those added, removed or changed in more than white space. The rest of the file is `REMAINDER`."""
    renamed: dict[str, str]
    """The old name of each new one. A method of a renamed class is here, though it has not changed."""
    added: dict[str, MinHash]
    removed: dict[str, MinHash]


OPAQUE = SymbolDiff([REMAINDER], {}, {}, {})
"""All that can be said of a file whose text we lack."""


class ParsedFile:
    """A file's text, parsed. An absent file is an empty one."""

    def __init__(self, grammar: str | None, text: str) -> None:
        self.text = text
        self.symbols, remainder = outline(grammar, text)
        self.digests = {REMAINDER: remainder}
        self.first: dict[str, Symbol] = {}
        for symbol in self.symbols:
            self.digests[symbol.name] = self.digests.get(symbol.name, 0) + symbol.digest
            self.first.setdefault(symbol.name, symbol)

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def owners(self) -> list[str]:
        """The innermost symbol of each of `lines`."""
        owners = [REMAINDER] * len(self.lines)
        for symbol in self.symbols:
            owners[symbol.first_line - 1 : symbol.last_line] = [symbol.name] * (
                symbol.last_line - symbol.first_line + 1
            )
        return owners

    @cached_property
    def _lengths_above(self) -> list[int]:
        return [0, *accumulate(map(len, self.lines))]

    def minhash(self, name: str) -> MinHash:
        symbol = self.first[name]
        start, end = (self._lengths_above[line] + line for line in (symbol.first_line - 1, symbol.last_line))
        own = short_name(name)
        words = [word for word in _WORD.findall(self.text, start, min(end, start + _HASHED_LENGTH)) if word != own]
        return sorted({zlib.crc32(" ".join(pair).encode()) >> 8 for pair in pairwise(["", *words])})[:_MINHASH_SIZE]


@lru_cache(20)
def parsed(path: str, text: str) -> ParsedFile:
    return ParsedFile(grammar_of(path), text)


def compare(old: ParsedFile, new: ParsedFile) -> SymbolDiff:
    added = {name: new.minhash(name) for name in new.first if name not in old.first}
    removed = {name: old.minhash(name) for name in old.first if name not in new.first}
    renamed = match(added, removed, {name: short_name(name) for name in (*added, *removed)})
    for name, before in renamed.items():
        del added[name], removed[before]
    changed = [name for name, digest in new.digests.items() if digest != old.digests.get(renamed.get(name, name))]
    return SymbolDiff([*changed, *removed], renamed, added, removed)


def match(added: Mapping[Key, MinHash], removed: Mapping[Key, MinHash], short: Mapping[Key, str]) -> dict[Key, Key]:
    """The removed symbol that each added one used to be, judged by their bodies and helped by their short names."""
    if not added or not removed:
        return {}
    gone = list(removed)
    holders: dict[object, list[int]] = {}
    for number, key in enumerate(gone):
        for part in (*removed[key], short[key]):
            holders.setdefault(part, []).append(number)
    pairs = []
    for key, minhash in added.items():
        shared: Counter[int] = Counter()
        for part in (*minhash, short[key]):
            if len(some := holders.get(part, ())) <= _TOO_COMMON:
                shared.update(some)
        for number, _ in shared.most_common(5):
            other = removed[gone[number]]
            same_name = short[key] == short[gone[number]]
            # Bodies of a word or two, such as `pass`, are alike by chance.
            if same_name or min(len(minhash), len(other)) > 3:
                pairs.append((_likeness(minhash, other) + 0.25 * same_name, key, gone[number]))
    matched: dict[Key, Key] = {}
    taken = set()
    for likeness, key, before in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _ALIKE and key not in matched and before not in taken:
            matched[key] = before
            taken.add(before)
    return matched


def _likeness(first: MinHash, second: MinHash) -> float:
    sample = sorted({*first, *second})[:_MINHASH_SIZE]
    return len(set(first).intersection(second, sample)) / len(sample) if sample else 1
