import json


def test_evaluate_finds_the_partners_of_a_regular_history(repo):
    for number in range(12):
        for pair in (("a.py", "b.py"), ("c.py", "d.py")):
            repo.commit(dict.fromkeys(pair, "pass\n" * 20 + f"build_{pair[0][0]} = '1.{number}.0'\n"))
    result = json.loads(repo.tacit("evaluate", "--commits", "8", "--json").stdout)
    assert (result["commits"], result["tacit"]["mean_average_precision"], result["tacit"]["alert_false"]) == (8, 1, 0)
    assert (result["lines"]["first"], result["lines"]["alert_false"]) == (1, 0)
    assert "within three lines" in repo.tacit("evaluate", "--commits", "2").stdout
    assert "within three lines" not in repo.tacit("evaluate", "--commits", "2", "--files-only").stdout


def test_evaluate_says_when_there_is_nothing_to_replay(repo):
    repo.commit_edits("a.py", times=2)
    done = repo.tacit("evaluate")
    assert (done.returncode, done.stderr.split(":")[:2]) == (2, ["tacit", " nothing to replay"])
