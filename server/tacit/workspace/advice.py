"""File-level suggestions for a change, from the learned ranker or from a rule miner."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from tacit.findings.records import Evidence, Suggestion
from tacit.history.history import History
from tacit.ranking import model
from tacit.ranking.alerts import THRESHOLDS
from tacit.ranking.clues import find_clue
from tacit.ranking.edits import FileChange, as_text
from tacit.ranking.index import Index
from tacit.ranking.paths import Kind
from tacit.ranking.query import Query
from tacit.ranking.ranker import Ranked, rank
from tacit.ranking.reasons import Describe, reasons, rule_text
from tacit.ranking.signals.gather import Signals
from tacit.rules.recommend import Recommendation, recommend
from tacit.settings.schema import Settings
from tacit.source.text import read_inside
from tacit.workspace.change import Change

_NAMED = 3
"""Suggestions whose file is parsed, to name the symbol at their line."""
_SURE_RULE = {"quiet": 0.9, "normal": 0.8, "eager": 0.6}
_MOST_RULES = 5


@dataclass(frozen=True)
class Adviser:
    root: Path
    settings: Settings
    change: Change
    describe: Describe
    faintest: float
    """Above 0 for an editor, which shows no fainter suggestion, and names symbols only at symbol level."""

    def wants(self, path: str) -> bool:
        muted = self.settings.muted and any(self.settings.mutes(path, changed) for changed in self.change.files)
        return not muted and not self.settings.ignores(path)

    def may_alert(self, path: str) -> bool:
        """A bulk change is unlike any that the history holds."""
        return path not in self.change.already_changed and not self.change.bulk

    def learned(self, index: Index, top: int) -> Iterator[Suggestion]:
        ranker = model.load()
        signals, ranked = rank(Query(index, self.change.edits, self.change.author), ranker)
        best = list(islice((one for one in ranked if one.score >= self.faintest and self.wants(one.path)), top))
        return self.explained(ranker, signals, best)

    def explained(self, ranker: model.Model, signals: Signals, best: Sequence[Ranked]) -> Iterator[Suggestion]:
        index, lowest = signals.query.index, THRESHOLDS[self.settings.eagerness]
        credits = ranker.credit(signals.names, signals.matrix[[one.row for one in best]]) if best else []
        for place, (one, credit) in enumerate(zip(best, credits, strict=True)):
            text = as_text(read_inside(self.root, one.path) or b"")
            clue = find_clue(signals.mentions, one.file, text.encode())
            found = reasons(signals, one.file, credit, clue, self.describe)
            # A changelog's old entries name everything, and its new ones go at the top.
            line = clue.line if clue and index.table.kind[one.file] != Kind.CHANGELOG else None
            score = round(one.score, 6)
            yield Suggestion(
                path=one.path,
                symbol=_symbol_at(one.path, text, line) if line and place < _NAMED and not self.faintest else None,
                line=line or 1,
                score=score,
                alert=score > lowest and self.may_alert(one.path),
                reason=found[0].evidence.text,
                evidence=tuple(reason.evidence for reason in found),
                source=found[0].source.path,
                source_lines=edited_lines(found[0].source, found[0].source_line),
            )

    def mined(self, history: History, miner: str, top: int) -> Iterator[Suggestion]:
        settings, name = self.settings, history.paths.__getitem__
        sources = {history.file_of(edit.old_path): (edit, edit.path) for edit in self.change.edits}
        found = recommend(history.transactions, list(sources), miner, settings.measure, settings.aggregate, name)
        present = ((one, name(one.artifact)) for one in found if history.present[one.artifact])
        wanted = ((one, path) for one, path in present if path not in self.change.files and self.wants(path))
        return (self.from_rules(one, path, sources) for one, path in islice(wanted, top))

    def from_rules(self, found: Recommendation, path: str, sources: Mapping[int, tuple[FileChange, str]]) -> Suggestion:
        """`sources` has the edit and the name of each artifact in the query."""
        evidence = []
        for rule in found.rules[:_MOST_RULES]:
            antecedent = tuple(sorted(sources[artifact][1] for artifact in rule.antecedent))
            text = rule_text(" and ".join(antecedent), len(rule.shared), rule.total, lately=False)
            evidence.append(
                Evidence("rule", text, antecedent, len(rule.shared), rule.total, self.describe(rule.shared))
            )
        # Measures have no common scale, so an alert goes by the best rule's smoothed confidence.
        confidence = max(len(rule.shared) / (rule.total + 2) for rule in found.rules)
        source, _ = min((sources[artifact] for artifact in found.rules[0].antecedent), key=lambda pair: pair[1])
        return Suggestion(
            path=path,
            symbol=None,
            line=1,
            score=found.score,
            alert=confidence >= _SURE_RULE[self.settings.eagerness] and self.may_alert(path),
            reason=evidence[0].text,
            evidence=tuple(evidence),
            source=source.path,
            source_lines=edited_lines(source),
        )


def edited_lines(edit: FileChange, start: int | None = None) -> tuple[int, int]:
    """The lines of the hunk that starts at `start`, or else of the first. A deletion is shown on the line after it."""
    hunk = next((hunk for hunk in edit.hunks if start in (None, hunk.new_start)), None)
    if hunk is None:
        return 1, 1
    lines = edit.after.lines
    last = max(len(lines) - (lines[-1:] == [b""]), 1)
    return min(hunk.new_start + 1, last), min(max(hunk.new_end, hunk.new_start + 1), last)


def _symbol_at(path: str, text: str, line: int) -> str | None:
    from tacit.source.symbols import symbol_at, symbols

    found = symbol_at(symbols(path, text), line)
    return found.name if found else None
