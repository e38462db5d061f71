"""A plain rule miner's answer, in place of the judge's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tacit.common.progress import Progress
from tacit.findings.causes import whole_file
from tacit.findings.partners import Describe, rule_text
from tacit.findings.records import Evidence, Suggestion
from tacit.findings.search import Read
from tacit.history.history import History
from tacit.ranking.edits import FileChange
from tacit.rules.measures import BLIND_TO_THE_CONSEQUENT
from tacit.rules.recommend import Recommendation, recommend

if TYPE_CHECKING:
    from tacit.history.symbol_history import SymbolHistory

_SURE_RULE = {"quiet": 0.9, "normal": 0.8, "eager": 0.6}
_MOST_RULES = 5


@dataclass(frozen=True)
class Miner:
    algorithm: str
    measure: str
    aggregate: str
    eagerness: str
    describe: Describe

    def files(self, history: History, changes: Sequence[FileChange]) -> Iterator[Suggestion]:
        name, changed = history.paths.__getitem__, {path for one in changes for path in (one.path, one.old_path)}
        sources = {history.file_of(change.old_path): (change, change.path) for change in changes}
        for found in recommend(history.transactions, list(sources), self.algorithm, self.measure, self.aggregate, name):
            if history.present[found.artifact] and name(found.artifact) not in changed:
                yield self._suggestion(found, name(found.artifact), None, 1, sources)

    def symbols(
        self, symbols: SymbolHistory, changes: Sequence[FileChange], read: Read, progress: Progress
    ) -> Iterator[Suggestion]:
        from tacit.history.symbol_edits import compare, parsed
        from tacit.history.symbol_history import Artifact, artifact_name, moves
        from tacit.history.symbol_rules import transactions_around
        from tacit.source.symbols import REMAINDER

        history = symbols.history
        olds = [parsed(change.old_path, change.old or "") for change in changes]
        diffs = [compare(old, parsed(one.path, one.new or "")) for old, one in zip(olds, changes, strict=True)]
        moved = moves(dict(enumerate(diffs)))
        changed: dict[Artifact, tuple[FileChange, str]] = {}
        count = 0
        for position, (change, diff) in enumerate(zip(changes, diffs, strict=True)):
            # A file that is not text, or that was named though it is unchanged, has no symbols to tell apart.
            for name in diff.changed if change.old != change.new else [REMAINDER]:
                home, old_name = moved.get(Artifact(position, name), (position, diff.renamed.get(name, name)))
                if (file := history.file_of(changes[home].old_path)) >= 0 and old_name in olds[home].digests:
                    changed.setdefault(Artifact(file, old_name), (change, artifact_name(change.path, name)))
                else:
                    count += 1
        counted = self.measure not in BLIND_TO_THE_CONSEQUENT
        transactions, artifacts = transactions_around(symbols, list(changed), counted, progress)
        sources = {number: changed[each] for number, each in enumerate(artifacts) if each in changed}
        query = [*sources, *[-1] * (count + len(changed) - len(sources))]
        by_old_path = {change.old_path: (change, diff) for change, diff in zip(changes, diffs, strict=True)}

        def name_of(number: int) -> str:
            return f"{history.paths[artifacts[number].file]}::{artifacts[number].name}"

        for found in recommend(transactions, query, self.algorithm, self.measure, self.aggregate, name_of):
            file, name = artifacts[found.artifact]
            path = history.paths[file]
            if path in by_old_path:
                change, diff = by_old_path[path]
                name = next((new for new, old in diff.renamed.items() if old == name), name)
                path, today = change.path, parsed(change.path, change.new or "")
                exists = bool(change.old and change.old != change.new and diff.changed and today.symbols)
            else:
                exists, today = history.present[file], parsed(path, read([path]).get(path, ""))
            if exists and name in today.digests:
                yield self._suggestion(found, path, name or None, today.first[name].line if name else 1, sources)

    def _suggestion(
        self,
        found: Recommendation,
        path: str,
        symbol: str | None,
        line: int,
        sources: Mapping[int, tuple[FileChange, str]],
    ) -> Suggestion:
        """`sources` has the change and the name of each artifact in the query."""
        evidence = []
        for rule in found.rules[:_MOST_RULES]:
            antecedent = tuple(sorted(sources[artifact][1] for artifact in rule.antecedent))
            text = rule_text(" and ".join(antecedent), len(rule.shared), rule.total, lately=False)
            evidence.append(
                Evidence("rule", text, antecedent, len(rule.shared), rule.total, self.describe(rule.shared))
            )
        # Measures have no common scale, so an alert goes by the best rule's smoothed confidence.
        sure = max(len(rule.shared) / (rule.total + 2) for rule in found.rules) >= _SURE_RULE[self.eagerness]
        source, _ = min((sources[artifact] for artifact in found.rules[0].antecedent), key=lambda pair: pair[1])
        return Suggestion(
            *(path, symbol, line, found.score, sure, evidence[0].text, tuple(evidence)),
            *(source.path, whole_file(source).lines),
            scope="symbol" if symbol else "file",
            key=f"partner {path} {symbol}",
        )
