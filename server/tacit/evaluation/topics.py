"""The paper's evaluation: its model, that model's focused special case, and Tacit's default, on one corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from tacit.common.arrays import Floats, Ints
from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent
from tacit.concerns.assigning import default_priors
from tacit.concerns.corpus import Corpus
from tacit.concerns.describing import counts_by_file
from tacit.concerns.matrices import Matrix, best_in_rows
from tacit.concerns.records import Concern
from tacit.topics import fitting
from tacit.topics.measures import TOP_WORDS, coherence, subtlety
from tacit.topics.sampler import Sampler
from tacit.topics.state import Assignment, Priors, Tokens

PUBLISHED = Priors(topics=100, eta=1.0, alpha=1.0, a=1.0, c=1.0, mu=1.0, delta=100.0)
_FEWEST_HIDDEN = 10


@dataclass(frozen=True)
class Split:
    """Words alone: a phrase would give away the word that is hidden from it."""

    seen: Tokens
    vocabulary: int
    statements: Ints
    hidden: Ints
    """One word taken out of each of those statements."""


@dataclass(frozen=True)
class Score:
    model: str
    topics: int
    """Those that hold any word."""
    perplexity: float | None
    coherence: float
    subtlety: float
    """Both are means over the topics, of their five leading words."""
    recall: float | None
    detected: int | None
    """Gold lists with a recall of 0.75 or more."""


def hold_out(corpus: Corpus, seed: int) -> Split:
    """Hide one word in a third of the statements that have several."""
    usable = ~corpus.is_phrase & (corpus.frequency > 1)
    tokens = corpus.tokens.keeping(usable[corpus.tokens.words])
    generator, sizes = np.random.default_rng(seed), np.diff(tokens.starts)
    statements = np.flatnonzero((sizes > 1) & (generator.random(len(sizes)) < 1 / 3))
    if len(statements) < _FEWEST_HIDDEN:
        raise TacitError("there is too little code or prose here to hold any of it out")
    places = tokens.starts[statements] + generator.integers(sizes[statements])
    kept = np.ones(len(tokens.words), np.bool_)
    kept[places] = False
    return Split(tokens.keeping(kept), int(usable.sum()), statements, tokens.words[places])


def evaluate(
    corpus: Corpus,
    gold: Sequence[Sequence[str]],
    sweeps: int,
    untruncated: bool = False,
    seed: int = 0,
    progress: Progress = silent,
) -> list[Score]:
    split, scores = hold_out(corpus, seed), []
    widest = int(np.diff(corpus.files).max()) if untruncated else PUBLISHED.vectors
    for name, priors in {
        "STM, published": PUBLISHED._replace(vectors=widest),
        "FTM": PUBLISHED._replace(vectors=1),
    }.items():
        sampler = Sampler(priors, split.vocabulary, seed)
        start = sampler.scatter(split.seen)
        sampler.add(start)
        scores.append(_scored(name, corpus, split, gold, sampler, sampler.sweep(start, sweeps, progress)))
    sampler = Sampler(default_priors(len(split.seen.words), split.vocabulary), split.vocabulary, seed)
    scores.append(
        _scored("STM, default", corpus, split, gold, sampler, fitting.fit(sampler, split.seen, progress=progress))
    )
    return scores


def score_concerns(corpus: Corpus, gold: Sequence[Sequence[str]], concerns: Sequence[Concern]) -> Score:
    words = [corpus.lexicon.known(concern.words) for concern in concerns]
    padded = np.array([[*each, *[-1] * TOP_WORDS][:TOP_WORDS] for each in words], np.int32).reshape(-1, TOP_WORDS)
    return score("concerns", corpus, gold, padded, None)


def score(name: str, corpus: Corpus, gold: Sequence[Sequence[str]], words: Ints, chances: Floats | None) -> Score:
    """`words` has a row for each topic, best first. `chances` are those that the model gave the hidden words."""
    leading, statements = words[words[:, 0] >= 0, :TOP_WORDS], np.diff(corpus.files)
    measured = [(coherence(counts), subtlety(counts, statements)) for counts in counts_by_file(corpus, leading)]
    mean_coherence, mean_subtlety = np.mean(measured or [(0.0, 0.0)], axis=0).tolist()
    recalls = [np.isin(leading, corpus.lexicon.known(each)).sum(axis=1).max(initial=0) / len(each) for each in gold]
    return Score(
        model=name,
        topics=len(leading),
        perplexity=None if chances is None else float(np.exp(-np.log(chances).mean())),
        coherence=mean_coherence,
        subtlety=mean_subtlety,
        recall=float(np.mean(recalls)) if gold else None,
        detected=sum(bool(each >= 0.75) for each in recalls) if gold else None,
    )


def predicted(sampler: Sampler, assignment: Assignment, statements: Ints, words: Ints) -> Floats:
    """The chance that one more token of each statement would be the given word."""
    priors, tokens = sampler.priors, assignment.tokens
    counts = _word_counts(sampler, int(words.max()) + 1)
    held = np.bincount(assignment.selector, minlength=len(assignment.on_topic)) + priors.alpha
    mixture = held / np.bincount(assignment.on_vector, held)[assignment.on_vector]
    chances = []
    for statement, file, word in zip(statements, tokens.file_of_statement()[statements], words, strict=True):
        first, end = assignment.vectors[file : file + 2]
        selectors = assignment.selector[tokens.starts[statement] : tokens.starts[statement + 1]]
        here = np.bincount(assignment.on_vector[selectors] - first, minlength=end - first)
        stop = (priors.a + here) / (priors.a + priors.c + np.cumsum(here[::-1])[::-1])
        stop[-1] = 1
        stick = stop * np.cumprod(np.concatenate(([1], 1 - stop[:-1])))
        on = slice(*np.searchsorted(assignment.on_vector, [first, end]))
        weight, topics = stick[assignment.on_vector[on] - first] * mixture[on], assignment.on_topic[on]
        likelihood = (counts[[word]].toarray()[0, topics] + priors.eta) / (
            sampler.topic_size[topics] + sampler.smoothing
        )
        # A vector with no topic on cannot be chosen, so the weights need not sum to 1.
        chances.append(weight @ likelihood / weight.sum())
    return np.array(chances)


def _scored(
    name: str, corpus: Corpus, split: Split, gold: Sequence[Sequence[str]], sampler: Sampler, assignment: Assignment
) -> Score:
    words = best_in_rows(_word_counts(sampler, corpus.width).T.tocsr(), TOP_WORDS)
    return score(name, corpus, gold, words, predicted(sampler, assignment, split.statements, split.hidden))


def _word_counts(sampler: Sampler, words: int) -> Matrix:
    word, topic, count = sampler.word_counts()
    return csr_array((count, (word, topic)), shape=(max(words, word.max() + 1), sampler.priors.topics))
