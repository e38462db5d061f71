import csv
import json
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from command import tacit
from tacit.evaluation.scores import Trial
from tacit.evaluation.study import average_precisions
from tacit.evaluation.study_histories import ancestry
from tacit.rules.aggregators import AGGREGATORS, score
from tacit.rules.measures import MEASURES
from tacit.rules.miners import mine
from tacit.rules.recommend import recommend
from tacit.rules.transactions import Transactions


@given(st.lists(st.sets(st.integers(0, 8), min_size=1), min_size=1, max_size=15), st.sampled_from(sorted(MEASURES)))
def test_the_grid_scores_what_the_miner_would_answer(sets, measure):
    history, withheld = Transactions.from_sets(sets, 9), [4, 7]
    scores = score(mine(history, [0, 1, 2], "co-change"), list(MEASURES.values()), list(AGGREGATORS))
    grid = average_precisions(scores, np.array(withheld))
    for row, aggregator in enumerate(AGGREGATORS):
        hits = [each.artifact in withheld for each in recommend(history, [0, 1, 2], "co-change", measure, aggregator)]
        assert grid[row, list(MEASURES).index(measure)] == pytest.approx(Trial("", 2, hits, ()).average_precision)


def test_a_query_sees_its_ancestors_and_no_parallel_branch():
    parents = {"root": [], "left": ["root"], "right": ["root"], "merge": ["left", "right"], "tip": ["merge"]}
    rows = ancestry(list(parents), parents, ["root", "left", "right", "tip"])
    assert rows.ravel().tolist() == [0b000, 0b001, 0b001, 0b111]


def test_the_study_writes_the_whole_grid(repo, tmp_path):
    for number in range(5):
        repo.commit({f"{name}.py": f"def {name}():\n    return {number}\n" for name in "abc"})
    done = repo.tacit("evaluate", "rules", "--csv", tmp_path / "grid.csv", "--plot", tmp_path / "grid.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert "symbol-theoretical" in done.stdout
    rows = list(csv.DictReader((tmp_path / "grid.csv").read_text().splitlines()))
    assert len(rows) == 4 * 2 * 40 * 4
    assert {(row["queries"], row["map"]) for row in rows} == {("4", "1.0")}
    assert (tmp_path / "grid.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_without_its_extra_is_refused_before_the_study(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "'.[plot]'" in tacit(repo.root, "evaluate", "rules", "--plot", "grid.png").error
    repo.commit_edits("a", "b", times=2)
    assert tacit(repo.root, "evaluate", "rules", "--json").json["cells"]


def test_a_query_does_not_see_its_own_commit(repo):
    repo.commit_edits("a")
    repo.commit_edits("b")
    repo.commit_edits("a", "b")
    cells = json.loads(repo.tacit("evaluate", "rules", "--json").stdout)["cells"]
    assert {(cell["history"], cell["map"]) for cell in cells} == {("file-practical", 0), ("symbol-practical", 0)}


@pytest.mark.parametrize("commits", [0, 2])
def test_too_little_history_is_said_in_a_line(repo, commits):
    for _ in range(commits):
        repo.commit_edits("a")
    done = repo.tacit("evaluate", "rules")
    assert done.returncode == 2
    assert done.stderr.startswith("tacit: there is nothing to replay")
