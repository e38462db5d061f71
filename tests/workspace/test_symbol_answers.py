import json

import pytest

from tacit.common.errors import TacitError
from tacit.workspace.workspace import Workspace


class Project:
    """`encode` changes with `decode` and `test_round_trip`, and `log` changes alone."""

    def __init__(self, repo):
        self.repo = repo
        self.files = {
            "codec.py": dict.fromkeys(("log", "encode", "reset", "decode"), 0),
            "check.py": dict.fromkeys(("test_empty", "test_round_trip", "test_speed"), 0),
        }
        self.edit()
        repo.commit({"notes.txt": "Notes\n"})
        for _ in range(14):
            self.edit("encode", "decode", "test_round_trip")
            repo.commit(message="Extend the format")
            self.edit("log")
            repo.commit()

    def edit(self, *names):
        for path, values in self.files.items():
            values |= {name: value + 1 for name, value in values.items() if name in names}
            functions = [f"def {name}():\n    return {name}_step({value})\n\n\n" for name, value in values.items()]
            self.repo.write({path: "import os\n\n\n" + "".join(functions)})

    def workspace(self, **settings):
        workspace = Workspace.open(self.repo.root, settings)
        workspace.index()
        return workspace

    def suggest(self, *paths, **settings):
        workspace = self.workspace(**settings)
        return workspace.suggest(workspace.change(paths), "symbol").suggestions


@pytest.fixture
def project(repo):
    return Project(repo)


def places(suggestions):
    return {(each.path, each.symbol, each.line) for each in suggestions}


@pytest.mark.parametrize("algorithm", ["tarmaq", "co-change", "rose"])
def test_a_miner_names_functions_of_this_file_and_of_another(project, algorithm):
    project.edit("encode")
    found = project.suggest(algorithm=algorithm)
    assert places(found[:2]) == {("codec.py", "decode", 16), ("check.py", "test_round_trip", 8)}
    assert "encode" not in {each.symbol for each in found}
    for each in found[:2]:
        assert (each.source, each.source_lines) == ("codec.py", (9, 9))
        assert (each.evidence[0].antecedent, each.evidence[0].together) == (("codec.py::encode",), 15)
        assert each.evidence[0].commits[0].subject == "Extend the format"


@pytest.mark.parametrize("names", [("log",), ("encode", "decode", "test_round_trip")])
def test_complete_work_raises_no_alert_in_its_own_files(project, names):
    project.edit(*names)
    assert not [each for each in project.suggest() if each.alert and each.path == each.source]


def test_functions_that_were_never_left_out_alert_at_the_line_of_the_evidence(project):
    project.edit("encode")
    alerts = [each for each in project.suggest() if each.alert]
    assert places(alerts) == {("codec.py", "decode", 17), ("check.py", "test_round_trip", 9)}


def test_a_symbol_is_shown_at_its_present_line(project):
    project.edit("encode")
    file = project.repo.root / "codec.py"
    file.write_text("\n\n" + file.read_text())
    assert ("codec.py", "decode", 18) in places(project.suggest(algorithm="tarmaq")[:2])


def test_a_caller_of_a_removed_function_is_found_without_history(repo):
    uses = "def idle():\n    return 1\n\n\ndef main():\n    return fetch_rows()\n\n\ndef stop():\n    return 2\n"
    repo.commit({"db.py": "def fetch_rows():\n    return []\n", "app.py": uses})
    repo.write({"db.py": "def load_rows():\n    return []\n"})
    found = json.loads(repo.tacit("suggest", "--level", "symbol", "--json").stdout)["suggestions"][0]
    assert (found["path"], found["symbol"]) == ("app.py", "main")
    assert "`fetch_rows`" in found["reason"]


def test_where_no_symbol_stands_out_the_answer_is_the_file(repo):
    functions = [f"def step_{number}():\n    return {number}\n\n\n" for number in range(200)]
    repo.commit({"steps.py": "".join(functions), "notes.txt": ""})
    for number in range(10):
        functions[number * 17] = functions[number * 17].replace("return", "yield")
        repo.edit("notes.txt")
        repo.commit({"steps.py": "".join(functions)})
    repo.edit("notes.txt")
    found = json.loads(repo.tacit("suggest", "--level", "symbol", "--json").stdout)["suggestions"][0]
    assert (found["path"], found["symbol"], found["alert"]) == ("steps.py", None, True)


def test_a_file_without_a_grammar_is_suggested_whole(repo):
    repo.commit_edits("a.py", "notes.txt", times=6)
    repo.edit("a.py")
    found = json.loads(repo.tacit("suggest", "--level", "symbol", "--json").stdout)["suggestions"][0]
    assert (found["path"], found["symbol"]) == ("notes.txt", None)


@pytest.mark.parametrize("settings", [{}, {"algorithm": "tarmaq", "measure": "lift"}])
@pytest.mark.parametrize(
    "files",
    [
        {"codec.py": None},
        {"codec.py": b"\0"},
        {"codec.py": ""},
        {"codec.py": "def (:\n"},
        {"new.py": "def f(): pass\n"},
        {"codec.py": "def encode(): 1", "check.py": None, "notes.txt": None},
    ],
)
def test_odd_changes_name_only_what_exists(project, files, settings):
    project.repo.write(files)
    for each in project.suggest(**settings):
        assert (each.symbol or "") in (project.repo.root / each.path).read_text()


def test_the_cache_does_not_change_the_answer(project):
    project.edit("encode")
    cold = project.suggest()
    project.workspace().history_snapshot().symbol_partners("check.py")
    assert project.suggest() == cold


def test_a_measure_counts_the_whole_history(project):
    project.edit("log")
    project.repo.commit()
    project.edit("encode")
    [found, *_] = project.suggest(algorithm="tarmaq", measure="lift")
    assert found.score == pytest.approx(30 / 15)


def test_why_counts_symbols(project):
    why = project.workspace().why
    coupling = why("codec.py::encode", "check.py::test_round_trip")
    assert (coupling.together, coupling.first_total, coupling.second_total) == (15, 15, 15)
    coupling = why("codec.py::log", "check.py")
    assert (coupling.together, coupling.first_total, coupling.second_total) == (1, 15, 15)
    with pytest.raises(TacitError, match="did you mean 'encode'"):
        why("codec.py::encod", "check.py")
    with pytest.raises(TacitError, match="name the file alone"):
        why("notes.txt::intro", "check.py")


def test_partners_of_a_file_and_of_its_symbols(project):
    snapshot = project.workspace().history_snapshot()
    assert [each.second for each in snapshot.file_partners("codec.py")] == ["check.py"]
    found = {(each.second, each.together, each.first_total) for each in snapshot.symbol_partners("codec.py")["encode"]}
    assert found == {("codec.py::decode", 15, 15), ("check.py::test_round_trip", 15, 15)}
