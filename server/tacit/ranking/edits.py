"""The present change: each file's two sides, and what its diff says."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import NamedTuple

from tacit.ranking import tokens
from tacit.ranking.form import form
from tacit.source.diff import aligned_blocks
from tacit.source.text import decode, is_text

LONGEST_DIFF = 20_000
"""Bytes of one side of one file's diff that are read. The start of a larger one says enough."""
_MOST_HUNKS = 60
_CONTEXT = 2
_LONGEST_REPLACEMENT = 5
_FARTHEST_SCOPE = 400
_MOST_RENAME_PAIRS = 2500


class Hunk(NamedTuple):
    """Half-open ranges of lines, counted from 0."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


class Side:
    """What one version of a file holds."""

    def __init__(self, text: str) -> None:
        self.data = text.encode()
        self.lines = self.data.split(b"\n") if text else []
        self.names = tokens.names(self.data)

    @cached_property
    def definitions(self) -> set[bytes]:
        return tokens.definitions(self.data)


# The committed side stays the same from save to save.
_committed_side = lru_cache(8)(Side)


@dataclass(frozen=True)
class FileChange:
    """A side is None where the file does not exist, and empty where it is not text."""

    path: str
    old_path: str
    old: str | None
    new: str | None

    @cached_property
    def before(self) -> Side:
        return _committed_side(self.old or "")

    @cached_property
    def after(self) -> Side:
        return Side(self.new or "")

    @cached_property
    def hunks(self) -> list[Hunk]:
        hunks: list[Hunk] = []
        for tag, *bounds in aligned_blocks(self.before.lines, self.after.lines):
            hunk = Hunk(*bounds)
            if tag != "equal" and hunks and hunks[-1][1::2] == hunk[0::2]:
                hunks[-1] = hunks[-1]._replace(old_end=hunk.old_end, new_end=hunk.new_end)
            elif tag != "equal":
                hunks.append(hunk)
        return hunks

    @cached_property
    def diff(self) -> Diff:
        return Diff(self)


class Diff:
    def __init__(self, edit: FileChange) -> None:
        old, new, hunks = edit.before.lines, edit.after.lines, edit.hunks
        removed = [line for hunk in hunks for line in old[hunk.old_start : hunk.old_end]]
        added = [line for hunk in hunks for line in new[hunk.new_start : hunk.new_end]]
        # Lines that only moved say nothing, and the alignment sometimes rewrites a line to save a step.
        unchanged = set(removed) & set(added)
        self.removed_count, self.added_count = len(removed), len(added)
        self.removed = b"\n".join([line for line in removed if line not in unchanged])[:LONGEST_DIFF]
        self.added = b"\n".join([line for line in added if line not in unchanged])[:LONGEST_DIFF]
        hunks = hunks[:_MOST_HUNKS]
        self.context = b"\n".join(
            line
            for start, end, _, _ in hunks
            for line in old[max(start - _CONTEXT, 0) : start] + old[end : end + _CONTEXT]
        )[:LONGEST_DIFF]
        self.scopes = b"\n".join({line: None for hunk in hunks for line in _enclosing(new, hunk)})[:LONGEST_DIFF]

        self.removed_names, self.added_names = tokens.names(self.removed), tokens.names(self.added)
        self.context_names, self.scope_names = tokens.names(self.context), tokens.names(self.scopes)
        self.removed_lines, self.added_lines = tokens.lines(self.removed), tokens.lines(self.added)
        self.context_lines = tokens.lines(self.context)
        self.removed_definitions = tokens.definitions(self.removed)
        self.added_definitions = tokens.definitions(self.added)
        self.scope_definitions = tokens.definitions(self.scopes)
        self.words = tokens.words(self.removed + b"\n" + self.added)
        self.scope_words = tokens.words(self.scopes)
        signatures = (
            [line for line in self.removed.split(b"\n") if b"(" in line and tokens.definitions(line)]
            if self.removed_definitions
            else []
        )
        self.removed_signatures = tokens.lines(b"\n".join(signatures)) - self.added_lines
        self.removed_compounds = tokens.compounds(self.removed)
        self.replacements = {pair for hunk in hunks for pair in _replacements(old, new, hunk)}
        self.form = form(
            b"\n".join(removed)[:LONGEST_DIFF],
            b"\n".join(added)[:LONGEST_DIFF],
            len(self.removed_names ^ self.added_names),
        )
        self.called, self.repeated = tokens.called(self.added), tokens.repeated(self.added)
        self.parts = tokens.parts(self.added + b"\n" + self.scopes)


def _replacements(old: Sequence[bytes], new: Sequence[bytes], hunk: Hunk) -> Iterable[tuple[bytes, bytes]]:
    """Each name that gave way to another on a line that otherwise stayed the same."""
    if hunk.old_end - hunk.old_start == hunk.new_end - hunk.new_start <= _LONGEST_REPLACEMENT:
        for before, after in zip(old[hunk.old_start : hunk.old_end], new[hunk.new_start : hunk.new_end], strict=True):
            was, now = tokens.names(before), tokens.names(after)
            if len(was - now) <= 2 and len(now - was) <= 2:
                yield from product(was - now, now - was)


def _first_line(lines: Sequence[bytes], hunk: Hunk) -> bytes:
    return next((line for line in lines[hunk.new_start : hunk.new_end + 1] if line.strip()), b" ")


def _enclosing(lines: Sequence[bytes], hunk: Hunk) -> Iterable[bytes]:
    """The lines above that open the blocks around a hunk, going by indentation alone."""
    first = _first_line(lines, hunk)
    depth = len(first) - len(first.lstrip())
    for line in reversed(lines[max(hunk.new_start - _FARTHEST_SCOPE, 0) : hunk.new_start]):
        text = line.lstrip()
        indent = len(line) - len(text)
        if indent < max(depth, 1) and (text[:1].isalpha() or text.startswith((b"_", b"[", b"##"))):
            yield line
            if not indent:
                return
            depth = indent


def as_text(data: bytes) -> str:
    return decode(data) if is_text(data) else ""


def with_renames(edits: Iterable[FileChange]) -> tuple[FileChange, ...]:
    """In order of path, with each deleted file joined to the new file that has at least half of its lines."""
    by_path = {edit.path: edit for edit in sorted(edits, key=lambda edit: edit.path)}
    deleted = [(edit, set(edit.old.split("\n"))) for edit in by_path.values() if edit.new is None and edit.old]
    created = [(edit, set(edit.new.split("\n"))) for edit in by_path.values() if edit.old is None and edit.new]
    if len(deleted) * len(created) <= _MOST_RENAME_PAIRS:
        shares = [
            (len(old & new) / max(len(old), len(new)), gone, come) for gone, old in deleted for come, new in created
        ]
        for share, gone, come in sorted(shares, key=lambda pair: -pair[0]):
            if share >= 0.5 and gone.path in by_path and by_path[come.path] is come:
                del by_path[gone.path]
                by_path[come.path] = FileChange(come.path, gone.path, gone.old, come.new)
    return tuple(by_path.values())
