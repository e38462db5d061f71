from tacit.ranking import model
from tacit.ranking.query import Query
from tacit.ranking.ranker import rank
from tacit.training import files
from tacit.training.samples import collect
from tacit.workspace.workspace import Workspace


def test_a_model_trained_on_a_history_finds_its_partners(repo, tmp_path):
    for number in range(100):
        repo.commit_edits(f"code{number % 5}.py", f"page{(number + 1) % 5}.html")
    files.fit([collect(repo.root, 100)]).save(tmp_path / "model.npz")
    repo.edit("code2.py")
    workspace = Workspace.open(repo.root)
    workspace.index()
    _, ranked = rank(Query(workspace.ranking, workspace.change().edits, ""), model.load(tmp_path / "model.npz"))
    assert ranked[0].path == "page3.html"
    assert ranked[0].score > 0.5 > ranked[1].score
