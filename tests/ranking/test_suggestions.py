"""The shipped ranker on small scripted histories."""

import pytest

from tacit.workspace.workspace import Workspace


def suggest(repo, settings=None, **query):
    workspace = Workspace.open(repo.root, settings)
    return workspace.suggest(workspace.change(**query))


def alerts(answer):
    return [suggestion.path for suggestion in answer.suggestions if suggestion.alert]


@pytest.fixture
def coupled(repo):
    for _ in range(16):
        repo.commit_edits("src/schema.py", "db/tables.sql", message="Add a column")
        repo.commit_edits("src/loner.py")
        repo.commit_edits("src/view.py", "web/page.html")
    return repo


@pytest.fixture
def young(repo):
    repo.commit(
        {
            "app/limits.py": "def max_retries():\n    return 3\n",
            "app/client.py": "from app import limits\n\n\ndef send(request):\n    return limits.max_retries()\n",
            "app/about.py": '__version__ = "2.14.1"\n',
            "pyproject.toml": '[project]\nname = "app"\nversion = "2.14.1"\n',
            "docs/conf.py": 'project = "app"\nrelease = "2.14.1"\n',
            "app/unrelated.py": "def greet():\n    print('hello')\n",
        }
    )
    return repo


def test_a_forgotten_partner_alerts_with_its_evidence(coupled):
    coupled.edit("src/schema.py")
    answer = suggest(coupled)
    assert alerts(answer) == ["db/tables.sql"]
    best = answer.suggestions[0]
    rule = next(evidence for evidence in best.evidence if evidence.kind == "rule")
    assert (best.source, best.source_lines) == ("src/schema.py", (17, 17))
    assert (rule.antecedent, rule.together, rule.total) == (("src/schema.py",), 16, 16)
    assert [commit.sha for commit in rule.commits] == coupled.git("log", "-3", "--format=%H", "db").split()


@pytest.mark.parametrize("edited", [("src/schema.py", "db/tables.sql"), ("src/loner.py",)])
def test_complete_work_is_quiet(coupled, edited):
    coupled.edit(*edited)
    assert alerts(suggest(coupled)) == []


def test_a_path_alone_is_a_query(coupled):
    assert suggest(coupled, paths=["src/view.py"]).suggestions[0].path == "web/page.html"


def test_a_renamed_file_keeps_its_partner_before_the_commit(coupled):
    coupled.git("mv", "src/schema.py", "src/models.py")
    coupled.edit("src/models.py")
    best = suggest(coupled).suggestions[0]
    assert (best.path, best.source) == ("db/tables.sql", "src/models.py")


@pytest.mark.parametrize("settings", [{"muted": [["db/tables.sql", "src/schema.py"]]}, {"ignore": ["db/"]}])
def test_muted_and_ignored_files_are_not_suggested(coupled, settings):
    coupled.edit("src/schema.py")
    assert "db/tables.sql" not in [suggestion.path for suggestion in suggest(coupled, settings).suggestions]


def test_what_the_branch_already_changed_does_not_alert(coupled):
    coupled.git("checkout", "-q", "-b", "work", "--track", "main")
    coupled.commit_edits("src/schema.py", "db/tables.sql")
    coupled.edit("src/schema.py")
    answer = suggest(coupled)
    assert (answer.suggestions[0].path, alerts(answer)) == ("db/tables.sql", [])


def test_a_branch_is_judged_whole_and_is_not_its_own_history(coupled):
    coupled.git("checkout", "-q", "-b", "work")
    coupled.commit_edits("src/schema.py", times=3)
    answer = suggest(coupled, base="main")
    rule = next(evidence for evidence in answer.suggestions[0].evidence if evidence.kind == "rule")
    assert (answer.changed, answer.suggestions[0].path, rule.total) == (("src/schema.py",), "db/tables.sql", 16)


def test_saves_give_the_answer_of_a_fresh_look(coupled):
    workspace = Workspace.open(coupled.root)
    workspace.index()
    change = workspace.change()
    original = (coupled.root / "src/view.py").read_bytes()
    for path in ("src/view.py", "src/schema.py", "src/new.py", "src/schema.py"):
        coupled.edit(path)
        change = workspace.after_save(change, path)
        assert workspace.suggest(change) == suggest(coupled)
    coupled.write({"src/view.py": original})
    assert workspace.after_save(change, "src/view.py").paths == ("src/new.py", "src/schema.py")


def test_a_renamed_function_points_to_its_caller_without_history(young):
    young.write({"app/limits.py": "def retry_limit():\n    return 3\n"})
    best = suggest(young).suggestions[0]
    assert (best.path, best.symbol, best.line) == ("app/client.py", "send", 5)
    assert best.reason == "`max_retries` is now `retry_limit`, but 1 line still uses the old name"


def test_a_version_bumped_once_points_to_its_other_places(young):
    young.write({"app/about.py": '__version__ = "2.15.0"\n'})
    best = suggest(young).suggestions[:2]
    assert {(one.path, one.line) for one in best} == {("pyproject.toml", 3), ("docs/conf.py", 2)}
    assert {one.edit.insert for one in best} == {('version = "2.15.0"',), ('release = "2.15.0"',)}


def test_a_new_file_points_to_where_its_siblings_were_listed(repo):
    for name in ("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "eta", "theta"):
        repo.commit_edits(f"plugins/{name}.c", "build/sources.mk")
        repo.commit_edits("core/engine.c", times=2)
    repo.edit("plugins/iota.c")
    assert suggest(repo).suggestions[0].path == "build/sources.mk"


def test_an_empty_answer_says_why(repo):
    repo.edit("a.py")
    assert suggest(repo).notes == ("this repository has no commits yet",)
    repo.commit()
    assert suggest(repo).notes == ("nothing has changed",)


def test_a_removed_underline_is_no_clue(repo):
    repo.commit({"a.rst": "Title\n------------\n\nText\n", "b.rst": "Other\n------------\n"})
    repo.write({"a.rst": "Text\n"})
    assert [one.evidence[0].kind for one in suggest(repo).suggestions] == ["rule"]


def test_a_translation_catalogue_is_not_a_use_of_a_name(young):
    young.commit({"po/de.po": 'msgid "max_retries() is too low"\nmsgstr "max_retries() ist zu klein"\n'})
    (young.root / "app/limits.py").write_text("def retry_limit():\n    return 3\n")
    quoting = [one.path for one in suggest(young).suggestions if "max_retries" in one.reason]
    assert quoting == ["app/client.py"]


def test_a_save_that_was_expected_before_a_commit_is_compared_with_that_commit(coupled):
    workspace = Workspace.open(coupled.root)
    workspace.expect_save(workspace.change(), "src/schema.py")
    coupled.commit_edits("src/schema.py")
    clean = workspace.change()
    assert workspace.after_save(clean, "src/schema.py").paths == ()
    coupled.edit("src/schema.py")
    assert workspace.after_save(clean, "src/schema.py") == workspace.change()
