"""The four histories of the aggregation study, and the queries that replay them."""

from __future__ import annotations

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from tacit.common.arrays import Flags, Ints
from tacit.common.progress import Progress
from tacit.history.symbol_history import Artifact, SymbolHistory
from tacit.rules.transactions import Transactions
from tacit.source.languages import grammar_of
from tacit.source.symbols import REMAINDER

HISTORIES = ("file-practical", "file-theoretical", "symbol-practical", "symbol-theoretical")
LARGEST_QUERY = 100
Item = TypeVar("Item")


@dataclass(frozen=True)
class Query:
    past: Transactions
    given: Ints
    withheld: Ints


@dataclass(frozen=True)
class StudyHistory:
    """Pairs of a commit and an artifact that it changed. Commits are numbered in time order, artifacts by name."""

    commit: Ints
    artifact: Ints
    new: Flags
    shas: list[str]

    def askable(self, most: int) -> Ints:
        """The newest commits that can be split."""
        sizes, old = np.bincount(self.commit), np.bincount(self.commit, ~self.new)
        return np.flatnonzero((sizes > 1) & (sizes <= LARGEST_QUERY) & (old > 0))[-most:]

    def queries(self, commits: Ints, ancestors: Ints, seed: int) -> Iterator[Query]:
        """Each withholds a random part of what its commit changed but did not create."""
        for commit in commits.tolist():
            own = self.commit == commit
            changed, old = self.artifact[own], self.artifact[own & ~self.new].tolist()
            withheld = withhold(old, len(changed), random.Random(f"{seed}{self.shas[commit]}"))
            seen = np.unpackbits(ancestors[commit], bitorder="little").view(bool)[self.commit]
            shape = len(self.shas), int(self.artifact.max()) + 1
            past = Transactions.from_pairs(self.commit[seen], self.artifact[seen], *shape)
            yield Query(past, np.setdiff1d(changed, withheld), np.array(withheld))


def withhold(candidates: list[Item], changed: int, chance: random.Random) -> list[Item]:
    """At least one of the candidates, leaving at least one of the `changed` artifacts."""
    return chance.sample(candidates, chance.randint(1, min(len(candidates), changed - 1)))


def study_histories(symbols: SymbolHistory, window: Ints, progress: Progress) -> dict[str, StudyHistory]:
    """Over the commits at the places in `window`."""
    history = symbols.history
    trace = symbols.trace(symbols.of_commits(window), progress)
    created = set(zip(*(column.tolist() for column in history.additions), strict=True))
    members, owner = history.transactions.members(window)
    files = [
        (place, Artifact(file, REMAINDER)) for place, file in zip(window[owner].tolist(), members.tolist(), strict=True)
    ]
    parts = [(place, artifact) for artifact, places in trace.places.items() for place in places]
    parsed = [pair for pair in files if grammar_of(history.paths[pair[1].file])]
    shas = history.shas(window)

    def build(pairs: list[tuple[int, Artifact]]) -> StudyHistory:
        artifacts = sorted({artifact for _, artifact in pairs}, key=lambda each: (history.paths[each.file], each.name))
        numbers = {artifact: number for number, artifact in enumerate(artifacts)}
        rows = [
            (place, numbers[each], (place, each.file) in created or trace.births.get(each) == place)
            for place, each in pairs
        ]
        place, artifact, new = np.array(sorted(rows), np.int64).reshape(-1, 3).T
        return StudyHistory(np.searchsorted(window, place), artifact, new.astype(bool), shas)

    named = [pair for pair in parts if pair[1].name != REMAINDER]
    return dict(zip(HISTORIES, map(build, (files, parsed, parts, named)), strict=True))


def ancestry(order: list[str], parents: dict[str, list[str]], chosen: list[str]) -> Ints:
    """For each chosen commit, a row of bits: which of the chosen are its ancestors. In `order`, parents come first."""
    bit = {sha: 1 << number for number, sha in enumerate(chosen)}
    reached: dict[str, int] = {}
    for sha in order:
        reached[sha] = 0
        for parent in parents[sha]:
            reached[sha] |= reached.get(parent, 0) | bit.get(parent, 0)
    rows = b"".join(reached[sha].to_bytes(len(chosen) // 8 + 1, "little") for sha in chosen)
    return np.frombuffer(rows, np.uint8).reshape(len(chosen), -1)
