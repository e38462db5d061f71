"""The committed code that a change is judged by, read only where it holds a name of interest."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from tacit.conventions.functions import functions
from tacit.conventions.usage import Table, table_of
from tacit.store import Store

_KIND = "function-uses/1"
_MOST_KEPT = 2000
_kept: dict[str, Table] = {}


@dataclass(frozen=True)
class Codebase:
    blobs: Mapping[str, str]
    holding: Callable[[Sequence[str]], list[list[str]]]
    """For each name, every file that may hold it; none if there are too many."""
    defining: Callable[[Sequence[str]], list[list[str]]]
    read: Callable[[list[str]], Mapping[str, str]]
    store: Store | None

    def tables(self, paths: Sequence[str]) -> list[Table]:
        keys = {path: f"{self.blobs[path]}.{path.rpartition('.')[2]}" for path in paths}
        found = {key: _kept[key] for key in keys.values() if key in _kept}
        if self.store:
            stored = self.store.get(_KIND, (key for key in keys.values() if key not in found))
            found |= {key: Table.unpacked(value) for key, value in stored.items()}
        if missing := [path for path, key in keys.items() if key not in found]:
            made = {keys[path]: table_of(functions(path, text), text) for path, text in self.read(missing).items()}
            if self.store:
                self.store.put(_KIND, {key: table.packed() for key, table in made.items()})
            found |= made
        if len(_kept) > _MOST_KEPT:
            _kept.clear()
        _kept.update(found)
        return [found.get(key) or table_of([]) for key in keys.values()]
