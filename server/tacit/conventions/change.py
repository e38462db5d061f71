"""A changed function beside the committed functions that have something rare in common with it."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Ints, distinct
from tacit.conventions import mining
from tacit.conventions.codebase import Codebase
from tacit.conventions.functions import Function
from tacit.conventions.usage import DEFINES, ITEM, ROLE, TAKES, Table, Usage, among, spellings, table_of
from tacit.conventions.wording import SAME_FILE
from tacit.source.authored import reader_of

_MOST_FILES = 200
_MOST_ANCHORS = 30
_FAMILIES = {"cpp": "c", "kotlin": "java", "scala": "java", "typescript": "javascript", "tsx": "javascript"}


class Changed(NamedTuple):
    path: str
    old_path: str
    function: Function
    written: frozenset[int]
    """The rows that are new, and not just moved."""
    before: Table | None
    """The function as it was."""
    helpers: Table
    """All the functions of the change, as they are now."""


class Peers:
    def __init__(self, codebase: Codebase, changed: Changed) -> None:
        self.changed, function = changed, changed.function
        self.own = own = Usage.of([table_of([function])])
        self.names = spellings(b"\n".join(function.rows))
        self.names |= {0: SAME_FILE, int(own.item[1]): function.signature.decode(errors="replace")}
        self.items = distinct(own.item[own.role != DEFINES])
        before = changed.before or table_of([])
        self.earlier = distinct(before.uses[ITEM])
        self.removed = np.setdiff1d(before.uses[ITEM][before.uses[ROLE] >= 0], self.items)
        """The steps that the function has lost."""
        self.is_written = among(own.row, np.array(sorted(changed.written))) & (own.role > TAKES)
        written = distinct(own.item[self.is_written])
        self.is_new = among(self.items, written) & ~among(self.items, self.earlier)

        wanted = distinct(own.item[own.role > TAKES]) if len(self.removed) else written
        self.anchors, paths = self._anchors(codebase, wanted)
        """The items that rules start from. All the files that hold one are read, so that its counts are complete."""
        self.is_anchor = among(self.items, self.anchors)
        self.paths, self.tables = [*paths, changed.old_path], [*codebase.tables(paths), before]
        usage = Usage.of(self.tables)
        file = paths.index(changed.old_path) if changed.old_path in paths else -1
        kept = (usage.file == file) | among(usage.name, self.items)
        kept[np.searchsorted(usage.starts, usage.find(self.anchors), "right") - 1] = True
        self.usage = usage = usage.only(kept & ~((usage.file == file) & (usage.name == own.name[0])))

        self.holds = np.zeros((len(self.items) + 1, len(usage.starts)), np.bool_)
        """Our items, and lastly our file, by the other functions that share them."""
        self.holds[mining.holders(usage, self.items)] = True
        self.holds[-1] = usage.file == file
        related = np.flatnonzero(self.holds[:-1][self.is_anchor].any(axis=0))
        self.holds[:, usage.file == len(paths)] = False
        steps, counts = np.unique(usage.item[(usage.role >= 0) & among(usage.function, related)], return_counts=True)
        self.steps = steps[(counts >= mining.FEWEST) & (steps != own.name[0])]

    def _anchors(self, codebase: Codebase, items: Ints) -> tuple[Ints, list[str]]:
        names, family = [self.names[item].rstrip("!(") for item in items.tolist()], _family(self.changed.path)
        files = [[path for path in some if _family(path) == family] for some in codebase.holding(names)]
        paths, anchors = set[str](), list[int]()
        for _, item, some in sorted(zip(map(len, files), items.tolist(), files, strict=True)):
            if some and len(anchors) < _MOST_ANCHORS and len(paths.union(some)) <= _MOST_FILES:
                paths.update(some)
                anchors.append(item)
        return np.array(sorted(anchors), np.int32), sorted(paths)


@lru_cache(1 << 14)
def _family(path: str) -> str | None:
    """The same for languages that call each other."""
    reader = reader_of(path)
    return _FAMILIES.get(reader, reader) if reader else None
