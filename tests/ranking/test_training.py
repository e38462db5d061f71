from tacit.findings import judge
from tacit.findings.judged import Judged
from tacit.ranking.query import Query
from tacit.training import fitting
from tacit.training.samples import file_samples, line_samples
from tacit.workspace.workspace import Workspace


def test_a_judge_trained_on_a_history_finds_its_partners(repo, tmp_path):
    for number in range(60):
        page = f"<h1>Page {(number + 1) % 5}</h1>\n" + "<br>\n" * 30 + f"<p>made by version 1.{number}.0</p>\n"
        repo.commit({f"code{number % 5}.py": f"version = '1.{number}.0'\n", f"page{(number + 1) % 5}.html": page})
    order = fitting.file_order([file_samples(repo.root, 60)], fitting.ROUGH)
    fitting.judge(order, [line_samples(repo.root, 50, order)]).save(tmp_path / "judge.npz")
    repo.write({"code2.py": "version = '1.99.0'\n"})
    workspace = Workspace.open(repo.root)
    query = Query(workspace.index().index, workspace.change().edits, "")

    def read(paths):
        return {path: (repo.root / path).read_text() for path in paths}

    judged = Judged(query, read, judge.load(tmp_path / "judge.npz"), lambda _: ())
    found = next(judged.lines())
    assert (found.path, found.line) == ("page3.html", 32)
    assert found.score > 0.5 and next(iter(judged.files)) == "page3.html"
