"""Histories that a merge put into a folder, as `git subtree add` does. Their commits spell paths without it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Ints, distinct, pack_pairs, unpack_pairs
from tacit.common.progress import silent
from tacit.git.files import folder_holding
from tacit.git.repository import Repository
from tacit.git.runner import as_text
from tacit.history.cached import read_through
from tacit.history.graph import Graph
from tacit.history.names import Names
from tacit.store import Store


class Subtree(NamedTuple):
    root: int
    merge: int
    folder: str


def find_subtrees(repository: Repository, store: Store, graph: Graph, is_read: Flags) -> list[Subtree]:
    """An outer one comes before those inside it. A shallow boundary looks like a root, but is never read."""
    joins = {" ".join(graph.shas(commits[1:])): commits for commits in graph.joins() if is_read[commits[0]]}

    def compute(keys: Sequence[str]) -> dict[str, bytes]:
        return {key: folder_holding(repository, *key.split()) for key in keys}

    folders = read_through(store, "subtree/1", joins, compute, "Reading history", silent, 100)
    return [Subtree(int(joins[key][0]), int(joins[key][1]), as_text(folders[key])) for key in joins if folders[key]]


class Placement:
    """Spells each commit's paths as the newest commit would."""

    def __init__(self, graph: Graph, subtrees: Sequence[Subtree], paths: Names) -> None:
        self._paths = paths
        self._prefixes: dict[int, str] = {}
        self._root_at = graph.first_roots() if subtrees else graph.order
        for root, merge, folder in subtrees:
            for place in np.flatnonzero(graph.order == merge).tolist():
                self._prefixes[root] = f"{self._prefixes.get(int(self._root_at[place]), '')}{folder}/"
        self._is_inside = np.isin(self._root_at, list(self._prefixes))

    def placed(self, path: Ints, place: Ints) -> Ints:
        inside = np.flatnonzero(self._is_inside[place])
        asked = pack_pairs(self._root_at[place[inside]], path[inside])
        pairs = distinct(asked)
        spelled = zip(*(column.tolist() for column in unpack_pairs(pairs)), strict=True)
        numbers = self._paths.add_all(self._prefixes[root] + self._paths[one] for root, one in spelled)
        placed = path.copy()
        placed[inside] = numbers[np.searchsorted(pairs, asked)]
        return placed
