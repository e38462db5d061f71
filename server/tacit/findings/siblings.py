"""Siblings: a name was added beside others, and some other place has those neighbours but not the new name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from tacit.common.arrays import Flags, Ints
from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE
from tacit.findings.neighbours import MOST_USES, REACH, Neighbour, NewName, new_names, shape_of
from tacit.findings.records import Edit
from tacit.findings.search import Claim, Finder, Search, listed, quoted
from tacit.findings.syntax import code_of, defined_in, folded, is_balanced, is_distinctive, names_in
from tacit.findings.text import Text
from tacit.ranking.tokens import hashed

_WINDOW = 14
_FAR = 1000
_PLACES_OF_A_NAME = 12
_MOST_CLAIMS = 60
_MEMBER = re.compile(r"(?:\.|->|::)$")
_ASSIGNED = re.compile(r"(?:\.\w+)* ?(?::?=(?!=)|: )")


class _Role(IntEnum):
    """What a line does with a name."""

    BARE = 0
    MEMBER = 1
    CALLED = 2
    ASSIGNED = 3
    QUOTED = 4


class Signals(NamedTuple):
    fresh: bool
    hunks: int
    uses: int
    files: int
    defined: bool
    distinctive: bool
    file_name: bool
    name_roles: int
    only_a_member: bool
    neighbours: int
    weight: float
    mirrors: int
    """Uses of the new name that the neighbour stands beside."""
    name_likeness: float
    neighbour_uses: int
    neighbour_files: int
    neighbour_done: float
    """Of the neighbour's lines, the share that have the new name nearby."""
    inline: bool
    is_head: bool
    company: int
    company_share: float
    company_weight: float
    in_function: int
    coverage: float
    """Of the neighbours of one use, the share that this function has."""
    uniform: int
    """Neighbours around that stand in a line of the same shape."""
    rivals: int
    rank: int
    to_best: float
    gap: int
    """Lines to the nearest use of the new name."""
    name_in_function: bool
    first_use: bool
    ratio: float
    role: int
    role_missing: bool
    defines: bool
    same_file: bool


class Siblings(Finder):
    SIGNALS = Signals._fields

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        names = new_names(search)
        keys = list(dict.fromkeys(key for name in names for key in (folded(name.spelled), *name.neighbours)))
        hits, files = search.lookup(hashed(keys)), dict(zip(keys, search.files_holding(keys).tolist(), strict=True))
        lines = {key: hits.of(number) for number, key in enumerate(keys)}
        lists = [_Lists(search, name, lines, files) for name in names]
        found = [(each, at, rank) for each in lists for rank, at in enumerate(each.best())]
        for each, at, rank in sorted(found, key=lambda place: -place[0].promise[place[1]])[:_MOST_CLAIMS]:
            self.claim(each.claim(at, rank))


