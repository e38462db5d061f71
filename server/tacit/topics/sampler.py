"""Gibbs sampling for the Subtle Topic Model (Das, Bhattacharya, Bhattacharyya and Gopinath, ICML 2013)."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Ints, offsets
from tacit.common.progress import Progress, silent
from tacit.topics import kernels
from tacit.topics.state import Assignment, Priors, Tokens

SWEEPS_A_SELECTOR_PASS = 5
"""Any schedule is exact, and selectors change slowly."""


class Sampler:
    """The counts that files share. An assignment is added to them, and then swept any number of times."""

    def __init__(self, priors: Priors, vocabulary: int, seed: int) -> None:
        self.priors = priors
        self.vocabulary = vocabulary
        self.topic_size = np.zeros(priors.topics, np.int64)
        self.times_on = np.zeros(priors.topics, np.int64)
        self.vectors = 0
        self._table = np.zeros(16, np.int64)
        self._generator = np.random.default_rng(seed)
        self._random = self._generator.integers(1 << 63, size=1, dtype=np.uint64)

    @property
    def smoothing(self) -> float:
        return max(self.vocabulary, 1) * self.priors.eta

    def add(self, assignment: Assignment) -> None:
        self.add_words(assignment.tokens.words, assignment.topic_of_token(), np.ones_like(assignment.selector))
        self.times_on += np.bincount(assignment.on_topic, minlength=self.priors.topics)
        self.vectors += int(assignment.vectors[-1])

    def add_words(self, words: Ints, topics: Ints, counts: Ints) -> None:
        """Counts that belong to no token are a prior, which ties a word to a topic."""
        self._make_room(len(words))
        kernels.count(self._table, *(each.astype(np.int32) for each in (words, topics, counts)))
        self.topic_size += np.bincount(topics, counts, self.priors.topics).astype(np.int64)

    def word_counts(self) -> tuple[Ints, Ints, Ints]:
        """Word, topic and count, for each pair that occurs."""
        return _unpacked(self._table[self._table != 0])

    def sweep(self, assignment: Assignment, sweeps: int, progress: Progress = silent) -> Assignment:
        """Resample an assignment that was added. Any other keeps its topics, but counts as evidence."""
        tokens, topics = assignment.tokens, self.priors.topics
        self._make_room(len(tokens.words))
        for done in range(0, sweeps, SWEEPS_A_SELECTOR_PASS):
            progress("Fitting topics", done, sweeps)
            assignment = self._draw_selectors(assignment)
            _, vectors, on_vector, on_topic, selector = assignment
            on_starts, held, vector_size = _tallies(assignment)
            first_twin, next_twin = np.empty_like(on_topic), np.full_like(on_topic, -1)
            kernels.link_twins(on_starts[vectors], on_topic, first_twin, next_twin, np.full(topics, -1))
            kernels.sweep_tokens(
                *(*tokens, vectors, on_starts, on_vector, on_topic),
                *(first_twin, next_twin, selector, held, vector_size, self._table, self.topic_size),
                *(self.priors, self.smoothing, min(SWEEPS_A_SELECTOR_PASS, sweeps - done), self._random),
            )
        return assignment

    def seed(self, tokens: Tokens, sweeps: int, progress: Progress = silent) -> Ints:
        """One topic for each statement, from empty counts."""
        label = np.full(len(tokens.starts) - 1, -1, np.int32)
        bounds = offsets(np.minimum(np.bincount(tokens.words), self.priors.topics))
        starts, ends = bounds[:-1], bounds[:-1].copy()
        list_topic, list_count = np.zeros(bounds[-1], np.uint32), np.zeros(bounds[-1], np.int32)
        topic_size, longest = np.zeros_like(self.topic_size), int(np.diff(tokens.starts).max(initial=0))
        for done in range(sweeps):
            progress("Grouping statements", done, sweeps)
            kernels.sweep_statements(
                *(*tokens, label, starts, ends, list_topic, list_count, topic_size),
                *(longest, self.priors.eta, self.smoothing, self._random),
            )
        return label

    def scatter(self, tokens: Tokens) -> Assignment:
        """The published start: any topic, and a vector from the prior."""
        size, stop = len(tokens.words), self.priors.a / (self.priors.a + self.priors.c)
        vectors = np.minimum(np.diff(tokens.files), self.priors.vectors)
        last = vectors[tokens.file_of_statement()[tokens.statement_of_token()]] - 1
        vector = np.minimum(self._generator.geometric(stop, size) - 1, last)
        return Assignment.of(tokens, self.priors, vector, self._generator.integers(self.priors.topics, size=size))

    def _make_room(self, tokens: int) -> None:
        """For each token to be a new pair."""
        needed = 2 * int(np.count_nonzero(self._table)) + tokens * 5 // 4 + 1
        if not needed < len(self._table) < 4 * needed:
            entries = self.word_counts()
            self._table = np.zeros(1 << needed.bit_length(), np.int64)
            kernels.count(self._table, *entries)

    def _draw_selectors(self, assignment: Assignment) -> Assignment:
        """Pi is drawn for this step and then forgotten. Given pi, vectors are independent."""
        priors = self.priors
        on = self.times_on + priors.mu * priors.delta / priors.topics
        pi = np.minimum(self._generator.beta(on, self.vectors - self.times_on + priors.delta), 1 - 1e-12)
        hazard = np.concatenate(([0.0], np.cumsum(-np.log1p(-pi))))
        on_starts, held, vector_size = _tallies(assignment)
        moved = np.empty_like(assignment.on_topic)
        drawn = np.empty(2 * len(moved), np.int64)
        while True:
            # A retry replays the same random numbers, or it would favour small outcomes.
            random = self._random.copy()
            arguments = on_starts, assignment.on_topic, held, vector_size, pi, hazard, priors.alpha, random
            size = kernels.sweep_selectors(*arguments, drawn, moved)
            if size <= len(drawn):
                break
            drawn = np.empty(size, np.int64)
        self._random = random
        on_vector, on_topic = (each.astype(np.int32) for each in np.divmod(drawn[:size], priors.topics))
        self.times_on += np.bincount(on_topic, minlength=priors.topics)
        self.times_on -= np.bincount(assignment.on_topic, minlength=priors.topics)
        return assignment._replace(on_vector=on_vector, on_topic=on_topic, selector=moved[assignment.selector])


def _tallies(assignment: Assignment) -> tuple[Ints, Ints, Ints]:
    """Where each vector's selectors start, and the tokens of each selector and of each vector."""
    on_starts = offsets(np.bincount(assignment.on_vector, minlength=assignment.vectors[-1]))
    held = np.bincount(assignment.selector, minlength=len(assignment.on_topic))
    return on_starts, held, np.diff(offsets(held)[on_starts])


def _unpacked(entries: Ints) -> tuple[Ints, Ints, Ints]:
    word, topic = entries >> kernels.WORD_SHIFT, entries >> kernels.TOPIC_SHIFT & kernels.TOPIC_MASK
    return word.astype(np.int32), topic.astype(np.int32), (entries & kernels.COUNT_MASK).astype(np.int32)
