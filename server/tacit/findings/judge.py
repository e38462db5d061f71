"""The judge: boosted trees that give each file and each line its probability.

Two forests order files and lines as if the change were unfinished. Two more see both orders, and calibrate.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tacit.common.arrays import Flags, Floats, Ints
from tacit.findings.places import Places
from tacit.findings.search import NEAR
from tacit.ranking.forest import Forest, logistic

SHIPPED = Path(__file__).with_name("judge.npz")
THRESHOLDS = {"quiet": 0.8, "normal": 0.65, "eager": 0.35}
"""For each eagerness, the probability from which a finding alerts, in every repository."""
_STANDING = ("odds", "place", "lead", "best", "rival", "mass", "share", "other_odds", "other_best", "other_mass")
FILE_STANDING = tuple(f"standing.{name}" for name in (*_STANDING, "kind_share", "line_mass", "line_lead"))
LINE_STANDING = tuple(f"standing.{name}" for name in (*_STANDING, "near_mass", "near_lead", "file_mass"))
JUDGED_LINES = 48
"""The first forest's best. The others have no chance worth showing."""
_NEVER = -12.0


class Layout(NamedTuple):
    """How one query's candidates relate."""

    kinds: Floats
    """Of the files."""
    lines: Ints
    owner: Ints
    """For each line, its file's row. The changed files come after the rows that there are."""


@dataclass(frozen=True)
class Judge:
    file_order: Forest
    line_order: Forest
    file_chance: Forest
    line_chance: Forest
    edit_chance: Forest
    """That a line's edit is exactly what is needed, if the line needs one."""

    def probabilities(self, places: Places) -> tuple[Floats, Floats]:
        """Of the file ranker's candidates, and of the lines."""
        files, file_odds = places.files, places.file_odds
        line_odds = self.line_order.odds(places.names, places.matrix)
        of_files, of_lines = standings(file_odds, line_odds, layout_of(places))
        file_rows = np.hstack((files.matrix, of_files))
        best = np.argsort(-line_odds, kind="stable")[:JUDGED_LINES]
        line_rows, chances = np.hstack((places.matrix, of_lines))[best], np.zeros(len(line_odds))
        chances[best] = logistic(line_odds[best] + self.line_chance.odds([*places.names, *LINE_STANDING], line_rows))
        return logistic(file_odds + self.file_chance.odds([*files.names, *FILE_STANDING], file_rows)), chances

    def save(self, file: Path) -> None:
        parts = (getattr(self, part.name).to_arrays(part.name) for part in fields(self))
        np.savez_compressed(file, allow_pickle=False, **{name: each for part in parts for name, each in part.items()})


@cache
def load(file: Path = SHIPPED) -> Judge:
    with np.load(file) as arrays:
        return Judge(*(Forest.from_arrays(arrays, part.name) for part in fields(Judge)))


def layout_of(places: Places) -> Layout:
    rows, search = places.file_rows, places.search
    owners = np.array([rows.get(path, len(rows) + number) for number, path in enumerate(search.paths)], int)
    return Layout(places.files.column("naming.kind"), places.lines, owners[search.file[places.lines]])


def standings(file_odds: Floats, line_odds: Floats, layout: Layout) -> tuple[Floats, Floats]:
    """How each candidate stands among the others: the columns of `FILE_STANDING` and of `LINE_STANDING`."""
    kinds, lines, owner = layout
    near = (abs(lines[:, None] - lines) <= 2 * NEAR) & (owner[:, None] == owner)
    near_best = np.where(near, line_odds, _NEVER).max(axis=1, initial=_NEVER)
    file_chance, line_chance = logistic(file_odds), logistic(line_odds)
    # Neighbouring lines are one place, so only the best of them counts.
    leading = line_chance * (line_odds >= near_best)
    size = max(len(file_odds), int(owner.max(initial=0)) + 1)
    best_line, line_mass = np.full(size, _NEVER), np.bincount(owner, leading, size)
    np.maximum.at(best_line, owner, line_odds)
    own_file = np.append(file_odds, np.full(size - len(file_odds), _NEVER))[owner]
    best_line, count = best_line[: len(file_odds)], len(file_odds)
    of_files = (
        *_among(file_odds, np.eye(count, dtype=bool), file_chance),
        *(best_line, line_odds.max(initial=_NEVER), leading.sum()),
        file_chance / np.bincount(kinds.astype(int), file_chance)[kinds.astype(int)],
        *(line_mass[:count], best_line - line_odds.max(initial=_NEVER)),
    )
    of_lines = (
        *_among(line_odds, near, leading),
        *(own_file, file_odds.max(initial=_NEVER), file_chance.sum()),
        *(near @ line_chance, line_odds - near_best, line_mass[owner]),
    )
    return _matrix(of_files), _matrix(of_lines)


def _matrix(columns: Sequence[ArrayLike]) -> Floats:
    return np.stack(np.broadcast_arrays(*columns), axis=1).astype(np.float32)


def _among(odds: Floats, same: Flags, counted: Floats) -> tuple[ArrayLike, ...]:
    """`same` says which candidates are no rivals of each other, and `counted` has the chance that each adds."""
    rival = np.where(same, _NEVER, odds).max(axis=1, initial=_NEVER)
    place = np.searchsorted(np.sort(-odds[counted > 0]), -odds)
    return (
        odds,
        place,
        odds - rival,
        odds.max(initial=_NEVER),
        rival,
        counted.sum(),
        logistic(odds) / (counted.sum() + 1e-9),
    )
