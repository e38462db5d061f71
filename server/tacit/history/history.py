"""One commit's ancestors as file-level transactions."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from tacit.common.arrays import Ints
from tacit.history.graph import Graph
from tacit.history.identity import Identities
from tacit.history.ledger import ADDED, UNREAD, Ledger
from tacit.history.names import Names
from tacit.history.subtrees import Subtree
from tacit.rules.transactions import Transactions


class History:
    """Never changes once built. Transaction i is the i-th oldest commit, and is empty if that couples nothing."""

    def __init__(
        self,
        graph: Graph,
        ledger: Ledger,
        paths: Names,
        authors: Names,
        tree: Mapping[str, str],
        largest_commit: int,
        skipped: Collection[str],
        subtrees: Sequence[Subtree],
    ) -> None:
        self._graph, self._subtrees = graph, subtrees
        self._ledger, self._largest_commit, self._skipped = ledger, largest_commit, skipped
        self.paths = paths
        self.authors = authors
        self.tree = tree
        """The blob of each file in the newest commit."""
        self.files = paths.add_all(tree)
        """Their numbers, in the same order."""
        order = graph.order
        rows = ledger.rows(order)
        self.identities = Identities(graph, rows, paths, self.files, subtrees)
        self.present = np.zeros(len(paths), bool)
        self.present[self.files] = True

        self.author = ledger.author[order]
        self.time = ledger.time[order]
        counts = np.maximum(ledger.count[order], 0)
        self.unread = int(np.count_nonzero(ledger.count[order] == UNREAD))
        self.bulk = int(np.count_nonzero(counts > largest_commit))
        couples = (counts <= largest_commit) & ~ledger.mechanical[order]
        if skipped:
            couples &= ~np.isin(order, list(graph.find(list(skipped)).values()))

        place, file = rows.place, self.identities.resolve(rows.path, rows.place)
        self.changes = place, rows.path, file
        """Every changed file's commit, path at the time and number, oldest first, even where it couples nothing."""
        kept = couples[place]
        self.transactions = Transactions.from_pairs(place[kept], file[kept], len(order), len(paths))
        added = kept & (rows.status == ADDED)
        self.additions = place[added], file[added]
        """Each commit that created a file, with that file."""
        self.last_change = np.full(len(paths), -1)
        """For each file, even by a commit that couples nothing."""
        np.maximum.at(self.last_change, file, place)

    def __len__(self) -> int:
        return len(self._graph.order)

    @property
    def commit(self) -> str | None:
        return self.sha(len(self) - 1) if len(self) else None

    def sha(self, place: int) -> str:
        return self.shas(np.array([place]))[0]

    def shas(self, places: Ints) -> list[str]:
        return self._graph.shas(self._graph.order[places])

    @property
    def digest(self) -> str:
        """Of all but the commit that decides which transactions there are."""
        return f"{zlib.crc32(repr((self._largest_commit, sorted(self._skipped), self.unread)).encode()):08x}"

    def ancestors(self, place: int) -> int:
        """How many the commit at `place` has."""
        return len(self._graph.at(int(self._graph.order[place])).order) - 1

    def before(self, place: int, tree_of: Callable[[str], Mapping[str, str]]) -> History | None:
        """The history of the first parent of the commit at `place`, if it has one."""
        graph, commit = self._graph, self._graph.order[place]
        parent = graph.parents[graph.parent_starts[commit] : graph.parent_starts[commit + 1]][:1]
        if not len(parent):
            return None
        tree = tree_of(graph.shas(parent)[0])
        rest = self._largest_commit, self._skipped, self._subtrees
        return History(graph.at(int(parent[0])), self._ledger, self.paths, self.authors, tree, *rest)

    def file_of(self, path: str) -> int:
        """The file that has this path today, or was deleted from it; -1 for one that we never saw."""
        number = self.paths.numbers.get(path, len(self.present))
        return number if number < len(self.present) and (self.present[number] or self.last_change[number] >= 0) else -1
