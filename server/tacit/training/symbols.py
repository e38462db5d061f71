"""Trains the trees that choose among a file's symbols."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints
from tacit.common.progress import Progress, silent
from tacit.evaluation.replay import COMPLETE, SPLIT, Replayed, replay
from tacit.evaluation.symbol_cases import SymbolCase, modified_names, symbol_cases
from tacit.history.symbol_history import SymbolHistory
from tacit.history.symbol_reader import SymbolReader
from tacit.ranking.forest import Forest
from tacit.ranking.model import logistic
from tacit.ranking.query import Query
from tacit.ranking.signals.precedents import Precedents
from tacit.ranking.symbols.change import ChangedFile
from tacit.ranking.symbols.ranker import SHIPPED, SymbolModel
from tacit.ranking.symbols.signals import SymbolSignals
from tacit.source.languages import grammar_of
from tacit.training.trees import grow
from tacit.workspace.workspace import Workspace

_TREES = 250
_OPTIONS = {"learning_rate": 0.06}
_FALSE_ALARMS = {"quiet": 0.005, "normal": 0.015, "eager": 0.05}
"""Of complete commits that change a parsed file, those in which another of its symbols may raise an alert."""
_DULL_ROWS_A_FILE = 8
_STRIKING = ("any_to_best", "dense_to_best", "focused_to_best", "hcg_to_best", "lately_to_best")


class Examples(NamedTuple):
    names: list[str]
    rows: Floats
    labels: Flags
    weights: Floats
    complete: Ints
    """The number of each row's case if nothing was withheld from it, or else -1."""


def train(folders: Sequence[Path], commits: int, progress: Progress = silent) -> None:
    fit([examples(folder, commits, progress) for folder in folders]).save(SHIPPED)


def fit(repositories: Sequence[Examples]) -> SymbolModel:
    """Thresholds come from trees that never saw the commits which they are set on."""
    halves = repositories[0::2], repositories[1::2]
    loudest = []
    for seen, unseen in (halves, halves[::-1]) if halves[1] else (halves[:1] * 2,):
        forest = _grow(seen)
        for each in unseen:
            complete = each.complete >= 0
            peaks = np.zeros(each.complete.max() + 1)
            np.maximum.at(
                peaks, each.complete[complete], logistic(forest.predict(forest.select(each.names, each.rows[complete])))
            )
            loudest += peaks[np.unique(each.complete[complete])].tolist()
    thresholds = {name: float(np.quantile(loudest, 1 - share)) for name, share in _FALSE_ALARMS.items()}
    return SymbolModel(_grow(repositories), thresholds)


def _grow(repositories: Sequence[Examples]) -> Forest:
    rows, labels, weights = (np.concatenate([each[column] for each in repositories]) for column in (1, 2, 3))
    return grow(repositories[0].names, rows, labels, weights, _TREES, options=_OPTIONS)


def examples(folder: Path, commits: int, progress: Progress = silent) -> Examples:
    workspace = Workspace.open(folder)
    reader = SymbolReader(workspace.repository, workspace.store)
    chance = np.random.default_rng(1)
    names: list[str] = []
    parts: list[tuple[Floats, Flags, Floats, Ints]] = []
    for replayed in replay(workspace.repository, workspace.store, commits, workspace.settings.largest_commit, progress):
        symbols = SymbolHistory(replayed.index.history, reader)
        for case, whole_files, others in _cases(replayed):
            query = Query(replayed.index, case.edits, replayed.commit.author)
            signals = SymbolSignals(query, Precedents(query), symbols, others)
            if not signals.sources:
                continue
            names = signals.names
            paths = [signals.sources[owner].path for owner in signals.owner.tolist()]
            labels = np.array([named in case.withheld for named in zip(paths, signals.symbols, strict=True)])
            wanted = signals.open & np.array([path in others or not whole_files for path in paths])
            # Most symbols are plainly unrelated, and a few of those can stand for the rest.
            striking = (signals.matrix[:, [names.index(name) for name in _STRIKING]] > 0.7).any(axis=1)
            weights = np.where(
                labels | striking, 1, np.maximum(np.diff(signals.starts) / _DULL_ROWS_A_FILE, 1)[signals.owner]
            )
            kept = wanted & (chance.random(len(weights)) * weights < 1)
            number = len(parts) if case.scenario == COMPLETE else -1
            parts.append((signals.matrix[kept], labels[kept], weights[kept], np.full(kept.sum(), number)))
    return Examples(names, *map(np.concatenate, zip(*parts, strict=True)))


def _cases(replayed: Replayed) -> Iterator[tuple[SymbolCase, bool, dict[str, str]]]:
    """Each with whether it withholds whole files, and the text of those that it does.

    A forgotten file may lack nothing but new symbols, and only such cases show how often.
    """
    cases = [(case, False) for case in symbol_cases(replayed)]
    for case in replayed.cases():
        if case.scenario == SPLIT:
            files = [ChangedFile(edit) for edit in replayed.edits if edit.path in case.withheld]
            withheld = frozenset((file.edit.path, name) for file in files for name in modified_names(file))
            cases.append((SymbolCase(SPLIT, case.edits, withheld), True))
    for each, whole_files in cases:
        absent = (edit for edit in replayed.edits if edit.path not in {given.path for given in each.edits})
        others = {edit.path: edit.old for edit in absent if edit.old and grammar_of(edit.path)}
        if others or not whole_files:
            yield each, whole_files, others
