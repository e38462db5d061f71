"""Symbol-level suggestions for a change, from the learned ranker or from a rule miner."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from tacit.common.progress import Progress
from tacit.findings.records import Suggestion
from tacit.history.history import History
from tacit.history.symbol_history import SymbolHistory
from tacit.history.symbol_reader import SymbolReader
from tacit.ranking import model
from tacit.ranking.edits import as_text
from tacit.ranking.index import Index
from tacit.ranking.query import MOST_EDITS, Query
from tacit.ranking.ranker import Ranked, rank
from tacit.ranking.symbols import ranker
from tacit.ranking.symbols.change import SymbolChange
from tacit.ranking.symbols.ranker import RankedSymbol
from tacit.ranking.symbols.reasons import artifact_name, symbol_reasons
from tacit.ranking.symbols.signals import SymbolSignals
from tacit.source.symbols import REMAINDER, symbol_at
from tacit.source.text import read_inside
from tacit.workspace.advice import Adviser, edited_lines

_CLEAR = 0.6
"""Given its file, how likely a symbol must be to take over the file's alert."""
_MOST_ALERTS = 3
_TELLING = 0.3
_FAINTEST = 0.001


@dataclass(frozen=True)
class SymbolAdviser(Adviser):
    reader: SymbolReader
    progress: Progress

    def learned(self, index: Index, top: int) -> Iterator[Suggestion]:
        file_model = model.load()
        signals, files = rank(Query(index, self.change.edits, self.change.author), file_model)
        faintest = max(self.faintest, _FAINTEST)
        wanted = (file for file in files if file.score >= faintest and self.wants(file.path))
        files = list(islice(wanted, 2 * max(top, 20)))
        symbols = SymbolHistory(index.history, self.reader)
        found, ranked = ranker.rank_symbols(signals, files, symbols, self._read, ranker.load(), self.progress)
        ranked = [each for each in ranked if each.score >= faintest and (each.file or self.wants(each.path))]
        homes = list(dict.fromkeys([*files[:_MOST_ALERTS], *(each.file for each in ranked[:top] if each.file)]))
        whole = dict(zip(homes, self.explained(file_model, signals, homes), strict=True))
        seen = set()
        for each in _with_alerting_files(ranked, [file for file in homes if whole[file].alert])[:top]:
            suggestion = self._suggestion(found, each, whole[each.file] if each.file else None)
            yield replace(suggestion, alert=suggestion.alert and each.path not in seen)
            seen.add(each.path)

    def mined(self, history: History, miner: str, top: int) -> Iterator[Suggestion]:
        from tacit.ranking.symbols.mined import MinedSymbols

        symbols, change = SymbolHistory(history, self.reader), SymbolChange(history, self.change.edits[:MOST_EDITS])
        mined = MinedSymbols(symbols, change, miner, self.settings.measure, self.settings.aggregate, self.progress)
        sources = {
            number: (file.edit, artifact_name(file.edit.path, name)) for number, (file, name) in mined.sources.items()
        }
        for path, name, line, found in islice((each for each in mined.present(self._read) if self.wants(each[0])), top):
            yield replace(self.from_rules(found, path, sources), symbol=name or None, line=line)

    def _read(self, paths: list[str]) -> dict[str, str]:
        texts = {path: as_text(read_inside(self.root, path) or b"") for path in paths}
        return {path: text for path, text in texts.items() if text}

    def _suggestion(self, signals: SymbolSignals, ranked: RankedSymbol, whole: Suggestion | None) -> Suggestion:
        """`whole` is the suggestion for the symbol's file, unless that file has changed."""
        if whole and ranked.row is None:
            return replace(whole, symbol=None)
        assert ranked.row is not None
        source = signals.sources[signals.owner[ranked.row]]
        cause = next(edit for edit in self.change.edits if edit.path == (whole.source if whole else source.path))
        weighed = symbol_reasons(signals, ranked.row, cause, self.describe)
        # Evidence reads on from the name shown, so what is about a part or the whole of a file has to say so.
        subject = "its top level " if ranked.name == REMAINDER else ""
        evidence = tuple(replace(reason.evidence, text=subject + reason.evidence.text) for _, reason in weighed)
        line = source.contents.line(ranked.name)
        own = {"symbol": ranked.name or None, "line": line, "score": round(float(ranked.score), 6)}
        sure = ranked.score >= ranker.load().thresholds[self.settings.eagerness] and self.may_alert(ranked.path)
        if whole:
            inherited = tuple(replace(each, text=f"its file {each.text}") for each in whole.evidence)
            if ranked.name == REMAINDER:
                inherited = whole.evidence
                own["line"] = line if symbol_at(source.contents.version.symbols, whole.line) else whole.line
            if not weighed or weighed[0][0] < _TELLING:
                return replace(whole, **own, reason=inherited[0].text, evidence=inherited + evidence)
            sure, evidence = whole.alert or (sure and ranked.score > whole.score), evidence + inherited
        best = weighed[0][1]
        return Suggestion(
            path=ranked.path,
            **own,
            alert=bool(sure),
            reason=evidence[0].text,
            evidence=evidence,
            source=best.source.path,
            source_lines=edited_lines(best.source, best.source_line),
        )


def _with_alerting_files(ranked: list[RankedSymbol], alerting: list[Ranked]) -> list[RankedSymbol]:
    """A file that is worth an alert but has no clear symbol stands for itself, in place of its remainder."""
    best = {each.file: each.score for each in reversed(ranked)}
    unclear = [file for file in alerting if best.get(file, 0) < _CLEAR * file.score]
    kept = [each for each in ranked if each.name != REMAINDER or each.file not in unclear]
    kept += [RankedSymbol(file.path, REMAINDER, file.score, None, file) for file in unclear]
    return sorted(kept, key=lambda each: -each.score)
