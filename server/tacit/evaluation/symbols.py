"""Symbol-level MAP of the default ranker, beside TARMAQ with confidence on the same cases."""

from __future__ import annotations

from itertools import islice
from statistics import fmean

from tacit.evaluation.replay import SPLIT, Replayed
from tacit.evaluation.scores import TOP, Trial
from tacit.evaluation.symbol_cases import Named, symbol_cases
from tacit.git.repository import Repository
from tacit.history.symbol_history import SymbolHistory
from tacit.history.symbol_reader import SymbolReader
from tacit.ranking.model import Model
from tacit.ranking.query import Query
from tacit.ranking.ranker import rank
from tacit.ranking.symbols import ranker
from tacit.ranking.symbols.change import SymbolChange
from tacit.ranking.symbols.mined import MinedSymbols
from tacit.store import Store


class SymbolScores:
    def __init__(self, repository: Repository, store: Store) -> None:
        self._reader = SymbolReader(repository, store)
        self._precisions: list[tuple[float, float]] = []

    def add(self, replayed: Replayed, model: Model) -> None:
        case = next(symbol_cases(replayed))
        if case.scenario != SPLIT:
            return
        symbols = SymbolHistory(replayed.index.history, self._reader)
        signals, files = rank(Query(replayed.index, case.edits, replayed.commit.author), model)
        _, ranked = ranker.rank_symbols(signals, files, symbols, symbols.texts, ranker.load())
        mined = MinedSymbols(symbols, SymbolChange(symbols.history, case.edits), "tarmaq", "confidence", "max")
        ours = [(each.path, each.name) for each in ranked[:TOP]]
        theirs = [(path, name) for path, name, _, _ in islice(mined.present(symbols.texts), TOP)]
        self._precisions.append((average_precision(ours, case.withheld), average_precision(theirs, case.withheld)))

    @property
    def cases(self) -> int:
        return len(self._precisions)

    @property
    def map(self) -> float:
        return fmean([ours for ours, _ in self._precisions] or [0])

    @property
    def tarmaq_map(self) -> float:
        return fmean([theirs for _, theirs in self._precisions] or [0])


def average_precision(answer: list[Named], withheld: frozenset[Named]) -> float:
    return Trial(SPLIT, len(withheld), [named in withheld for named in answer], ()).average_precision
