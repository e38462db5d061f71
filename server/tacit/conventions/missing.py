"""From a gap to a missing step: whether it is done in another way, how others write it, and the signs of its odds."""

from __future__ import annotations

import re
from collections import Counter
from typing import NamedTuple, SupportsFloat

import numpy as np

from tacit.common.arrays import Ints, distinct
from tacit.conventions.change import Changed, Peers
from tacit.conventions.codebase import Codebase
from tacit.conventions.functions import is_readable
from tacit.conventions.gaps import Gap, gaps
from tacit.conventions.objects import is_handed_on
from tacit.conventions.usage import Usage, among, spellings
from tacit.conventions.wording import bare, rule_text
from tacit.source.terms import words_of

_EXAMPLES = 12
_VARIABLE = re.compile(rb"(?<![\w.>])[a-z_]\w*\b(?!!?\()")
_NOT_CODE = re.compile(rb"\"(?:\\.|[^\"\\])*\"?|'[^']*'|//.*|/\*.*|#.*")


class Missing(NamedTuple):
    step: str
    rule: str
    together: int
    total: int
    row: int
    """Where the function meets the rule's condition."""
    usual: tuple[int, str] | None
    """If all write it alike and next to that: the row that the line would get, and its text."""
    example: tuple[str, int]
    """A path and a row."""
    was_removed: bool
    signals: dict[str, float]


def missing_steps(codebase: Codebase, changed: Changed) -> list[Missing]:
    peers = Peers(codebase, changed)
    found = [one for gap in gaps(peers) if (one := _missing(peers, gap))]
    defined = codebase.defining([one.step.rstrip("!") for one in found])
    # Another library's call, such as `Unlock`, is asked for only where hardly anyone goes without it.
    return [
        one
        for one, files in zip(found, defined, strict=True)
        if any(map(is_readable, files)) or one.together >= max(8, 0.9 * one.total)
    ]


def _missing(peers: Peers, gap: Gap) -> Missing | None:
    usage, changed, function = peers.usage, peers.changed, peers.changed.function
    calls = usage.find(np.array([gap.step]))
    acting, followers = calls[usage.role[calls] >= 0], gap.cases[gap.follow]
    sample = followers[:: -(-len(followers) // _EXAMPLES)]
    distances = usage.places[acting] - usage.places[sample, None]
    nearest = abs(distances).argmin(axis=1)
    examples, offsets = acting[nearest], distances[np.arange(len(nearest)), nearest]
    lines = [peers.tables[usage.file[usage.function[use]]].line(usage.role[use]) for use in examples.tolist()]
    name, at = bare(spellings(lines[0]).get(gap.step, "")), gap.row - function.first
    follows, alone = float(np.mean(offsets > 0)), float(np.mean([b"," not in line for line in lines]))
    cleans_up = min(follows, alone) > 0.7 and gap.condition[0] & 1
    if not name or (cleans_up and is_handed_on(function.rows[at:])) or _has_helper(peers, gap, calls):
        return None

    known = set(_VARIABLE.findall(b"\n".join(function.rows)))
    fitting = [line for line in lines if known.issuperset(_VARIABLE.findall(_NOT_CODE.sub(b"", line)))]
    line, times = Counter(fitting).most_common(1)[0] if fitting else (b"", 0)
    offset, steady = Counter(offsets.tolist()).most_common(1)[0]
    is_clear = (
        2 * min(times, steady) > len(lines) and abs(offset) == 1 and all(map(_is_whole, (line, function.rows[at])))
    )
    words, exceptions = set(words_of(name)), usage.function[gap.cases[~gap.follow]]

    def shares_words(text: str) -> float:
        return len(words.intersection(words_of(text))) / max(len(words), 1)

    signals: dict[str, SupportsFloat] = {
        **gap.signals,
        "share": len(followers) / len(gap.cases),
        "cases": len(followers),
        "files": len(distinct(usage.file[usage.function[followers]])),
        "lines": gap.lines,
        "acting": len(acting) / len(calls),
        "fitting": len(fitting) / len(lines),
        "usual": times / len(lines),
        "steady": steady / len(lines),
        "follows": follows,
        "alone": alone,
        # Where the step would stand among old lines, the author has seen it missing.
        "among_written": np.mean([gap.row + each - (each > 0) in changed.written for each in offsets.tolist()]),
        # How much better something of ours marks the exceptions than the followers.
        "like_exceptions": np.max(
            peers.holds[:, exceptions].sum(axis=1) / (len(exceptions) + 1)
            - peers.holds[:, usage.function[followers]].mean(axis=1)
        ),
        "was_here": gap.step in peers.earlier,
        "removed": gap.step in peers.removed,
        "others_removed": np.count_nonzero(~among(peers.earlier, peers.items)),
        "new_function": changed.before is None,
        "words_of_condition": shares_words(peers.names[gap.condition[0]]),
        "words_of_function": shares_words(function.name.decode()),
        "condition_acts": ((peers.own.row == gap.row) & (peers.own.role >= 0)).any(),
    }
    return Missing(
        step=name,
        rule=rule_text([peers.names[item] for item in gap.condition], name, len(followers), len(gap.cases), gap.lines),
        together=len(followers),
        total=len(gap.cases),
        row=gap.row,
        usual=(gap.row + (offset > 0), line.decode(errors="replace")) if is_clear else None,
        example=(peers.paths[usage.file[usage.function[examples[0]]]], int(usage.row[examples[0]])),
        was_removed=gap.step in peers.removed,
        signals={name: float(value) for name, value in signals.items()},
    )


def _has_helper(peers: Peers, gap: Gap, calls: Ints) -> bool:
    """Whether the function calls one that takes the step. One that others call beside the step is not enough."""
    usage, own, fresh = peers.usage, peers.own, Usage.of([peers.changed.helpers])
    callers = usage.name[usage.function[calls]], fresh.name[fresh.function[fresh.find(np.array([gap.step]))]]
    near = abs(own.row - gap.row) <= 2 * gap.lines if gap.lines else True
    helpers = among(peers.items, np.intersect1d(np.concatenate(callers), own.item[near & (own.item != own.name[0])]))
    calling = peers.holds[:-1][helpers][:, usage.function[gap.cases]]
    return bool((2 * (calling & gap.follow).sum(axis=1) <= calling.sum(axis=1)).any())


def _is_whole(line: bytes) -> bool:
    return line.count(b"(") == line.count(b")") and line.rstrip().endswith((b")", b";")) and line.split()[0] != b"if"
