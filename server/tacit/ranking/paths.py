"""What a path alone says about a file."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

from tacit.ranking import tokens


class Kind(IntEnum):
    SOURCE = 0
    HEADER = 1
    TEST = 2
    DOCUMENT = 3
    CHANGELOG = 4
    CONFIGURATION = 5
    LOCK = 6


_TEST_WORDS = frozenset({b"test", b"tests", b"spec", b"specs", b"testing", b"testdata", b"fixtures", b"snapshots"})
_DOCUMENT_WORDS = frozenset({b"doc", b"docs", b"documentation", b"man"})
_CHANGELOG_WORDS = frozenset({b"changelog", b"changes", b"history", b"news", b"release", b"relnotes"})
_BY_EXTENSION = {
    **dict.fromkeys(("h", "hh", "hpp", "hxx", "pyi"), Kind.HEADER),
    **dict.fromkeys(("md", "mdx", "rst", "txt", "adoc"), Kind.DOCUMENT),
    **dict.fromkeys(("", "json", "toml", "yaml", "yml", "xml", "ini", "cfg", "conf", "mod"), Kind.CONFIGURATION),
    **dict.fromkeys(("gradle", "kts", "properties", "cmake", "am", "ac", "mk", "csproj"), Kind.CONFIGURATION),
    **dict.fromkeys(("lock", "sum"), Kind.LOCK),
}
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
    def shelf(self) -> str:
        """The same for the files of one folder that have one kind and extension."""
        return f"{self.folder}/{self.kind:d}.{self.extension}"


@lru_cache(1 << 12)
def traits(path: str) -> Traits:
    folder, _, name = path.rpartition("/")
    base, *suffixes = name.lstrip(".").split(".")
    extension = suffixes[-1].lower() if suffixes else ""
    spelled = frozenset(tokens.split(os.fsencode(name)))
    folder_words, in_tests, in_documents = _folder(folder)
    kind = _BY_EXTENSION.get(extension, Kind.SOURCE)
    if in_tests or not _TEST_WORDS.isdisjoint(spelled):
        kind = Kind.TEST
    elif (kind == Kind.DOCUMENT or not extension) and not _CHANGELOG_WORDS.isdisjoint(spelled):
        kind = Kind.CHANGELOG
    elif kind == Kind.CONFIGURATION and b"lock" in spelled:
        kind = Kind.LOCK
    elif in_documents:
        kind = Kind.DOCUMENT
    subject = os.fsencode(_TEST_AFFIX.sub("", folder.rpartition("/")[2] if base in _PLACEHOLDERS else base) or base)
    stem = tokens.fold(subject).replace(b"-", b"")
    return Traits(folder, extension, kind, stem, frozenset(tokens.words(subject)), folder_words)


@lru_cache(1 << 12)
def _folder(folder: str) -> tuple[frozenset[bytes], bool, bool]:
    spelled = tokens.split(os.fsencode(folder))
    words = frozenset(tokens.words(os.fsencode(folder)))
    return words, not _TEST_WORDS.isdisjoint(spelled), not _DOCUMENT_WORDS.isdisjoint(spelled)
