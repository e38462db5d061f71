"""The only two ways in which the answer on show differs from the command line's: dismissals, and steady alerts."""

from __future__ import annotations

import hashlib
import logging
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tacit.common.atomic import replace_file
from tacit.findings.records import Answer, Finding, Suggestion
from tacit.source.text import read_inside

if TYPE_CHECKING:
    from tacit.workspace.change import Change

WOBBLE = 0.05
"""An alert whose probability moves by less than this is shown as it was."""
_NEAR_LINES = 3
log = logging.getLogger(__name__)


def steadied(before: Answer, now: Answer) -> Answer:
    """An alert may arrive on a wobble, but does not leave on one, so it cannot blink."""
    if not now.calibrated or before.changed != now.changed:
        return now
    alerts = {(each.key, each.path, each.text): each for each in before.suggestions if each.alert}

    def steady(place: Suggestion) -> Suggestion:
        was = alerts.get((place.key, place.path, place.text))
        return replace(place, score=was.score, alert=True) if was and abs(was.score - place.score) < WOBBLE else place

    return replace(now, suggestions=tuple(map(steady, now.suggestions)))


class Dismissal(NamedTuple):
    """Where the cause of a dismissed finding lies."""

    file: str
    """A hash of the edited file's path and committed blob."""
    line: int
    """Where the edit starts in that blob, which typing does not move."""


class Dismissals:
    """Those of one work tree, in a file that its editors share. It holds hashes, since keys quote uncommitted text."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._data = b""
        self._entries: dict[str, Dismissal] = {}

    def add(self, finding: Finding, change: Change, tree: Mapping[str, str]) -> None:
        """`tree` is the base's."""
        path, line = finding.best.source, finding.best.source_lines[0]
        hunks = [hunk for edit in change.edits if edit.path == path for hunk in edit.hunks]
        start = min(hunks, key=lambda hunk: abs(hunk.new_start + 1 - line)).old_start if hunks else 0
        self._write(self._read() | {_hash(finding.best.key): Dismissal(_hash(path, tree.get(path, "")), start)})

    def remove(self, key: str) -> None:
        self._write({name: each for name, each in self._read().items() if name != _hash(key)})

    def expire(self, answer: Answer, change: Change, tree: Mapping[str, str]) -> None:
        """Drops those whose cause was committed or undone. A finding may be absent for a while without that."""
        if not (entries := self._read()):
            return
        found = {(_hash(each.key), _hash(each.source, tree.get(each.source, ""))) for each in answer.suggestions}
        edits = {_hash(edit.path, tree.get(edit.path, "")): edit for edit in change.edits}

        def lasts(name: str, dismissal: Dismissal) -> bool:
            edit = edits.get(dismissal.file)
            hunks = edit.hunks if edit else []
            near = any(each.old_start - _NEAR_LINES <= dismissal.line <= each.old_end + _NEAR_LINES for each in hunks)
            return (name, dismissal.file) in found or near

        self._write({name: each for name, each in entries.items() if lasts(name, each)})

    def split(self, answer: Answer) -> tuple[Answer, tuple[Finding, ...]]:
        """The answer without the dismissed findings, and those."""
        dismissed = tuple(each for each in answer.findings if _hash(each.best.key) in self._entries)
        if not dismissed:
            return answer, ()
        keys, note = {each.best.key for each in dismissed}, f"{len(dismissed)} dismissed for this change"
        shown = tuple(each for each in answer.suggestions if each.key not in keys)
        return replace(answer, suggestions=shown, notes=(*answer.notes, note)), dismissed

    def _read(self) -> dict[str, Dismissal]:
        data = read_inside(self._file.parent, self._file.name) or b""
        if data != self._data:
            rows = re.findall(r"^(\w{16}) (\w{16}) (\d{1,9})$", data.decode(errors="replace"), re.MULTILINE)
            self._data, self._entries = data, {name: Dismissal(file, int(line)) for name, file, line in rows}
        return self._entries

    def _write(self, entries: dict[str, Dismissal]) -> None:
        if entries != self._entries:
            self._entries = entries
            data = "".join(f"{name} {file} {line}\n" for name, (file, line) in entries.items()).encode()
            try:
                replace_file(self._file, data)
                self._data = data
            except OSError as error:
                log.warning("dismissals last only until the server ends: %s", error)


def _hash(*texts: str) -> str:
    return hashlib.sha256(repr(texts).encode()).hexdigest()[:16]
