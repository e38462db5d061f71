"""The user's change, hunk by hunk."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from itertools import product, zip_longest

from rapidfuzz import fuzz

from tacit.findings import rewrite
from tacit.findings.syntax import code_of, names_in
from tacit.findings.text import text_of
from tacit.ranking.edits import FileChange, Hunk

LONGEST_LINE = 400
"""Characters of a line that are compared. What is longer is data."""
_MOST_LINES = 200
_MOST_PAIRED = 400
_ALIKE = 55


class Cause:
    def __init__(self, change: FileChange, hunk: Hunk) -> None:
        self.change, self.hunk, self.path = change, hunk, change.path
        self.before, self.after = text_of(change.old or ""), text_of(change.new or "")
        self.old = self.before.lines[hunk.old_start : hunk.old_end][:_MOST_LINES]
        self.new = self.after.lines[hunk.new_start : hunk.new_end][:_MOST_LINES]

    @property
    def lines(self) -> tuple[int, int]:
        """The first and the last, counted from 1. A deletion is shown on the line after it."""
        lines, start = self.after.lines, self.hunk.new_start + 1
        last = max(len(lines) - (lines[-1] == ""), 1)
        return min(start, last), min(max(self.hunk.new_end, start), last)

    @property
    def where(self) -> str:
        return f"{self.path.rpartition('/')[2]}:{self.lines[0]}"

    @property
    def head(self) -> int:
        """The function that it lies in, as a position among the old text's heads."""
        return max(int(self.before.heads[0].searchsorted(self.hunk.old_start - (not self.old), "right")) - 1, 0)

    @cached_property
    def pairs(self) -> dict[int, int]:
        """For a position in `old`, the one in `new` that the line became."""
        size, every = len(self.old) * len(self.new), (range(len(self.old)), range(len(self.new)))
        tried = product(*every) if size <= _MOST_PAIRED else zip(*every, strict=False)
        scored = [
            (fuzz.ratio(self.old[old].strip(), self.new[new].strip()) + 20 * (old == new), old, new)
            for old, new in tried
            if self.old[old].strip() and max(len(self.old[old]), len(self.new[new])) <= LONGEST_LINE
        ]
        pairs: dict[int, int] = {}
        for score, old, new in sorted(scored, reverse=True):
            if score >= _ALIKE + 10 * (size > 1) and old not in pairs and new not in pairs.values():
                pairs[old] = new
        return dict(sorted(pairs.items()))

    @cached_property
    def replacements(self) -> dict[str, str]:
        """Each name that gave way to another on a line that otherwise stayed much the same."""
        found: dict[str, str] = {}
        for old, new in ((self.old[old], self.new[new]) for old, new in self.pairs.items()):
            was, now = (set(names_in(line).values()) for line in (old, new))
            found |= {a: b for a, b in rewrite.counterparts(old, new).items() if a in was - now and b not in was}
            whole = [[name for name in some if "-" in name] for some in (was - now, now - was)]
            if len(whole[0]) == len(whole[1]) == 1:
                found[whole[0][0]] = whole[1][0]
        return found


def causes_of(changes: Iterable[FileChange]) -> list[Cause]:
    """The files take turns, so that a list that is cut short still has something of each."""
    each = ([Cause(change, hunk) for hunk in change.hunks[:_MOST_LINES]] for change in changes)
    return [cause for some in zip_longest(*each) for cause in some if cause]


def whole_file(change: FileChange) -> Cause:
    """For a reason that no one hunk gave."""
    return Cause(change, change.hunks[0] if change.hunks else Hunk(0, 0, 0, 0))


def is_cosmetic(change: FileChange) -> bool:
    """Whether it touches nothing but comments and layout."""
    if not change.old or not change.new or change.path != change.old_path or not change.hunks:
        return False
    for hunk in change.hunks:
        sides = change.before.lines[hunk.old_start : hunk.old_end], change.after.lines[hunk.new_start : hunk.new_end]
        old, new = ("".join(code_of(change.path, line.decode()) for line in side).split() for side in sides)
        if "".join(old) != "".join(new):
            return False
    return True
