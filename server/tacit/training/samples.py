"""Replays a repository into rows of signals, each marked with whether its file or line was withheld."""

from __future__ import annotations

import copy
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Floats
from tacit.evaluation.replay import Case, Replayed, replay
from tacit.findings.judge import Layout, layout_of
from tacit.findings.places import Places
from tacit.findings.search import Claim
from tacit.findings.syntax import folded
from tacit.ranking.edits import FileChange
from tacit.ranking.forest import Forest
from tacit.ranking.index import Index
from tacit.ranking.signals.gather import Signals
from tacit.ranking.tokens import lines
from tacit.rules.transactions import Transactions
from tacit.workspace.workspace import Workspace

_SHALLOW_SHARE = 0.08
_SHALLOW_DEPTHS = (1, 1, 3, 10, 30, 100)
_TEXTLESS_SHARE = 0.04
_PLAUSIBLE = 0.5
"""A weaker claim comes true by chance."""
_SOON = 40
"""Commits in which a place may still be changed as a finder said, and so turn out to have been forgotten."""
_LARGEST = float(np.finfo(np.float16).max)


class Rows(NamedTuple):
    names: list[str]
    matrix: Floats
    withheld: Flags


@dataclass(frozen=True)
class Sample:
    """One query."""

    scenario: str
    weight: float
    """A commit's unfinished cases together weigh as much as its complete one, and so do those of `lists`."""
    files: Rows


@dataclass(frozen=True)
class LineSample(Sample):
    file_odds: Floats
    lines: Rows
    layout: Layout
    edits: dict[int, tuple[list[float], bool]]
    """For the rows that were withheld and have an edit: its signals, and whether it was exact."""


def file_samples(folder: Path, commits: int) -> list[Sample]:
    """The unfinished cases alone, from which the order of files is learned."""
    samples = []
    for step in _steps(folder, commits):
        for case in {tuple(case.gaps): case for case in step.file_cases()}.values():
            samples.append(Sample(case.scenario, len(case.gaps) ** -0.5, _file_rows(Signals(step.query(case)), case)))
    return samples


def line_samples(folder: Path, commits: int, file_order: Forest) -> list[LineSample]:
    """`file_order` must never have seen this repository, as the shipped one has not seen the user's."""
    samples: list[LineSample] = []
    waiting: deque[tuple[LineSample, list[tuple[int, Claim]]]] = deque(maxlen=_SOON)
    seen: set[str] = set()
    for step in _steps(folder, commits):
        changes = {change.path: change for change in step.edits}
        for sample, claims in waiting if step.commit.sha not in seen else ():
            for row, claim in claims:
                if claim.path in changes and _came_true(claim, changes[claim.path]):
                    sample.lines.withheld[row] = True
                    owner = sample.layout.owner[row]
                    sample.files.withheld[owner : owner + 1] = True
        hunks = step.hunk_case(), step.hunk_case(2, apart=random.Random(step.commit.sha).choice((0, 6, 6)))
        cases = [*filter(None, hunks), *step.file_cases()]
        unfinished = {repr(case.gaps): case for case in cases}.values()
        weighted = [(case, 1 / len(unfinished)) for case in unfinished]
        lists = {repr(case.gaps): case for case in map(step.lists_case, (1, 2)) if case}.values()
        for case, weight in (*weighted, *((case, 1 / len(lists)) for case in lists), (step.complete_case(), 1)):
            files = Signals(step.query(case))
            places = Places(files, file_order.odds(files.names, files.matrix), step.read)
            samples.append(_line_sample(places, case, weight))
        found = [(row, claim) for row, line in enumerate(places.lines.tolist()) for claim in places.claims(line)]
        waiting.append((samples[-1], [each for each in found if each[1].strength >= _PLAUSIBLE]))
        seen.add(step.commit.sha)
    return samples


def _line_sample(places: Places, case: Case, weight: float) -> LineSample:
    withheld, edits = [], {}
    for row, line in enumerate(places.lines.tolist()):
        path, text, at = places.search.at(line)
        gap = case.gap_at(path, at)
        withheld.append(gap is not None)
        if gap and (offer := places.offer(line)):
            edits[row] = offer.signals, gap.is_filled_by(offer.edit, text.lines)
    rows = Rows(places.names, _compact(places.matrix), np.array(withheld, bool))
    return LineSample(
        case.scenario, weight, _file_rows(places.files, case), places.file_odds, rows, layout_of(places), edits
    )


def _file_rows(files: Signals, case: Case) -> Rows:
    paths = files.query.index.history.paths
    withheld = np.array([paths[file] in case.gaps for file in files.candidates.tolist()], bool)
    return Rows(files.names, _compact(files.matrix), withheld)


def _compact(matrix: Floats) -> Floats:
    return np.clip(matrix, -_LARGEST, _LARGEST).astype(np.float16)


def _came_true(claim: Claim, later: FileChange) -> bool:
    """A real omission lies in a commit that looks complete. Only the future can tell."""
    diff, name = later.diff, folded(claim.subject.partition(" ")[0])
    if claim.kind == "sibling":
        return name in diff.added_names and name not in later.before.names and len(diff.added_lines) < 20
    if claim.kind == "leftover":
        gone = name in diff.removed_names and name not in diff.added_names
        return gone and not lines(claim.text.encode()).isdisjoint(diff.removed_lines)
    wanted = lines("\n".join(claim.edit.insert).encode()) if claim.edit else set()
    return (
        bool(wanted)
        and wanted <= diff.added_lines
        and (not claim.edit or lines("\n".join(claim.edit.expected[1:]).encode()) <= diff.removed_lines)
    )


def _steps(folder: Path, commits: int) -> Iterator[Replayed]:
    """Some come again without their diffs or with little history, to teach about bare paths and shallow clones."""
    workspace = Workspace.open(folder)
    for step in replay(workspace.repository, workspace.store, commits, workspace.settings.largest_commit):
        yield step
        chance = random.Random(step.commit.sha)
        if chance.random() < _TEXTLESS_SHARE:
            yield replace(
                step, edits=tuple(FileChange(edit.path, edit.path, edit.old, edit.old) for edit in step.edits)
            )
        if chance.random() < _SHALLOW_SHARE:
            history = copy.copy(step.index.history)
            first = max(len(history) - chance.choice(_SHALLOW_DEPTHS) + 1, 0)
            file, place = history.transactions.members(np.arange(first, len(history)))
            history.transactions = Transactions.from_pairs(place + first, file, len(history), step.index.size)
            history.last_change = np.where(history.last_change >= first, history.last_change, -1)
            place, file = history.additions
            history.additions = place[place >= first], file[place >= first]
            yield replace(step, index=Index(workspace.repository, workspace.store, history, step.index))
