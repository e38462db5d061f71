"""The names that a change brings in, and the old ones that each was put beside."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import sqrt
from typing import NamedTuple

from rapidfuzz import fuzz

from tacit.findings.causes import LONGEST_LINE, Cause, whole_file
from tacit.findings.search import COMMON, Search
from tacit.findings.syntax import defined_in, folded, is_comment, is_distinctive, names_in
from tacit.ranking.tokens import Role, hashed

MOST_USES = 3
"""Of one name, whose surroundings are read."""
REACH = 10
"""Lines on either side in which neighbours are looked for."""
_MOST_NAMES = 10
_MOST_NEIGHBOURS = 14
_COMMON_NAME = 150
_WORD = re.compile(r"\w+")


class Neighbour(NamedTuple):
    spelled: str
    weight: float
    cause: Cause
    line: str
    """Where it stood, beside `new_line`."""
    new_line: str
    side: int
    """-1 above the new name, 1 below it, 0 on its line."""
    is_head: bool = False
    beside: frozenset[int] = frozenset()
    """Which of the new name's uses it stands beside."""


Choice = dict[bytes, Neighbour]
"""The names of one line, any of which could be the new name's counterpart there."""


@dataclass
class NewName:
    spelled: str
    uses: list[tuple[Cause, int]] = field(default_factory=list)
    """The first in each hunk, with its position among the hunk's new lines."""
    lines: list[str] = field(default_factory=list)
    defined: bool = False
    file_name: bool = False
    files: int = 0
    neighbours: dict[bytes, Neighbour] = field(default_factory=dict)
    """The closest first."""


def new_names(search: Search) -> list[NewName]:
    """Those that have neighbours."""
    names = [(name, [list(_beside(name, *use)) for use in name.uses[:MOST_USES]]) for name in _added(search)]
    names += [(name, [choices]) for name, choices in _new_files(search)]
    keys = list({key: None for _, uses in names for choices in uses for choice in choices for key in choice})
    counts = zip(search.lookup(hashed(keys)).counts.tolist(), search.files_holding(keys).tolist(), strict=True)
    spread = {
        key: each for key, each in zip(keys, counts, strict=True) if each[0] <= _COMMON_NAME and each[1] <= COMMON
    }
    for name, uses in names:
        found: dict[bytes, Neighbour] = {}
        own = folded(name.spelled)
        for number, choice in ((number, choice) for number, choices in enumerate(uses) for choice in choices):
            # Of a line's names, the rarest that stands elsewhere too is the one that the line is about.
            usable = [key for key in choice if key in spread and spread[key][0] + name.file_name > 1]
            if usable:
                key = max(usable, key=lambda key: (20 + fuzz.ratio(key, own)) / sqrt(sum(spread[key])))
                now, was = choice[key], found.get(key, choice[key]._replace(weight=0))
                weight = max(now.weight, was.weight) + (number not in was.beside) * min(now.weight, was.weight) / 2
                closer = now if now.weight > was.weight else was
                found[key] = closer._replace(weight=weight, beside=was.beside | {number})
        name.neighbours = dict(sorted(found.items(), key=lambda each: -each[1].weight)[:_MOST_NEIGHBOURS])
    return [name for name, _ in names if name.neighbours]


@lru_cache(1 << 12)
def shape_of(line: str) -> str:
    """Its punctuation and indentation."""
    return _WORD.sub("a", line[:LONGEST_LINE])


