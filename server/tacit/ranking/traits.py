"""The parts of a path that signals compare."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import lru_cache

from tacit.ranking import tokens
from tacit.source.paths import Kind, extension_of, kind_of

_PLACEHOLDERS = frozenset({"__init__", "index", "mod", "lib", "main"})
_TEST_AFFIX = re.compile(r"^(?:tests?|spec)[_-]|(?:[_-](?:tests?|spec)|Tests?|Spec)$")


@dataclass(frozen=True)
class Traits:
    folder: str
    extension: str
    kind: Kind
    stem: bytes
    """Folded, and the same for a file and its test."""
    name_words: frozenset[bytes]
    folder_words: frozenset[bytes]

    @property
    def category(self) -> str:
        """The same for the files of one folder that have one kind and extension."""
        return f"{self.folder}/{self.kind:d}.{self.extension}"


@lru_cache(1 << 12)
def traits(path: str) -> Traits:
    folder, _, name = path.rpartition("/")
    base = name.lstrip(".").partition(".")[0]
    subject = os.fsencode(_TEST_AFFIX.sub("", folder.rpartition("/")[2] if base in _PLACEHOLDERS else base) or base)
    stem = tokens.fold(subject).replace(b"-", b"")
    words = frozenset(tokens.words(subject))
    return Traits(folder, extension_of(path), kind_of(path), stem, words, _folder_words(folder))


@lru_cache(1 << 12)
def _folder_words(folder: str) -> frozenset[bytes]:
    return frozenset(tokens.words(os.fsencode(folder)))
