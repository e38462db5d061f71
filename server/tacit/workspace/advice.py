"""The findings for a change, under the user's settings. The editor, the hook and the replays all ask here."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from tacit.findings import judge
from tacit.findings.answer import Findings, numbered
from tacit.findings.facts import facts
from tacit.findings.judged import Judged
from tacit.findings.mined import Miner
from tacit.findings.partners import Describe
from tacit.findings.records import Suggestion
from tacit.findings.search import Read
from tacit.findings.steps import find_steps
from tacit.ranking.index import Index
from tacit.ranking.query import Query
from tacit.settings.schema import Settings
from tacit.store import Store
from tacit.workspace.change import Change

_MOST_LABELLED = 40
"""Files that are parsed to name the symbol at each place."""


@dataclass(frozen=True)
class Adviser:
    settings: Settings
    change: Change
    read: Read
    """The text of files outside the change."""
    describe: Describe
    store: Store

    def findings(self, index: Index) -> Findings:
        query, judged = Query(index, self.change.edits, self.change.author), None
        if self.change.merging:
            # History says nothing of a merge, but one side may have broken what the other began to use.
            found = [each for side in self.change.merge_sides for each in facts(query, side, self.read)]
            found = [each for each in found if each.kind == "leftover"]
        else:
            judged = Judged(query, self.read, judge.load(), self.describe)
            found = [*facts(query, query.changes, self.read), *find_steps(query, self.read, self.store)]
        threshold = judge.THRESHOLDS[self.settings.eagerness]
        return Findings(judged, found, self._texts, threshold, self._wants, self._may_alert)

    def learned(self, index: Index, level: str, top: int) -> list[Suggestion]:
        findings = self.findings(index)
        lines = findings.by_line(top)
        found = self._labelled(findings.by_file(lines, top) if level == "file" else lines)
        if level != "symbol":
            return found
        best: dict[str, Suggestion] = {}
        for one in found:
            best.setdefault(key := f"{one.path}::{one.symbol}", replace(one, key=key))
        return numbered(best.values(), top)

    def _labelled(self, found: list[Suggestion]) -> list[Suggestion]:
        """With the symbol around each place."""
        paths = list(dict.fromkeys(one.path for one in found if one.text is not None))[:_MOST_LABELLED]
        if paths:
            from tacit.source.symbols import symbol_at, symbols

            outlines = {path: symbols(path, text) for path, text in self._texts(paths).items()}
            around = (
                symbol_at(outlines.get(one.path, ()), one.line) if one.text is not None else None for one in found
            )
            found = [replace(one, symbol=each.name) if each else one for one, each in zip(found, around, strict=True)]
        return found

    def miner(self, algorithm: str) -> Miner:
        settings = self.settings
        return Miner(algorithm, settings.measure, settings.aggregate, settings.eagerness, self.describe)

    def mined(self, found: Iterable[Suggestion], top: int) -> list[Suggestion]:
        wanted = islice((one for one in found if one.path in self.change.files or self._wants(one.path)), top)
        return numbered((replace(one, alert=one.alert and self._may_alert(one)) for one in wanted), top)

    def _texts(self, paths: Sequence[str]) -> dict[str, str]:
        changed = {path: self.change.files[path].new or "" for path in paths if path in self.change.files}
        return {**self.read([path for path in paths if path not in changed]), **changed}

    def _wants(self, path: str) -> bool:
        settings, files = self.settings, self.change.files
        muted = settings.muted and any(settings.mutes(path, changed) for changed in files if changed != path)
        return not muted and not settings.ignores(path)

    def _may_alert(self, one: Suggestion) -> bool:
        """History knows nothing like a bulk change, and cannot tell that the branch has dealt with a file."""
        if one.kind == "leftover":
            return True
        return not self.change.bulk and (one.kind != "partner" or one.path not in self.change.already_changed)
