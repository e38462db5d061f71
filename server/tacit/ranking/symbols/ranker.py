"""From ranked files to ranked symbols: P(symbol) = P(file) × P(symbol | file), where a changed file is certain."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Floats
from tacit.common.progress import Progress, silent
from tacit.history.symbol_history import SymbolHistory
from tacit.ranking.forest import Forest
from tacit.ranking.model import logistic
from tacit.ranking.ranker import Ranked
from tacit.ranking.signals.gather import Signals
from tacit.ranking.symbols.signals import SymbolSignals
from tacit.source.languages import grammar_of
from tacit.source.symbols import REMAINDER

SHIPPED = Path(__file__).with_name("model.npz")
THIN = 0.1
"""Where no symbol of a file is likelier than this, given the file, the answer is the file."""
_FILES_OPENED = 10
_TREES_TO_SHORTLIST = 20
_SHORTLIST = 120
_SURE_RULE = 0.8


@dataclass(frozen=True)
class SymbolModel:
    forest: Forest
    thresholds: dict[str, float]
    """The probability from which each eagerness alerts on another symbol of a changed file."""

    def save(self, file: Path) -> None:
        limits = {"eagerness": np.array(list(self.thresholds)), "thresholds": np.array(list(self.thresholds.values()))}
        np.savez_compressed(file, allow_pickle=False, **self.forest.to_arrays("symbols"), **limits)


@cache
def load(file: Path = SHIPPED) -> SymbolModel:
    with np.load(file) as arrays:
        thresholds = dict(zip(arrays["eagerness"].tolist(), arrays["thresholds"].tolist(), strict=True))
        return SymbolModel(Forest.from_arrays(arrays, "symbols"), thresholds)


class RankedSymbol(NamedTuple):
    path: str
    name: str
    score: float
    row: int | None
    """In the symbol signals; None where the answer is a whole file."""
    file: Ranked | None
    """None for a changed file."""


def rank_symbols(
    signals: Signals,
    files: Sequence[Ranked],
    symbols: SymbolHistory,
    read: Callable[[list[str]], dict[str, str]],
    model: SymbolModel,
    progress: Progress = silent,
) -> tuple[SymbolSignals, list[RankedSymbol]]:
    """Best first. `files` is the file ranker's answer, and `read` gives the text of those paths that it can."""
    opened = [file.path for file in files if grammar_of(file.path)][:_FILES_OPENED]
    found = SymbolSignals(signals.query, signals.precedents, symbols, read(opened), progress)
    by_path = {file.path: file for file in files}
    homes = [None if source.changed else by_path[source.path] for source in found.sources]
    prior = np.array([home.score if home else 1.0 for home in homes])[found.owner]
    chance = _chances(model.forest, found, prior) if found.sources else prior

    ranked = []
    placed = set()
    for source, home, start, end in zip(found.sources, homes, found.starts, found.starts[1:], strict=False):
        if not home or (end - start > 1 and chance[start:end].max() >= THIN):
            placed.add(source.path)
            rows = (start + np.flatnonzero(chance[start:end])).tolist()
            ranked += [
                RankedSymbol(source.path, found.symbols[row], prior[row] * chance[row], row, home) for row in rows
            ]
    whole = (file for file in files if file.path not in placed and (file.path in opened or not grammar_of(file.path)))
    ranked += [RankedSymbol(file.path, REMAINDER, file.score, None, file) for file in whole]
    return found, sorted(ranked, key=lambda each: -each.score)


def _chances(forest: Forest, signals: SymbolSignals, prior: Floats) -> Floats:
    """As multiples of the file's chance. The first few trees pick those worth the whole forest; the rest get zero."""
    rows = forest.select(signals.names, signals.matrix)
    rough = logistic(replace(forest, roots=forest.roots[:_TREES_TO_SHORTLIST]).predict(rows)) * signals.open
    bests = [start + rough[start:end].argmax() for start, end in zip(signals.starts, signals.starts[1:], strict=False)]
    shortlist = np.union1d(np.argsort(-rough * prior, kind="stable")[:_SHORTLIST], bests)
    chance = np.zeros(len(rows))
    chance[shortlist] = logistic(forest.predict(rows[shortlist]))
    # Rules this sure are too rare for the trees to learn. In the training histories about four in five were right.
    # They hold whatever the file's chance is, so they can raise a symbol above its file.
    confidence = np.asarray(signals.past.columns["confidence"])
    return np.maximum(chance, np.where(confidence >= _SURE_RULE, confidence**2 / prior, 0)) * signals.open
