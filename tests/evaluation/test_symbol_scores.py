from tacit.evaluation.symbols import SymbolPrecision, evaluate_symbols
from tacit.ranking.symbols.ranker import load
from tacit.training.symbols import examples, fit
from tacit.workspace.workspace import Workspace


def commit_pairs(repo, times):
    for number in range(times):
        repo.commit({"a.py": f"def put():\n    {number}\n\ndef idle():\n    0\n\ndef get():\n    {number}\n"})


def test_both_rankers_find_a_pair_that_always_changes_together(repo):
    commit_pairs(repo, 12)
    assert evaluate_symbols(Workspace.open(repo.root), 3) == SymbolPrecision(cases=3, tacit=1, tarmaq=1)


def test_training_labels_the_withheld_symbols_and_saves_a_model_that_loads(repo, tmp_path):
    commit_pairs(repo, 4)
    found = examples(repo.root, 3)
    assert found.labels.sum() == 6
    assert set(load().forest.names) <= set(found.names)
    fit([found]).save(tmp_path / "model.npz")
    assert load(tmp_path / "model.npz").thresholds.keys() == {"quiet", "normal", "eager"}
