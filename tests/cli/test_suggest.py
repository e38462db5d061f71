import json
import os
import subprocess
import sys

import pytest

from command import best, couple, suggest, tacit
from scripted import TACIT, ScriptedRepository


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return couple(ScriptedRepository(tmp_path_factory.mktemp("project")), times=14, message="Extend the grammar")


@pytest.fixture
def project(history):
    """With parser.py edited, and grammar.txt forgotten."""
    start = history.git("rev-parse", "HEAD")
    history.edit("parser.py")
    yield history
    history.git("checkout", "-qfB", "main", start)
    history.git("clean", "-qfd")


def test_text(project):
    status, out, err = tacit(project.root, "suggest")
    heading, first, reason = out.splitlines()[:3]
    assert (status, err, heading) == (0, "", "You may also need to change:")
    assert first.split()[0].endswith("%") and first.split()[1].startswith("grammar.txt")
    assert "parser.py" in reason and "14" in reason


def test_json_has_the_fixed_keys(project):
    [first] = suggest(project.root, "--top", "1")["suggestions"]
    assert (first["path"], first["symbol"], first["alert"]) == ("grammar.txt", None, True)
    assert first["line"] >= 1 and 0.5 < first["score"] <= 1
    assert first["evidence"][0]["commits"][0]["sha"] == project.git("rev-parse", "HEAD")


def test_github_annotates_the_edited_line(project):
    [line] = tacit(project.root, "suggest", "--format", "github").out.splitlines()
    assert line.startswith("::notice file=parser.py,line=15,endLine=15,title=Tacit::You may also need to change gram")


def test_markdown_cites_commits(project):
    out = tacit(project.root, "suggest", "--format", "markdown").out
    assert out.startswith("### You may also need to change\n\n- **")
    assert f"  - {project.git('rev-parse', 'HEAD')[:10]} `Extend the grammar`" in out


def test_only_an_alert_fails_and_only_on_request(project):
    assert tacit(project.root, "suggest", "--fail-on-alert").status == 1
    project.edit("grammar.txt")
    assert tacit(project.root, "suggest", "--fail-on-alert").status == 0


def test_staged_and_named_paths(project):
    assert suggest(project.root, "--staged")["changed"] == []
    project.git("add", "parser.py")
    project.edit("grammar.txt")
    assert best(project.root, "--staged") == best(project.root, "parser.py") == (["parser.py"], "grammar.txt")


def test_an_empty_answer_says_why(project):
    project.git("checkout", ".")
    status, out, err = tacit(project.root, "suggest")
    assert (status, out) == (0, "") and "nothing" in err.lower()


def test_base_judges_the_branch_and_does_not_learn_from_it(project):
    project.git("checkout", "-qB", "feature")
    project.commit_edits("parser.py", times=3)
    [first] = suggest(project.root, "--base", "main", "--top", "1")["suggestions"]
    assert (first["path"], first["evidence"][0]["together"], first["evidence"][0]["total"]) == ("grammar.txt", 14, 14)


def test_a_miner_scores_with_its_measure(project):
    arguments = "--algorithm", "tarmaq", "--measure", "support", "--aggregate", "max"
    assert [(s["path"], s["score"]) for s in suggest(project.root, *arguments)["suggestions"]] == [("grammar.txt", 0.5)]
    assert "  0.5  grammar.txt" in tacit(project.root, "suggest", *arguments).out


@pytest.mark.parametrize("setting", ['ignore = ["*.txt"]', 'muted = [["grammar.txt", "parser.py"]]'])
def test_tacit_toml_applies(project, setting):
    project.write({"tacit.toml": f"{setting}\nhover = true\n"})
    outcome = tacit(project.root, "suggest", "parser.py")
    assert "grammar.txt" not in outcome.out
    assert outcome.err.count("tacit: tacit.toml: unknown setting 'hover'; did you mean 'hovers'?\n") == 1


def test_a_hook_is_silent_without_an_alert_and_never_blocks(project, tmp_path):
    assert tacit(project.root, "suggest", "--staged", "--hook") == (0, "", "")
    assert "grammar.txt" in tacit(project.root, "suggest", "--hook").out
    assert tacit(project.root, "suggest", "--hook", "--fail-on-alert").status == 1
    status, _, err = tacit(tmp_path, "suggest", "--hook")
    assert status == 0 and "not a git repository" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--measure", "confidense"], "unknown measure 'confidense'; did you mean 'confidence'?"),
        (["--algorithm", "tarmac"], "did you mean 'tarmaq'?"),
        (["--top", "0"], "above 0"),
        (["--staged", "--base", "main"], "not allowed with"),
        (["--base", "nowhere"], "'nowhere' is not a branch"),
        (["--base", "^main"], "'^main' is not a branch"),
        (["../outside.py"], "outside the repository"),
        (["parsre.py"], "parsre.py"),
    ],
)
def test_errors(project, arguments, cause):
    assert cause in tacit(project.root, "suggest", *arguments).error


def test_imports_only_what_it_needs(project):
    program = "import sys; from tacit.cli.main import main; main(['suggest', '--json']); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", program], cwd=project.root, capture_output=True, text=True)
    answer, modules = done.stdout.splitlines()
    assert json.loads(answer)["suggestions"]
    heavy = {"numba", "pygls", "scipy", "rich", "tomlkit", "pathspec", "matplotlib", "filelock"}
    assert heavy & set(modules.split()) == set()


def test_colour_only_on_a_terminal(project):
    reader, writer = os.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"TERM": "xterm"}
    subprocess.run([TACIT, "suggest"], cwd=project.root, stdout=writer, env=environment, check=True)
    assert b"\x1b[36mgrammar.txt" in os.read(reader, 4096)
    assert "\x1b" not in project.tacit("suggest").stdout


def test_a_closed_pipe_is_no_error(project):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([TACIT, "suggest"], cwd=project.root, stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (0, b"")
