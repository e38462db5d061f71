"""A whole fit, and the revision of one file in it."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Ints, no_ints, offsets, spans
from tacit.common.progress import Progress, silent
from tacit.topics.sampler import Sampler
from tacit.topics.state import Assignment, Priors, Tokens

SEED_SWEEPS = 30
SWEEPS = 100
REVISION_SWEEPS = 10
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


def hand_over(tokens: Tokens, priors: Priors, label: Ints) -> Assignment:
    """Each file deals its topics to its vectors, the commonest first."""
    sizes = np.diff(tokens.starts)
    label, file, sizes = label[sizes > 0], tokens.file_of_statement()[sizes > 0], sizes[sizes > 0]
    pairs, pair, statements = np.unique(file * priors.topics + label, return_inverse=True, return_counts=True)
    owner = pairs // priors.topics
    rank = np.empty(len(pairs), np.int32)
    rank[np.lexsort((-statements, owner))] = np.arange(len(pairs)) - np.searchsorted(owner, owner)
    return Assignment.of(tokens, priors, np.repeat(rank[pair] % priors.vectors, sizes), np.repeat(label, sizes))


def revise(sampler: Sampler, old: Assignment, tokens: Tokens, origin: Ints) -> Assignment:
    """Replace one file. `origin` gives each statement's number in `old`, which has the same tokens, or -1 if new."""
    priors, statement = sampler.priors, tokens.statement_of_token()
    kept, sources = origin[statement] >= 0, origin[origin >= 0]
    selector = old.selector[spans(old.tokens.starts[sources], old.tokens.starts[sources + 1])[0]]
    vectors = max(min(len(origin), priors.vectors), 1)
    vector, topic = np.zeros((2, len(statement)), np.int64)
    vector[kept], topic[kept] = old.on_vector[selector] % vectors, old.on_topic[selector]
    survivors = Assignment.of(tokens.keeping(kept), priors, vector[kept], topic[kept])
    sampler.remove(old)
    sampler.add(survivors)
    if kept.all():
        return survivors

    topic[~kept] = sampler.seed(tokens.keeping(~kept), 3, survivors.labels())[statement[~kept]]
    held = np.zeros((priors.topics, vectors), np.int64)
    np.add.at(held, (topic[kept], vector[kept]), 1)
    load, home = held.sum(axis=0), held.argmax(axis=1)
    arrivals = np.bincount(topic[~kept], minlength=priors.topics)
    for newcomer in np.flatnonzero((arrivals > 0) & ~held.any(axis=1)):
        home[newcomer] = load.argmin()
        load[home[newcomer]] += arrivals[newcomer]
    vector[~kept] = home[topic[~kept]]
    assignment = Assignment.of(tokens, priors, vector, topic)
    sampler.remove(survivors)
    sampler.add(assignment)
    return sampler.sweep(assignment, affordable(assignment, REVISION_SWEEPS))


def empty_file() -> Assignment:
    nothing = no_ints()
    return Assignment(Tokens(offsets([0]), offsets([]), nothing), offsets([0]), nothing, nothing, nothing)
