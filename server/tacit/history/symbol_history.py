"""A history at the level of symbols. Only the file changes that are asked about are ever parsed.

A *change* here is a position in `History.changes`: one file in one commit.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Ints, distinct, spans
from tacit.common.progress import Progress, silent
from tacit.history.history import History
from tacit.history.symbol_edits import MinHash, SymbolDiff, match
from tacit.history.symbol_reader import SymbolReader
from tacit.rules.transactions import Transactions
from tacit.source.symbols import REMAINDER, short_name

_MOVES_FOLLOWED = 3
_LARGEST_MOVE = 100
"""Files in a commit. Past it, we do not look for where an added symbol came from."""


class Artifact(NamedTuple):
    """A symbol under its latest name and in its latest file, or a file's remainder."""

    file: int
    name: str


@dataclass(frozen=True)
class Trace:
    """What some changes show."""

    places: dict[Artifact, list[int]]
    """The commits that changed each artifact and couple, newest first."""
    births: dict[Artifact, int]
    """The oldest commit that added it."""
    homes: dict[Artifact, tuple[int, int]]
    """The oldest commit that moved it between files, and the file that it left."""

    def transactions(self, commits: int) -> tuple[Transactions, list[Artifact]]:
        sizes = [len(places) for places in self.places.values()]
        place = np.fromiter((place for places in self.places.values() for place in places), np.int64, sum(sizes))
        artifact = np.repeat(np.arange(len(sizes)), sizes)
        return Transactions.from_pairs(place, artifact, commits, len(sizes)), list(self.places)


class SymbolHistory:
    def __init__(self, history: History, reader: SymbolReader) -> None:
        self.history = history
        self.reader = reader
        self.place, self._path, self.file = history.changes

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """These files as the newest commit has them, if they are at hand and are text."""
        blobs = {path: self.history.tree[path] for path in paths}
        found = self.reader.recent_texts(list(blobs.values()))
        return {path: found[blob] for path, blob in blobs.items() if blob in found}

    def of_file(self, file: int, depth: int, before: int | None = None) -> Ints:
        """A file's newest changes."""
        end = None if before is None else np.searchsorted(self.place, before)
        return np.flatnonzero(self.file[:end] == file)[-depth:]

    def of_commits(self, places: Ints) -> Ints:
        return spans(np.searchsorted(self.place, places), np.searchsorted(self.place, places, "right"))[0]

    def of_artifacts(
        self, artifacts: Iterable[Artifact], depth: Callable[[int], int], progress: Progress = silent
    ) -> Ints:
        """The newest `depth(file)` changes of these artifacts' files, and of the files that they were moved from."""
        artifacts = list(artifacts)
        changes = joined(self.of_file(file, depth(file)) for file in {artifact.file for artifact in artifacts})
        trace = self.trace(changes, progress)
        for _ in range(_MOVES_FOLLOWED):
            births = distinct(np.array([trace.births[each] for each in artifacts if each in trace.births], np.int64))
            commits = (self.of_commits(births[at : at + 1]) for at in range(len(births)))
            beside = joined(some for some in commits if len(some) <= _LARGEST_MOVE)
            homes = self.trace(joined([changes, beside]), progress).homes
            origins = {homes[each] for each in artifacts if each in homes and homes[each] != trace.homes.get(each)}
            if not origins:
                break
            changes = joined([changes, *(self.of_file(file, depth(file), before=place + 1) for place, file in origins)])
            trace = self.trace(changes, progress)
        return changes

    def trace(self, changes: Ints, progress: Progress = silent) -> Trace:
        """Walks back through these changes, which are sorted, and follows each symbol through its renames."""
        changes = changes[::-1]
        place, paths = self.place[changes], self.history.paths.names
        named = zip(self.history.shas(place), (paths[path] for path in self._path[changes].tolist()), strict=True)
        rows = zip(place.tolist(), self.file[changes].tolist(), self.reader.edits(list(named), progress), strict=True)
        trace = Trace({}, {}, {})
        latest: dict[Artifact, Artifact] = {}
        for commit, group in groupby(rows, key=lambda row: row[0]):
            edits = {file: edit for _, file, edit in group}
            _step_back(trace, latest, commit, edits, couples=bool(self.history.transactions.sizes[commit]))
        return trace


def artifact_name(path: str, symbol: str) -> str:
    return path if symbol == REMAINDER else f"{path}::{symbol}"


def joined(parts: Iterable[Ints]) -> Ints:
    return distinct(np.concatenate([np.zeros(0, np.int64), *parts]))


def _step_back(
    trace: Trace, latest: dict[Artifact, Artifact], place: int, edits: dict[int, SymbolDiff], couples: bool
) -> None:
    """`latest` maps the names used just after this commit to artifacts, and is left mapping those just before."""
    moved = moves(edits) if len(edits) > 1 else {}
    left = set(moved.values())
    earlier = dict(moved)
    for file, edit in edits.items():
        earlier.update((Artifact(file, new), Artifact(file, old)) for new, old in edit.renamed.items())
        for name in edit.changed:
            then = Artifact(file, name)
            artifact = latest.get(then, then)
            if name in edit.added and then not in moved:
                trace.births[artifact] = place
            if couples and then not in left:
                places = trace.places.setdefault(artifact, [])
                if place not in places[-1:]:
                    places.append(place)
    trace.homes.update((latest.get(new, new), (place, old.file)) for new, old in moved.items())
    latest.update({old: latest.get(new, new) for new, old in earlier.items()})


def moves(edits: dict[int, SymbolDiff]) -> dict[Artifact, Artifact]:
    """Where each symbol that came from another of these files used to be."""
    removed: dict[Artifact, MinHash] = {
        Artifact(file, name): minhash for file, edit in edits.items() for name, minhash in edit.removed.items()
    }
    if not removed:
        return {}
    added = {Artifact(file, name): minhash for file, edit in edits.items() for name, minhash in edit.added.items()}
    return match(added, removed, {artifact: short_name(artifact.name) for artifact in (*added, *removed)})
