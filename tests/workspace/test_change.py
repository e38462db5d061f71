"""What counts as the change."""

import json
import os
import subprocess

import pytest

from scripted import TACIT
from tacit.git import paths
from tacit.workspace.workspace import Workspace


@pytest.fixture
def project(repo):
    repo.commit({"src/core.py": "a = 1\n", "src/schema.py": "b = 1\n", "notes.txt": "c\n", "data/one.json": "1\n"})
    repo.commit_edits("src/core.py", "notes.txt")
    return repo


def change(repo, *arguments, **options):
    return Workspace.open(repo.root).change(*arguments, **options)


def saving(repo, files):
    """The change as an editor follows it, which must be what a fresh look finds."""
    workspace = Workspace.open(repo.root)
    followed = workspace.change()
    for path, content in files.items():
        repo.write({path: content})
        followed = workspace.after_save(followed, path)
    fresh = workspace.change()
    assert (followed.edits, followed.private) == (fresh.edits, fresh.private)
    return followed


STRAYS = {
    "logs": [f"run{number}.log" for number in range(30)],
    "one of a foreign kind": ["src/profile.pstats"],
    "numbered scripts": [f"src/try{number}.py" for number in range(30)],
    "assorted notes": [f"{folder}/{letter}.txt" for folder in (".", "src", "data") for letter in "abcde"],
    "packages": ["node_modules/left/index.js"],
    "a generated site": [f"site/{number}/app.js" for number in range(40)],
    "Tacit's own": ["tacit.toml", "tacit-report.html"],
}


@pytest.mark.parametrize("kind", STRAYS)
def test_stray_files_are_no_part_of_it_but_a_new_source_file_is(project, kind):
    project.write(dict.fromkeys(STRAYS[kind], "# x\n"))
    found = saving(project, {"src/core.py": "a = 2\n", "src/new.py": "d = 1\n", STRAYS[kind][-1]: "# y\n"})
    assert (found.paths, found.private, found.bulk) == (("src/core.py", "src/new.py"), {"src/new.py"}, False)


def test_a_stray_file_counts_once_named_or_staged(project):
    project.write({"a.log": "x\n", "b.log": "y\n"})
    project.git("add", "a.log")
    assert (change(project).paths, change(project).private) == (("a.log",), set())
    named = change(project, ["b.log"])
    assert (named.paths, named.private, named.named) == (("b.log",), {"b.log"}, True)


def test_a_repository_that_hides_untracked_files_is_obeyed(project):
    project.git("config", "status.showUntrackedFiles", "no")
    assert saving(project, {"src/core.py": "a = 2\n", "elsewhere.py": "x = 1\n"}).paths == ("src/core.py",)


def test_only_tracked_files_make_it_bulk(project):
    project.write({f"src/{folder}/{name}.py": name for folder in "abcd" for name in "abcdefghij"})
    assert (len(change(project).edits), change(project).bulk) == (40, False)
    project.git("add", "-A")
    assert change(project).bulk


def test_a_folder_moved_without_git_is_renamed_not_deleted(project):
    project.commit({f"old/m{number}.py": f"x = {number}" for number in range(26)})
    (project.root / "old").rename(project.root / "new")
    assert {(edit.old_path[:3], edit.path[:3]) for edit in change(project).edits} == {("old", "new")}


@pytest.mark.parametrize("staged", [False, True])
def test_modes_and_line_endings_do_not_crowd_out_an_edit(project, staged):
    many = [f"a/{number}.py" for number in range(1400)]
    project.commit(dict.fromkeys(many, "x\n"))
    project.write(dict.fromkeys(many[:700], "x\r\n"))
    for path in many[700:]:
        (project.root / path).chmod(0o755)
    project.edit("src/core.py")
    if staged:
        project.git("add", "-A")
    [edit] = change(project, staged=staged).edits
    assert edit.path == "src/core.py" and edit.hunks


def test_an_edit_of_bytes_that_are_not_utf_8_is_seen_on_its_line(project):
    project.commit({"menu.py": "x = 1\nlabel = 'Открыть'\n".encode("cp1251")})
    [edit] = saving(project, {"menu.py": "x = 1\nlabel = 'Закрыть'\n".encode("cp1251")}).edits
    assert [hunk.new_start for hunk in edit.hunks] == [1]
    assert not saving(project, {"menu.py": "x = 1\r\nlabel = 'Открыть'\r\n".encode("cp1251")}).edits


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_a_filtered_file_is_changed_only_if_git_says_so(project, tmp_path, monkeypatch, scope):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    project.write({tmp_path / "gitconfig": "[user]\nname = T\nemail = t@example.com\n"})
    project.git("config", scope, "filter.crypt.clean", "tr a-z n-za-m")
    project.commit({".gitattributes": "keys.py filter=crypt\n", "keys.py": "key = 'old'\n"})
    os.utime(project.root / "keys.py", (1, 1))
    assert change(project).paths == saving(project, {"keys.py": "key = 'old'\n"}).paths == ()
    edited = saving(project, {"keys.py": "key = 'longer'\n"})
    assert (edited.private, edited.files["keys.py"].hunks) == ({"keys.py"}, [])
    project.git("add", "keys.py")
    assert change(project).private == change(project, staged=True).private == {"keys.py"}
    project.git("checkout", "HEAD", "keys.py")
    assert change(project).paths == ()


