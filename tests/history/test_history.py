import random

import numpy as np
import pytest

from tacit.git.repository import Repository
from tacit.history import records
from tacit.history.reader import HistoryReader
from tacit.store import Store

BODY = "".join(f"line number {number} of a file that is easy to recognise\n" for number in range(30))


def reader_of(repo, cache="cache"):
    return HistoryReader(Repository.discover(repo.root), Store(repo.root.parent / cache))


def transactions(history):
    members = (history.transactions.members(np.array([place]))[0] for place in range(len(history)))
    return [names for files in members if (names := " ".join(sorted(history.paths[file] for file in files)))]


def read(repo, largest_commit=30):
    return transactions(reader_of(repo).at(repo.git("rev-parse", "HEAD"), largest_commit))


def rename(repo, old, new):
    repo.git("mv", old, new)
    repo.commit()


def test_a_chain_of_renames_is_one_file(repo):
    repo.commit({"a": BODY, "partner": "1"})
    rename(repo, "a", "b")
    repo.commit_edits("b", "partner")
    repo.git("mv", "b", "c")
    repo.commit_edits("c")
    assert read(repo) == ["c partner", "c", "c partner", "c"]


def test_a_reused_name_is_another_file(repo):
    repo.commit({"a": BODY})
    rename(repo, "a", "b")
    repo.commit({"a": "new\n", "other": "1"})
    assert read(repo) == ["b", "b", "a other"]


def test_a_file_renamed_back_keeps_its_past(repo):
    repo.commit({"a": BODY})
    rename(repo, "a", "b")
    repo.commit_edits("b")
    rename(repo, "b", "a")
    assert read(repo) == ["a"] * 4


@pytest.mark.parametrize("renamed_on", ["main", "side"])
def test_an_edit_on_a_parallel_branch_follows_the_rename(repo, renamed_on):
    repo.commit({"a": BODY})
    repo.git("branch", "side")
    for branch in ("side", "main"):
        repo.git("checkout", "-q", branch)
        rename(repo, "a", "b") if branch == renamed_on else repo.commit_edits("a", "partner")
    repo.git("merge", "-q", "--no-edit", "side")
    assert sorted(read(repo)) == ["b", "b", "b partner"]


def test_a_rename_that_a_merge_dropped_is_not_followed(repo):
    repo.commit({"a": BODY})
    repo.git("checkout", "-q", "-b", "side")
    rename(repo, "a", "b")
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "--no-ff", "-s", "ours", "side")
    repo.commit_edits("a", "partner")
    assert read(repo) == ["a", "b", "a partner"]


def test_a_bulk_commit_couples_nothing_but_its_renames_count(repo):
    repo.commit({"a": BODY, "partner": "1"})
    repo.git("mv", "a", "b")
    repo.commit_edits("x", "y", "z")
    assert read(repo, largest_commit=3) == ["b partner"]


def test_bots_reverts_and_ignored_revisions_couple_nothing(repo):
    repo.commit_edits("a", "b")
    repo.commit_edits("a", "c", author="updater[bot] <updater[bot]@example.com>")
    repo.git("revert", "--no-edit", "HEAD")
    repo.write({".git-blame-ignore-revs": f"# Formatting\r\n{repo.commit_edits('a', 'd')}\r\n"})
    assert read(repo) == ["a b"]


def test_commits_of_white_space_or_modes_couple_nothing(repo):
    repo.commit({"a": "f(1, 2)\n", "b": "if x:\n  y\n"})
    repo.commit({"a": "f(1,\r\n  2)\r\n", "b": "if x:\n\ty\n\n"})
    for name in "ab":
        (repo.root / name).chmod(0o755)
    repo.commit()
    assert read(repo) == ["a b"]
    repo.commit({"a": "f(1, 3)\n", "b": "if x:\n    y\n"})
    assert read(repo) == ["a b", "a b"]


def test_an_old_commit_is_compared_if_its_subject_speaks_of_layout(repo, monkeypatch):
    monkeypatch.setattr("tacit.history.reader._ALWAYS_COMPARED", 1)
    repo.commit({"a": "x\n", "b": "y\n"})
    repo.commit({"a": " x\n", "b": " y\n"}, "Reindent")
    repo.commit_edits("a", "b", message="Format dates as ISO")
    repo.commit_edits("c")
    assert read(repo) == ["a b", "a b", "c"]


def test_only_unseen_commits_are_read(repo, monkeypatch):
    first = repo.commit_edits("a", "b", times=3)
    reader_of(repo).at(first, 30)
    asked = []
    real = records.read_changes
    monkeypatch.setattr(records, "read_changes", lambda source, shas: asked.extend(shas) or real(source, shas))
    repo.git("checkout", "-q", "-b", "side", "HEAD~1")
    second = repo.commit_edits("c")
    reader = reader_of(repo)
    assert transactions(reader.at(second, 30)) == ["a b", "a b", "c"]
    assert transactions(reader.at(first, 30)) == ["a b"] * 3
    assert asked == [second]


@pytest.mark.parametrize("seed", range(3))
def test_a_moved_history_equals_a_fresh_one_and_holds_only_ancestors(repo, seed):
    chance = random.Random(seed)
    commits = [repo.commit_edits("root")]
    for number in range(25):
        parents = chance.sample(commits, min(chance.choice((1, 1, 2, 3)), len(commits)))
        repo.edit(*chance.sample("abcde", 2))
        repo.git("add", "-A")
        links = [argument for parent in parents for argument in ("-p", parent)]
        commits.append(repo.git("commit-tree", repo.git("write-tree"), "-m", str(number), *links))
    moving = reader_of(repo)
    for commit in chance.sample(commits, 10):
        moved, fresh = moving.at(commit, 30), reader_of(repo, commit).at(commit, 30)
        order = moved.shas(np.arange(len(moved)))
        assert order == fresh.shas(np.arange(len(fresh)))
        assert sorted(order) == sorted(repo.git("rev-list", commit).split())
        assert transactions(moved) == transactions(fresh)