class _Lists:
    """Every line that has a neighbour of one new name, in order."""

    def __init__(self, search: Search, name: NewName, lines: dict[bytes, Ints], files: dict[bytes, int]) -> None:
        self._search, self._name, self._neighbours = search, name, list(name.neighbours.values())
        self._uses = np.array([len(lines[key]) for key in name.neighbours])
        self._files = np.array([files[key] for key in name.neighbours])
        self._weights = np.array([each.weight for each in self._neighbours])
        line, who = (
            search.joined(lines[key] for key in name.neighbours),
            np.repeat(np.arange(len(self._uses)), self._uses),
        )
        order = np.argsort(line, kind="stable")
        self._line, self._who, self._own = line[order], who[order], lines[folded(name.spelled)]
        # With files set far apart, no window reaches from one into the next.
        spot, own = (each + search.file[each] * 2 * _FAR for each in (self._line, self._own))
        beside = np.concatenate(([-_FAR], own, [spot[-1] + _FAR]))[own.searchsorted(spot) + np.array([[0], [1]])]
        self._gap = np.minimum(abs(beside - spot).min(axis=0), _FAR)
        self._window = spot.searchsorted(spot - _WINDOW), spot.searchsorted(spot + _WINDOW, "right")
        self._function = function = search.function[self._line]
        self._has_name = set(search.function[self._own].tolist())
        self._near = self._present(*self._window)
        self._inside = self._present(function.searchsorted(function), function.searchsorted(function, "right"))
        worth = self._weights / np.sqrt(self._uses + self._files)
        self._company = self._near @ worth + 0.3 * (self._inside @ worth)
        lacking = (self._gap > REACH) & (search.distance[self._line] > 0)
        importance = (1 if name.files else 2) * (1 + 0.3 * min(len(name.uses), 4))
        self.promise = (self._company + worth[self._who]) * (0.5 + self._weights[self._who]) * lacking * importance
        self._highest = self.promise.max()
        self._rivals = len(set(function[self.promise > 0.6 * self._highest].tolist()))

    def _present(self, starts: Ints, ends: Ints) -> Flags:
        """Which neighbours each of these runs of lines has."""
        seen = np.cumsum(np.append(-1, self._who)[:, None] == np.arange(len(self._uses)), axis=0)
        present: Flags = seen[ends] > seen[starts]
        return present

    def best(self) -> Iterator[int]:
        """At most two lines of one list."""
        taken, count = np.zeros(len(self._line), int), 0
        for at in np.argsort(-self.promise, kind="stable")[: 5 * _PLACES_OF_A_NAME].tolist():
            _, text, row = self._search.at(int(self._line[at]))
            if (
                self.promise[at] > 0
                and taken[at] < 2
                and count < _PLACES_OF_A_NAME
                and len(text.lines[row]) <= LONGEST_LINE
            ):
                taken[self._window[0][at] : self._window[1][at]] += 1
                count += 1
                yield at

    @cached_property
    def _roles(self) -> set[_Role]:
        return {_role(line, self._name.spelled) for line in self._name.lines[:20]}

    @cached_property
    def _groups(self) -> Flags:
        """For each use of the new name, its neighbours."""
        return np.array([[use in each.beside for each in self._neighbours] for use in range(MOST_USES)])

    def claim(self, at: int, rank: int) -> Claim:
        search, name, who, line = self._search, self._name, self._who[at], int(self._line[at])
        neighbour, (path, text, row) = self._neighbours[who], search.at(line)
        written, window, same = text.lines[row], slice(self._window[0][at], self._window[1][at]), self._who == who
        shapes = (shape_of(code_of(path, text.lines[row + each - line])) for each in self._line[window].tolist())
        shape, role = shape_of(code_of(path, written)), _role(written, neighbour.spelled)
        signals = Signals(
            fresh=not name.files,
            hunks=len(name.uses),
            uses=len(self._own),
            files=name.files,
            defined=name.defined,
            distinctive=is_distinctive(name.spelled),
            file_name=name.file_name,
            name_roles=len(self._roles),
            only_a_member=all(
                _MEMBER.search(each.partition(name.spelled)[0]) for each in name.lines if name.spelled in each
            ),
            neighbours=len(self._uses),
            weight=neighbour.weight,
            mirrors=len(neighbour.beside),
            name_likeness=fuzz.ratio(folded(name.spelled), folded(neighbour.spelled)) / 100,
            neighbour_uses=self._uses[who],
            neighbour_files=self._files[who],
            neighbour_done=np.count_nonzero(self._gap[same] <= _WINDOW) / self._uses[who],
            inline=not neighbour.side,
            is_head=neighbour.is_head,
            company=int(self._near[at].sum()),
            company_share=self._near[at] @ self._weights / self._weights.sum(),
            company_weight=self._company[at],
            in_function=int(self._inside[at].sum()),
            coverage=((self._groups & self._inside[at]).sum(axis=1) / (self._groups.sum(axis=1) + 1)).max(),
            uniform=len(
                {other for other, each in zip(self._who[window].tolist(), shapes, strict=True) if each == shape}
            ),
            rivals=self._rivals,
            rank=rank,
            to_best=self.promise[at] / self._highest,
            gap=self._gap[at],
            name_in_function=self._function[at] in self._has_name,
            first_use=not (same[:at] & (search.file[self._line[:at]] == search.file[line])).any(),
            ratio=fuzz.ratio(written.strip(), neighbour.line.strip()) / 100,
            role=role,
            role_missing=role not in self._roles,
            defines=folded(neighbour.spelled) in defined_in(written),
            same_file=path == neighbour.cause.path,
        )
        others = (each.spelled for each, there in zip(self._neighbours, self._near[at], strict=True) if there)
        present, added = list(dict.fromkeys([neighbour.spelled, *others])), f"you added {quoted(name.spelled)}"
        return Claim(
            *("sibling", folded(name.spelled).decode(), path, row, written, neighbour.cause),
            reason=f"{added} beside {listed(present)}, which stand{'s' * (len(present) == 1)} here without it",
            edit=_edit(text, row, name.spelled, neighbour),
            strength=float(self.promise[at]),
            signals=signals,
            shared_reason=f"{added}, but not to these places that have its neighbours, such as {quoted(present[0])}",
        )


def _role(line: str, name: str) -> _Role:
    before, _, after = line.partition(names_in(line).get(folded(name), name))
    if before.endswith(("'", '"', "`")):
        return _Role.QUOTED
    if after.startswith("("):
        return _Role.CALLED
    return _Role.ASSIGNED if _ASSIGNED.match(after) else _Role.MEMBER if _MEMBER.search(before) else _Role.BARE


def _edit(text: Text, row: int, name: str, neighbour: Neighbour) -> Edit | None:
    """The neighbour's line with the new name, or one more item where the line is a list."""
    written = text.lines[row]
    if not neighbour.side and neighbour.line:
        line, share = rewrite.transferred(neighbour.line, neighbour.new_line, written)
        if share == 1 and name in line:
            return rewrite.edit_of(text.lines, row, 1, [line])
    before, found, after = written.partition(neighbour.spelled)
    quote = before[-1:] if before.endswith(("'", '"')) and after.startswith(before[-1]) else ""
    opens, closes = (
        before.removesuffix(quote).endswith((", ", "(", "[", "{")),
        after[len(quote) :].startswith((", ", ")", "]", "}")),
    )
    if found and opens and closes and "," in written and (quote or not neighbour.side):
        return rewrite.edit_of(text.lines, row, 1, [f"{before}{found}{quote}, {quote}{name}{after}"])
    if not is_balanced(written) or not neighbour.side or written.rstrip().endswith(":"):
        return None
    line, share = rewrite.transferred(neighbour.line, neighbour.new_line, written)
    if share < 1 or name not in line or not is_balanced(line):
        line = rewrite.renamed(written, neighbour.spelled, name)
    return rewrite.edit_of(text.lines, row + (neighbour.side < 0), 0, [line]) if line != written else None
