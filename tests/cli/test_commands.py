"""The subcommands other than `suggest`."""

import errno
import subprocess
from importlib.metadata import version

import pytest

from command import couple, tacit
from planted import planted_project
from tacit.cli.main import COMMANDS, _is_closed_pipe


def test_help_and_version(tmp_path):
    assert all(f"  {name} " in tacit(tmp_path).out for name in COMMANDS)
    assert tacit(tmp_path, "--version").out == f"tacit {version('tacit-ls')}\n"
    assert tacit(tmp_path, "sugest").error == "tacit: unknown command 'sugest'; did you mean 'suggest'?\n"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help(tmp_path, name):
    with pytest.raises(SystemExit) as stop:
        tacit(tmp_path, *name.split(), "--help")
    assert stop.value.code == 0


def test_why(repo):
    sha = couple(repo, times=3, message="Extend").git("rev-parse", "HEAD")
    repo.commit_edits("parser.py")
    lines = tacit(repo.root, "why", "parser.py", "grammar.txt").out.splitlines()
    assert lines[:4] == [
        "parser.py and grammar.txt changed together in 3 commits.",
        "   75% of the 4 commits that changed parser.py",
        "  100% of the 3 commits that changed grammar.txt",
        "  1.8 times what chance would give, in 7 commits",
    ]
    assert lines[5].startswith(f"  {sha[:10]} ") and lines[5].endswith(" Extend (Tester)")
    assert "never changed together" in tacit(repo.root, "why", "parser.py", "other0.py").out
    assert "absent.py" in tacit(repo.root, "why", "parser.py", "absent.py").error
    assert "twice" in tacit(repo.root, "why", "parser.py", "./parser.py").error
    assert "is a folder" in tacit(repo.root, "why", "parser.py", ".").error


def test_index_and_status(repo):
    repo.commit(planted_project())
    couple(repo, times=2).write({"tacit.toml": 'eagerness = "quiet"\n'})
    indexed = tacit(repo.root, "index", "--json").json
    assert (indexed["commits"], indexed["files"]) == (5, len(planted_project()) + 4)
    assert indexed["concerns"] == len(tacit(repo.root, "concerns", "--json").json["concerns"]) > 0
    full = tacit(repo.root, "status", "--json").json["cache_bytes"]
    assert tacit(repo.root, "index", "--rebuild", "--no-concerns").out.startswith("Up to date: 5 commits, ")
    assert tacit(repo.root, "status", "--json").json["cache_bytes"] < full
    status = tacit(repo.root, "status").out
    assert "5 commits up to" in status and 'eagerness = "quiet"' in status and str(repo.root / ".git/tacit") in status


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("su", "suggest"),
        ("suggest --sta", "--staged"),
        ("suggest --measure jac", "jaccard"),
        ("suggest --algorithm ta", "tarmaq"),
        ("evaluate ru", "rules"),
    ],
)
def test_completion_in_bash(tmp_path, typed, offered):
    (tmp_path / "script").write_text(tacit(tmp_path, "completion", "bash").out)
    program = f"""
        . ./script; COMP_WORDS=(tacit {typed}); COMP_CWORD={len(typed.split())}
        $(complete -p tacit | sed 's/.*-F //; s/ .*//'); echo "${{COMPREPLY[@]}}"
    """
    assert (
        subprocess.run(["bash", "-c", program], cwd=tmp_path, capture_output=True, text=True).stdout == f"{offered}\n"
    )


def test_a_closed_pipe_is_known_by_windows_name_for_it():
    assert _is_closed_pipe(OSError(errno.EINVAL, "Invalid argument"), "nt")
    assert not _is_closed_pipe(OSError(errno.EINVAL, "Invalid argument", "a?.html"), "nt")
    assert not _is_closed_pipe(OSError(errno.EINVAL, "Invalid argument"), "posix")
