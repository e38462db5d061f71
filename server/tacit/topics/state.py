"""The state of the Subtle Topic Model, as arrays."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Ints, distinct, offsets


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
