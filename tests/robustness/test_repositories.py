"""Each kind of repository gives the answer of a plain one, or one line that names the cause."""

import os
import shutil
import subprocess

import pytest

from command import best, counts, couple, suggest, tacit
from scripted import ScriptedRepository
from tacit.git.files import read_blobs
from tacit.git.log import read_changes
from tacit.git.repository import Repository

EXPECTED = (["parser.py"], "grammar.txt")
PAIR = ("parser.py", "grammar.txt")
COMMANDS = [("suggest",), ("why", "a", "b"), ("index",), ("status",), ("report",)]


def answers_as_usual(repo, folder=None):
    repo.edit("parser.py")
    return best(folder or repo.root) == EXPECTED


def notes(folder, *arguments):
    return " ".join(suggest(folder, *arguments)["notes"]).lower()


def test_no_commits_yet(repo):
    repo.edit("a.py")
    repo.git("add", "a.py")
    for arguments in [(), ("--staged",), ("--level", "symbol"), ("--algorithm", "tarmaq")]:
        assert "no commits" in notes(repo.root, *arguments)
    assert [tacit(repo.root, command).status for command in ("status", "index", "report")] == [0, 0, 0]


def test_orphan_branch(coupled):
    assert answers_as_usual(coupled)
    coupled.git("checkout", "-q", "--orphan", "fresh")
    assert "no commits" in notes(coupled.root)


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_not_a_repository(tmp_path, command):
    assert "not a git repository" in tacit(tmp_path, *command).error
    assert list(tmp_path.iterdir()) == []


def test_bare_repository_and_git_directory(coupled, clone):
    assert "work tree" in tacit(clone("--bare").root, "suggest").error
    assert "work tree" in tacit(coupled.root / ".git", "suggest").error


def test_git_missing(coupled, tmp_path):
    done = coupled.tacit("suggest", env={**os.environ, "PATH": str(tmp_path)})
    assert (done.returncode, done.stderr) == (2, "tacit: git is not installed, or not on PATH\n")


def test_git_too_old(coupled, tmp_path):
    old = tmp_path / "git"
    old.write_text(
        '#!/bin/sh\n[ "$1" = version ] && echo git version 2.25.1 && exit\necho "unknown option: $3" >&2\nexit 129\n'
    )
    old.chmod(0o755)
    done = coupled.tacit("suggest", env={**os.environ, "PATH": str(tmp_path)})
    assert (done.returncode, done.stderr) == (2, "tacit: git 2.31 or newer is needed\n")


