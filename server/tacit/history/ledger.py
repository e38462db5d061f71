"""What each commit of a graph changed, as arrays."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from tacit.common.arrays import Flags, Ints, no_ints, offsets
from tacit.history.names import Names
from tacit.history.records import Record

UNREAD = -1
ADDED, DELETED, RENAMED = b"ADR"


@dataclass(frozen=True)
class Ledger:
    # A row for each commit.
    first: Ints = field(default_factory=no_ints)
    count: Ints = field(default_factory=no_ints)
    author: Ints = field(default_factory=no_ints)
    time: Ints = field(default_factory=no_ints)
    mechanical: Flags = field(default_factory=lambda: np.zeros(0, bool))
    # A row for each changed file; a commit's are the `count` from `first` on.
    status: Ints = field(default_factory=lambda: np.zeros(0, np.uint8))
    path: Ints = field(default_factory=no_ints)
    old_path: Ints = field(default_factory=no_ints)

    def unread(self, commits: Ints) -> Ints:
        count = _grown(self.count, int(commits.max(initial=-1)) + 1, UNREAD)
        return commits[np.flatnonzero(count[commits] == UNREAD)]

    def extended(self, commits: int, records: Iterable[tuple[int, Record]], paths: Names, authors: Names) -> Ledger:
        """With a row for each of `commits` commits, and these ones read."""
        rows, statuses = [], []
        new_paths: list[int] = []
        old_paths: list[int] = []
        for number, record in records:
            count = len(record.statuses)
            rows.append((number, count, authors.add(record.author), min(record.time, 2**62), record.mechanical))
            statuses.append(record.statuses)
            new_paths += map(paths.add, record.paths[:count])
            old_paths += map(paths.add, record.paths[count:])
        numbers, counts, author, time, mechanical = np.array(rows, np.int64).reshape(-1, 5).T
        status = np.frombuffer("".join(statuses).encode(), np.uint8)
        path = np.array(new_paths, np.int32)
        old_path = path.copy()
        old_path[status == RENAMED] = old_paths
        ledger = Ledger(
            _grown(self.first, commits, 0),
            _grown(self.count, commits, UNREAD),
            _grown(self.author, commits, -1),
            _grown(self.time.astype(np.int64), commits, 0),
            np.concatenate((self.mechanical, np.zeros(commits - len(self.mechanical), bool))),
            np.concatenate((self.status, status)),
            np.concatenate((self.path, path)),
            np.concatenate((self.old_path, old_path)),
        )
        ledger.first[numbers] = offsets(counts)[:-1] + len(self.path)
        ledger.count[numbers] = counts
        ledger.author[numbers] = author
        ledger.time[numbers] = time
        ledger.mechanical[numbers] = mechanical
        return ledger


def _grown(column: Ints, size: int, fill: int) -> Ints:
    return np.concatenate((column, np.full(max(size - len(column), 0), fill, column.dtype)))
