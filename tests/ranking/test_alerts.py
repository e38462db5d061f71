import json

import pytest

from tacit.ranking import model
from tacit.ranking.alerts import threshold
from tacit.ranking.retrace import finished_scores
from tacit.workspace.workspace import Workspace

LOUD = [number / 100 for number in range(100)]


@pytest.mark.parametrize(
    ("eagerness", "lowest", "raised"), [("quiet", 0.7, 0.99), ("normal", 0.45, 0.97), ("eager", 0.25, 0.91)]
)
def test_the_threshold_rises_where_finished_work_scores_high(eagerness, lowest, raised):
    assert threshold([], eagerness) == threshold([1.0] * 50 + [0.1] * 100, eagerness) == lowest
    assert threshold(LOUD, eagerness) == raised


def scores(repo):
    workspace = Workspace.open(repo.root)
    workspace.index()
    return finished_scores(workspace.repository, workspace.store, workspace.ranking, model.load())


def test_a_past_commit_scores_what_it_scored_before_it_was_made(repo):
    repo.commit_edits("a.py", "b.py", times=10)
    repo.edit("a.py")
    workspace = Workspace.open(repo.root)
    before = workspace.suggest(workspace.change()).suggestions[0].score
    repo.commit()
    repo.commit_edits("a.py", "c.py", times=2)
    workspace.store.clear()
    assert scores(repo)[-3] == before


def test_evaluate_finds_the_partners_of_a_regular_history(repo):
    for _ in range(12):
        repo.commit_edits("a.py", "b.py")
        repo.commit_edits("c.py", "d.py")
    result = json.loads(repo.tacit("evaluate", "--commits", "8", "--json").stdout)
    assert (result["commits"], result["tacit"]["mean_average_precision"], result["tacit"]["alert_false"]) == (8, 1, 0)
    assert result["symbols"] == {"cases": 8, "tacit": 1, "tarmaq": 1}
    files = repo.tacit("evaluate", "--commits", "2", "--files-only").stdout
    symbols = "Ranking of withheld symbols (MAP): Tacit 100%, TARMAQ 100%.\n"
    assert repo.tacit("evaluate", "--commits", "2").stdout == files + symbols


def test_evaluate_says_when_there_is_nothing_to_replay(repo):
    repo.commit_edits("a.py", times=2)
    done = repo.tacit("evaluate")
    assert (done.returncode, done.stderr.split(":")[:2]) == (2, ["tacit", " nothing to replay"])
