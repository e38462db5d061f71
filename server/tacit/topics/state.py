"""The state of the Subtle Topic Model, as arrays."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Ints, distinct, no_ints, offsets


class Priors(NamedTuple):
    topics: int
    eta: float
    """Of a topic's words."""
    alpha: float = 1.0
    """Of the topics that are on in a vector."""
    a: float = 0.1
    c: float = 1.0
    """Of the stick that a statement breaks to share itself among its file's vectors."""
    mu: float = 1.0
    delta: float = 100.0
    """Of how often a topic is on."""
    vectors: int = 32
    """A file has one for each statement, up to this many. One gives the focused topic model."""


class Tokens(NamedTuple):
    """File d holds statements `files[d]:files[d + 1]`, and statement s holds `words[starts[s]:starts[s + 1]]`."""

    files: Ints
    starts: Ints
    words: Ints

    def statement_of_token(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    def file_of_statement(self) -> Ints:
        return np.repeat(np.arange(len(self.files) - 1), np.diff(self.files))

    def keeping(self, kept: Flags) -> Tokens:
        """Only the flagged tokens. Statements keep their numbers, even if that leaves them empty."""
        return Tokens(self.files, offsets(kept.view(np.uint8))[self.starts], self.words[kept])

    @staticmethod
    def joined(parts: Sequence[Tokens]) -> Tokens:
        files, starts = _chained([part.files for part in parts]), _chained([part.starts for part in parts])
        return Tokens(files, starts, _joined([part.words for part in parts]))

    def split(self) -> list[Tokens]:
        return [
            Tokens(np.array([0, end - first]), starts - starts[0], self.words[starts[0] : starts[-1]])
            for first, end in pairwise(self.files.tolist())
            for starts in [self.starts[first : end + 1]]
        ]


class Assignment(NamedTuple):
    """Only selectors that are on are stored. A token points at one, which tells both its vector and its topic."""

    tokens: Tokens
    vectors: Ints
    """File d holds vectors `vectors[d]:vectors[d + 1]`."""
    on_vector: Ints
    on_topic: Ints
    """The selectors that are on, sorted by vector and then topic."""
    selector: Ints
    """Of each token."""

    @staticmethod
    def of(tokens: Tokens, priors: Priors, vector: Ints, topic: Ints) -> Assignment:
        """From each token's topic and its vector, numbered within its file. Just the selectors in use are on."""
        vectors = offsets(np.minimum(np.diff(tokens.files), priors.vectors))
        wanted = (np.repeat(vectors[:-1], np.diff(tokens.starts[tokens.files])) + vector) * priors.topics + topic
        on = distinct(wanted)
        selector = np.searchsorted(on, wanted)
        on_vector, on_topic = np.divmod(on, priors.topics)
        return Assignment(tokens, vectors, *(each.astype(np.int32) for each in (on_vector, on_topic, selector)))

    @staticmethod
    def joined(parts: Sequence[Assignment]) -> Assignment:
        vectors = _chained([part.vectors for part in parts])
        first_vector = offsets([part.vectors[-1] for part in parts]).tolist()
        first_on = offsets([len(part.on_topic) for part in parts]).tolist()
        return Assignment(
            Tokens.joined([part.tokens for part in parts]),
            vectors,
            _joined([part.on_vector + first for part, first in zip(parts, first_vector, strict=False)]),
            _joined([part.on_topic for part in parts]),
            _joined([part.selector + first for part, first in zip(parts, first_on, strict=False)]),
        )

    def split(self) -> list[Assignment]:
        vectors = self.vectors.tolist()
        on = np.searchsorted(self.on_vector, self.vectors).tolist()
        token = self.tokens.starts[self.tokens.files].tolist()
        return [
            Assignment(
                tokens,
                np.array([0, vectors[d + 1] - vectors[d]]),
                self.on_vector[on[d] : on[d + 1]] - vectors[d],
                self.on_topic[on[d] : on[d + 1]],
                self.selector[token[d] : token[d + 1]] - on[d],
            )
            for d, tokens in enumerate(self.tokens.split())
        ]

    def topic_of_token(self) -> Ints:
        return self.on_topic[self.selector]

    def labels(self) -> Ints:
        """For each statement, the topic that holds at least half of its tokens, or -1."""
        statement = self.tokens.statement_of_token()
        width = int(self.on_topic.max(initial=0)) + 1
        pairs, held = np.unique(statement * width + self.topic_of_token(), return_counts=True)
        owner, topic = np.divmod(pairs, width)
        sizes = np.diff(self.tokens.starts)
        labels = np.full(len(sizes), -1, np.int32)
        leads = 2 * held >= sizes[owner]
        labels[owner[leads]] = topic[leads]
        return labels


def _joined(arrays: Sequence[Ints]) -> Ints:
    return np.concatenate([no_ints(), *arrays])


def _chained(bounds: Sequence[Ints]) -> Ints:
    """Offset arrays laid end to end."""
    firsts = offsets([each[-1] for each in bounds]).tolist()
    return np.concatenate([[0], *(each[1:] + first for each, first in zip(bounds, firsts, strict=False))])