def test_folder_of_another_owner(coupled, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "safe.directory" in tacit(coupled.root, "suggest").error


def test_broken_git_configuration(coupled):
    coupled.write({".git/config": "[core\n"})
    assert "config" in tacit(coupled.root, "suggest").error


def test_shallow_boundary_is_not_a_change(clone):
    shallow = clone("--depth", "5")
    assert counts(shallow.root, *PAIR) == (2, 2, 2)
    shallow.git("fetch", "-q", "--unshallow")
    assert counts(shallow.root, *PAIR) == (6, 6, 6)
    shallow.git("fetch", "-q", "--depth", "3")
    assert counts(shallow.root, *PAIR) == (1, 1, 1)


def test_a_deepened_clone_answers_as_a_cold_one_does(coupled, clone):
    coupled.commit_edits("parser.py", "grammar.txt", times=25)
    coupled.commit_edits("parser.py", "other0.py", times=30)
    shallow = clone("--depth", "54")
    shallow.edit("parser.py")
    before = suggest(shallow.root, "--level", "symbol")
    shallow.git("fetch", "-q", "--deepen", "8")
    warm = suggest(shallow.root, "--level", "symbol")
    shutil.rmtree(shallow.root / ".git/tacit")
    assert before["suggestions"] != warm["suggestions"]
    assert warm == suggest(shallow.root, "--level", "symbol")


def test_a_shallow_boundary_is_never_read_as_adding_every_file(clone):
    repository = Repository.discover(clone("--depth", "2").root)
    commits = read_changes(repository, [repository.resolve("HEAD~1"), repository.head()])
    assert [sorted(change.path for change in commit.changes) for commit in commits] == [sorted(PAIR)]


def test_clone_of_depth_one_says_why_it_is_silent(clone):
    shallow = clone("--depth", "1")
    shallow.edit("parser.py")
    assert "shallow" in notes(shallow.root)


@pytest.mark.parametrize("online", [True, False])
@pytest.mark.parametrize("level", ["file", "symbol"])
def test_blobless_clone_fetches_nothing(coupled, clone, online, level):
    coupled.git("mv", "other0.py", "moved.py")
    coupled.commit_edits("moved.py")
    partial = clone("--filter=blob:none")
    packs = sorted((partial.root / ".git/objects/pack").iterdir())
    if not online:
        shutil.rmtree(coupled.root)
    partial.edit("parser.py")
    answer = suggest(partial.root, "--level", level)
    assert answer["suggestions"][0]["path"] == "grammar.txt"
    assert counts(partial.root, *PAIR) == (6, 6, 6)
    assert sorted((partial.root / ".git/objects/pack").iterdir()) == packs


def test_blobless_clone_reads_the_blobs_that_it_has(clone):
    partial = clone("--filter=blob:none")
    absent, present = partial.git("rev-parse", "HEAD~2:parser.py", "HEAD:parser.py").split()
    found = dict(read_blobs(Repository.discover(partial.root), [absent, present]))
    assert found == {present: (partial.root / "parser.py").read_bytes()}


def test_treeless_clone_says_what_it_lacks(clone):
    partial = clone("--filter=tree:0")
    partial.edit("parser.py")
    assert "not read" in notes(partial.root)


def test_treeless_clone_reads_the_commits_that_it_can(coupled, clone):
    coupled.commit_edits("other0.py", times=25)
    partial = clone("--filter=tree:0")
    for commit in ("main~25", "main~26", "main"):
        partial.git("checkout", "-q", commit)
    assert counts(partial.root, *PAIR) == (1, 1, 1)


def test_missing_object(coupled):
    tree = coupled.git("rev-parse", "HEAD~7^{tree}")
    (coupled.root / ".git/objects" / tree[:2] / tree[2:]).unlink()
    assert answers_as_usual(coupled)
    assert counts(coupled.root, *PAIR) == (5, 5, 5)


@pytest.mark.parametrize("lost", ["HEAD", "HEAD~5"])
def test_missing_commit(coupled, lost):
    coupled.edit("parser.py")
    sha = coupled.git("rev-parse", lost)
    (coupled.root / ".git/objects" / sha[:2] / sha[2:]).unlink()
    assert sha[:10] in tacit(coupled.root, "suggest").error


def test_damaged_git_index(coupled):
    coupled.write({".git/index": "garbage" * 20})
    assert "git: index file corrupt" in tacit(coupled.root, "suggest").error


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_sparse_checkout(repo, index):
    couple(repo, "src/parser.py", "docs/grammar.txt")
    repo.git("sparse-checkout", "set", "--cone", index, "src")
    repo.edit("src/parser.py")
    assert best(repo.root) == (["src/parser.py"], "docs/grammar.txt")
    repo.git("add", "src")
    assert best(repo.root, "--staged") == (["src/parser.py"], "docs/grammar.txt")


def test_linked_worktree_has_its_own_head(coupled, tmp_path):
    coupled.git("worktree", "add", "-q", "--detach", str(tmp_path / "linked"), "HEAD~2")
    linked = ScriptedRepository(tmp_path / "linked", init=False)
    assert (counts(coupled.root, *PAIR), counts(linked.root, *PAIR)) == ((6, 6, 6), (5, 5, 5))
    assert answers_as_usual(linked)
    assert suggest(coupled.root)["changed"] == []


def test_submodule(coupled, tmp_path):
    outer = couple(ScriptedRepository(tmp_path / "outer"), "a.py", "b.py")
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", str(coupled.root), "inner")
    outer.commit()
    inner = ScriptedRepository(outer.root / "inner", init=False)
    inner.commit_edits("other0.py")
    assert answers_as_usual(inner)
    outer.edit("a.py")
    assert best(outer.root) == (["a.py"], "b.py")
    outer.git("add", "-A")
    assert best(outer.root, "--staged") == (["a.py"], "b.py")


def test_nested_repository(coupled):
    nested = couple(ScriptedRepository(coupled.root / "nested"), "a.py", "b.py")
    nested.edit("a.py")
    assert best(nested.root) == (["a.py"], "b.py")
    assert answers_as_usual(coupled)


def test_subfolder_and_link(coupled, tmp_path):
    (coupled.root / "deep/er").mkdir(parents=True)
    link = tmp_path / "link"
    link.symlink_to(coupled.root)
    assert answers_as_usual(coupled, link / "deep/er")
    for spelling in ("../../parser.py", "parser.py", str(link / "parser.py")):
        assert best(link / "deep/er", spelling) == EXPECTED


@pytest.mark.parametrize("name", ["with space", "café 日本", "new\nline", "$HOME %PATH%", "-dash", "x?a=#b", "\udcff"])
def test_odd_folder_name(coupled, name):
    coupled.edit("parser.py")
    folder = coupled.root.rename(coupled.root.with_name(name))
    assert best(folder) == EXPECTED
    assert tacit(folder, "status", "--json").json["cache_bytes"] > 0


@pytest.mark.parametrize("option", ["--object-format=sha256", "--separate-git-dir=../elsewhere"])
def test_other_layouts(tmp_path, option):
    repo = ScriptedRepository(tmp_path / "project", init=False)
    repo.git("init", "-q", option)
    assert answers_as_usual(couple(repo))


def test_rewritten_and_pruned_history(coupled):
    coupled.commit_edits("parser.py", "other0.py", times=55)
    assert counts(coupled.root, *PAIR) == (6, 61, 6)
    coupled.git("reset", "-q", "--hard", "HEAD~57")
    coupled.git("commit", "-q", "--amend", "-m", "Reworded")
    coupled.git("reflog", "expire", "--expire=now", "--all")
    coupled.git("gc", "-q", "--prune=now")
    assert counts(coupled.root, *PAIR) == (5, 5, 5)


def test_grafted_history(coupled):
    assert counts(coupled.root, *PAIR) == (6, 6, 6)
    coupled.git("replace", "--graft", "HEAD", "HEAD~4")
    assert counts(coupled.root, *PAIR) == (5, 5, 5)
    grafted = counts(coupled.root, "parser.py", "other2.py")
    shutil.rmtree(coupled.root / ".git/tacit")
    assert grafted == counts(coupled.root, "parser.py", "other2.py")


@pytest.mark.parametrize("operation", ["merge", "rebase", "cherry-pick"])
def test_conflict_in_progress(coupled, operation):
    coupled.git("checkout", "-q", "-b", "side")
    coupled.commit_edits("parser.py")
    coupled.git("checkout", "-q", "main")
    coupled.commit_edits("parser.py")
    with pytest.raises(subprocess.CalledProcessError):
        coupled.git(operation, "side")
    for arguments in [(), ("--staged",)]:
        if operation == "merge":
            assert "merge is in progress" in notes(coupled.root, *arguments)
        else:
            assert best(coupled.root, *arguments) == EXPECTED


def test_names_that_are_also_refs(coupled):
    coupled.git("branch", "start", "HEAD")
    coupled.commit({"HEAD": "x\n", "start": "y\n", "@{upstream}": "z\n"})
    assert answers_as_usual(coupled)
    assert "parser.py" in suggest(coupled.root, "--base", "start")["changed"]


def test_chain_of_renames_counts_each_commit_once(coupled):
    for old, new in [("parser.py", "b.py"), ("b.py", "c.py"), ("c.py", "parser.py"), ("parser.py", "d.py")]:
        coupled.git("mv", old, new)
        coupled.commit_edits("grammar.txt")
    assert counts(coupled.root, "d.py", "grammar.txt") == (10, 10, 10)
    coupled.edit("grammar.txt")
    assert best(coupled.root) == (["grammar.txt"], "d.py")


def test_uncommitted_rename(coupled):
    coupled.git("mv", "parser.py", "reader.py")
    coupled.edit("reader.py")
    assert best(coupled.root)[1] == "grammar.txt"


def test_file_that_became_a_folder_or_a_link(coupled):
    coupled.write({"other0.py": None, "other1.py": None})
    (coupled.root / "other1.py").symlink_to("other2.py")
    coupled.commit({"other0.py/inner.py": "x = 1\n"})
    assert answers_as_usual(coupled)


def test_vendoring_bots_and_reverts_couple_nothing(coupled):
    coupled.write({f"vendor/{number}.js": f"{number}\n" for number in range(5000)})
    coupled.commit_edits("parser.py")
    coupled.commit_edits("parser.py", "other0.py", author="dependabot[bot] <1+dependabot[bot]@example.com>")
    coupled.commit_edits(*PAIR)
    coupled.git("revert", "--no-edit", "HEAD")
    assert counts(coupled.root, *PAIR) == (7, 7, 7)
    assert answers_as_usual(coupled)


@pytest.mark.parametrize("style", ["--no-ff", "--squash", "--ff-only"])
def test_merge_styles(coupled, style):
    coupled.git("checkout", "-q", "-b", "side")
    coupled.commit_edits(*PAIR)
    coupled.git("checkout", "-q", "main")
    coupled.git("merge", "-q", "--no-edit", style, "side")
    coupled.commit()
    assert counts(coupled.root, *PAIR) == (7, 7, 7)


@pytest.mark.parametrize("date", ["0 +0000", "99999999999999 +0000", "18446744073709551617 +0000", "-5 +0000", ""])
def test_absurd_commit_date(coupled, date):
    coupled.edit(*PAIR)
    coupled.git("add", "-A")
    header = f"tree {coupled.git('write-tree')}\nparent {coupled.git('rev-parse', 'HEAD')}\n"
    coupled.write({".git/odd": f"{header}author <> {date}\ncommitter A <a> 1 +0000\n\n".encode() + b"caf\xe9"})
    coupled.git("reset", "-q", coupled.git("hash-object", "-w", "--literally", "-t", "commit", ".git/odd"))
    assert answers_as_usual(coupled)
    assert "7 commits" in tacit(coupled.root, "why", *PAIR).out
