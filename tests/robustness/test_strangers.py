"""A repository is untrusted input: it runs nothing, reaches nothing outside, and its text stays text."""

import os
import sqlite3
from contextlib import suppress
from subprocess import CalledProcessError

import pytest
from markdown_it import MarkdownIt

from command import best, couple, suggest, tacit
from tacit.git import runner
from tacit.source.text import read_inside

EVERY_USE = [
    ("suggest",),
    ("suggest", "--staged"),
    ("suggest", "--base", "HEAD~2", "--level", "symbol"),
    ("why", "parser.py", "grammar.txt"),
    ("index",),
    ("status",),
    ("concerns", "--all"),
]
PROGRAM_KEYS = [
    *("core.fsmonitor", "core.pager", "core.editor", "core.sshCommand", "core.askPass", "core.gitProxy"),
    *("core.alternateRefsCommand", "diff.external", "gpg.program", "credential.helper", "remote.origin.uploadpack"),
    *("diff.evil.command", "diff.evil.textconv", "diff.python.textconv", "merge.evil.driver"),
    *("pager.status", "pager.diff-tree", "filter.evil.clean", "filter.evil.smudge", "filter.a=b.c.clean"),
    "filter.lfs.process",
]
ATTRIBUTES = "parser.py filter=evil diff=evil merge=evil\nother0.py filter=a=b.c\nother1.py filter=lfs\n"


@pytest.fixture
def marker(tmp_path):
    """The file that tmp_path/program makes."""
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\necho \"$0 $*\" >> '{tmp_path}/marker'\nexit 1\n")
    program.chmod(0o755)
    return tmp_path / "marker"


def use_in_every_way(repo):
    outcomes = [tacit(repo.root, *use) for use in EVERY_USE]
    assert [outcome.err for outcome in outcomes if outcome.status] == []
    return "".join(outcome.out + outcome.err for outcome in outcomes)


def make_git_read_the_files(repo):
    for file in repo.root.glob("*.py"):
        os.utime(file, (1, 1))


@pytest.mark.parametrize("place", ["local", "included", "worktree"])
def test_configured_programs_never_run(coupled, marker, monkeypatch, place):
    program = str(marker.with_name("program"))
    coupled.commit({".gitattributes": ATTRIBUTES})
    coupled.git("config", "include.path", "included")
    coupled.git("config", "extensions.worktreeConfig", "true")
    file = {"local": ".git/config", "included": ".git/included", "worktree": ".git/config.worktree"}[place]
    for key in PROGRAM_KEYS:
        coupled.git("config", "--file", file, key, program)
    coupled.git("config", "filter.evil.required", "true")
    coupled.git("config", "log.showSignature", "true")
    for hook in ("post-index-change", "reference-transaction", "pre-auto-gc"):
        (coupled.root / ".git/hooks" / hook).symlink_to(program)
    coupled.edit("parser.py")
    make_git_read_the_files(coupled)
    monkeypatch.setenv("GIT_CONFIG", os.devnull)  # It hides the repository's settings from `git config` alone.
    use_in_every_way(coupled)
    assert best(coupled.root) == (["parser.py"], "grammar.txt")
    assert not marker.exists()
    coupled.git("-c", "filter.evil.required=false", "-c", "filter.lfs.process=", "status")
    assert marker.exists(), "the trap must be one that plain git falls into"


def test_the_users_own_filter_runs_unless_the_repository_extends_it(coupled, marker, tmp_path, monkeypatch):
    coupled.commit({".gitattributes": ATTRIBUTES})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    coupled.git("config", "--global", "filter.lfs.clean", str(marker.with_name("program")))
    make_git_read_the_files(coupled)
    suggest(coupled.root)
    marker.unlink()
    coupled.git("config", "lfs.extension.evil.clean", "anything")
    suggest(coupled.root)
    assert not marker.exists()


def test_a_submodules_programs_never_run(coupled, clone, marker):
    inner = clone()
    inner.commit({".gitattributes": ATTRIBUTES})
    inner.root = inner.root.rename(coupled.root / "inner")
    coupled.commit({".gitmodules": '[submodule "inner"]\npath = inner\nurl = ./inner\nignore = none\n'})
    for key in ("filter.evil.clean", "core.fsmonitor"):
        inner.git("config", key, str(marker.with_name("program")))
    make_git_read_the_files(inner)
    coupled.edit("parser.py")
    use_in_every_way(coupled)
    assert not marker.exists()


@pytest.mark.parametrize("url", ["ext::{program}", "{origin}", "{allowed}::x"])
def test_a_promisor_remote_is_never_asked(coupled, clone, marker, monkeypatch, url):
    monkeypatch.delitem(runner._ENVIRONMENT, "GIT_NO_LAZY_FETCH")  # As with a git too old to know it.
    allowed = runner._ENVIRONMENT["GIT_ALLOW_PROTOCOL"]
    program = str(marker.with_name("program"))
    partial = clone("--filter=blob:none")
    partial.git("config", "remote.origin.url", url.format(program=program, origin=coupled.root, allowed=allowed))
    with suppress(CalledProcessError):
        partial.git("config", f"alias.remote-{allowed}", f"!{program}")
    partial.git("config", "remote.origin.uploadpack", program)
    partial.git("config", "protocol.allow", "always")
    partial.edit("parser.py")
    use_in_every_way(partial)
    assert not marker.exists()


