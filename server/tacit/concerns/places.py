"""From the topics of tokens to the places of features and topics. No place depends on text outside its file."""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Ints
from tacit.concerns.assigning import DECAY, REACH, Assigned
from tacit.concerns.corpus import Corpus
from tacit.concerns.matrices import Matrix, as_sets, best_in_rows, keeping, picked, row_of_entry, rows_of, tally
from tacit.concerns.records import HOME, NEARBY, OUTPOST, PLACE
from tacit.concerns.seeds import Seeds

BELONGS = 0.12
"""The share of the tokens in and around a statement that puts it in a feature."""
_NOTICED = 0.03
_LONGEST_ASIDE = 10
_AT_HOME = 0.2
"""What a feature counts for in its own home, where nobody needs to be told of it."""


class Placed(NamedTuple):
    """Of one file."""

    places: np.ndarray
    nearby: np.ndarray


class Membership(NamedTuple):
    """Statements by concerns: the features, and then the topics."""

    members: Matrix
    home: Matrix
    share: Matrix
    """Of the tokens in and around it."""
    says: Matrix
    refers: Matrix
    """It says the feature's word, and beside it stands a name from the feature's home: no chance likeness."""


def membership(corpus: Corpus, seeds: Seeds, assigned: Assigned, topics: Ints, leading: Ints) -> Membership:
    """A statement is in one of the free `topics` if that fits it best, and it has two of the `leading` words."""
    window, features, (says, home) = corpus.window(REACH, DECAY), len(seeds.weight), seeds.mentions(corpus)
    share = (window @ assigned.tokens).tocsr()
    share.data /= (window @ (assigned.sizes + 1.0))[row_of_entry(share)]
    share = keeping(share, (share.data >= _NOTICED) & ~corpus.statements["prose"][row_of_entry(share)], share.data)

    statement = np.flatnonzero(np.isin(assigned.free, topics))
    topic = np.argsort(topics)[np.searchsorted(np.sort(topics), assigned.free[statement])]
    held = sum((words >= 0) * picked(corpus.holds, statement, words) for words in leading[topic].T)
    loose = rows_of(
        np.bincount(statement[held >= 2], minlength=corpus.size), features + topic[held >= 2], features + len(topics)
    )
    known = corpus.holds[:, : seeds.exports.shape[0]]
    refers = says.multiply(corpus.window(1, 1) @ (known @ seeds.exports)).tocsr()
    for matrix in (says, refers, home, share):
        matrix.resize(loose.shape)
    return Membership(as_sets(home + keeping(share, share.data >= BELONGS) + loose), home, share, says, refers)


def placed(corpus: Corpus, seeds: Seeds, found: Membership) -> dict[str, Placed]:
    by_concern = found.members.T.tocsr().sorted_indices()
    concern, statement = row_of_entry(by_concern), by_concern.indices
    at_home = picked(found.home, statement, concern) > 0
    stretch = np.repeat(np.arange(len(corpus.stretches) - 1), np.diff(corpus.stretches))[statement]
    is_topic = concern >= len(seeds.weight)
    starts = _changes(statement - np.arange(len(statement)), concern, at_home, stretch, statement * is_topic)
    first, count = statement[starts], np.diff(starts, append=len(statement))
    places = _runs(corpus, PLACE, first, count)
    places["concern"], places["statements"] = concern[starts], count
    places["role"] = np.where(at_home[starts], HOME, OUTPOST)
    places["function"] = corpus.definitions["line"][corpus.scope[first]]

    is_head = corpus.first_statement[corpus.scope[statement]] == statement
    refers = (picked(found.refers, statement, concern) > 0) & ~at_home & ~is_head
    ahead = np.append(np.flatnonzero(refers), len(refers))[np.append(0, np.cumsum(refers))[starts]] - starts
    places["focus"] = corpus.statements["line"][first + ahead * (ahead < count)]
    # A lens is for a few statements in a function that is mostly about something else. Counting them by their words
    # makes every fit choose alike among its outposts.
    scope, scopes = corpus.scope[first], len(corpus.definitions)
    said, clear = (
        picked(tally(each.T.tocsr(), corpus.scope, scopes), concern[starts], scope)
        for each in (found.says, found.refers)
    )
    is_aside = (said > 1) & (said <= np.minimum(_LONGEST_ASIDE, np.bincount(corpus.scope)[scope] / 2))
    is_aside &= (ahead < count) & (places["function"] > 0)
    places["lens"] = np.where(is_topic[starts], 20, is_aside * 20 * np.sqrt(np.minimum(clear, 6)))

    score = found.share - (1 - _AT_HOME) * found.share.multiply(found.home)
    score.data *= seeds.weight[score.indices] ** 1.25
    best = best_in_rows(score, 2)
    edges = _changes(best[:, 0], best[:, 1], corpus.scope)
    nearby = _runs(corpus, NEARBY, edges, np.diff(edges, append=corpus.size))
    nearby["concerns"] = best[edges]
    any_best = best[edges, 0] >= 0
    parts = by_file(corpus, places, corpus.file[first]), by_file(corpus, nearby[any_best], corpus.file[edges[any_best]])
    return dict(zip(corpus.paths, map(Placed, *parts), strict=True))


def by_file(corpus: Corpus, rows: np.ndarray, file: Ints) -> list[np.ndarray]:
    order = np.lexsort((rows["line"], file))
    rows, bounds = rows[order], np.searchsorted(file[order], np.arange(len(corpus.paths) + 1))
    return [rows[start:end] for start, end in pairwise(bounds.tolist())]


def _changes(*columns: Ints | Flags) -> Ints:
    """The rows that differ from the one before, and the first."""
    return np.flatnonzero(np.any([np.diff(column.astype(np.int64), prepend=-(1 << 40)) for column in columns], axis=0))


def _runs(corpus: Corpus, dtype: np.dtype, first: Ints, count: Ints) -> np.ndarray:
    runs = np.zeros(len(first), dtype)
    runs["line"], runs["end_line"] = corpus.statements["line"][first], corpus.statements["end_line"][first + count - 1]
    return runs
