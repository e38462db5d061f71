"""The samplers' inner loops, compiled by numba. They share one file because its cache notices edits file by file.

Counts of (word, topic) pairs live in one hash table of 64-bit entries, word << 40 | topic << 24 | count, with zero for
an empty place. Memory then grows with the tokens, and not with words times topics.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import caching
from numpy.typing import NDArray

from tacit.topics.state import Priors

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

WORD_SHIFT = 40
TOPIC_SHIFT = 24
COUNT_MASK = (1 << TOPIC_SHIFT) - 1
TOPIC_MASK = (1 << (WORD_SHIFT - TOPIC_SHIFT)) - 1


_FunctionCache: Any = caching.FunctionCache


class _Cache(_FunctionCache):  # type: ignore[misc]
    """numba's own raises if one of its files is cut short, or the disk is full."""

    def load_overload(self, *arguments: object) -> object:
        try:
            return super().load_overload(*arguments)
        except Exception:  # Unpickling damaged bytes can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *arguments: object) -> None:
        with suppress(Exception):
            super().save_overload(*arguments)


def _kernel(function: Function) -> Function:
    compiled: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # Neither the package nor the home folder can be written.
        compiled._cache = _Cache(function)
    return cast(Function, compiled)


@_kernel
def _uniform(random: Array) -> float:
    """SplitMix64, in [0, 1)."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = random[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return float(np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11))) * 2.0**-53


@_kernel
def _pick(cumulative: Array, choices: int, point: float) -> int:
    choice = 0
    while choice < choices - 1 and cumulative[choice] <= point:
        choice += 1
    return choice


@_kernel
def _key(word: int, topic: int) -> int:
    return word << (WORD_SHIFT - TOPIC_SHIFT) | topic


@_kernel
def _home(key: int, mask: int) -> int:
    return (key * 0x2545F4914F6CDD1D) >> 32 & mask


@_kernel
def _place(table: Array, key: int) -> int:
    mask = len(table) - 1
    at = _home(key, mask)
    while table[at] >> TOPIC_SHIFT != key and table[at] != 0:
        at = (at + 1) & mask
    return at


@_kernel
def _add(table: Array, key: int, step: int) -> None:
    hole = _place(table, key)
    table[hole] = key << TOPIC_SHIFT | (table[hole] & COUNT_MASK) + step
    if table[hole] & COUNT_MASK:
        return
    # Close the gap, so that no later entry is cut off from its home.
    mask = len(table) - 1
    at = (hole + 1) & mask
    while table[at] != 0:
        if (at - _home(table[at] >> TOPIC_SHIFT, mask)) & mask >= (at - hole) & mask:
            table[hole] = table[at]
            hole = at
        at = (at + 1) & mask
    table[hole] = 0


@_kernel
def count(table: Array, words: Array, topics: Array, steps: Array) -> None:
    for token in range(len(words)):
        _add(table, _key(words[token], topics[token]), steps[token])


@_kernel
def sweep_tokens(
    files: Array,
    starts: Array,
    words: Array,
    vectors: Array,
    on_starts: Array,
    on_vector: Array,
    on_topic: Array,
    first_twin: Array,
    next_twin: Array,
    selector: Array,
    held: Array,
    vector_size: Array,
    table: Array,
    topic_size: Array,
    priors: Priors,
    smoothing: float,
    sweeps: int,
    random: Array,
) -> None:
    """Draw each token's topic among those on in its vector, then its vector among those with that topic on.

    Twins are the selectors of one topic in one file, linked in order of vector. `held` counts each selector's tokens.
    """
    alpha, eta, a, c = priors.alpha, priors.eta, priors.a, priors.c
    inverse = np.empty(priors.topics)
    for topic in range(priors.topics):
        inverse[topic] = 1 / (topic_size[topic] + smoothing)
    widest = 0
    for file in range(len(vectors) - 1):
        widest = max(widest, vectors[file + 1] - vectors[file])
    cumulative = np.empty(max(priors.topics, widest))
    share = np.zeros(widest, np.int64)

    # A file has all of its sweeps in a row, while its counts are in the processor's cache.
    for turn in range((len(files) - 1) * sweeps):
        file = turn // sweeps
        base, last = vectors[file], vectors[file + 1] - 1
        for statement in range(files[file], files[file + 1]):
            start, end = starts[statement], starts[statement + 1]
            for token in range(start, end):
                share[on_vector[selector[token]] - base] += 1
            for token in range(start, end):
                mine = selector[token]
                vector, topic, word = on_vector[mine], on_topic[mine], words[token]
                held[mine] -= 1

                first, choices = on_starts[vector], on_starts[vector + 1] - on_starts[vector]
                if choices > 1:
                    total = 0.0
                    for choice in range(choices):
                        other = on_topic[first + choice]
                        seen = table[_place(table, _key(word, other))] & COUNT_MASK
                        if other == topic:
                            likelihood = (seen - 1 + eta) / (topic_size[topic] - 1 + smoothing)
                        else:
                            likelihood = (seen + eta) * inverse[other]
                        total += (held[first + choice] + alpha) * likelihood
                        cumulative[choice] = total
                    mine = first + _pick(cumulative, choices, _uniform(random) * total)
                    if on_topic[mine] != topic:
                        for changed, step in ((topic, -1), (on_topic[mine], 1)):
                            _add(table, _key(word, changed), step)
                            topic_size[changed] += step
                            inverse[changed] = 1 / (topic_size[changed] + smoothing)

                twin = first_twin[mine]
                if next_twin[twin] >= 0:
                    vector_size[vector] -= 1
                    share[vector - base] -= 1
                    later, stick, reached, total, choices = end - start - 1, 1.0, base, 0.0, 0
                    while twin >= 0:
                        other = on_vector[twin]
                        while reached < other:
                            here = share[reached - base]
                            stick *= (c + later - here) / (a + c + later)
                            later -= here
                            reached += 1
                        stop = 1.0 if other == last else (a + share[other - base]) / (a + c + later)
                        on = on_starts[other + 1] - on_starts[other]
                        total += stick * stop * (held[twin] + alpha) / (vector_size[other] + alpha * on)
                        cumulative[choices] = total
                        choices += 1
                        twin = next_twin[twin]
                    mine = first_twin[mine]
                    for _choice in range(_pick(cumulative, choices, _uniform(random) * total)):
                        mine = next_twin[mine]
                    vector_size[on_vector[mine]] += 1
                    share[on_vector[mine] - base] += 1

                held[mine] += 1
                selector[token] = mine
            for token in range(start, end):
                share[on_vector[selector[token]] - base] = 0


@_kernel
def link_twins(on_bounds: Array, on_topic: Array, first_twin: Array, next_twin: Array, latest: Array) -> None:
    """File d holds selectors `on_bounds[d]:on_bounds[d + 1]`. `next_twin` and `latest` arrive filled with -1."""
    for file in range(len(on_bounds) - 1):
        for on in range(on_bounds[file], on_bounds[file + 1]):
            before = latest[on_topic[on]]
            first_twin[on] = on
            if before >= on_bounds[file]:
                first_twin[on] = first_twin[before]
                next_twin[before] = on
            latest[on_topic[on]] = on


@_kernel
def _next_candidate(hazard: Array, start: int, random: Array) -> int:
    """The first topic from `start` on whose coin, with chance pi, comes up; the number of topics if none does."""
    point = hazard[start] - math.log(1 - _uniform(random))
    low, high = start, len(hazard) - 1
    if point >= hazard[high]:
        return high
    while high - low > 1:
        middle = (low + high) // 2
        if hazard[middle] <= point:
            low = middle
        else:
            high = middle
    return low


@_kernel
def sweep_selectors(
    on_starts: Array,
    on_topic: Array,
    held: Array,
    vector_size: Array,
    pi: Array,
    hazard: Array,
    alpha: float,
    random: Array,
    drawn: Array,
    moved: Array,
) -> int:
    """Draw every unused selector given pi, without visiting those that stay off.

    A selector that is off turns on with a chance of at most pi. So coins with chance pi propose candidates, found by
    skipping along their cumulative hazard, and each is kept with the ratio of the two chances. The new selectors go to
    `drawn` as vector * topics + topic, and `moved` tells where each old one went. Returns how many there are, which
    may be more than `drawn` could take.
    """
    topics, size = len(pi), 0
    for vector in range(len(vector_size)):
        old, end, tokens = on_starts[vector], on_starts[vector + 1], vector_size[vector]
        on = end - old
        candidate = _next_candidate(hazard, 0, random)
        while old < end or candidate < topics:
            was_on = old < end and on_topic[old] <= candidate
            topic = on_topic[old] if was_on else candidate
            stays = was_on and held[old] > 0
            if not stays:
                on -= was_on
                if tokens == 0:
                    cost = 1.0
                elif alpha == 1:
                    cost = on / (on + tokens)
                else:
                    without, with_it = alpha * on, alpha * (on + 1)
                    gain = math.lgamma(with_it) + math.lgamma(without + tokens)
                    cost = math.exp(gain - math.lgamma(without) - math.lgamma(with_it + tokens))
                chance = cost / (pi[topic] * cost + 1 - pi[topic])
                stays = _uniform(random) < (chance * pi[topic] if was_on else chance)
                on += stays
            if was_on:
                moved[old] = size
                old += 1
            if stays:
                if size < len(drawn):
                    drawn[size] = vector * topics + topic
                size += 1
            if topic == candidate:
                candidate = _next_candidate(hazard, topic + 1, random)
    return size


@_kernel
def _dot(first: Array, second: Array) -> float:
    """In four running sums, which need not wait for each other. `np.dot` would start BLAS and its threads."""
    whole = len(first) & -4
    a = b = c = d = 0.0
    for at in range(0, whole, 4):
        a, b = a + first[at] * second[at], b + first[at + 1] * second[at + 1]
        c, d = c + first[at + 2] * second[at + 2], d + first[at + 3] * second[at + 3]
    return float(a + b + c + d + (first[whole:] * second[whole:]).sum())


@_kernel
def _reweigh(topic: int, size: float, weight: float, falling: Array, smooth: Array, weights: Array) -> None:
    """Keep `falling[n, k]` = 1 / (size * (size + 1) * ... n factors), and `smooth[n]` its weighted sum over topics."""
    product = 1.0
    for length in range(1, len(smooth)):
        product *= 1 / (size + length - 1)
        smooth[length] += weight * product - weights[topic] * falling[length, topic]
        falling[length, topic] = product
    weights[topic] = weight


@_kernel
def sweep_statements(
    files: Array,
    starts: Array,
    words: Array,
    label: Array,
    list_starts: Array,
    list_ends: Array,
    list_topic: Array,
    list_count: Array,
    topic_size: Array,
    longest: int,
    eta: float,
    smoothing: float,
    random: Array,
) -> None:
    """The seed: draw one topic for each whole statement. A label of -1 is not yet counted; no word may repeat.

    Each word lists the topics that hold it. A topic's weight is split into what it has with no word in common, whose
    sum over topics is kept up to date, and the extra from shared words, which only the listed topics have.
    """
    topics = len(topic_size)
    falling, smooth, weights = np.zeros((longest + 1, topics)), np.zeros(longest + 1), np.zeros(topics)
    for topic in range(topics):
        _reweigh(topic, topic_size[topic] + smoothing, 1.0, falling, smooth, weights)
    boost, touched, cumulative = np.zeros(topics), np.empty(topics + 1, np.uint32), np.empty(topics)
    per_count = 1 / eta

    for file in range(len(files) - 1):
        for statement in range(files[file], files[file + 1]):
            if label[statement] >= 0:
                weights[label[statement]] += 1
        for length in range(1, longest + 1):
            smooth[length] = _dot(weights, falling[length])

        for statement in range(files[file], files[file + 1]):
            start, end, old = starts[statement], starts[statement + 1], label[statement]
            length = end - start
            if length == 0:
                continue
            # Unsigned indices spare these loops numba's checks for negative ones.
            shared = np.uint64(0)
            for token in range(start, end):
                for place in range(np.uint64(list_starts[words[token]]), np.uint64(list_ends[words[token]])):
                    other = list_topic[place]
                    touched[shared] = other
                    shared += np.uint64(boost[other] == 0)
                    boost[other] = max(boost[other], 1.0) * (1 + (list_count[place] - (other == old)) * per_count)

            # Most statements stay put, so the old topic's terms are only corrected here and not yet changed.
            own, rest = 0.0, smooth[length]
            if old >= 0:
                own = weights[old] - 1
                for step in range(length):
                    own /= topic_size[old] - length + smoothing + step
                rest += own - weights[old] * falling[length, old]
            total, inverse = 0.0, falling[length]
            for choice in range(shared):
                other = touched[choice]
                total += (own if other == old else weights[other] * inverse[other]) * (boost[other] - 1)
                cumulative[choice] = total
                boost[other] = 0

            point = _uniform(random) * (total + max(rest, 0.0))
            if point < total:
                new = touched[_pick(cumulative, int(np.int64(shared)), point)]
            else:
                total = 0.0
                for topic in range(topics):
                    total += own if topic == old else weights[topic] * falling[length, topic]
                    cumulative[topic] = total
                new = _pick(cumulative, topics, _uniform(random) * total)
            if new == old:
                continue

            label[statement] = new
            for step in (-1, 1):
                topic = old if step < 0 else new
                if topic < 0:
                    continue
                topic_size[topic] += step * length
                _reweigh(topic, topic_size[topic] + smoothing, weights[topic] + step, falling, smooth, weights)
                for token in range(start, end):
                    word = words[token]
                    entry = list_starts[word]
                    while entry < list_ends[word] and list_topic[entry] != topic:
                        entry += 1
                    if entry == list_ends[word]:
                        list_topic[entry], list_count[entry] = topic, 0
                        list_ends[word] += 1
                    list_count[entry] += step
                    if list_count[entry] == 0:
                        list_ends[word] -= 1
                        list_topic[entry], list_count[entry] = list_topic[list_ends[word]], list_count[list_ends[word]]

        for topic in range(topics):
            weights[topic] = 1.0
