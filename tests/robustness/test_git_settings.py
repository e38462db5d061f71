"""Nothing in the user's git configuration or environment changes an answer."""

import os
import shutil

import pytest

from command import best, couple, suggest
from scripted import TACIT, ScriptedRepository
from tacit.git.log import read_patches
from tacit.git.repository import Repository

OPINIONATED = """\
[user]
name = Tester
email = tester@example.com
[color]
ui = always
diff = always
status = always
[core]
quotePath = true
abbrev = 5
pager = false
autocrlf = input
untrackedCache = true
splitIndex = true
[diff]
noprefix = true
mnemonicPrefix = true
renames = copies
renameLimit = 1
algorithm = patience
context = 9
interHunkContext = 9
external = false
relative = true
suppressBlankEmpty = true
submodule = log
orderFile = /no/such/file
[log]
showSignature = true
showRoot = false
follow = true
decorate = full
date = relative
diffMerges = first-parent
[format]
pretty = oneline
[status]
branch = true
short = true
showStash = true
showUntrackedFiles = no
relativePaths = true
[i18n]
logOutputEncoding = UTF-16
[column]
ui = always
[notes]
displayRef = refs/notes/*
[safe]
bareRepository = explicit
[submodule]
recurse = true
"""
ENVIRONMENTS = [
    {"GIT_EXTERNAL_DIFF": "false", "GIT_DIFF_OPTS": "-u9", "GIT_PAGER": "false"},
    {"GIT_GLOB_PATHSPECS": "1", "GIT_ICASE_PATHSPECS": "1"},
    {"GIT_NOGLOB_PATHSPECS": "1"},
    {"GIT_TRACE": "1", "GIT_TRACE_SETUP": "2", "GIT_TRACE2": "1"},
    {"GIT_TRACE": "/dev/stdout", "GIT_TRACE2_EVENT": "/dev/stdout"},
    {"GIT_CONFIG_PARAMETERS": "'color.ui=always'", "GIT_CONFIG": os.devnull},
    {"LANGUAGE": "de", "LC_ALL": "de_DE.UTF-8", "TZ": "Asia/Kathmandu"},
    {"GIT_DIR": ".git", "GIT_INDEX_FILE": ".git/index"},
]


@pytest.fixture
def edited(coupled):
    coupled.git("mv", "grammar.txt", "règles.txt")
    coupled.commit_edits("parser.py", "règles.txt")
    coupled.git("notes", "add", "-m", "A note")
    coupled.edit("parser.py", "untracked.py")
    return coupled


def cold_answers(repo):
    shutil.rmtree(repo.root / ".git/tacit", ignore_errors=True)
    return [suggest(repo.root, "--level", level) for level in ("file", "symbol")]


def test_configuration(edited, tmp_path, monkeypatch):
    expected = cold_answers(edited)
    assert expected[0]["suggestions"][0]["path"] == "règles.txt"
    (tmp_path / "gitconfig").write_text(OPINIONATED)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    assert cold_answers(edited) == expected


def test_a_hunk_that_could_slide_stays_put(repo):
    repo.commit({"jobs.py": "start()\n\n@job\ndef last():\n    pass\n"})
    repo.commit({"jobs.py": "start()\n\n@job\ndef first():\n    run()\n\n@job\ndef last():\n    pass\n"})
    repository = Repository.discover(repo.root)
    expected = list(read_patches(repository, [repository.head()]))

    repo.git("config", "diff.indentHeuristic", "false")
    assert list(read_patches(repository, [repository.head()])) == expected


@pytest.mark.parametrize("attributes", [".gitattributes", ".git/info/attributes"])
@pytest.mark.parametrize("hash_name", ["sha1", "sha256"])
def test_no_diff_driver_or_attribute_bears_on_a_patch(tmp_path, monkeypatch, attributes, hash_name):
    repo = ScriptedRepository(tmp_path / "project", init=False)
    repo.git("init", "-q", f"--object-format={hash_name}")
    for value in "12":
        repo.commit(dict.fromkeys(["a.py", "b.rb", "c.go"], f"def run():\n  a\n  b\n  c = {value}\n"))
    repo.write({attributes: "*.rb diff=mine\n*.go -diff\n"})
    repo.git("add", "-A")
    repo.git("config", "diff.mine.xfuncname", "^ +a")
    (tmp_path / "gitconfig").write_text('[diff "python"]\nxfuncname = "^ +a"\n[diff "default"]\nbinary = true\n')
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    repository = Repository.discover(repo.root)
    [(_, patches)] = read_patches(repository, [repository.head()])
    headers = [hunks.split(b"\n")[1] for _, hunks in patches]
    assert headers == [b"@@ -3,2 +3,2 @@ def run():", b"@@ -3,2 +3,2 @@ def run():", b"@@ -3,2 +3,2 @@"]


@pytest.mark.parametrize("environment", ENVIRONMENTS, ids=" ".join)
def test_environment(edited, monkeypatch, environment):
    expected = cold_answers(edited)
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert cold_answers(edited) == expected


def test_variables_of_another_repository(coupled, tmp_path, monkeypatch):
    """An editor that `git commit` started has them, and may open any folder."""
    other = couple(ScriptedRepository(tmp_path / "other"), "a.py", "b.py", times=1)
    coupled.edit("parser.py")
    monkeypatch.setenv("GIT_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(other.root / ".git/index"))
    monkeypatch.setenv("GIT_COMMON_DIR", str(other.root / ".git"))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(other.root / ".git/objects"))
    assert best(coupled.root) == (["parser.py"], "grammar.txt")


def test_work_tree_named_by_variables(coupled, tmp_path, monkeypatch):
    """As people keep their dotfiles."""
    coupled.edit("parser.py")
    monkeypatch.setenv("GIT_DIR", str((coupled.root / ".git").rename(tmp_path / "dotfiles")))
    monkeypatch.setenv("GIT_WORK_TREE", str(coupled.root))
    assert best(coupled.root) == (["parser.py"], "grammar.txt")


@pytest.mark.parametrize("linked", [False, True])
@pytest.mark.parametrize("arguments", [["-a"], ["parser.py"]])
def test_hook_sees_the_index_that_is_being_committed(coupled, tmp_path, linked, arguments):
    coupled.write({".git/hooks/pre-commit": f"#!/bin/sh\n'{TACIT}' suggest --staged > '{tmp_path}/said'\n"})
    (coupled.root / ".git/hooks/pre-commit").chmod(0o755)
    if linked:
        coupled.git("worktree", "add", "-q", str(tmp_path / "linked"))
        coupled = ScriptedRepository(tmp_path / "linked", init=False)
    coupled.edit("parser.py")
    coupled.git("commit", "-m", "Change", *arguments)
    assert "grammar.txt" in (tmp_path / "said").read_text()


@pytest.mark.parametrize("setting", [("core.autocrlf", "true"), ("core.fileMode", "false"), ("core.symlinks", "false")])
def test_clean_checkout_as_on_windows(coupled, clone, setting):
    (coupled.root / "link").symlink_to("parser.py")
    coupled.commit()
    windows = clone("--config", "=".join(setting))
    assert suggest(windows.root)["changed"] == []
    windows.write({"parser.py": (windows.root / "parser.py").read_bytes() + b"more = 1\r\n"})
    first = suggest(windows.root)["suggestions"][0]
    assert (first["path"], first["source_lines"]) == ("grammar.txt", [7, 7])
