"""Finds the diff's names and lines in a suggested file, to say what it shares with the change and where."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tacit.ranking import tokens
from tacit.ranking.edits import FileChange
from tacit.ranking.signals.mentions import Mentions
from tacit.ranking.tokens import Role

# For each group of `Mentions`: how much it tells a reader, and how to say it.
_WORDING = {
    "signature": (10.0, "still has {}, a signature that you changed"),
    "renamed": (9.0, "still uses {}, which you replaced"),
    "dropped": (8.0, "still uses {}, whose definition you removed"),
    "gone_version": (9.5, "still has {}, which you replaced"),
    "gone_file": (6.0, "still refers to {}, which you moved or deleted"),
    "gone": (4.0, "still uses {}, which you removed"),
    "redefined": (4.0, "uses {}, whose definition you changed"),
    "removed_line": (3.0, "has the line {}, which you changed elsewhere"),
    "defines_changed": (2.0, "defines {}, which your changed lines use"),
    "defines_same": (2.0, "also defines {}, which you edited"),
    "scope": (1.5, "uses {}, which you edited"),
    "kept": (1.0, "uses {}, as your changed lines do"),
    "removed": (1.0, "uses {}, as the lines that you removed did"),
    "added": (1.0, "uses {}, as the lines that you added do"),
    "context": (0.7, "uses {}, which stands next to your change"),
    "file": (0.3, "refers to {}, which you changed"),
}
_PER_GROUP = 3
_TRIED = 8
_OCCURRENCES = 12
_PLAIN_WORD = 0.2
_LONGEST_QUOTE = 60
_SPELLED = re.compile(rb"[\w\x80-\xff]+"), re.compile(rb"[\w\x80-\xff-]+"), re.compile(rb"[0-9]+(?:\.[0-9]+)+")
_LIKE_CODE = re.compile(rb"[_0-9-]|.[A-Z]")


class Clue(NamedTuple):
    kind: str
    text: str
    weight: float
    line: int
    """The best line of the suggested file."""
    source: FileChange
    source_line: int | None


def find_clue(mentions: Mentions, file: int, text: bytes) -> Clue | None:
    """The most telling thing that the file really holds. Tokens are hashes, so each is checked against the text."""
    leads: dict[bytes, tuple[float, str]] = {}
    edited = {name for edit in mentions.query.edits for name in edit.edited_definitions}
    for group, (weight, _) in _WORDING.items():
        for item, worth in mentions.found_in(group, file, _PER_GROUP):
            if group not in ("scope", "defines_same") or item in edited:
                leads[item] = max(leads.get(item, (0.0, "")), (weight * worth, group))
    if not leads:
        return None
    haystack = _Haystack(text)
    by_line: dict[int, float] = defaultdict(float)
    confirmed = []
    for item, (weight, group) in sorted(leads.items(), key=lambda lead: -lead[1][0])[:_TRIED]:
        role = mentions.groups[group][1]
        if places := list(haystack.find(item, role)):
            spelling = places[0][1]
            if (
                role == Role.NAME
                and not _LIKE_CODE.search(spelling)
                and group not in ("dropped", "renamed", "gone_file")
            ):
                weight *= _PLAIN_WORD
            confirmed.append((weight, group, item, places))
            for line, _ in places:
                by_line[line] += weight
    if not confirmed:
        return None
    weight, group, item, places = max(confirmed, key=lambda found: found[0])
    line, spelling = max(places, key=lambda place: by_line[place[0]])
    role = mentions.groups[group][1]
    source, source_line = _origin(mentions, item, role)
    quoted = spelling.decode(errors="replace")
    quoted = quoted if len(quoted) <= _LONGEST_QUOTE else f"{quoted[: _LONGEST_QUOTE - 1]}…"
    kind = "line" if role == Role.LINE else "identifier"
    return Clue(kind, _WORDING[group][1].format(f"`{quoted}`"), weight, line, source, source_line)


class _Haystack:
    def __init__(self, text: bytes) -> None:
        self._lines = text.split(b"\n")
        self._squeezed = _squeeze(text)

    def find(self, item: bytes, role: Role) -> Iterator[tuple[int, bytes]]:
        """The first lines that hold a token, each with its spelling there."""
        needle, start, number, found = _squeeze(item), 0, 0, 0
        while needle and found < _OCCURRENCES and (at := self._squeezed.find(needle, start)) >= 0:
            number += self._squeezed.count(b"\n", start, at)
            start = self._squeezed.find(b"\n", at) % (len(self._squeezed) + 1)
            if spelling := _spelling(self._lines[number], item, role):
                found += 1
                yield number + 1, spelling


def _squeeze(text: bytes) -> bytes:
    return text.lower().translate(None, b"_-" + tokens.LAYOUT)


def _spelling(line: bytes, item: bytes, role: Role) -> bytes | None:
    if role == Role.LINE:
        return line.strip() if item in tokens.lines(line) else None
    if role == Role.DEFINITION and item not in tokens.definitions(line):
        return None
    return next((name for pattern in _SPELLED for name in pattern.findall(line) if _squeeze(name) == item), None)


def _origin(mentions: Mentions, item: bytes, role: Role) -> tuple[FileChange, int | None]:
    """The edit that a token came from, and a line of the hunk that holds it."""
    query = mentions.query
    for edit in query.edits:
        diff = edit.diff
        if item in (diff.removed_lines if role == Role.LINE else diff.removed_names | diff.added_names):
            for hunk in edit.hunks:
                both = (
                    edit.before.lines[hunk.old_start : hunk.old_end] + edit.after.lines[hunk.new_start : hunk.new_end]
                )
                if _squeeze(item) in _squeeze(b"\n".join(both)):
                    return edit, hunk.new_start
    near = (
        edit
        for edit, row in zip(query.edits, query.traits, strict=True)
        if item == row.stem or item in edit.diff.context_names or item in edit.diff.scope_names
    )
    return next(near, query.edits[0]), None
