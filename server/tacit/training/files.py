"""Fits the forests that rank files."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from tacit.common.arrays import Flags, Floats
from tacit.evaluation.replay import COMPLETE, SCENARIOS
from tacit.ranking.forest import Forest
from tacit.ranking.model import STANDING, Model, standing
from tacit.training.samples import Samples
from tacit.training.trees import grow

_FOLDS = 3
_FIRST = {"learning_rate": 0.05, "feature_fraction": 0.2, "num_leaves": 64}
_FIRST_TREES = 450
_ROUGH = {"learning_rate": 0.12, "feature_fraction": 0.2}
_ROUGH_TREES = 150
_SECOND = {"learning_rate": 0.04, "feature_fraction": 0.2, "num_leaves": 32, "max_depth": 6}
_SECOND_TREES = 250
_RARE_SIGNS = ("naming.kind", "mentions.signature_rarest", "mentions.dangling_rarest", "mentions.renamed_rarest")
_RARE = {"learning_rate": 0.3, "feature_fraction": 1, "max_depth": 3, "lambda_l2": 2, "min_sum_hessian_in_leaf": 2}
_RARE_TREES = 40
_LEADING = {"rules.votes_rank": 4, "precedents.all_rank": 3, "mentions.any_rank": 3, "naming.any_rank": 1}
_ROWS_AT_ONCE = 256


def fit(repositories: Sequence[Samples]) -> Model:
    """The second forest learns from first opinions of trees that never saw the repository, as it will meet them."""
    odds: dict[int, Floats] = {}
    for fold in range(min(_FOLDS, len(repositories))):
        seen = [samples for number, samples in enumerate(repositories) if number % _FOLDS != fold]
        rough = rough_forest(seen or repositories)
        odds |= {number: predict(rough, repositories[number]) for number in range(fold, len(repositories), _FOLDS)}
    first = _grow_first(repositories, _FIRST_TREES, _FIRST, ())

    chance = np.random.default_rng(0)
    parts = []
    for number, samples in enumerate(repositories):
        queries = np.split(np.stack((odds[number], samples.column("naming.kind"))), samples.candidates.cumsum(), axis=1)
        places = np.concatenate([standing(*query) for query in queries if query.size])
        place = places[:, STANDING.index("standing.place")]
        rate = np.where(samples.withheld | (place < 3), 1, np.where(place < 12, 0.15, 0.02))
        kept = chance.random(len(rate)) < rate
        parts.append(
            (
                np.hstack((samples.matrix[kept], places[kept])),
                samples.withheld[kept],
                1 / rate[kept],
                odds[number][kept],
            )
        )
    rows, labels, weights, start = map(np.concatenate, zip(*parts, strict=True))
    names = [*repositories[0].names, *STANDING]
    signs = rows[:, [names.index(name) for name in _RARE_SIGNS]]
    rare = grow(_RARE_SIGNS, signs, labels, weights, _RARE_TREES, start, _RARE)
    start += rare.predict(rare.select(_RARE_SIGNS, signs))
    return Model(first, rare, grow(names, rows, labels, weights, _SECOND_TREES, start, _SECOND))


def rough_forest(repositories: Sequence[Samples], without: Collection[str] = ()) -> Forest:
    """A quick first forest, blind to the signals named in `without`."""
    return _grow_first(repositories, _ROUGH_TREES, _ROUGH, without)


def predict(forest: Forest, samples: Samples) -> Floats:
    blocks = np.array_split(samples.matrix, len(samples.matrix) // _ROWS_AT_ONCE + 1)
    columns = [samples.names.index(name) for name in forest.names.tolist()]
    return np.concatenate([forest.predict(block[:, columns]) for block in blocks])


def _grow_first(
    repositories: Sequence[Samples], trees: int, options: dict[str, float], without: Collection[str]
) -> Forest:
    """It sees only unfinished changes. Most rows are plainly wrong, so a weighted sample stands for those."""
    chance = np.random.default_rng(0)
    names = repositories[0].names
    columns = [number for number, name in enumerate(names) if name not in without]
    parts = []
    for samples in repositories:
        leading: Flags = np.logical_or.reduce([samples.column(name) <= most for name, most in _LEADING.items()])
        rate = np.where(samples.withheld | leading, 1, 0.08)
        unfinished = np.repeat(samples.scenario != SCENARIOS.index(COMPLETE), samples.candidates)
        kept = unfinished & (chance.random(len(rate)) < rate)
        # A commit with many files withheld should not count for many commits.
        weights = 1 / rate[kept] / np.sqrt(np.repeat(samples.wanted, samples.candidates)[kept])
        parts.append((samples.matrix[kept][:, columns], samples.withheld[kept], weights))
    rows, labels, weights = map(np.concatenate, zip(*parts, strict=True))
    return grow([names[column] for column in columns], rows, labels, weights, trees, options=options)
