"""The aggregation study: every miner, measure and aggregator on the same queries."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import stats

from tacit.common.arrays import Floats, Ints
from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent
from tacit.evaluation.scores import TOP
from tacit.evaluation.study_histories import Query, ancestry, study_histories
from tacit.git.log import read_parents
from tacit.git.repository import Repository
from tacit.history.symbol_history import SymbolHistory
from tacit.rules.aggregators import AGGREGATORS, Scores, score
from tacit.rules.measures import MEASURES
from tacit.rules.miners import mine

MINERS = ("co-change", "tarmaq")
SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Cell:
    """One point of the grid. All but `map` compare it with `max` on the same queries."""

    history: str
    miner: str
    measure: str
    aggregator: str
    queries: int
    affected: float
    """The share of queries in which a withheld artifact has several rules, so that aggregation can raise it."""
    map: float
    gain: float
    better: float
    worse: float
    effect: float
    """The matched-pairs rank-biserial correlation, from -1 to 1."""
    p: float
    """Of Wilcoxon's two-sided signed-rank test."""
    adjusted_p: float = 1
    """After Benjamini and Hochberg's correction over the whole grid."""


def run_study(
    repository: Repository, symbols: SymbolHistory, commits: int, queries: int, seed: int, progress: Progress = silent
) -> list[Cell]:
    history = symbols.history
    window = np.flatnonzero(history.transactions.sizes)[-commits:]
    if not len(window):
        raise TacitError("there is nothing to replay: no commit here couples anything")
    order = history.shas(np.arange(window[0], len(history)))
    ancestors = ancestry(order, read_parents(repository, order[-1], None), history.shas(window))
    cells: list[Cell] = []
    for name, each in study_histories(symbols, window, progress).items():
        asked = each.askable(queries)
        outcomes = []
        for done, query in enumerate(each.queries(asked, ancestors, seed)):
            progress(f"Replaying {name}", done, len(asked))
            outcomes.append([_outcome(query, miner) for miner in MINERS])
        for miner, some in zip(MINERS, zip(*outcomes, strict=True), strict=False):
            precisions, affected = zip(*some, strict=True)
            cells += _cells(name, miner, np.stack(precisions, axis=-1), float(np.mean(affected)))
    if not cells:
        raise TacitError("there is nothing to replay: no commit here changes two artifacts, one of them an old one")
    tested = [index for index, cell in enumerate(cells) if cell.aggregator != "max"]
    for index, p in zip(tested, stats.false_discovery_control([cells[index].p for index in tested]), strict=True):
        cells[index] = replace(cells[index], adjusted_p=float(p))
    return cells


def average_precisions(scores: Scores, withheld: Ints) -> Floats:
    """Over the top 20, for each aggregator and measure. Counting who is ahead is quicker than sorting each ranking."""
    consequents, values, ties = scores
    ties = ties * len(consequents) - np.arange(len(consequents))
    ranks = np.zeros((0, *values.shape[:2]), np.int64)
    for position in np.flatnonzero(np.isin(consequents, withheld)):
        value, tie = values[..., position, None], ties[..., position, None]
        rank = 1 + np.count_nonzero((values > value) | (values == value) & (ties > tie), axis=-1)
        ranks = np.concatenate((ranks, [rank]))
    ranks.sort(axis=0)
    hits = np.arange(1, len(ranks) + 1)[:, None, None]
    return np.asarray(np.where(ranks <= TOP, hits / ranks, 0).sum(axis=0) / len(withheld))


def _outcome(query: Query, miner: str) -> tuple[Floats, bool]:
    rules = mine(query.past, query.given, miner)
    right = rules.consequent[np.isin(rules.consequent, query.withheld)]
    if not len(right):
        return np.zeros((len(AGGREGATORS), len(MEASURES))), False
    scores = score(rules, list(MEASURES.values()), list(AGGREGATORS))
    return average_precisions(scores, query.withheld), bool(np.any(right[1:] == right[:-1]))


def _cells(history: str, miner: str, precisions: Floats, affected: float) -> Iterator[Cell]:
    baseline = precisions[list(AGGREGATORS).index("max")]
    for column, measure in enumerate(MEASURES):
        for row, aggregator in enumerate(AGGREGATORS):
            own = precisions[row, column]
            gains = np.round(own - baseline[column], 12)
            moved = gains[gains != 0]
            effect, p = 0.0, 1.0
            if len(moved):
                ranks = stats.rankdata(abs(moved))
                effect = float(ranks @ np.sign(moved) / ranks.sum())
                p = float(stats.wilcoxon(moved, method="asymptotic", correction=True).pvalue)
            mean, gain, better, worse = (float(np.mean(each)) for each in (own, gains, gains > 0, gains < 0))
            yield Cell(history, miner, measure, aggregator, len(own), affected, mean, gain, better, worse, effect, p)
