"""The traits of every path in a history, as columns."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tacit.common.arrays import Ints, no_ints, offsets
from tacit.history.names import Names
from tacit.ranking import tokens
from tacit.ranking.tokens import Role
from tacit.ranking.traits import Traits, traits
from tacit.store import Store

_KIND = "paths/2"
_WORTH_SAVING = 50
_NAMES = ("folders", "categories", "stems")


@dataclass(frozen=True)
class PathTable:
    folders: Names = field(default_factory=Names)
    categories: Names = field(default_factory=Names)
    stems: Names = field(default_factory=Names)
    kind: Ints = field(default_factory=no_ints)
    folder: Ints = field(default_factory=no_ints)
    category: Ints = field(default_factory=no_ints)
    stem: Ints = field(default_factory=no_ints)
    token_starts: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    token_bytes: Ints = field(default_factory=lambda: np.zeros(0, np.uint8))

    @classmethod
    def load(cls, store: Store, paths: Names, count: int) -> PathTable:
        """For the first `count` paths, going on from the stored table if it numbers them in the same way."""
        arrays: Any = store.get_arrays(_KIND, "")
        stored = cls()
        if arrays and arrays.pop("digest") == _digest(paths, len(arrays["kind"])):
            stored = cls(**arrays | {name: Names.from_array(arrays[name]) for name in _NAMES})
        table = stored.extended(paths, count)
        if len(table.kind) - len(stored.kind) >= _WORTH_SAVING:
            arrays = vars(table) | {name: vars(table)[name].to_array() for name in _NAMES}
            store.put_arrays(_KIND, "", arrays | {"digest": np.array(_digest(paths, len(table.kind)))})
        return table

    def extended(self, paths: Names, count: int) -> PathTable:
        new = [traits(path) for path in paths.names[len(self.kind) : count]]
        if not new:
            return self
        packed = [_tokens(row) for row in new]
        return PathTable(
            self.folders,
            self.categories,
            self.stems,
            np.append(self.kind, [row.kind for row in new]),
            np.append(self.folder, self.folders.add_all(row.folder for row in new)),
            np.append(self.category, self.categories.add_all(row.category for row in new)),
            np.append(self.stem, self.stems.add_all(row.stem.hex() for row in new)),
            np.append(self.token_starts, self.token_starts[-1] + offsets([len(some) for some in packed])[1:]),
            np.append(self.token_bytes, np.frombuffer(b"".join(packed), np.uint8)),
        )

    def tokens_of(self, files: list[int]) -> list[bytes]:
        starts, data = self.token_starts.data, self.token_bytes.tobytes()
        return [data[starts[file] : starts[file + 1]] for file in files]


def _tokens(row: Traits) -> bytes:
    return tokens.packed([([row.stem], Role.NAME), (row.name_words, Role.WORD), (row.folder_words, Role.SCOPE)])


def _digest(paths: Names, count: int) -> int:
    return zlib.crc32("\0".join(paths.names[:count]).encode(errors="surrogateescape"))
