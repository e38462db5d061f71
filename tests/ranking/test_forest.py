import lightgbm
import numpy as np
import pytest

from tacit.training.trees import grow


@pytest.fixture
def grown(monkeypatch):
    boosters = []
    train = lightgbm.train
    monkeypatch.setattr(lightgbm, "train", lambda *arguments: boosters.append(train(*arguments)) or boosters[0])
    chance = np.random.default_rng(1)
    rows = np.column_stack((chance.normal(size=(3000, 2)), chance.integers(0, 4, 3000))).astype(np.float32)
    labels = rows[:, 1] + rows[:, 2] + chance.normal(size=3000) > 2
    names = ["noise", "real", "count"]
    forest = grow(names, rows, labels, np.ones(3000), None, {"trees": 30, "num_threads": 1})
    return forest, rows[:, ::-1], boosters[0].predict(rows, raw_score=True)


def test_the_arrays_predict_what_lightgbm_does(grown):
    forest, rows, expected = grown
    np.testing.assert_allclose(forest.odds(["count", "real", "noise"], rows), expected, atol=1e-5)
