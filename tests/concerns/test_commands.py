import numpy as np
import pytest

from command import tacit
from planted import PLANTED, featured_project, planted_project
from tacit.concerns.assigning import default_priors
from tacit.evaluation.topics import hold_out, predicted
from tacit.topics.fitting import fit
from tacit.topics.measures import coherence, subtlety
from tacit.topics.sampler import Sampler
from tacit.workspace.concerns import Concerns


def test_text_shows_names_and_places(project):
    lines = tacit(project.root.parent, "concerns", "plain", "--places", "8").out.splitlines()
    rule = "all 8 functions that call `begin_checksum` also call `validate_checksum`"
    assert lines[:2] == [f"begin_checksum → validate_checksum  convention: {rule}", "  Raises if damaged."]
    assert lines[2:10] == [f"  src/part_{file}.py:3  {PLANTED}" for file in range(8)]


def test_at_gives_each_lines_concerns(project):
    answer = tacit(project.root, "concerns", "--json", "--at", "src/part_0.py:3", "./src/part_0.py:20").json
    assert [(each["path"], each["line"]) for each in answer["at"]] == [("src/part_0.py", 3), ("src/part_0.py", 20)]
    assert [each["id"] for each in answer["concerns"]] == answer["at"][0]["concerns"]
    assert "begin_checksum validate_checksum" in [each["key"] for each in answer["concerns"]]
    assert answer["at"][1]["concerns"] == []


def test_paths_are_relative_to_the_folder_asked_for(repo):
    repo.write(planted_project())

    def first_path(folder, *arguments):
        return tacit(folder, "concerns", "--json", *arguments).json["concerns"][0]["locations"][0]["path"]

    assert first_path(repo.root / "src") == "src/part_0.py"
    assert first_path(repo.root, "src") == "part_0.py"


def test_a_seed_repeats_and_leaves_the_stored_model_alone(project):
    def listed(*arguments):
        return tacit(project.root, "concerns", "--all", "--json", *arguments).json

    project.write(featured_project())
    stored = listed()
    assert listed("--seed", "3") == listed("--seed", "3") != stored
    assert listed("--topics", "7") != stored == listed()


def test_it_needs_no_git(project):
    done = project.tacit("concerns", env={"PATH": "", "XDG_CACHE_HOME": str(project.root.parent / "cache")})
    assert (done.returncode, done.stdout.split()[0]) == (0, "begin_checksum")


def test_an_empty_answer_says_why(repo, project):
    assert tacit(repo.root, "concerns", "--json").json == {"concerns": []}
    assert "no source code" in tacit(repo.root, "concerns").err
    assert "no concern has words like" in tacit(project.root, "concerns", "--like", "zebra").err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["concerns", "absent"], "absent is not a folder"),
        (["concerns", "--at", "a.py"], "not PATH:LINE"),
        (["concerns", "--at", "a.py:1"], "a.py is not a file"),
        (["concerns", "--seed=-1"], "not a whole number"),
        (["concerns", "--topics", "99999"], "limit"),
        (["evaluate", "topics", "--gold", "absent"], "cannot read absent"),
        (["evaluate", "topics"], "too little"),
    ],
)
def test_errors_name_the_cause(repo, arguments, cause):
    assert cause in tacit(repo.root, *arguments).error


def test_the_evaluation_finds_the_planted_words(project):
    project.write({"gold.list": "# known\nvalidate checksum record header\nabsent words\n"})
    arguments = "evaluate", "topics", "--gold", "gold.list", "--sweeps", "20", "--untruncated", "--json"
    scores = {each["model"]: each for each in tacit(project.root, *arguments).json["models"]}
    assert list(scores) == ["STM, published", "FTM", "STM, default", "concerns"]
    assert (scores["concerns"]["recall"], scores["concerns"]["detected"]) == (0.5, 1)
    assert all(scores[model]["perplexity"] > 100 for model in list(scores)[:3]), "random words cannot be foretold"


def test_predictions_are_a_distribution_over_the_vocabulary(project):
    corpus = Concerns.open(project.root).read()
    split = hold_out(corpus, seed=0)
    sampler = Sampler(default_priors(len(split.seen.words), split.vocabulary), split.vocabulary, seed=0)
    assignment, words = fit(sampler, split.seen), np.flatnonzero(~corpus.is_phrase & (corpus.frequency > 1))
    assert predicted(sampler, assignment, np.full(len(words), 2), words).sum() == pytest.approx(1)


def test_measures_by_hand():
    counts = np.array([[2, 1, 0], [1, 0, 0]])
    assert subtlety(counts, np.array([3, 2, 5])) == pytest.approx((1 - 3 / 6) * (1 - 1 / 4))
    assert coherence(counts) == pytest.approx(np.log(1.01 / 2))
