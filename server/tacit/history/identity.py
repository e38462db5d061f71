"""Follows files across renames: a file's identity is the last path that it had."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Flags, Ints
from tacit.history.ledger import ADDED, RENAMED


class Identities:
    """Built from a history's changed files, each with its commit's place in that history."""

    def __init__(self, place: Ints, status: Ints, path: Ints, old_path: Ints, present: Flags) -> None:
        renames = np.flatnonzero(status == RENAMED)
        self._moved = np.zeros(len(present), bool)
        self._moved[old_path[renames]] = True
        arrivals = ((status == ADDED) | (status == RENAMED)) & self._moved[path]
        self._arrivals = _with_ends(np.sort(_key(path[arrivals], place[arrivals])))

        # A path that exists today and never came back was not really left: a merge dropped that rename.
        source = old_path[renames]
        came_back = self._arrivals[np.searchsorted(self._arrivals, _key(source, place[renames]))] >> 32 == source
        renames = renames[came_back | ~present[source]]
        renames = renames[np.argsort(_key(old_path[renames], place[renames]))]
        self._departures = _with_ends(_key(old_path[renames], place[renames]))

        onward = self._departure(path[renames], place[renames])
        last = np.where(onward >= 0, onward, np.arange(len(renames)))
        for _ in range(len(renames).bit_length()):
            last = last[last]
        self._final = np.append(path[renames][last], -1)

    def resolve(self, path: Ints, place: Ints) -> Ints:
        """Today's name of what had these paths at these places."""
        today = path.copy()
        moved = np.flatnonzero(self._moved[path])
        departure = self._departure(path[moved], place[moved])
        today[moved] = np.where(departure >= 0, self._final[departure], path[moved])
        return today

    def _departure(self, path: Ints, place: Ints) -> Ints:
        """The rename that took each file away, or -1. It lies before an edit made on a parallel branch."""
        key = _key(path, place)
        after = np.searchsorted(self._departures, key, "right")
        left = self._departures[after - 1]
        arrived = self._arrivals[np.searchsorted(self._arrivals, key, "right") - 1]
        later = np.where(self._departures[after] >> 32 == path, after - 1, -1)
        return np.where((left >> 32 == path) & (left > arrived), after - 2, later)


def _key(path: Ints, place: Ints) -> Ints:
    return path.astype(np.int64) << 32 | place


def _with_ends(keys: Ints) -> Ints:
    return np.concatenate(([-1], keys, [np.iinfo(np.int64).max]))
