"""A rule miner's answer at the level of symbols."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from tacit.common.progress import Progress, silent
from tacit.history.symbol_history import SymbolHistory
from tacit.history.symbol_rules import transactions_around
from tacit.ranking.symbols.change import ChangedFile, SymbolChange
from tacit.ranking.symbols.contents import version_of
from tacit.rules.measures import BLIND_TO_THE_CONSEQUENT
from tacit.rules.recommend import Recommendation, recommend
from tacit.source.languages import grammar_of
from tacit.source.symbols import REMAINDER


class MinedSymbols:
    def __init__(
        self,
        symbols: SymbolHistory,
        change: SymbolChange,
        miner: str,
        measure: str,
        aggregator: str,
        progress: Progress = silent,
    ) -> None:
        self._history, self._change = symbols.history, change
        counted = measure not in BLIND_TO_THE_CONSEQUENT
        transactions, self._artifacts = transactions_around(symbols, list(change.artifacts), counted, progress)
        self.sources: dict[int, tuple[ChangedFile, str]] = {
            number: change.artifacts[each] for number, each in enumerate(self._artifacts) if each in change.artifacts
        }
        """The changed file and symbol that each number in an antecedent stands for."""
        unseen = [-1] * (change.unseen + len(change.artifacts) - len(self.sources))
        self._found = recommend(transactions, [*self.sources, *unseen], miner, measure, aggregator, self._name)

    def present(self, read: Callable[[list[str]], dict[str, str]]) -> Iterator[tuple[str, str, int, Recommendation]]:
        """Best first, the path, name and line of each consequent that still exists."""
        changed = {file.edit.old_path: file for file in self._change.files}
        for found in self._found:
            number, name = self._artifacts[found.artifact]
            path = self._history.paths[number]
            if file := changed.get(path):
                renamed = {old: new for new, old in file.symbols.renamed.items()}
                path, name, version = file.edit.path, renamed.get(name, name), file.new
                if not file.has_candidates:
                    continue
            elif self._history.present[number]:
                version = version_of(path, read([path]).get(path, "") if grammar_of(path) else "")
            else:
                continue
            if name in version.digests:
                yield path, name, 1 if name == REMAINDER else version.first[name].line, found

    def _name(self, artifact: int) -> str:
        file, name = self._artifacts[artifact]
        return f"{self._history.paths[file]}::{name}"
