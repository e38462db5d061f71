"""The files that finders search, as the change leaves them, and what a finder makes of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar

import numpy as np

from tacit.common.arrays import Floats, Ints, offsets
from tacit.findings.causes import Cause, causes_of
from tacit.findings.records import Edit, Evidence, Suggestion
from tacit.findings.syntax import folded, is_distinctive, names_in
from tacit.findings.text import Text, text_of
from tacit.ranking.query import Query
from tacit.ranking.tokens import Role, hashed

Read = Callable[[Sequence[str]], Mapping[str, str]]
"""From paths that the change leaves alone to their text, where they have any."""
NEAR = 3
"""A place this many lines from what has to change is close enough to find it."""
COMMON = 60
"""A name in more files than this says nothing of any one."""
_MOST_CAUSES = 60
_ALIAS = re.compile(r"\w = [\w.]+;?$|\w as \w|^#define \w+ \w+$|\balias")
_FAR = 1000
_LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Claim:
    """That one line needs a change, and why."""

    kind: str
    subject: str
    """The same for the claims that make one finding, and from save to save."""
    path: str
    row: int
    text: str
    cause: Cause
    reason: str
    edit: Edit | None = None
    strength: float = 1
    """The finder's own rough guess, by which it picks what to show the judge."""
    signals: tuple[float, ...] = ()
    shared_reason: str | None = None
    """For a finding with several places, if `reason` holds of this one alone."""

    def suggestion(self, score: float) -> Suggestion:
        said, cause = filter(None, (self.reason, self.shared_reason)), self.cause
        evidence = tuple(
            Evidence("line" if self.kind == "twin" else "identifier", text, (cause.path,)) for text in said
        )
        place = self.path, None, self.row + 1, score, False, self.reason, evidence, cause.path, cause.lines
        return Suggestion(*place, self.kind, "line", self.text, self.edit, key=f"{self.kind} {self.subject}")


class Search:
    """The lines of some files, numbered through."""

    def __init__(self, query: Query, texts: Mapping[str, str]) -> None:
        self.query = query
        self.paths = list(texts)
        self.texts = [text_of(text) for text in texts.values()]
        sizes = [len(text.lines) for text in self.texts]
        self.lines = list(chain.from_iterable(text.lines for text in self.texts))
        self.starts = offsets(sizes)
        self.start_of = dict(zip(self.paths, self.starts.tolist(), strict=False))
        self.size = int(self.starts[-1])
        self.file = np.repeat(np.arange(len(sizes)), sizes)
        self.heads = self.joined(text.heads[0] + start for text, start in zip(self.texts, self.starts, strict=False))
        self.function = np.repeat(np.arange(len(self.heads)), np.diff(self.heads, append=self.size))
        """For each line, a position in `heads`."""
        self.name_counts = self.joined(text.name_counts for text in self.texts)
        self.causes = causes_of(query.edits)[:_MOST_CAUSES]
        self.aliased = _aliased(self.causes)
        """Names that gave way to others, but were kept on purpose."""
        self.distance = np.full(self.size, _FAR)
        """Lines from the user's nearest edit; 0 on a line that it wrote."""
        for change in query.edits:
            if change.path in texts and change.hunks:
                start, size = self.start_of[change.path], len(text_of(texts[change.path]).lines)
                _, _, first, end = np.array(change.hunks).T
                rows = np.arange(size)
                later = end.searchsorted(rows, "right")
                above = rows - np.append(-_FAR, end)[later] + 1
                below = np.append(first, size + _FAR)[later] - rows
                self.distance[start : start + size] = np.clip(np.minimum(above, below), 0, _FAR)

    @staticmethod
    def joined(parts: Iterable[Ints]) -> Ints:
        return np.concatenate([np.zeros(0, int), *parts])

    def at(self, line: int) -> tuple[str, Text, int]:
        """A line's path, its file and its row there."""
        file = self.file[line]
        return self.paths[file], self.texts[file], line - int(self.starts[file])

    def lookup(self, wanted: Ints) -> Hits:
        found = [text.lookup(wanted) for text in self.texts]
        token = self.joined(which for which, _ in found)
        line = self.joined(rows + start for (_, rows), start in zip(found, self.starts, strict=False))
        order = np.argsort(token, kind="stable")
        return Hits(token[order], line[order], np.bincount(token, minlength=len(wanted)))

    def files_holding(self, names: Collection[bytes], role: Role = Role.NAME) -> Ints:
        """For each name, how many files held it before the change, up to one more than `COMMON`."""
        return self.query.index.contents.lookup(hashed(names, role), COMMON).frequency


class Hits:
    """In order of token, and then of line."""

    def __init__(self, token: Ints, line: Ints, counts: Ints) -> None:
        self.token, self.line, self.counts = token, line, counts
        self.starts = offsets(counts)

    def of(self, token: int) -> Ints:
        return self.line[self.starts[token] : self.starts[token + 1]]


class Finder:
    """A finder owns its search, its reason and its edit. The judge weighs its signals."""

    SIGNALS: ClassVar[tuple[str, ...]] = ()
    """The names of each claim's."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.claims: dict[int, Claim] = {}
        """The strongest for each line."""
        self.by_line: dict[str, Floats] = {}
        """Signals that every line has."""
        self.leads: dict[str, int] = {}
        """Those of them that nominate lines, and how many each."""

    def claim(self, claim: Claim) -> None:
        line = self.search.start_of[claim.path] + claim.row
        if line not in self.claims or self.claims[line].strength < claim.strength:
            self.claims[line] = claim

    def tally(self, lines: Ints, weights: Floats) -> Floats:
        return np.bincount(lines, weights, self.search.size).astype(np.float32)

    def peak(self, lines: Ints, weights: Floats) -> Floats:
        best = np.zeros(self.search.size, np.float32)
        np.maximum.at(best, lines, weights.astype(np.float32))
        return best


def _aliased(causes: Sequence[Cause]) -> set[bytes]:
    renames = {(old, new) for cause in causes for old, new in cause.replacements.items() if is_distinctive(old)}
    lines = [line for cause in causes for line in cause.new if _ALIAS.search(line)] if renames else []
    return {folded(old) for old, new in renames for line in lines if {old, new} <= {*names_in(line).values()}}


def quoted(code: str) -> str:
    code = code.strip().replace("`", "'")
    return f"`{code}`" if len(code) <= _LONGEST_QUOTE else f"`{code[: _LONGEST_QUOTE - 1]}…`"


def listed(names: Sequence[str], most: int = 2) -> str:
    shown = [*map(quoted, names[:most]), *([f"{len(names) - most} more"] if len(names) > most else [])]
    return f"{', '.join(shown[:-1])} and {shown[-1]}" if len(shown) > 1 else shown[0]
