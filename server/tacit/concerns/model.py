"""The topic model of a folder with the concerns drawn from it, and how both are fitted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tacit.common.arrays import Flags, Ints, distinct
from tacit.common.progress import Progress, silent
from tacit.concerns import catalogue
from tacit.concerns.catalogue import TOPIC, Catalogue
from tacit.concerns.corpus import Corpus
from tacit.concerns.idioms import find_idioms
from tacit.concerns.keywords import described
from tacit.concerns.matrices import Matrix, best_in_rows, jaccard, keeping, one_hot, row_of_entry, row_sums, sizes
from tacit.concerns.themes import find_themes, parents
from tacit.concerns.worth import choose_lenses
from tacit.topics.state import Assignment, Priors, Tokens

if TYPE_CHECKING:
    from tacit.topics.sampler import Sampler

TOKENS_A_TOPIC = 50
FEWEST_TOPICS, MOST_TOPICS = 100, 4000
CONCERNS_A_STATEMENT = 1.75
"""On average, at most. Themes get what room idioms and topics leave."""
REFIT_SHARE = 0.2
_SMALLEST_TOPIC = 3
_LEADING_WORDS = 3


@dataclass
class Model:
    corpus: Corpus
    priors: Priors
    assignments: dict[str, Assignment]
    labels: Ints
    """Each statement's topic when it was fitted or written. Later sweeps move its tokens, but not this."""
    entries: Catalogue
    found: Matrix
    """Entries by their statements."""
    next_id: int
    drift: int = 0
    """Statements that came or went since the fit."""
    sampler: Sampler | None = None
    """The live counts. They are not stored, so that merely reading a model does not load numba."""

    @property
    def wants_refit(self) -> bool:
        return self.drift > REFIT_SHARE * self.corpus.size


def tokens_of(corpus: Corpus) -> Tokens:
    return corpus.tokens.keeping(corpus.telling[corpus.tokens.words])


def default_priors(tokens: int, vocabulary: int, topics: int | None = None) -> Priors:
    return Priors(topics or min(max(tokens // TOKENS_A_TOPIC, FEWEST_TOPICS), MOST_TOPICS), 20 / max(vocabulary, 20))


def fit(
    corpus: Corpus, progress: Progress = silent, seed: int = 0, topics: int | None = None, before: Model | None = None
) -> Model:
    """`before` is an earlier model of the same corpus, whose ids are carried over."""
    from tacit.topics import fitting
    from tacit.topics.sampler import Sampler

    tokens, vocabulary = tokens_of(corpus), int(corpus.telling.sum())
    sampler = Sampler(default_priors(len(tokens.words), vocabulary, topics), vocabulary, seed)
    assignment = fitting.fit(sampler, tokens, progress=progress)
    progress("Naming concerns", 0, 1)
    labels = labels_of(assignment)
    entries, found = draw_concerns(corpus, labels)
    if before:
        _carry_ids(before, entries, found)
    next_id = give_ids(entries, before.next_id if before else 1)
    entries["parent"] = parents(entries, found)
    assignments = dict(zip(corpus.paths, assignment.split(), strict=True))
    return Model(corpus, sampler.priors, assignments, labels, entries, found, next_id, sampler=sampler)


def draw_concerns(corpus: Corpus, labels: Ints) -> tuple[Catalogue, Matrix]:
    numbers = distinct(labels[labels >= 0])
    topics = statements_of(labels, numbers)
    idioms = find_idioms(corpus, topics, np.ones(corpus.width, np.bool_))
    entries = np.concatenate([idioms, loose_topics(corpus, labels, numbers, catalogue.members(idioms, corpus))])
    room = int(CONCERNS_A_STATEMENT * corpus.size) - catalogue.members(entries, corpus, labels).nnz
    entries = np.concatenate([entries, find_themes(corpus, topics, room)])
    found = catalogue.members(entries, corpus, labels)
    entries = described(corpus, entries, found)
    choose_lenses(corpus, entries, found)
    return entries, found


def labels_of(assignment: Assignment) -> Ints:
    """One word is no evidence of a topic."""
    return np.where(np.diff(assignment.tokens.starts) >= 2, assignment.labels(), -1).astype(np.int32)


def loose_topics(corpus: Corpus, labels: Ints, numbers: Ints, idioms: Matrix) -> Catalogue:
    """Entries for those of these topics that have not become an idiom.

    The model must put every statement somewhere, so only those that hold two of a topic's leading words are listed.
    """
    held = statements_of(labels, numbers) @ corpus.holds
    words = corpus.telling[held.indices] & ~corpus.is_name[held.indices] & (held.data > 1)
    entries = catalogue.blank(TOPIC, len(numbers))
    entries["topic"] = numbers
    entries["terms"][:, :_LEADING_WORDS] = best_in_rows(keeping(held, words, held.data), _LEADING_WORDS)
    entries["weights"] = 0.5
    found = catalogue.members(entries, corpus, labels)
    return entries[(sizes(found) >= _SMALLEST_TOPIC) & ~has_like(found, idioms)]


def statements_of(labels: Ints, topics: Ints) -> Matrix:
    place = np.full(max(labels.max(initial=0), topics.max(initial=0)) + 2, -1)
    place[topics] = np.arange(len(topics))
    return one_hot(place[labels], len(topics)).T.tocsr()


def has_like(rows: Matrix, others: Matrix) -> Flags:
    alike = jaccard(rows, others)
    return np.greater(row_sums(alike, alike.data >= 0.5), 0)


def _carry_ids(before: Model, entries: Catalogue, found: Matrix) -> None:
    """One to one, the closest pairs first."""
    alike = jaccard(found, before.found)
    new, old = row_of_entry(alike), alike.indices
    close = np.flatnonzero((alike.data >= 0.3) & (entries["kind"][new] == before.entries["kind"][old]))
    taken = set()
    for pair in close[np.argsort(-alike.data[close], kind="stable")]:
        if entries["id"][new[pair]] < 0 and old[pair] not in taken:
            entries["id"][new[pair]] = before.entries["id"][old[pair]]
            taken.add(old[pair])


def give_ids(entries: Catalogue, next_id: int) -> int:
    waiting = np.flatnonzero(entries["id"] < 0)
    entries["id"][waiting] = next_id + np.arange(len(waiting))
    return next_id + len(waiting)
