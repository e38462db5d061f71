import codecs
from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.settings.load import load_settings
from tacit.settings.schema import ConcernChoice, Settings
from tacit.settings.values import LIST_ENTRIES, SINGLE_VALUES

EVERYTHING = """\
ignore = ["docs/", "*.lock", "!keep.lock"]
muted = [["./a.py", "café.py"]]
eagerness = "quiet"
base = "origin/main"
algorithm = "tarmaq"
measure = "lift"
aggregate = "max"
largest-commit = 12
lenses = false
hovers = false

[[concerns]]
words = ["checksum", "validate"]
name = "Checksums"
"""
KEYS = [*SINGLE_VALUES, *LIST_ENTRIES]


def load(folder, text, overrides=None):
    (folder / "tacit.toml").write_bytes(text.encode() if isinstance(text, str) else text)
    return load_settings(folder, overrides)


def test_no_file_gives_the_defaults(tmp_path):
    assert load_settings(tmp_path) == (Settings(), [])


def test_every_field_can_be_set():
    assert {key.replace("-", "_") for key in KEYS} == {field.name for field in fields(Settings)}


@pytest.mark.parametrize("saved", [EVERYTHING, codecs.BOM_UTF8 + EVERYTHING.replace("\n", "\r\n").encode()])
def test_every_setting(tmp_path, saved):
    assert load(tmp_path, saved) == (
        Settings(
            ignore=("docs/", "*.lock", "!keep.lock"),
            muted=(("a.py", "café.py"),),
            concerns=(ConcernChoice(("checksum", "validate"), "Checksums"),),
            eagerness="quiet",
            base="origin/main",
            algorithm="tarmaq",
            measure="lift",
            aggregate="max",
            largest_commit=12,
            lenses=False,
            hovers=False,
        ),
        [],
    )


def test_ignore_has_gitignore_syntax(tmp_path):
    settings, _ = load(tmp_path, EVERYTHING)
    paths = ["docs/a.md", "src/docs/b.md", "docs.py", "x/uv.lock", "keep.lock", "a\udcff.lock"]
    assert [path for path in paths if not settings.ignores(path)] == ["docs.py", "keep.lock"]


def test_overrides_replace_values_and_add_to_lists(tmp_path):
    overrides = {"eagerness": "eager", "base": None, "measure": "", "largestCommit": 40, "ignore": ["x"], "muted": {}}
    settings, problems = load(tmp_path, EVERYTHING, overrides)
    assert (settings.eagerness, settings.base, settings.measure) == ("eager", "origin/main", "lift")
    assert (settings.largest_commit, settings.ignore[-2:], problems) == (40, ("!keep.lock", "x"), [])
    assert settings.mutes("café.py", "a.py")


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ('eagernes = "quiet"', "unknown setting 'eagernes'; did you mean 'eagerness'?"),
        ('measure = "confidance"', "unknown measure 'confidance'; did you mean 'confidence'?"),
        ('eagerness = "loud"', "unknown eagerness 'loud'; choose from quiet, normal, eager"),
        ('hovers = "no"', "hovers must be true or false, not 'no'"),
        ("largest-commit = true", "largest-commit must be a whole number from 2 to 1000, not True"),
        ('base = "--output=x"', "base must be a branch, tag or commit, not '--output=x'"),
        ('ignore = "docs"', "ignore must be a list in [brackets], not 'docs'"),
        ('ignore = ["*a*a*a*a*a*b"]', "the ignore pattern '*a*a*a*a*a*b' has more than 5 wildcards"),
        ('muted = [["a"]]', """each entry of muted must be two paths, as in ["a.py", "b.py"], not ['a']"""),
        ('concerns = [{words = ["a"], hid = true}]', "unknown key of concerns 'hid'; did you mean 'hide'?"),
    ],
)
def test_a_wrong_entry_gets_one_message_and_the_rest_applies(tmp_path, line, problem):
    assert load(tmp_path, f"{line}\nlenses = false\n") == (Settings(lenses=False), [f"tacit.toml: {problem}"])


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("lenses = false\nbase = main\n", "line 2"),
        ("a = " + "[" * 5000, "not valid TOML"),
        (EVERYTHING.encode("utf-16"), "not UTF-8"),
        (EVERYTHING.encode("latin-1"), "not UTF-8"),
    ],
    ids=["syntax", "nesting", "utf-16", "latin-1"],
)
def test_a_broken_file_gets_one_message(tmp_path, saved, cause):
    settings, [problem] = load(tmp_path, saved)
    assert settings == Settings()
    assert problem.startswith("tacit.toml: ") and cause in problem


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "elsewhere").write_text("lenses = false\n")
    (tmp_path / "tacit.toml").symlink_to("elsewhere")
    settings, [problem] = load_settings(tmp_path)
    assert settings.lenses and "link" in problem


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("ab*[]!\\/-#\n "),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["words", "name", "hide", "x"]), inner),
    max_leaves=6,
)


@given(st.dictionaries(st.sampled_from(KEYS), ANY_JSON))
def test_whatever_an_editor_sends_gives_usable_settings(tmp_path_factory, overrides):
    settings, problems = load_settings(tmp_path_factory.getbasetemp(), overrides)
    assert settings.ignores("src/ab.py") in (True, False)
    assert all(problem.startswith("editor settings: ") and "\n" not in problem for problem in problems)