def test_a_file_that_can_no_longer_be_read_has_not_lost_its_lines(project):
    [edit] = saving(project, {"src/core.py": "a = 1\n".encode("utf-16")}).edits
    assert (edit.path, edit.hunks) == ("src/core.py", [])


def test_saving_a_converted_or_oversized_file_as_it_was_is_no_change(project):
    files = {"wide.txt": "x\n".encode("utf-16"), "huge.txt": "x\n" * 1_100_000}
    project.commit({".gitattributes": "wide.txt working-tree-encoding=UTF-16\n", **files})
    assert saving(project, files).paths == ()


def test_saving_a_file_that_git_was_told_to_overlook_is_no_change(project):
    project.git("update-index", "--assume-unchanged", "notes.txt")
    assert saving(project, {"notes.txt": "mine\n"}).paths == ()


def test_an_expected_save_runs_no_git(project, monkeypatch):
    workspace = Workspace.open(project.root)
    clean = workspace.change()
    workspace.expect_save(clean, "src/core.py")
    project.edit("src/core.py")
    monkeypatch.delattr("tacit.git.runner.Runner.stream")
    assert workspace.after_save(clean, "src/core.py").paths == ("src/core.py",)


def test_an_intent_to_add_is_not_staged(project):
    project.write({"src/new.py": "x = 1\n"})
    project.git("add", "-N", "src/new.py")
    assert (change(project, staged=True).paths, change(project).paths) == ((), ("src/new.py",))


def test_a_branchs_file_outside_a_sparse_checkout_is_not_deleted(project):
    project.git("switch", "-qc", "work")
    project.commit({"data/one.json": "2\n"})
    project.git("sparse-checkout", "set", "src")
    assert [edit.new for edit in change(project, base="main").edits] == ["2\n"]


def test_a_branch_without_an_upstream_has_its_own_commits(project):
    project.edit("src/schema.py")
    assert change(project).already_changed == set()
    project.git("switch", "-qc", "work")
    project.commit_edits("notes.txt")
    project.commit_edits("data/one.json", "notes.txt")
    project.edit("src/core.py")
    assert change(project).already_changed == {"src/schema.py", "notes.txt", "data/one.json"}


def test_a_file_just_committed_alone_is_not_asked_for_by_its_partner(project):
    project.commit_edits("src/core.py")
    assert saving(project, {"src/schema.py": "b = 2\n"}).already_changed == {"src/core.py"}
    assert saving(project, {"src/core.py": "a = 2\n"}).already_changed == set()


def hook_says(repo, *arguments):
    repo.write({".git/hooks/pre-commit": f"#!/bin/sh\n'{TACIT}' suggest --staged --json\n"})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    done = subprocess.run(["git", "commit", "-qam", "Change", *arguments], cwd=repo.root, capture_output=True)
    return {one["path"] for one in json.loads(done.stderr)["suggestions"] if one["alert"]}


def test_an_amendment_is_not_asked_for_what_its_commit_has(project):
    for _ in range(14):
        project.commit_edits("data/one.json")
        project.commit_edits("src/core.py", "src/schema.py")
    project.edit("src/core.py")
    assert hook_says(project, "--date", "2020-01-01T00:00:00") == {"src/schema.py"}
    for _ in ("the advice", "one more edit"):
        project.edit("src/schema.py")
        assert hook_says(project, "--amend") == set()


def test_both_sides_of_a_merge_are_known_until_it_is_given_up(project):
    project.git("switch", "-qc", "side")
    project.commit_edits("src/schema.py")
    project.git("switch", "-q", "main")
    project.commit_edits("src/core.py")
    project.git("merge", "--no-commit", "side")
    merging = change(project)
    assert [[edit.path for edit in side] for side in merging.merge_sides] == [["src/core.py"], ["src/schema.py"]]
    assert merging.merging and merging.paths == ("src/schema.py",)
    project.git("merge", "--quit")
    assert (change(project).merging, change(project).merge_sides) == (False, ())


def test_pre_commit_may_name_two_commits(project, monkeypatch):
    project.git("switch", "-qc", "work")
    project.commit_edits("src/schema.py")
    project.git("switch", "-q", "main")
    project.commit_edits("notes.txt")
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "main")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "work")
    assert json.loads(project.tacit("suggest", "--staged", "--hook", "--json").stdout)["changed"] == ["src/schema.py"]


def test_a_path_in_another_letter_case_is_spelled_as_git_does(project, monkeypatch):
    assert paths.git_path(project.root / "SRC/Core.py", project.root) == "SRC/Core.py"
    monkeypatch.setattr(paths, "_ignores_case", lambda root, path: True)
    assert paths.git_path(project.root / "SRC/Core.py", project.root) == "src/core.py"
    assert change(project, ["SRC/Core.py"]).paths == ("src/core.py",)
