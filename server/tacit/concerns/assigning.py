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
CHAINS, _SAMPLES, SWEEPS = 6, 2, 5
"""The sampler mixes slowly, so several short chains are averaged. Each gives samples that are `SWEEPS` apart."""
REACH, DECAY = 4, 0.6
"""Of a statement's neighbours."""
_SEED_SWEEPS = 12
_VECTORS = 4
_LONGEST_DOCUMENT = 40
"""Statements. A token costs as much as its vector has topics, so longer functions and prose are cut up."""
_UBIQUITOUS_SHARE, _UBIQUITOUS_FLOOR = 0.01, 200
"""A word in more than that share of the statements, and more than this many, tells nothing about any of them."""
_VOTES_FOR_NONE = 0.25


class Assigned(NamedTuple):
    tokens: Matrix
    """Statements by seeds: how many of its tokens each has in that seed's topic, on average."""
    sizes: Ints
    """The tokens of each statement."""
    free: Ints
    """The free topic that fits each statement as a whole."""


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
        free = np.maximum(best_in_rows(fits, 1)[:, 0], 0)
        start = _start(corpus, self.seeds, _votes(corpus, self.seeds), tokens, priors, free, 0)
        token, topic, chance = fitting.fold_in(
            start, priors, lambda word, topic: (picked(self.counts, word, topic) + self.eta) / size[topic]
        )
        shares = _shares(corpus, self.seeds, tokens.statement_of_token()[token], topic, chance)
        return Assigned(shares, np.diff(tokens.starts), free)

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
    corpus: Corpus, seeds: Seeds, progress: Progress, seed: int, free: int | None, sweeps: int = SWEEPS
) -> tuple[Topics, Assigned]:
    """With no `sweeps`, the tokens stay where they started."""
    from tacit.topics.sampler import Sampler

    tied = np.flatnonzero(seeds.of_term >= 0)
    used = informative(corpus)
    words, vocabulary = corpus.tokens.keeping(used[corpus.tokens.words]), int(used.sum())
    priors = default_priors(len(words.words), vocabulary, free)
    labels = np.maximum(Sampler(priors, vocabulary, seed).seed(words, _SEED_SWEEPS, progress), 0)

    used[tied] = True
    tokens = corpus.tokens.keeping(used[corpus.tokens.words])
    priors = priors._replace(topics=len(seeds.weight) + priors.topics, vectors=_VECTORS)
    statement, votes = tokens.statement_of_token(), _votes(corpus, seeds)
    total = csr_array((corpus.size, len(seeds.weight)), dtype=np.float32)
    for chain in range(CHAINS):
        sampler = Sampler(priors, vocabulary, CHAINS * seed + chain)
        assignment = _start(corpus, seeds, votes, tokens, priors, labels, CHAINS * seed + chain)
        sampler.add(assignment)
        sampler.add_words(tied, seeds.of_term[tied], 2 * corpus.frequency[tied] + 1)
        for sample in range(_SAMPLES):
            progress("Fitting topics", chain * _SAMPLES + sample, CHAINS * _SAMPLES)
            assignment = sampler.sweep(assignment, sweeps)
            total += _shares(corpus, seeds, statement, assignment.topic_of_token(), np.ones(len(statement), np.float32))
    word, topic, count = sampler.word_counts()
    counts = csr_array((count, (word, topic)), shape=(corpus.width, priors.topics))
    return Topics(seeds, counts, priors.eta), Assigned(total / (CHAINS * _SAMPLES), np.diff(tokens.starts), labels)


def _votes(corpus: Corpus, seeds: Seeds) -> Matrix:
    """Statements by seeds: those that are said nearby, or have their home there."""
    says, home = seeds.mentions(corpus)
    votes = (corpus.window(REACH, DECAY) @ says + home).tocsr()
    votes.data = (votes.data * np.minimum(seeds.weight, 2)[votes.indices]) ** 2
    return votes


def _start(
    corpus: Corpus, seeds: Seeds, votes: Matrix, tokens: Tokens, priors: Priors, free: Ints, seed: int
) -> Assignment:
    """Each token draws one of the seeds by their votes, or else its statement's `free` topic."""
    statement, running = tokens.statement_of_token(), np.append(0, np.cumsum(votes.data, dtype=np.float64))
    low, high = running[votes.indptr[statement]], running[votes.indptr[statement + 1]]
    point = low + np.random.default_rng(seed).random(len(low)) * (high - low + _VOTES_FOR_NONE)
    drawn = np.append(votes.indices, 0)[np.searchsorted(running, point, "right") - 1]
    own = seeds.of_term.take(tokens.words, mode="clip")
    topic = np.select([own >= 0, point < high], [own, drawn], len(seeds.weight) + free[statement])
    leader = votes.argmax(axis=1) if votes.shape[1] and corpus.size else np.zeros(corpus.size, np.int32)
    starts, place = corpus.stretches[:-1], np.arange(corpus.size)
    documents = np.flatnonzero((place - np.repeat(starts, np.diff(corpus.stretches))) % _LONGEST_DOCUMENT == 0)
    return fitting.hand_over(tokens._replace(files=np.append(documents, corpus.size)), priors, leader, topic)


def _shares(corpus: Corpus, seeds: Seeds, statement: Ints, topic: Ints, share: Floats) -> Matrix:
    seeded = topic < len(seeds.weight)
    return csr_array((share[seeded], (statement[seeded], topic[seeded])), (corpus.size, len(seeds.weight)), np.float32)
