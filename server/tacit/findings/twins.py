"""Twins: copies of the lines that the user edited, and other places for an edit that the user made."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from tacit.common.arrays import Floats, Ints, pack_pairs, spans, unpack_pairs
from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE, Cause
from tacit.findings.records import Edit
from tacit.findings.search import Claim, Finder, Search, quoted
from tacit.findings.syntax import folded, is_balanced, is_comment, names_in
from tacit.findings.text import Text
from tacit.ranking.tokens import hashed
from tacit.source.paths import kind_of

_COMMON_NAME = 300
"""Lines. Such a name does not make two of them alike."""
_MOST_COPIES = 70
_COPIES_OF_A_LINE = 16
_LONGEST_BLOCK = 14
_MOST_REWRITES = 40
_MOST_REWRITTEN = 60
_ALIKE = 60


class _Way(IntEnum):
    """How the edit was carried over."""

    NONE = 0
    INSERTION = 1
    ONE_LINE = 2
    TOKENS = 3
    LIKE_BLOCK = 4
    SAME_BLOCK = 5


class _Signals(NamedTuple):
    ratio: float
    """How alike the two lines are, by their characters."""
    toward_new: float
    above: float
    below: float
    old_lines: int
    new_lines: int
    length: int
    same_file: bool
    same_name: bool
    same_kind: bool
    comment: bool
    done: int = 0
    remaining: int = 0
    share_done: float = 0
    way: int = 0
    likeness: float = 0
    """By their rare names."""
    rank: int = 0
    carried: float = 0
    left: int = 0
    right: int = 0
    """Tokens beside a rewrite that are the same as where the user made it."""

    def counted(self, done: int, remaining: int) -> _Signals:
        return self._replace(done=done, remaining=remaining, share_done=done / (done + remaining))


class _Anchor(NamedTuple):
    """A line of the old text to find copies of: one that changed, or the neighbour of an insertion."""

    cause: Cause
    row: int


class _Rewrite(NamedTuple):
    """Tokens that were replaced, widened to hold a name that can be looked up."""

    cause: Cause
    row: int
    new_line: str
    difference: rewrite.Difference
    name: bytes


class Twins(Finder):
    SIGNALS = _Signals._fields

    def __init__(self, search: Search) -> None:
        super().__init__(search)
        anchors = [anchor for cause in search.causes for anchor in _anchors(cause)]
        most = max(40 // (len(search.causes) + 1), 2)
        added = [line for cause in search.causes for line in sorted(cause.new[:30], key=len)[-most:]]
        asked = [cause.before.lines[row] for cause, row in anchors]
        which, line, likeness = self._alike([*asked, *added])
        sort = np.array([*(bool(cause.old) for cause, _ in anchors), *[2] * len(added)], int)[which]
        for number, name in enumerate(("like_context", "like_removed", "like_added")):
            self.by_line[name] = self.peak(line[sort == number], likeness[sort == number])
        self.leads = {"like_added": 6, "like_context": 4}
        self._done = Counter(_gist(cause) for cause in search.causes)
        self._copies(anchors, which[sort < 2], line[sort < 2], likeness[sort < 2])
        self._rewrites()

    def _alike(self, lines: Sequence[str]) -> tuple[Ints, Ints, Floats]:
        """Pairs of a position in `lines` and an unedited line that shares rare names with it, and how much."""
        search = self.search
        token, row = unpack_pairs(Text("\n".join(line[:LONGEST_LINE] for line in lines)).names)
        vocabulary, token = np.unique(token, return_inverse=True)
        hits = search.lookup(vocabulary)
        rare = hits.counts[token] <= _COMMON_NAME
        weight = np.log((search.size + 200) / (hits.counts[token] + 1)) * rare
        at, owner = spans(hits.starts[token], hits.starts[token + rare])
        pairs, pair = np.unique(pack_pairs(row[owner], hits.line[at]), return_inverse=True)
        which, line = unpack_pairs(pairs)
        extra = search.name_counts[line] - np.bincount(pair) - np.bincount(row, ~rare, len(lines))[which]
        whole = np.bincount(row, weight, len(lines))[which] + 3 * np.maximum(extra, 0) + 2
        likeness = np.bincount(pair, weight[owner]) / whole
        kept = (likeness > 0.15) & (search.distance[line] > 0)
        return which[kept], line[kept], likeness[kept]

    def _copies(self, anchors: Sequence[_Anchor], which: Ints, line: Ints, likeness: Floats) -> None:
        search = self.search
        order = np.lexsort((search.distance[line], -likeness, which))
        which, line, likeness = which[order], line[order], likeness[order]
        first = which.searchsorted(which)
        rank = np.arange(len(which)) - first
        equals = np.bincount(which, likeness >= 0.9 * likeness[first])
        done = np.array([self._done[_gist(cause)] for cause, _ in anchors])[which]
        promise = likeness * np.sqrt(done / (done + rank + equals[which])) * (rank < _COPIES_OF_A_LINE)
        for at in np.argsort(-promise, kind="stable")[: min(_MOST_COPIES, np.count_nonzero(promise))].tolist():
            cause, own = anchors[which[at]]
            path, text, row = search.at(int(line[at]))
            model, written = cause.before.lines[own], text.lines[row]
            itself = path == cause.path and search.distance[line[at]] <= 4 and not cause.old
            ratio = _ratio(model, written)
            if itself or len(written) > LONGEST_LINE or ratio < 0.45:
                continue
            way, edit, carried = _carried(cause, own, text, row) if cause.old else _inserted(cause, own, text, row)
            if not cause.old and not edit:
                continue
            paired = cause.pairs.get(own - cause.hunk.old_start)
            signals = _compared(cause, own, path, text, row, model if paired is None else cause.new[paired])
            signals = signals.counted(int(done[at]), int(equals[which[at]]))
            signals = signals._replace(way=way, likeness=likeness[at], rank=rank[at], carried=carried)
            same = model.split() == written.split()
            if cause.old:
                deed = "changed" if cause.new else "removed"
                reason = f"{'the same line as' if same else 'much like'} the one you {deed} at {cause.where}"
            else:
                side = "after" if own < cause.hunk.old_start else "before"
                alike = "the same line" if same else "a line much like this"
                reason = f"you added {quoted(max(cause.new, key=len))} {side} {alike} at {cause.where}"
            strength = (
                promise[at] * ratio * (1 + signals.above + signals.below) * (0.5 + carried) * (1 if cause.old else 0.6)
            )
            place = min(edit.line - 1, len(text.lines) - 1) if edit and cause.old else row
            self.claim(
                Claim(
                    "twin",
                    f"{same} {_gist(cause)}",
                    path,
                    place,
                    text.lines[place],
                    cause,
                    reason,
                    edit,
                    strength,
                    signals,
                )
            )

    def _rewrites(self) -> None:
        search = self.search
        made: dict[tuple[str, str], list[_Rewrite]] = {}
        for each in (
            each for cause in search.causes for each in _rewrites_of(cause) if each.name not in search.aliased
        ):
            made.setdefault(_sides(each), []).append(each)
        groups = sorted(made.values(), key=lambda some: -len(some))[:_MOST_REWRITES]
        hits = search.lookup(hashed([some[0].name for some in groups]))
        found = []
        for number, some in enumerate(groups):
            lines = hits.of(number)
            usable = lines[search.distance[lines] > 0].tolist() if len(lines) <= _COMMON_NAME else []
            matches = list(_matches(some[0], ((line, search.lines[line]) for line in usable)))
            for line, at, left, right in matches:
                share = len(some) / (len(some) + len(matches))
                found.append((share * (1 + left + right) / 3, line, some, at, left, right, len(matches)))
        for promise, line, some, at, left, right, remaining in sorted(found, key=lambda each: -each[0])[
            :_MOST_REWRITTEN
        ]:
            (cause, own, new_line, (start, end, new_start, new_end), _), (path, text, row) = some[0], search.at(line)
            model, written = cause.before.lines[own], text.lines[row]
            new, carried = rewrite.transferred(model, new_line, written)
            ratio = _ratio(model, written)
            if carried < 1 or ratio < 0.75:
                put = rewrite.tokens_of(new_line).spaced[new_start : new_end + 1]
                spliced = rewrite.spliced(rewrite.tokens_of(written).spaced, at, end - start, put, new_end - new_start)
                new, carried = rewrite.reindented(["".join(spliced)], "".join(spliced), written)[0], 0
            signals = _compared(cause, own, path, text, row, new_line).counted(len(some), remaining)
            likeness = self.by_line["like_removed"][line]
            signals = signals._replace(way=_Way.TOKENS, likeness=likeness, carried=carried, left=left, right=right)
            was, now = _sides(some[0])
            deed = f"changed {quoted(was)} to {quoted(now)}" if now else f"removed {quoted(was)}"
            where = f"in {len(some)} other places" if len(some) > 1 else f"at {cause.where}"
            edit = rewrite.edit_of(text.lines, row, 1, [new])
            strength = promise * (0.3 + ratio) * (1 + signals.above + signals.below) * 0.6
            reason = f"you {deed} {where}, but not here"
            self.claim(Claim("twin", f"{was} {now}", path, row, written, cause, reason, edit, strength, signals))


def _ratio(first: str, second: str) -> float:
    return fuzz.ratio(first.strip()[:LONGEST_LINE], second.strip()[:LONGEST_LINE]) / 100


def _compared(cause: Cause, own: int, path: str, text: Text, row: int, became: str) -> _Signals:
    """Row `own` of the old text, which the user made into `became`, against a row of another."""
    model, written = cause.before.lines[own], text.lines[row]

    def beside(first: int, end: int) -> float:
        ours, theirs = cause.before.lines[max(own + first, 0) : own + end], text.lines[max(row + first, 0) : row + end]
        return _ratio(" ".join(" ".join(ours).split()), " ".join(" ".join(theirs).split()))

    return _Signals(
        ratio=_ratio(model, written),
        toward_new=_ratio(became, written) - _ratio(model, written),
        above=beside(-3, 0),
        below=beside(1, 4),
        old_lines=len(cause.old),
        new_lines=len(cause.new),
        length=len(model.strip()),
        same_file=path == cause.path,
        same_name=path.rpartition("/")[2] == cause.path.rpartition("/")[2],
        same_kind=kind_of(path) == kind_of(cause.path),
        comment=is_comment(path, written),
    )


def _gist(cause: Cause) -> str:
    """The same for two hunks that make one edit."""
    if len(cause.old) == len(cause.new) == len(cause.pairs):
        return " ".join(dict.fromkeys(" ".join(_sides(each)) for each in _differences(cause)))
    return " ".join(" ".join([*cause.old[:3], "\0", *cause.new[:3]]).split())


def _anchors(cause: Cause) -> list[_Anchor]:
    start, lines = cause.hunk.old_start, cause.before.lines
    if cause.old:
        rows = sorted(range(start, start + min(len(cause.old), 30)), key=lambda row: -len(names_in(lines[row][:80])))
        return [_Anchor(cause, row) for row in rows[:3] if lines[row].strip()]
    sides = range(start - 1, max(start - 4, -1), -1), range(start, min(start + 3, len(lines)))
    nearest = (next((row for row in side if names_in(lines[row][:80])), None) for side in sides)
    return [_Anchor(cause, row) for row in nearest if row is not None and len(cause.new) <= _LONGEST_BLOCK]


def _carried(cause: Cause, own: int, text: Text, row: int) -> tuple[_Way, Edit | None, float]:
    """The user's edit, made on a copy. Row `row` of the copy matches row `own` of the old text."""
    offset, old, new = own - cause.hunk.old_start, cause.old, cause.new
    start = row - offset
    block = text.lines[start : start + len(old)] if start >= 0 and max(len(old), len(new)) <= _LONGEST_BLOCK else []
    if len(block) == len(old) and min(map(_ratio, old, block)) * 100 >= _ALIKE:
        words = {a: b for pair in zip(old, block, strict=True) for a, b in rewrite.counterparts(*pair).items()}
        if " ".join(old).split() == " ".join(block).split():
            way, lines, share = _Way.SAME_BLOCK, rewrite.reindented(new, old[offset], block[offset]), 1.0
        elif len(old) == len(new):
            each = list(map(rewrite.transferred, old, new, block))
            way, lines, share = _Way.LIKE_BLOCK, [line for line, _ in each], min(share for _, share in each)
        else:
            lines = rewrite.reindented([rewrite.substituted(line, words) for line in new], old[offset], block[offset])
            fits = [rewrite.substituted(line, words).split() for line in old] == [line.split() for line in block]
            way, share = _Way.LIKE_BLOCK, 0.9 if fits else 0.1
        return way, rewrite.edit_of(text.lines, start, len(old), lines), share
    if offset in cause.pairs:
        line, share = rewrite.transferred(old[offset], new[cause.pairs[offset]], text.lines[row])
        return _Way.ONE_LINE, rewrite.edit_of(text.lines, row, 1, [line]), share
    if not new and is_balanced(text.lines[row]):
        return _Way.ONE_LINE, rewrite.edit_of(text.lines, row, 1, []), 0.5
    return _Way.NONE, None, 0


