"""The Subtle Topic Model on code: one topic for each seed, and many free ones for all else.

A function is the model's document. A seed's word is tied to its topic; any other token only starts there or in a free
topic, and the sampler decides where it stays.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tacit.common.arrays import Flags, Floats, Ints
from tacit.common.progress import Progress
from tacit.concerns.corpus import Corpus
from tacit.concerns.matrices import Matrix, best_in_rows, keeping, picked, row_of_entry
from tacit.concerns.seeds import Seeds
from tacit.topics import fitting
from tacit.topics.state import Assignment, Priors, Tokens

TOKENS_A_TOPIC = 50
FEWEST_TOPICS, MOST_TOPICS = 100, 4000
SAMPLES = 12
"""Five sweeps apart, after three more that are not counted."""
REACH, DECAY = 4, 0.6
"""Of a statement's neighbours."""
_BURN_IN = 3
_SEED_SWEEPS = 12
_VECTORS = 4
_UBIQUITOUS_SHARE, _UBIQUITOUS_FLOOR = 0.01, 200
"""A word in more than that share of the statements, and more than this many, tells nothing about any of them."""
_VOTES_FOR_NONE = 0.25


class Assigned(NamedTuple):
    tokens: Matrix
    """Statements by topics, those of the seeds first: how many of its tokens each has there, on average."""
    sizes: Ints
    """The tokens of each statement."""


@dataclass(frozen=True)
class Topics:
    seeds: Seeds
    counts: Matrix
    """Terms by topics. A term with no counts is not part of the model."""
    eta: float

    def assign(self, corpus: Corpus) -> Assigned:
        """For text that came after the fit."""
        known = np.append(np.diff(self.counts.indptr) > 0, False)
        tokens = corpus.tokens.keeping(known.take(corpus.tokens.words, mode="clip"))
        seeded, size = len(self.seeds.weight), self._size
        held = csr_array((np.ones(len(tokens.words)), tokens.words, tokens.starts), (corpus.size, len(known) - 1))
        fits = held @ self._affinity
        fits.data -= np.diff(tokens.starts)[row_of_entry(fits)] * np.log(size[seeded + fits.indices])
        priors = Priors(len(size), self.eta, vectors=_VECTORS)
        start = _start(corpus, self.seeds, tokens, priors, np.maximum(best_in_rows(fits, 1)[:, 0], 0), 0)
        token, topic, chance = fitting.fold_in(
            start, priors, lambda word, topic: (picked(self.counts, word, topic) + self.eta) / size[topic]
        )
        return _assigned(tokens, priors, token, topic, chance)

    @cached_property
    def _size(self) -> Floats:
        size: Floats = self.counts.sum(axis=0) + 20.0
        return size

    @cached_property
    def _affinity(self) -> Matrix:
        free = self.counts[:, len(self.seeds.weight) :]
        return keeping(free, free.data > 0, np.log1p(free.data / self.eta))


def default_priors(tokens: int, vocabulary: int, topics: int | None = None) -> Priors:
    return Priors(topics or min(max(tokens // TOKENS_A_TOPIC, FEWEST_TOPICS), MOST_TOPICS), 20 / max(vocabulary, 20))


def informative(corpus: Corpus) -> Flags:
    """Words that recur, but not everywhere."""
    most = max(_UBIQUITOUS_FLOOR, _UBIQUITOUS_SHARE * corpus.size)
    return (corpus.frequency > 1) & (corpus.frequency <= most) & ~corpus.is_phrase


def fit_topics(
    corpus: Corpus, seeds: Seeds, progress: Progress, seed: int, free: int | None, samples: int = SAMPLES
) -> tuple[Topics, Assigned]:
    """With no `samples`, the tokens stay where they started."""
    from tacit.topics.sampler import Sampler

    tied = np.flatnonzero(seeds.of_term >= 0)
    used = informative(corpus)
    words, vocabulary = corpus.tokens.keeping(used[corpus.tokens.words]), int(used.sum())
    priors = default_priors(len(words.words), vocabulary, free)
    labels = np.maximum(Sampler(priors, vocabulary, seed).seed(words, _SEED_SWEEPS, progress), 0)

    used[tied] = True
    tokens = corpus.tokens.keeping(used[corpus.tokens.words])
    priors = priors._replace(topics=len(seeds.weight) + priors.topics, vectors=_VECTORS)
    sampler, assignment = Sampler(priors, vocabulary, seed), _start(corpus, seeds, tokens, priors, labels, seed)
    sampler.add(assignment)
    sampler.add_words(tied, seeds.of_term[tied], 2 * corpus.frequency[tied] + 1)
    token, total = np.arange(len(tokens.words)), _assigned(tokens, priors, *np.zeros((3, 0), np.int32)).tokens
    for done in range(_BURN_IN + samples if samples else 1):
        progress("Fitting topics", done, _BURN_IN + samples)
        assignment = sampler.sweep(assignment, 5 * bool(samples))
        if done >= _BURN_IN or not samples:
            share = np.full(len(token), 1 / max(samples, 1))
            total += _assigned(tokens, priors, token, assignment.topic_of_token(), share).tokens
    word, topic, count = sampler.word_counts()
    counts = csr_array((count, (word, topic)), shape=(corpus.width, priors.topics))
    return Topics(seeds, counts, priors.eta), Assigned(total, np.diff(tokens.starts))


def _start(corpus: Corpus, seeds: Seeds, tokens: Tokens, priors: Priors, free: Ints, seed: int) -> Assignment:
    """Seeds that are said nearby or have their home here vote, and each token draws one of them or its free topic."""
    says, home = seeds.mentions(corpus)
    votes = (corpus.window(REACH, DECAY) @ says + home).tocsr()
    votes.data = (votes.data * np.minimum(seeds.weight, 2)[votes.indices]) ** 2
    statement, running = tokens.statement_of_token(), np.append(0, np.cumsum(votes.data, dtype=np.float64))
    low, high = running[votes.indptr[statement]], running[votes.indptr[statement + 1]]
    point = low + np.random.default_rng(seed).random(len(low)) * (high - low + _VOTES_FOR_NONE)
    drawn = np.append(votes.indices, 0)[np.searchsorted(running, point, "right") - 1]
    own = seeds.of_term.take(tokens.words, mode="clip")
    topic = np.select([own >= 0, point < high], [own, drawn], len(seeds.weight) + free[statement])
    leader = best_in_rows(votes, 1)[:, 0] % priors.topics
    return fitting.hand_over(tokens._replace(files=corpus.stretches), priors, leader, topic)


def _assigned(tokens: Tokens, priors: Priors, token: Ints, topic: Ints, share: Floats) -> Assigned:
    shape = len(tokens.starts) - 1, priors.topics
    found = csr_array((share.astype(np.float32), (tokens.statement_of_token()[token], topic)), shape)
    return Assigned(found, np.diff(tokens.starts))
