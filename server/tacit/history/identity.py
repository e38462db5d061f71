"""Tells which file a path meant in a commit. A file's number is that of the last path it had.

A *stay* is one file's time at one path, from the addition or rename that brought it there to the deletion or rename
that took it away. Renames chain stays into files. Most paths see a single stay, which takes the path's own number.
Only for the few *reused* paths does it matter which commit descends from which.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from tacit.common.arrays import Flags, Ints, distinct, pack_pairs, unpack_pairs
from tacit.history.graph import Ancestry, Graph
from tacit.history.ledger import ADDED, DELETED, RENAMED, Rows
from tacit.history.names import Names
from tacit.history.subtrees import Placement, Subtree


class Identities:
    def __init__(self, graph: Graph, rows: Rows, paths: Names, files: Ints, subtrees: Sequence[Subtree]) -> None:
        """Adds to `paths` a name for each deleted file whose path another file has today: `./` and that path."""
        self._placed = Placement(graph, subtrees, paths).placed
        rows = rows._replace(path=self._placed(rows.path, rows.place), old_path=self._placed(rows.old_path, rows.place))
        present = np.zeros(len(paths), bool)
        present[files] = True
        arrives = (rows.status == ADDED) | (rows.status == RENAMED)
        leaves = (rows.status == DELETED) | (rows.status == RENAMED)
        first_seen = np.full(len(present), len(graph.order))
        for column in (rows.path, rows.old_path):
            np.minimum.at(first_seen, column, rows.place)
        self._is_reused = np.zeros(len(present), bool)
        self._is_reused[rows.path[arrives & (rows.place > first_seen[rows.path])]] = True
        self._is_reused &= np.bincount(rows.old_path[leaves], minlength=len(present)) > 0
        reused = np.flatnonzero(self._is_reused)
        events = arrives & self._is_reused[rows.path] | leaves & self._is_reused[rows.old_path]

        self._ancestry = graph.ancestry(distinct(np.concatenate((rows.place[events], first_seen[reused]))))
        self._path_of_stay = list(range(len(present)))
        # Whatever a path is first seen with has arrived, if only in a merge or before a shallow clone begins.
        self._reused = {path: _ReusedPath(self._ancestry) for path in reused.tolist()}
        for path, place in zip(self._reused, first_seen[reused].tolist(), strict=True):
            self._arrive(path, place)
        moves = list(self._moves(Rows(*(column[events | (rows.status == RENAMED)] for column in rows))))

        survives = np.pad(present, (0, len(self._path_of_stay) - len(present)))
        for path in reused[present[reused]].tolist():
            survives[self._reused[path].stays_at(len(graph.order) - 1)] = True
        last = _last_stays(moves, survives)
        self._file_of_stay = np.array(self._path_of_stay, np.int32)[last]
        ousted = np.flatnonzero(~survives[last] & present[self._file_of_stay])
        self._file_of_stay[ousted] = paths.add_all(f"./{paths[path]}" for path in self._file_of_stay[ousted].tolist())

    def resolve(self, path: Ints, place: Ints) -> Ints:
        """The files that had these paths in the commits at these places, or lost them there."""
        stay = self._placed(path, place)
        hard = np.flatnonzero(self._is_reused[stay])
        asked, answer = np.unique(pack_pairs(stay[hard], self._ancestry.alike[place[hard]]), return_inverse=True)
        pairs = zip(*(column.tolist() for column in unpack_pairs(asked)), strict=True)
        stay[hard] = np.array([self._reused[one].newest_stay_at(at) for one, at in pairs], np.int32)[answer]
        return self._file_of_stay[stay]

    def _moves(self, rows: Rows) -> Iterator[tuple[int, int]]:
        """Each stay with one that carried on its file, oldest first."""
        for place, status, path, old_path, blob in zip(*(column.tolist() for column in rows), strict=True):
            if status == ADDED:
                left = self._reused[path].restored(place, blob)
            else:
                left = self._reused[old_path].leave(place, blob) if old_path in self._reused else [old_path]
            if status != DELETED:
                arrived = self._arrive(path, place) if path in self._reused else path
                for stay in left:
                    yield stay, arrived

    def _arrive(self, path: int, place: int) -> int:
        stay = self._reused[path].arrive(place, len(self._path_of_stay))
        if stay == len(self._path_of_stay):
            self._path_of_stay.append(path)
        return stay


class _ReusedPath:
    """The arrivals at one path and the departures from it, to be told oldest first.

    Sets of them are bit sets of their commits, as `Ancestry` numbers those.
    """

    def __init__(self, ancestry: Ancestry) -> None:
        self._ancestry = ancestry
        self._events = self._arrivals = 0
        self._stay: dict[int, int] = {}
        """The stay that each arrival began."""
        self._ended: dict[int, int] = {}
        """For each event, the arrivals whose stay is over by then."""
        self._taken: dict[int, tuple[list[int], int]] = {}
        """For each departure, the stays that it ended, and the blob if it was a deletion."""
        self._newest: dict[int, int] = {}

    def stays_at(self, place: int) -> list[int]:
        """Newest first. There are several where merged branches had each added the path."""
        open_arrivals, _, newest = self._state(place)
        if open_arrivals:
            return [self._stay[arrival] for arrival in _members(open_arrivals)]
        # The file is there although it has left, so a merge has dropped the departure.
        return self._taken[newest][0] if newest in self._taken else [min(self._stay.values())]

    def newest_stay_at(self, place: int) -> int:
        """To be asked only once every event has been told."""
        seen = self._events & self._ancestry.of(place)
        if seen not in self._newest:
            self._newest[seen] = self.stays_at(place)[0]
        return self._newest[seen]

    def restored(self, place: int, blob: int) -> list[int]:
        """The stays that adding this blob resumes, because it undoes their deletion."""
        stays, deleted = self._taken.get(self._state(place)[2], ([], None))
        return stays if deleted == blob else []

    def arrive(self, place: int, stay: int) -> int:
        event = self._record(place, self._state(place)[1])
        self._arrivals |= 1 << event
        return self._stay.setdefault(event, stay)

    def leave(self, place: int, blob: int) -> list[int]:
        stays = self.stays_at(place)
        self._taken[self._record(place, self._arrivals & self._ancestry.of(place))] = stays, blob
        return stays

    def _record(self, place: int, ended: int) -> int:
        event = self._ancestry.of(place).bit_length() - 1
        self._events |= 1 << event
        self._ended[event] = ended
        return event

    def _state(self, place: int) -> tuple[int, int, int]:
        """As a commit sees them: the arrivals whose stay goes on, those whose stay is over, and the newest event."""
        seen = left = self._events & self._ancestry.of(place)
        ended = 0
        while left:
            event = left.bit_length() - 1
            ended |= self._ended[event]
            left &= ~self._ancestry.of_marked[event]
        return seen & self._arrivals & ~ended, ended, seen.bit_length() - 1


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (highest := bits.bit_length() - 1)
        bits ^= 1 << highest


def _last_stays(moves: list[tuple[int, int]], survives: Flags) -> Ints:
    """Where each stay's file ended up. Where branches took it different ways, the way to a file of today wins."""
    last, alive = np.arange(len(survives)), survives.data
    ends = last.data
    for stay, onward in reversed(moves):
        if not alive[ends[stay]] and (alive[ends[onward]] or ends[stay] == stay):
            ends[stay] = ends[onward]
    return last