def test_the_repositorys_python_files_are_never_imported(coupled, marker):
    for name in ("json", "git", "numpy", "sitecustomize", "tacit/__init__"):
        coupled.write({f"{name}.py": f"open({str(marker)!r}, 'w')\n"})
    assert coupled.tacit("suggest").returncode == 0
    assert not marker.exists()


@pytest.mark.parametrize("target", ["..", "../private"])
def test_work_tree_cannot_be_pointed_elsewhere(coupled, tmp_path, target):
    (tmp_path / "private").mkdir()
    (tmp_path / "private/secret.py").write_text("x = 1\n")
    coupled.git("config", "core.worktree", f"../{target}")
    assert "core.worktree" in tacit(coupled.root, "suggest").error


def test_nothing_is_read_through_a_link(coupled, tmp_path):
    secret = tmp_path / "private/secret.py"
    secret.parent.mkdir()
    secret.write_text("def swordfish():\n    return swordfish_password(swordfish_key)\n" * 9)
    coupled.commit_edits("parser.py", "inside/secret.py", times=4)
    coupled.write({"inside/secret.py": None, "grammar.txt": None})
    (coupled.root / "inside").rmdir()
    (coupled.root / "inside").symlink_to(secret.parent)
    for name in ("link.py", "grammar.txt", "tacit.toml", ".git-blame-ignore-revs"):
        (coupled.root / name).symlink_to(secret)
    coupled.edit("parser.py")
    os.utime(secret, (1, secret.stat().st_mtime))
    assert "swordfish" not in use_in_every_way(coupled)
    assert secret.stat().st_atime == 1


def test_a_tree_cannot_name_a_path_outside(coupled, tmp_path):
    (tmp_path / "secret.py").write_text("x = 1\n")
    for path in ("../secret.py", str(tmp_path / "secret.py"), "a/../../secret.py", "nul\0.py", "x" * 5000):
        assert read_inside(coupled.root, path) is None


def test_pipes_and_endless_files_do_not_hang(coupled):
    coupled.write({"other0.py": None})
    os.mkfifo(coupled.root / "other0.py")
    os.mkfifo(coupled.root / "tacit.toml")
    (coupled.root / "endless.py").symlink_to("/dev/zero")
    coupled.edit("parser.py")
    assert "grammar.txt" in coupled.tacit("suggest").stdout


@pytest.mark.parametrize("name", [".git/tacit", ".git/tacit/cache.sqlite", "tacit-report.html"])
def test_nothing_is_written_through_a_link(coupled, tmp_path, name):
    private = tmp_path / "private"
    private.mkdir()
    (private / "precious").write_text("mine")
    (coupled.root / name).parent.mkdir(exist_ok=True)
    (coupled.root / name).symlink_to(private if name == ".git/tacit" else private / "precious")
    coupled.edit("parser.py")
    assert best(coupled.root)[1] == "grammar.txt"
    tacit(coupled.root, "report")
    tacit(coupled.root, "index", "--rebuild")
    assert {file.name: file.read_bytes() for file in private.iterdir()} == {"precious": b"mine"}


def test_a_planted_cache_runs_no_query_of_its_own(coupled):
    (coupled.root / ".git/tacit").mkdir()
    database = sqlite3.connect(coupled.root / ".git/tacit/cache.sqlite")
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i, i, i, i FROM n"
    database.execute(f"CREATE VIEW entry (kind, key, checksum, value) AS {endless}")
    database.close()
    coupled.edit("parser.py")
    assert "grammar.txt" in coupled.tacit("suggest", timeout=30).stdout


HOSTILE = "[x](command:quit) <img src=x onerror=y> `a`|*b* \x1b]0;t\x07\x9b2J \u202e ##[error]x %0A"


@pytest.mark.parametrize("name", [f"{HOSTILE}\n::error::x\r.txt", "::error::x", "=cmd|' calc'!A0"])
def test_hostile_text_stays_text(repo, name):
    source = f"{name},title=x.py"
    couple(repo, source, name, times=12, message=f"::warning::{HOSTILE}", author=f"{HOSTILE[:17]}\x1b[2J <a@b.c>")
    repo.edit(source)
    assert suggest(repo.root)["suggestions"][0]["path"] == name
    shown = {
        shape: tacit(repo.root, "suggest", "--eagerness", "eager", "--format", shape).out
        for shape in ("text", "json", "markdown", "github")
    }
    shown["why"] = tacit(repo.root, "why", f"./{name}", f"./{source}").out
    shown["error"] = tacit(repo.root, "suggest", f"--base={HOSTILE}").error
    for shape, output in shown.items():
        lines = output.split("\n")
        assert output and all(line.isprintable() for line in lines), shape
        commands = [line for line in lines if line.lstrip().startswith("::")]
        assert len(commands) == (shape == "github"), shape
        assert shape == "github" or "##[" not in output
    properties = shown["github"].removeprefix("::notice ").partition("::")[0]
    assert [entry.partition("=")[0] for entry in properties.split(",")] == ["file", "line", "endLine", "title"]
    inline = {child.type for token in MarkdownIt().parse(shown["markdown"]) for child in token.children or ()}
    assert inline == {"text", "code_inline", "strong_open", "strong_close"}
