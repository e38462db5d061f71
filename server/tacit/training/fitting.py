"""Fits the judge's forests."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from math import sqrt
from typing import TypeVar

import numpy as np

from tacit.common.arrays import Floats
from tacit.evaluation.replay import COMPLETE, FORGOTTEN, HUNK, LISTS, SPLIT
from tacit.findings.judge import FILE_STANDING, JUDGED_LINES, LINE_STANDING, Judge, standings
from tacit.findings.places import OFFER
from tacit.ranking.forest import Forest
from tacit.training.samples import LineSample, Rows, Sample
from tacit.training.trees import grow

Item = TypeVar("Item")
One = TypeVar("One", bound=Sample)
Part = tuple[Rows, Floats, Floats | float, Floats | None]
"""Rows, the rate at which the wrong ones are sampled, a weight, and perhaps log odds to improve on."""
_FOLDS = 3
_ORDER = {"trees": 400, "learning_rate": 0.055, "feature_fraction": 0.2, "num_leaves": 64}
_LINE_ORDER = {**_ORDER, "trees": 350, "learning_rate": 0.08}
ROUGH = {"trees": 140, "learning_rate": 0.12, "feature_fraction": 0.2}
_CHANCE = {"trees": 220, "learning_rate": 0.04, "feature_fraction": 0.25, "num_leaves": 32, "max_depth": 6}
_EDIT = {"trees": 150, "learning_rate": 0.05, "num_leaves": 16, "max_depth": 5, "min_data_in_leaf": 20, "lambda_l2": 5}
_LINE_MIX = {COMPLETE: 1, HUNK: 1.6, SPLIT: 0.35, FORGOTTEN: 0.35, LISTS: 0.4}
_FILE_MIX = {COMPLETE: 1, HUNK: 0.7, SPLIT: 1.3, FORGOTTEN: 1.3, LISTS: 0.4}
"""Each is calibrated mostly on what is withheld at its own level, against as many complete changes."""
_LEADING_FILES = {"rules.votes_rank": 4, "precedents.all_rank": 3, "mentions.any_rank": 3, "naming.any_rank": 1}


def out_of_fold(repositories: Sequence[Item], fit: Callable[[list[Item]], Forest]) -> list[Forest]:
    """For each repository, a forest that never saw it. What is built on one then meets no surprise elsewhere."""
    folds = range(min(_FOLDS, len(repositories)))
    others = ([each for at, each in enumerate(repositories) if at % _FOLDS != fold] for fold in folds)
    forests = [fit(some or list(repositories)) for some in others]
    return [forests[at % _FOLDS] for at in range(len(repositories))]


def file_order(
    repositories: Sequence[Sequence[Sample]], options: dict[str, float] = _ORDER, without: Collection[str] = ()
) -> Forest:
    def rate(rows: Rows) -> Floats:
        ranks = rows.matrix[:, [rows.names.index(name) for name in _LEADING_FILES]]
        return np.where((ranks <= list(_LEADING_FILES.values())).any(axis=1), 1, 0.08)

    parts = ((one.files, rate(one.files), one.weight, None) for one in _unfinished(repositories) if one.files.names)
    return _grow(parts, options, without)


def file_orders(repositories: Sequence[Sequence[Sample]]) -> list[Forest]:
    return out_of_fold(repositories, lambda some: file_order(some, {**ROUGH, "trees": 220, "learning_rate": 0.09}))


def line_order(
    repositories: Sequence[Sequence[LineSample]], options: dict[str, float] = _LINE_ORDER, without: Collection[str] = ()
) -> Forest:
    def weight(one: LineSample) -> float:
        """A whole file that is withheld teaches less of lines, and should not count for each of its many."""
        return one.weight * (2 if one.scenario == HUNK else 0.6) / sqrt(max(one.lines.withheld.sum() / 4, 1))

    answerable = (one for one in _unfinished(repositories) if one.lines.withheld.any())
    parts = ((one.lines, np.full(len(one.lines.withheld), 0.2), weight(one), None) for one in answerable)
    return _grow(parts, options, without, by_query=True)


def judge(files: Forest, repositories: Sequence[Sequence[LineSample]]) -> Judge:
    of_files: list[Part] = []
    of_lines: list[Part] = []
    of_edits: list[Part] = []
    for samples, order in zip(
        repositories, out_of_fold(repositories, lambda some: line_order(some, ROUGH)), strict=True
    ):
        for one in samples:
            odds = order.odds(one.lines.names, one.lines.matrix)
            file_standing, line_standing = standings(one.file_odds, odds, one.layout)
            for parts, rows, start, names, standing, mix in (
                (of_files, one.files, one.file_odds, FILE_STANDING, file_standing, _FILE_MIX),
                (of_lines, one.lines, odds, LINE_STANDING, line_standing, _LINE_MIX),
            ):
                if len(start):
                    best = np.argsort(-start, kind="stable")[:JUDGED_LINES]
                    matrix = np.hstack((rows.matrix[best], standing[best]), dtype=np.float16)
                    rate = np.where(np.arange(len(best)) < 3, 1, np.where(np.arange(len(best)) < 12, 0.15, 0.03))
                    parts.append(
                        (
                            Rows([*rows.names, *names], matrix, rows.withheld[best]),
                            rate,
                            one.weight * mix[one.scenario],
                            start[best],
                        )
                    )
            if one.edits:
                matrix = np.hstack((one.lines.matrix[list(one.edits)], [signals for signals, _ in one.edits.values()]))
                exact = np.array([exact for _, exact in one.edits.values()])
                # The edits that matter are those of the lines that would be shown.
                weight = (0.1 + 1 / (1 + np.exp(-odds[list(one.edits)]))) / len(exact) ** 0.5
                of_edits.append((Rows([*one.lines.names, *OFFER], matrix, exact), np.ones(len(exact)), weight, None))
    chances = _grow(of_files, _CHANCE), _grow(of_lines, _CHANCE), _grow(of_edits, _EDIT)
    return Judge(files, line_order(repositories), *chances)


def _unfinished(repositories: Sequence[Sequence[One]]) -> Iterator[One]:
    return (one for samples in repositories for one in samples if one.scenario != COMPLETE or one.files.withheld.any())


def _grow(
    parts: Iterable[Part], options: dict[str, float], without: Collection[str] = (), by_query: bool = False
) -> Forest:
    chance = np.random.default_rng(0)
    matrices, labels, weights, starts = [], [], [], []
    queries: list[tuple[int, float]] = []
    for rows, rate, weight, start in parts:
        rate = np.where(rows.withheld, 1, rate)
        kept = chance.random(len(rate)) < rate
        matrices.append(rows.matrix[kept])
        labels.append(rows.withheld[kept])
        weights.append((weight / rate)[kept])
        queries += [(int(kept.sum()), float(np.mean(weight)) ** 0.5)] if by_query else []
        starts += [] if start is None else [start[kept]]
    columns = [number for number, name in enumerate(rows.names) if not name.startswith(tuple(without))]
    matrix = np.concatenate(matrices)[:, columns].astype(np.float32)
    names = [rows.names[column] for column in columns]
    return grow(
        names,
        matrix,
        np.concatenate(labels),
        np.concatenate(weights),
        np.concatenate(starts) if starts else None,
        options,
        queries,
    )
