"""The topic model of a folder with the concerns drawn from it, and how both are fitted."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tacit.arrays import Ints
from tacit.concerns import catalogue
from tacit.concerns.catalogue import IDIOM, TOPIC, Catalogue
from tacit.concerns.corpus import Corpus
from tacit.concerns.idioms import find_idioms
from tacit.concerns.keywords import described
from tacit.concerns.matrices import Matrix, jaccard, one_hot, row_of_entry, row_sums, sizes
from tacit.concerns.themes import find_themes, parents
from tacit.concerns.worth import choose_lenses
from tacit.progress import Progress, silent
from tacit.topics.state import Assignment, Priors, Tokens

if TYPE_CHECKING:
    from tacit.topics.sampler import Sampler

TOKENS_A_TOPIC = 80
FEWEST_TOPICS, MOST_TOPICS = 100, 4000
CONCERNS_A_STATEMENT = 1.8
"""On average, at most. Themes get what room idioms and topics leave."""
REFIT_SHARE = 0.2
_SMALLEST_TOPIC = 3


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
    tokens = Tokens(corpus.files, corpus.holds.indptr, corpus.holds.indices)
    return tokens.keeping(corpus.telling[tokens.words])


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
    topics = one_hot(labels, labels.max(initial=0) + 1).T.tocsr()
    idioms = find_idioms(corpus, topics, catalogue.blank(IDIOM, 0))
    found = catalogue.members(idioms, corpus)
    entries = np.concatenate([idioms, loose_topics(topics, np.arange(topics.shape[0]), found)])
    room = int(CONCERNS_A_STATEMENT * corpus.size) - found.nnz - np.isin(labels, entries["topic"][len(idioms) :]).sum()
    entries = np.concatenate([entries, find_themes(corpus, topics, room)])
    found = catalogue.members(entries, corpus, labels)
    entries = described(corpus, entries, found)
    choose_lenses(corpus, entries, found)
    return entries, found


def labels_of(assignment: Assignment) -> Ints:
    """One word is no evidence of a topic."""
    return np.where(np.diff(assignment.tokens.starts) >= 2, assignment.labels(), -1).astype(np.int32)


def loose_topics(topics: Matrix, numbers: Ints, idioms: Matrix) -> Catalogue:
    """Entries for the topics that have not become an idiom."""
    loose = numbers[(sizes(topics) >= _SMALLEST_TOPIC) & ~has_like(topics, idioms)]
    entries = catalogue.blank(TOPIC, len(loose))
    entries["topic"] = loose
    return entries


def has_like(rows: Matrix, others: Matrix) -> np.ndarray:
    alike = jaccard(rows, others)
    return row_sums(alike, alike.data >= 0.5) > 0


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