def _inserted(cause: Cause, own: int, text: Text, row: int) -> tuple[_Way, Edit | None, float]:
    """No edit if the copy has these lines already."""
    model, at = cause.before.lines[own], row + cause.hunk.old_start - own
    words = rewrite.counterparts(model, text.lines[row])
    lines = rewrite.reindented([rewrite.substituted(line, words) for line in cause.new], model, text.lines[row])
    nearby = text.lines[max(at - len(lines) - 3, 0) : at + len(lines) + 3]
    present = max((_ratio(max(lines, key=len), line) for line in nearby), default=1)
    if present > 0.97 or not 0 <= at < len(text.lines):
        return _Way.NONE, None, 0
    return _Way.INSERTION, rewrite.edit_of(text.lines, at, 0, lines), 1 - present / 2


def _differences(cause: Cause) -> list[_Rewrite]:
    return [
        _Rewrite(cause, cause.hunk.old_start + old, cause.new[new], difference, b"")
        for old, new in list(cause.pairs.items())[:_LONGEST_BLOCK]
        for difference in rewrite.differences(cause.old[old], cause.new[new])[:4]
    ]


def _rewrites_of(cause: Cause) -> list[_Rewrite]:
    found = []
    for each in _differences(cause):
        bare = rewrite.tokens_of(cause.before.lines[each.row]).bare
        others = rewrite.differences(cause.before.lines[each.row], each.new_line)
        start, end, new_start, new_end = each.difference
        named = [at for at, token in enumerate(bare) if len(token) >= 3 and (token[0].isalnum() or token[0] == "_")]
        inside = [at for at in named if start <= at < end]
        nearest = inside or sorted(named, key=lambda at: start - at - 0.5 if at < start else at - end + 1)[:1]
        if nearest and end - start <= 12:
            name = max(nearest, key=lambda at: len(bare[at]))
            left, right = max(start - name, 0), max(name + 1 - end, 0)
            wide = rewrite.Difference(start - left, end + right, new_start - left, new_end + right)
            clear = not any(
                other != each.difference and other.old_start < wide.old_end and wide.old_start < other.old_end
                for other in others
            )
            if clear and left + right <= 3 and wide.new_start >= 0:
                found.append(each._replace(difference=wide, name=folded(bare[name])))
    return found


