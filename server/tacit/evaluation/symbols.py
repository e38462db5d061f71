"""Symbol-level MAP of the default ranker, beside TARMAQ with confidence on the same cases."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from tacit.common.progress import Progress, silent
from tacit.evaluation.replay import SPLIT, Replayed, replay
from tacit.evaluation.scores import TOP, Trial
from tacit.evaluation.symbol_cases import Named, symbol_cases
from tacit.history.symbol_history import SymbolHistory
from tacit.history.symbol_reader import SymbolReader
from tacit.ranking import model
from tacit.ranking.query import Query
from tacit.ranking.ranker import rank
from tacit.ranking.symbols import ranker
from tacit.ranking.symbols.change import SymbolChange
from tacit.ranking.symbols.mined import MinedSymbols
from tacit.workspace.workspace import Workspace


@dataclass(frozen=True)
class SymbolPrecision:
    cases: int
    tacit: float
    tarmaq: float


def evaluate_symbols(workspace: Workspace, commits: int, progress: Progress = silent) -> SymbolPrecision | None:
    """None if no commit can be split."""
    repository, store = workspace.repository, workspace.store
    reader = SymbolReader(repository, store)
    steps = replay(repository, store, commits, workspace.settings.largest_commit, progress)
    pairs = [pair for step in steps if (pair := _precisions(step, reader))]
    return SymbolPrecision(len(pairs), *map(fmean, zip(*pairs, strict=True))) if pairs else None


def _precisions(replayed: Replayed, reader: SymbolReader) -> tuple[float, float] | None:
    case = next(symbol_cases(replayed))
    if case.scenario != SPLIT:
        return None
    symbols = SymbolHistory(replayed.index.history, reader)
    signals, files = rank(Query(replayed.index, case.edits, replayed.commit.author), model.load())
    _, ranked = ranker.rank_symbols(signals, files, symbols, symbols.texts, ranker.load())
    mined = MinedSymbols(symbols, SymbolChange(symbols.history, case.edits), "tarmaq", "confidence", "max")
    ours = [(each.path, each.name) for each in ranked[:TOP]]
    theirs = [(path, name) for path, name, _, _ in islice(mined.present(symbols.texts), TOP)]
    return average_precision(ours, case.withheld), average_precision(theirs, case.withheld)


def average_precision(answer: list[Named], withheld: frozenset[Named]) -> float:
    return Trial(SPLIT, len(withheld), [named in withheld for named in answer], ()).average_precision
