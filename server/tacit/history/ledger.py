"""What each commit of a graph changed, as arrays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tacit.common.arrays import Flags, Ints, no_ints, offsets, spans
from tacit.history.names import Names
from tacit.history.records import Record

UNREAD = -1
ADDED, DELETED, RENAMED = b"ADR"


class Rows(NamedTuple):
    """The files that a sequence of commits changed, each with its commit's place in that sequence."""

    place: Ints
    status: Ints
    path: Ints
    old_path: Ints
    blob: Ints


@dataclass(frozen=True)
class Ledger:
    # A row for each commit.
    first: Ints = field(default_factory=no_ints)
    count: Ints = field(default_factory=no_ints)
    author: Ints = field(default_factory=no_ints)
    time: Ints = field(default_factory=no_ints)
    mechanical: Flags = field(default_factory=lambda: np.zeros(0, bool))
    only_edits: Flags = field(default_factory=lambda: np.zeros(0, bool))
    about_layout: Flags = field(default_factory=lambda: np.zeros(0, bool))
    # A row for each changed file; a commit's are the `count` from `first` on.
    status: Ints = field(default_factory=lambda: np.zeros(0, np.uint8))
    path: Ints = field(default_factory=no_ints)
    old_path: Ints = field(default_factory=no_ints)
    blob: Ints = field(default_factory=no_ints)
    """The start of an added or deleted file's hash."""

    def rows(self, commits: Ints) -> Rows:
        rows, place = spans(self.first[commits], self.first[commits] + np.maximum(self.count[commits], 0))
        return Rows(place, self.status[rows], self.path[rows], self.old_path[rows], self.blob[rows])

    def unread(self, commits: Ints) -> Ints:
        count = _grown(self.count, int(commits.max(initial=-1)) + 1, UNREAD)
        return commits[np.flatnonzero(count[commits] == UNREAD)]

    def extended(self, commits: int, records: Iterable[tuple[int, Record]], paths: Names, authors: Names) -> Ledger:
        """With a row for each of `commits` commits, and these ones read."""
        rows, statuses, blobs = [], [], []
        new_paths: list[int] = []
        old_paths: list[int] = []
        for number, record in records:
            count = len(record.statuses)
            flags = record.mechanical, record.only_edits, record.only_edits and record.about_layout
            rows.append((number, count, authors.add(record.author), min(record.time, 2**62), *flags))
            blobs.append(record.blobs)
            statuses.append(record.statuses)
            new_paths += map(paths.add, record.paths[:count])
            old_paths += map(paths.add, record.paths[count:])
        numbers, counts, author, time, mechanical, only_edits, about_layout = np.array(rows, np.int64).reshape(-1, 7).T
        status = np.frombuffer("".join(statuses).encode(), np.uint8)
        path = np.array(new_paths, np.int32)
        old_path = path.copy()
        old_path[status == RENAMED] = old_paths
        blob = np.zeros(len(path), np.int32)
        blob[(status == ADDED) | (status == DELETED)] = np.frombuffer(bytes.fromhex("".join(blobs)), np.int32)
        ledger = Ledger(
            _grown(self.first, commits, 0),
            _grown(self.count, commits, UNREAD),
            _grown(self.author, commits, -1),
            _grown(self.time.astype(np.int64), commits, 0),
            _grown(self.mechanical, commits, False),
            _grown(self.only_edits, commits, False),
            _grown(self.about_layout, commits, False),
            np.concatenate((self.status, status)),
            np.concatenate((self.path, path)),
            np.concatenate((self.old_path, old_path)),
            np.concatenate((self.blob, blob)),
        )
        ledger.first[numbers] = offsets(counts)[:-1] + len(self.path)
        ledger.count[numbers] = counts
        ledger.author[numbers] = author
        ledger.time[numbers] = time
        ledger.mechanical[numbers] = mechanical
        ledger.only_edits[numbers] = only_edits
        ledger.about_layout[numbers] = about_layout
        return ledger


def _grown(column: NDArray[Any], size: int, fill: int) -> NDArray[Any]:
    return np.concatenate((column, np.full(max(size - len(column), 0), fill, column.dtype)))