def _sides(made: _Rewrite) -> tuple[str, str]:
    start, end, new_start, new_end = made.difference
    old, new = (rewrite.tokens_of(line).spaced for line in (made.cause.before.lines[made.row], made.new_line))
    return "".join(old[start:end]).strip(), "".join(new[new_start:new_end]).strip()


def _matches(made: _Rewrite, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, int, int, int]]:
    """The lines that have the old tokens and not yet the new: where, and how many tokens agree on either side."""
    start, end, new_start, new_end = made.difference
    ours, new = (rewrite.tokens_of(each).bare for each in (made.cause.before.lines[made.row], made.new_line))
    wanted, put = ours[start:end], new[new_start:new_end]
    squeezed, before, after = "".join(wanted), [*ours[:start][::-1], ""], [*ours[end:], ""]
    for line, text in lines:
        if len(text) <= LONGEST_LINE and squeezed in "".join(text.split()):
            theirs = rewrite.tokens_of(text).bare
            spots = (
                at for at, token in enumerate(theirs) if token == wanted[0] and theirs[at : at + len(wanted)] == wanted
            )
            at = next(spots, None)
            if at is not None and not (len(put) > len(wanted) and "\0".join(put) in "\0".join(theirs)):
                left = Prefix.similarity(before, [*theirs[:at][::-1], ""])
                yield line, at, min(left, 4), min(Prefix.similarity(after, [*theirs[at + len(wanted) :], ""]), 4)
