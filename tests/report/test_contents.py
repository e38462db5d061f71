"""What `tacit report` writes, read without a browser."""

import json
import re

import pytest

from command import counts, couple, tacit
from planted import planted_project
from scripted import ScriptedRepository


def page_of(repo):
    file = repo.root.parent / "report.html"
    assert tacit(repo.root, "report", "-o", str(file)).status == 0
    return file.read_text()


def contents(repo):
    return json.loads(re.search(r'type="application/json">(.*?)</script>', page_of(repo))[1])


def test_only_committed_text_is_in_the_report(repo):
    def secret(word):
        return planted_project(f'register_{word}("sk_live_{word}")', seed=len(word))

    repo.git("config", "filter.cipher.clean", "tr a-z n-za-m | gzip -n")
    repo.write({".gitattributes": "vault/** filter=cipher\n", ".gitignore": "ignored/\n"})
    repo.commit(planted_project() | {f"vault/{path}": text for path, text in secret("decrypted").items()})
    couple(repo)
    for folder in ("untracked", "ignored", "staged"):
        repo.write({f"{folder}/{path}": text for path, text in secret(folder).items()})
    repo.git("add", "staged")
    repo.write(secret("uncommitted") | {"src/part_0.py": None})
    assert "register_uncommitted" in tacit(repo.root, "concerns", "--all", "--json").out
    keys = [concern["key"].split() for concern in contents(repo)["map"]["concerns"]]
    repo.write({"tacit.toml": "".join(f'[[concerns]]\nwords = {key}\nname = "register_named"\n' for key in keys)})

    page = page_of(repo)
    assert "validate_checksum(record_header" in page and "vault/src/part_1.py" in page
    assert not re.findall("register_|sk_live|decrypted|untracked|uncommitted|staged|ignored/", page)

    clone = ScriptedRepository(repo.root.parent / "clone" / repo.root.name, init=False)
    clone.git("clone", "-q", str(repo.root), ".")
    assert contents(clone) == contents(repo)

    clone.commit({"tacit.toml": (repo.root / "tacit.toml").read_text()})
    assert "register_named" in page_of(clone)


def test_every_file_has_its_best_partners_with_the_counts_that_why_gives(repo):
    others = [f"part{number}.txt" for number in range(12)]
    for size in (12, 12, 9, 6, 3):
        repo.commit_edits("hub.txt", *others[:size])
    repo.commit_edits("README")
    report = contents(repo)
    paths, graph = report["paths"], report["graph"]
    assert paths == sorted(["README", "hub.txt", *others])
    found = {
        path: ([graph["pairs"][n] for n in file[3]], file[4]) for path, file in zip(paths, graph["files"], strict=True)
    }
    assert found.pop("README") == ([], 0)
    assert all((len(best), total) == (8, 12) for best, total in found.values())
    assert [together for _, together, _, _ in found["hub.txt"][0]] == [5, 5, 5, 4, 4, 4, 3, 3]
    for ends, together, _, _ in found["part11.txt"][0]:
        assert counts(repo.root, *(paths[end] for end in ends)) == (together, *(graph["files"][end][0] for end in ends))


def test_a_file_that_met_no_other_twice_has_its_one_off_partners(repo):
    repo.commit_edits("a", "b", "late")
    repo.commit_edits("a", "b")
    graph = contents(repo)["graph"]
    assert [[graph["pairs"][n][:2] for n in file[3]] for file in graph["files"]] == [
        [[[0, 1], 2]],
        [[[0, 1], 2]],
        [[[0, 2], 1], [[1, 2], 1]],
    ]
    assert [graph["pairs"][n][0] for n in graph["drawn"]] == [[0, 1]]


def test_the_newest_commits_go_by_their_dates(repo, monkeypatch):
    for year in (2011, 2017, 2012, 2016, 2010, 2015, 2013):
        monkeypatch.setenv("GIT_AUTHOR_DATE", f"{year}-06-01T12:00:00Z")
        repo.commit_edits("a", "b")
    graph = contents(repo)["graph"]
    assert [graph["commits"][n][1][:4] for n in graph["pairs"][0][3]] == ["2017", "2016", "2015", "2013", "2012"]


def test_the_report_is_of_head_whatever_the_base(repo):
    repo.commit({"tacit.toml": 'base = "main"\n'})
    repo.git("switch", "-qc", "work")
    head = repo.commit_edits("a", "b", times=2)
    assert contents(repo)["summary"] == f"3 commits up to {head[:10]}"


@pytest.mark.parametrize(
    ("options", "settings", "reason"),
    [
        (["--depth=1"], "", "This clone is shallow, with 1 commit;"),
        (["--filter=tree:0"], "", "could not be read, since this clone is partial"),
        ([], "largest-commit = 2", "That leaves out 3: "),
        ([], 'ignore = ["a", "b"]', "tacit.toml ignores or mutes"),
        ([], 'muted = [["a", "b"], ["c", "a"], ["b", "c"]]', "tacit.toml ignores or mutes"),
    ],
)
def test_an_empty_graph_gives_its_true_reason(repo, options, settings, reason):
    repo.commit_edits("a", "b", "c", times=3)
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = ScriptedRepository(repo.root.parent / "clone", init=False)
    clone.git("clone", "-q", *options, repo.root.as_uri(), ".")
    clone.write({"tacit.toml": settings})
    assert reason in contents(clone)["graph"]["silence"]


def test_an_empty_view_of_concerns_gives_its_true_reason(repo):
    repo.commit(planted_project())
    found = contents(repo)["map"]
    words = [concern["key"].split() for concern in found["concerns"]]
    assert found["silence"]["feature"].startswith("no named part of the code")
    repo.write({"tacit.toml": "".join(f"[[concerns]]\nwords = {each}\nhide = true\n" for each in words)})
    hidden = contents(repo)["map"]
    assert (hidden["concerns"], hidden["silence"]["convention"]) == ([], "tacit.toml hides them all")
    assert hidden["silence"]["feature"] == found["silence"]["feature"]