def _added(search: Search) -> list[NewName]:
    """The names that are new to their file, the most promising first."""
    names: dict[bytes, NewName] = {}
    for cause in sorted(search.causes, key=lambda cause: len(cause.new)):
        known, replacing = cause.change.before.names, set(cause.replacements.values())
        for position, line in enumerate(cause.new[:60] if cause.change.old else ()):
            every = names_in(line).items() if len(line) <= LONGEST_LINE else ()
            new = [
                (key, each)
                for key, each in every
                if key not in known and each not in replacing and not each[0].isdigit()
            ]
            for key, spelled in new if new and not is_comment(cause.path, line) else ():
                name = names.setdefault(key, NewName(spelled))
                name.defined = name.defined or key in defined_in(line)
                name.lines.append(line)
                if not name.uses or name.uses[-1][0] is not cause:
                    name.uses.append((cause, position))
    elsewhere = search.files_holding(names, Role.DEFINITION).tolist()
    for name, files, defined in zip(names.values(), search.files_holding(names).tolist(), elsewhere, strict=True):
        name.files, name.defined = files, name.defined or bool(defined)

    def promise(name: NewName) -> float:
        importance = (1 + is_distinctive(name.spelled) + name.defined) * len(name.uses)
        return importance / sqrt((1 + name.files) * (4 + len(name.uses[0][0].new)))

    return sorted(names.values(), key=lambda name: -promise(name))[:_MOST_NAMES]


def _new_files(search: Search) -> Iterator[tuple[NewName, list[Choice]]]:
    """A new file's neighbours are those that sort next to it in its folder."""
    for change in [change for change in search.query.edits if change.old is None][:MOST_USES]:
        folder, slash, file = change.path.rpartition("/")
        stem, dot, extension = file.partition(".")
        start, end = folder + slash, dot + extension
        inside = (path[len(start) :] for path in search.query.index.history.tree if path.startswith(start))
        stems = sorted([stem, *(each.removesuffix(end) for each in inside if each.endswith(end) and "/" not in each)])
        at, cause = stems.index(stem), whole_file(change)
        choices = [
            {folded(other): Neighbour(other, 0.8 ** abs(step), cause, other, stem, 1 if step > 0 else -1)}
            for step, other in enumerate(stems[max(at - 4, 0) : at + 5], max(at - 4, 0) - at)
            if step and other
        ]
        if stem:
            yield NewName(stem, [(cause, 0)], defined=True, file_name=True), choices


def _beside(name: NewName, cause: Cause, position: int) -> Iterator[Choice]:
    text, row, new = cause.after, cause.hunk.new_start + position, cause.new[position]
    own, known, key = names_in(new), cause.change.before.names, folded(name.spelled)

    def choice(line: str, weight: float, side: int, is_head: bool = False) -> Choice:
        names = names_in(line[:LONGEST_LINE])
        keys = [key for key in names if key in known and key not in own and (not is_head or key in defined_in(line))]
        return {key: Neighbour(names[key], weight, cause, line, new, side, is_head) for key in keys}

    order = sorted(own, key=lambda key: new.find(own[key]))
    old = next((cause.old[old] for old, paired in cause.pairs.items() if paired == position), "")
    for step, other in enumerate(order, -order.index(key)):
        if step and abs(step) <= 3 and other in known and (old or abs(step) == 1):
            yield {other: Neighbour(own[other], (0.9 if old else 0.3) * 0.75 ** abs(step), cause, old, new, 0)}
    for side in (-1, 1):
        rows = range(row + side, min(max(row + side * (REACH + 1), -1), len(text.lines)), side)
        lines = (text.lines[at] for at in rows if not cause.hunk.new_start <= at < cause.hunk.new_end)
        code = [line for line in lines if names_in(line[:LONGEST_LINE]) and not is_comment(cause.path, line)]
        for step, line in enumerate(code):
            likeness = (fuzz.ratio(line.strip(), new.strip()) + fuzz.ratio(shape_of(line), shape_of(new))) / 200
            yield choice(line, (0.15 + likeness**2) * 0.88**step, side)
        if key in defined_in(new):
            heads = text.heads[0][::side]
            further = (text.lines[at][:LONGEST_LINE] for at in heads[heads * side > row * side][:12].tolist())
            for step, line in zip(range(3), filter(defined_in, further), strict=False):
                yield choice(line, 0.9 * 0.7**step, side, is_head=True)
