"""Grows trees with LightGBM and turns them into a `Forest`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import lightgbm
import numpy as np

from tacit.common.arrays import Flags, Floats
from tacit.ranking.forest import Forest

_DEFAULTS = {
    "objective": "binary",
    "learning_rate": 0.06,
    "num_leaves": 48,
    "max_depth": 7,
    "min_sum_hessian_in_leaf": 5,
    "min_data_in_leaf": 40,
    "lambda_l2": 20,
    "feature_fraction": 0.3,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 1,
    "verbose": -1,
}
_RANKING = {"objective": "lambdarank", "lambdarank_truncation_level": 8, "min_sum_hessian_in_leaf": 1, "lambda_l2": 5}


def grow(
    names: Sequence[str],
    rows: Floats,
    labels: Flags,
    weights: Floats,
    start: Floats | None,
    options: Mapping[str, Any],
    queries: Sequence[tuple[int, float]] = (),
) -> Forest:
    """Trees that predict log odds, or what to add to those in `start`.

    With each query's number of rows and its weight, as many trees again learn to order a query's rows, and the forest
    gives the mean of the two. That orders better than either.
    """
    settings = {**_DEFAULTS, **options}
    trees = settings.pop("trees")
    data = lightgbm.Dataset(rows, labels, weight=weights, init_score=start, params=settings).construct()
    grown = lightgbm.train(settings, data, trees).dump_model()["tree_info"]
    if queries:
        sizes, weights = map(np.array, zip(*queries, strict=True))
        data.set_group(sizes).set_weight(np.repeat(weights, sizes))
        grown += lightgbm.train({**settings, **_RANKING}, data, trees).dump_model()["tree_info"]
    nodes: list[Any] = [tree["tree_structure"] for tree in grown]
    depths = [0] * len(nodes)
    left = []
    for number, node in enumerate(nodes):
        left.append(len(nodes) if "left_child" in node else number)
        if "left_child" in node:
            nodes += node["left_child"], node["right_child"]
            depths += [depths[number] + 1] * 2
    used, feature = np.unique([node.get("split_feature", 0) for node in nodes], return_inverse=True)
    return Forest(
        names=np.array(names)[used],
        roots=np.arange(len(grown)),
        feature=feature,
        threshold=_rounded_down(np.array([node.get("threshold", np.inf) for node in nodes])),
        left=np.array(left),
        value=np.array([node.get("leaf_value", node.get("internal_value")) for node in nodes], np.float32)
        / (1 + bool(queries)),
        depth=np.array(max(depths)),
    )


def _rounded_down(thresholds: Floats) -> Floats:
    """To 32 bits, so that every 32-bit value falls on the same side as before."""
    rounded = thresholds.astype(np.float32)
    return np.where(rounded > thresholds, np.nextafter(rounded, np.float32(-np.inf)), rounded)
