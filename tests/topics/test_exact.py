"""The samplers against distributions worked out by enumerating every state."""

import itertools
from collections import Counter
from math import exp, lgamma

import numpy as np
import pytest

from tacit.common.arrays import offsets
from tacit.topics.sampler import Sampler
from tacit.topics.state import Priors, Tokens

# Priors of 1 would hide mistakes.
PRIORS = Priors(topics=2, eta=0.4, alpha=0.7, a=0.6, c=1.3, mu=1.5, delta=2.0)
VOCABULARY = 3
DRAWS = 15_000


def tokens_of(files):
    statements = [statement for file in files for statement in file]
    words = np.array([word for statement in statements for word in statement], np.int32)
    return Tokens(offsets([len(file) for file in files]), offsets([len(each) for each in statements]), words)


def log_beta(x, y):
    return lgamma(x) + lgamma(y) - lgamma(x + y)


def log_words(priors, words, topics):
    pairs = Counter(zip(words, topics, strict=True))
    total = sum(lgamma(count + priors.eta) - lgamma(priors.eta) for count in pairs.values())
    return total - sum(lgamma(list(topics).count(k) + VOCABULARY * priors.eta) for k in range(priors.topics))


def normalised(weights):
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items()}


def posterior(files, priors):
    """Over each token's vector and topic, and the number of selectors that are on."""
    owned, vectors = [], 0
    for file in files:
        mine = range(vectors, vectors + min(len(file), priors.vectors))
        owned += [(statement, mine) for statement in file]
        vectors = mine.stop
    words = [word for statement, _ in owned for word in statement]
    selectors = list(itertools.product(range(vectors), range(priors.topics)))
    weights = Counter()
    for flags in itertools.product((False, True), repeat=len(selectors)):
        on = list(itertools.compress(selectors, flags))
        prior = sum(
            log_beta(times + priors.mu * priors.delta / priors.topics, vectors - times + priors.delta)
            for times in (sum(k == topic for _, k in on) for topic in range(priors.topics))
        )
        choices = [[each for each in on if each[0] in mine] for statement, mine in owned for _ in statement]
        for state in itertools.product(*choices):
            weight = prior + log_words(priors, words, [k for _, k in state])
            for vector, size in Counter(j for j, _ in state).items():
                mass = priors.alpha * sum(j == vector for j, _ in on)
                weight += lgamma(mass) - lgamma(mass + size)
            weight += sum(lgamma(held + priors.alpha) - lgamma(priors.alpha) for held in Counter(state).values())
            remaining = iter(state)
            for statement, mine in owned:
                used = [next(remaining)[0] for _ in statement]
                weight += sum(
                    log_beta(priors.a + used.count(j), priors.c + sum(u > j for u in used)) for j in mine[:-1]
                )
            weights[state, len(on)] += exp(weight)
    return normalised(weights)


def assert_close(seen, exact):
    """Within half as much again as the total variation that sampling alone would give."""
    assert set(seen) <= set(exact)
    distance = sum(abs(seen[state] / DRAWS - chance) for state, chance in exact.items()) / 2
    noise = sum((2 * chance * (1 - chance) / np.pi / DRAWS) ** 0.5 for chance in exact.values()) / 2
    assert distance < 1.5 * noise + 0.005


@pytest.mark.parametrize(
    ("files", "priors"),
    [
        ([[[0, 1], [0]]], PRIORS),
        ([[[0, 1], [], []]], PRIORS._replace(alpha=1.0)),
        ([[[0], [1]], [[0]]], PRIORS),
        ([[[0, 1], [0]]], PRIORS._replace(topics=3, vectors=1)),
    ],
    ids=["two vectors", "three vectors", "two files", "focused"],
)
def test_sweeps_sample_the_posterior(files, priors):
    sampler = Sampler(priors, VOCABULARY, seed=1)
    assignment = sampler.scatter(tokens_of(files))
    sampler.add(assignment)
    seen = Counter()
    for _ in range(DRAWS):
        assignment = sampler.sweep(assignment, 10)
        state = zip(
            assignment.on_vector[assignment.selector].tolist(), assignment.topic_of_token().tolist(), strict=True
        )
        seen[tuple(state), len(assignment.on_topic)] += 1
    assert_close(seen, posterior(files, priors))


def test_the_seed_samples_one_topic_for_each_statement():
    files, priors = [[[0, 1], [0, 1, 2], [2]], [[1]]], PRIORS._replace(topics=3)
    statements = [statement for file in files for statement in file]
    words = [word for statement in statements for word in statement]
    weights = {}
    for labels in itertools.product(range(priors.topics), repeat=len(statements)):
        topics = [label for label, statement in zip(labels, statements, strict=True) for _ in statement]
        in_files = sum(lgamma(count + 1) for count in Counter(labels[:3]).values())
        weights[labels] = exp(log_words(priors, words, topics) + in_files)
    sampler, tokens = Sampler(priors, VOCABULARY, seed=1), tokens_of(files)
    seen = Counter(tuple(sampler.seed(tokens, 6).tolist()) for _ in range(DRAWS))
    assert_close(seen, normalised(weights))
