"""A whole fit, and the topics of text that comes after it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from tacit.common.arrays import Floats, Ints, spans
from tacit.common.progress import Progress, silent
from tacit.topics.state import Assignment, Priors, Tokens

if TYPE_CHECKING:
    from tacit.topics.sampler import Sampler

SEED_SWEEPS = 30
SWEEPS = 100
_FOLDS = 8
CHOICES_A_SWEEP = 10_000_000
"""Topics weighed, over all tokens. A very long file has many in each vector, so past this there are fewer sweeps."""


def fit(sampler: Sampler, tokens: Tokens, sweeps: int = SWEEPS, progress: Progress = silent) -> Assignment:
    """The chain mixes slowly, so its start decides the result: it starts from one topic for each statement."""
    assignment = hand_over(tokens, sampler.priors, sampler.seed(tokens, SEED_SWEEPS, progress=progress))
    sampler.add(assignment)
    return sampler.sweep(assignment, affordable(assignment, sweeps), progress)


def affordable(assignment: Assignment, sweeps: int) -> int:
    choices = int(np.bincount(assignment.on_vector)[assignment.on_vector[assignment.selector]].sum())
    return sweeps * CHOICES_A_SWEEP // max(choices, CHOICES_A_SWEEP)


def hand_over(tokens: Tokens, priors: Priors, label: Ints, topic: Ints | None = None) -> Assignment:
    """Each file deals its statements' labels to its vectors, the commonest first. A token's topic defaults to that."""
    sizes, width = np.diff(tokens.starts), priors.topics
    label, file, sizes = label[sizes > 0], tokens.file_of_statement()[sizes > 0], sizes[sizes > 0]
    pairs, pair, statements = np.unique(file * width + label, return_inverse=True, return_counts=True)
    owner = pairs // width
    rank = np.empty(len(pairs), np.int32)
    rank[np.lexsort((-statements, owner))] = np.arange(len(pairs)) - np.searchsorted(owner, owner)
    vector = np.repeat(rank[pair] % priors.vectors, sizes)
    return Assignment.of(tokens, priors, vector, np.repeat(label, sizes) if topic is None else topic)


def fold_in(start: Assignment, priors: Priors, likelihood: Callable[[Ints, Ints], Floats]) -> tuple[Ints, Ints, Floats]:
    """Tokens, topics and chances for new text, given each (word, topic)'s `likelihood` in a finished fit.

    This is the sampler's draw of topics in expectation. It has no chance in it and needs no compiled code.
    """
    vector = start.on_vector[start.selector]
    selector, token = spans(np.searchsorted(start.on_vector, vector), np.searchsorted(start.on_vector, vector, "right"))
    fits = likelihood(start.tokens.words[token], start.on_topic[selector])
    chance = (selector == start.selector[token]).astype(np.float64)
    for _ in range(_FOLDS):
        weight = (np.bincount(selector, chance)[selector] - chance + priors.alpha) * fits
        chance = weight / np.bincount(token, weight)[token]
    return token, start.on_topic[selector], chance
