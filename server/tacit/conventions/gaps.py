"""The calls that a changed function lacks, though code like it makes them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints, distinct_pairs, pack_pairs
from tacit.conventions import mining
from tacit.conventions.change import Peers
from tacit.conventions.mining import FEWEST, Mined
from tacit.conventions.usage import TAKES, among

_WINDOWS = {"near": 3, "wide": 12}
"""Lines on either side."""
_MOST_PAIRS = 60
_MOST_NEAR_CASES = 400
_CANDIDATES = 6
_NEIGHBOURS = 10
_WEAKEST = 0.15
_PRICE_OF_A_PAIR = 0.1
"""What a condition of two items must gain over one, since there are so many to choose from."""


class Gap(NamedTuple):
    step: int
    condition: tuple[int, ...]
    lines: int
    """How near the step must be; 0 for anywhere in the function."""
    row: int
    """Where the changed function meets the condition."""
    cases: Ints
    """The uses among its peers that meet it."""
    follow: Flags
    signals: dict[str, float]


class _Scope(NamedTuple):
    mined: Mined
    applies: Flags
    """The rules that the changed function breaks."""
    conditions: Ints
    """Two items for each, which may be the same."""
    uses: Ints
    """Of each case."""
    lines: int


def gaps(peers: Peers) -> list[Gap]:
    """The most promising few, each with its best rule."""
    if not len(peers.steps):
        return []
    scopes = _in_functions(peers) | _nearby(peers)
    columns = {}
    for name, scope in scopes.items():
        columns[name], columns[f"{name}.all"] = scope.mined.aggregated(scope.applies)
    step, caller = mining.holders(peers.usage, peers.steps)
    for name, votes in (("alike", _likeness(peers)), ("in_file", peers.holds[-1] / (peers.holds[-1].sum() + 2))):
        columns[name] = np.bincount(step, votes[caller], len(peers.steps)).astype(np.float64)
    strength = np.array([columns[name] - _PRICE_OF_A_PAIR * (name == "pair") for name in scopes])
    promise = strength.max(axis=0) + columns["alike"] / 2 + (columns["single.all"] + columns["near.all"]) / 4
    promise[strength.max(axis=0) < _WEAKEST] = 0

    found = []
    for best in np.argsort(-promise, kind="stable")[: min(_CANDIDATES, np.count_nonzero(promise))].tolist():
        mined, applies, conditions, uses, lines = list(scopes.values())[strength[:, best].argmax()]
        rule = mined.best(applies & (mined.rules.consequent == best))
        condition = tuple(dict.fromkeys(conditions[mined.rules.antecedent[rule]].tolist()))
        signals = {name: float(column[best]) for name, column in columns.items()}
        signals["behind"] = float(promise.max() - promise[best])
        cases, follow = mined.cases(rule)
        item = int(peers.steps[best])
        found.append(Gap(item, condition, lines, _row(peers, condition, item, lines), uses[cases], follow, signals))
    return found


def _in_functions(peers: Peers) -> dict[str, _Scope]:
    """Old exceptions are left alone: the condition must be newly met, or the step newly gone."""
    holds, usage, items = peers.holds, peers.usage, np.append(peers.items, 0)
    usable = peers.is_anchor & (peers.is_new | bool(len(peers.removed)))
    anchors = np.flatnonzero(usable & (holds[:-1].sum(axis=1) >= FEWEST))
    held = holds[:, holds[anchors].any(axis=0)].astype(np.float32)
    shared, count = np.einsum("af,bf->ab", held[anchors], held), held.sum(axis=1)
    narrows = (shared > FEWEST) & (shared <= 0.8 * count[anchors, None])
    narrows[:, anchors] &= narrows[:, anchors].T & (anchors[:, None] < anchors)
    first, second = np.nonzero(narrows)
    closest = np.argsort(-(shared / np.sqrt(count[anchors, None] * np.maximum(count, 1)))[narrows], kind="stable")
    pairs = np.column_stack([anchors[first], second])[closest[:_MOST_PAIRS]]
    conditions = np.concatenate([np.column_stack([anchors, anchors]), pairs])

    condition, function = np.nonzero(holds[conditions[:, 0]] & holds[conditions[:, 1]])
    mined = Mined(usage, peers.steps, condition, usage.starts[function], usage.ends[function])
    found = usage.find(items[anchors])
    keys, first_use = np.unique(pack_pairs(usage.item[found], usage.function[found]), return_index=True)
    uses = found[first_use[np.searchsorted(keys, pack_pairs(items[conditions[condition, 0]], function))]]
    step, is_new = peers.steps[mined.rules.consequent], np.append(peers.is_new, False)[conditions].any(axis=1)
    applies = ~among(step, peers.items) & (is_new[mined.rules.antecedent] | among(step, peers.removed))
    single = mined.rules.antecedent < len(anchors)
    return {
        name: _Scope(mined, applies & kind, items[conditions], uses, 0)
        for name, kind in (("single", single), ("pair", ~single))
    }


def _nearby(peers: Peers) -> dict[str, _Scope]:
    """These can ask for a call that a long function already makes somewhere else."""
    usage, own = peers.usage, peers.own
    uses = usage.find(np.intersect1d(peers.anchors, own.item[peers.is_written]))
    first_on_line = np.searchsorted(usage.places, usage.places[uses])
    item, uses = distinct_pairs(usage.item[uses], first_on_line)
    anchors, counts = np.unique(item, return_counts=True)
    anchors = anchors[(counts >= FEWEST) & (counts <= _MOST_NEAR_CASES)]
    item, uses = item[among(item, anchors)], uses[among(item, anchors)]
    mine, calls = np.flatnonzero(peers.is_written & among(own.item, anchors)), own.find(peers.steps)
    scopes = {}
    for name, lines in _WINDOWS.items():
        places = usage.places[uses]
        bounds = np.searchsorted(usage.places, places - lines), np.searchsorted(usage.places, places + lines, "right")
        mined = Mined(usage, peers.steps, np.searchsorted(anchors, item), *bounds)
        lacks = np.ones((len(mine), len(peers.steps)), np.bool_)
        use, call = np.nonzero(abs(own.row[mine, None] - own.row[calls]) <= 2 * lines)
        lacks[use, np.searchsorted(peers.steps, own.item[calls[call]])] = False
        unmet = np.zeros((len(anchors), len(peers.steps)), np.bool_)
        np.logical_or.at(unmet, np.searchsorted(anchors, own.item[mine]), lacks)
        applies = unmet[mined.rules.antecedent, mined.rules.consequent]
        scopes[name] = _Scope(mined, applies, np.column_stack([anchors, anchors]), uses, lines)
    return scopes


def _row(peers: Peers, condition: tuple[int, ...], step: int, lines: int) -> int:
    own = peers.own
    uses = np.flatnonzero(among(own.item, np.sort(condition)) & (own.role > TAKES))
    done = (abs(own.row[uses, None] - own.row[own.item == step]) <= 2 * lines).any(axis=1)
    return int(own.row[uses[np.lexsort((own.item[uses] != condition[0], ~peers.is_written[uses], done))[0]]])


def _likeness(peers: Peers) -> Floats:
    """Votes for the few functions that are most like the new code."""
    usage, weights = peers.usage, np.where(np.append(peers.is_anchor & peers.is_new, False), 1, 0.3)
    shared = np.einsum("a,af->f", weights / np.sqrt(1 + peers.holds.sum(axis=1)), peers.holds)
    likeness: Floats = (shared / (20 + usage.ends - usage.starts) ** 0.3) ** 2
    likeness[np.argsort(-likeness, kind="stable")[_NEIGHBOURS:]] = 0
    return likeness / float(likeness.sum() + 0.01)
