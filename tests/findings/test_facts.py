"""Leftovers that are facts alert in a repository with one commit."""

import pytest

from command import tacit
from tasks import alerts, answer, apply_patch, places, replace

DEFINITIONS = {
    "py": ("def NAME(path):\n    return path\n", "from lib.io import NAME\n\n\ndef run():\n    return NAME('a')\n"),
    "c": (
        "int NAME(char *path) {\n    return 0;\n}\n",
        'int NAME(char *path);\n\nint run(void) {\n\n    return NAME("a");\n}\n',
    ),
    "go": (
        "func NAME(path string) int {\n\treturn 0\n}\n",
        'var read = NAME\n\nfunc run() int {\n\n\treturn NAME("a")\n}\n',
    ),
    "rs": ("pub fn NAME(path: &str) {\n}\n", 'use crate::io::NAME;\n\nfn run() {\n\n    NAME("a");\n}\n'),
    "ts": (
        "export function NAME(path: string) {\n}\n",
        "import { NAME } from './io'\n\nfunction run() {\n\n  NAME('a')\n}\n",
    ),
    "rb": ("def NAME(path)\n  path\nend\n", "READ = method(:NAME)\n\ndef run\n\n  NAME('a')\nend\n"),
}


def project(repo, extension, name="read_rows"):
    home, user = f"lib/io.{extension}", f"app/main.{extension}"
    repo.commit(dict(zip((home, user), (text.replace("NAME", name) for text in DEFINITIONS[extension]), strict=True)))
    return home, user


@pytest.mark.parametrize("extension", DEFINITIONS)
def test_a_rename_marks_every_use_and_its_patch_finishes_it(repo, extension):
    home, user = project(repo, extension)
    replace(repo, home, "read_rows", "load_rows")
    found = alerts(repo)
    assert places(found) == {f"{user}:1", f"{user}:5"}
    assert {one.reason for one in found} == {"`read_rows` is now `load_rows`, but 2 lines still use the old name"}
    assert {(one.kind, one.finding, one.source, one.source_lines) for one in found} == {("leftover", 1, home, (1, 1))}
    assert found[1].symbol == "run"
    apply_patch(repo)
    assert (repo.root / user).read_text() == DEFINITIONS[extension][1].replace("NAME", "load_rows")
    assert alerts(repo) == []


def test_a_finding_stays_until_its_last_place_is_dealt_with(repo):
    home, user = project(repo, "py")
    replace(repo, home, "read_rows", "load_rows")
    key = alerts(repo)[0].key
    replace(repo, user, "read_rows", "load_rows")
    assert [(one.line, one.key) for one in alerts(repo)] == [(5, key)]
    assert places(alerts(repo, paths=[home])) == {f"{user}:5"}


def test_an_unpushed_commit_to_the_caller_is_no_all_clear(repo):
    home, user = project(repo, "py")
    repo.git("checkout", "-q", "-b", "work", "--track", "main")
    repo.commit_edits(user)
    replace(repo, home, "read_rows", "load_rows")
    assert places(alerts(repo)) == {f"{user}:1", f"{user}:5"}


def test_a_plain_word_counts_only_where_it_is_imported(repo):
    home, user = project(repo, "py", "fetch")
    repo.commit({"other.py": "def go(pool):\n    return pool.fetch(1)\n", "notes.md": "We fetch rows.\n"})
    replace(repo, home, "fetch", "load")
    assert places(alerts(repo)) == {f"{user}:1", f"{user}:5"}


@pytest.mark.parametrize(
    "files",
    [
        {"lib/io.py": "def load_rows(path):\n    return path\n\n\nread_rows = load_rows\n"},
        {"lib/io.py": "from lib.rows import read_rows\n", "lib/rows.py": "def read_rows(path):\n    return path\n"},
        {"lib/io.py": "def read_rows(path, limit=None):\n    return path\n"},
    ],
)
def test_an_alias_a_move_or_a_default_breaks_nothing(repo, files):
    project(repo, "py")
    repo.write(files)
    assert [one for one in alerts(repo) if one.kind == "leftover"] == []


@pytest.mark.parametrize(
    ("path", "definition", "use", "is_fact"),
    [
        ("a.h", "#ifndef A_H\n#define MAX_ROWS 9\n#endif\n", "int rows[MAX_ROWS];\n", True),
        ("a.c", "#ifndef MAX_ROWS\n#define MAX_ROWS 9\n#endif\n", "int rows[MAX_ROWS];\n", False),
        ("a.h", "#define MAX_ROWS 9\n", "#ifdef MAX_ROWS\n#endif\n", False),
        ("a.c", "static int MAX_ROWS = 9;\n", "int rows(void) {\n    return table->MAX_ROWS;\n}\n", False),
    ],
)
def test_a_name_that_may_come_from_elsewhere_is_not_called_gone(repo, path, definition, use, is_fact):
    repo.commit({path: f"{definition}int other;\n", "b.c": use})
    repo.write({path: "".join(line for line in definition.splitlines(True) if " 9" not in line) + "int other;\n"})
    assert any("is gone" in one.reason for one in alerts(repo)) == is_fact


def test_a_changelog_is_no_use_but_a_manual_is(repo):
    home, user = project(repo, "py")
    repo.commit({"CHANGELOG.md": "- Add `read_rows`.\n", "docs/guide.md": "Call `read_rows` first.\n"})
    repo.write({home: "LIMIT = 1\n"})
    found = alerts(repo)
    assert places(found) == {f"{user}:1", f"{user}:5", "docs/guide.md:1"}
    assert {(one.reason, one.edit) for one in found} == {
        ("`read_rows` is gone, but 3 lines in 2 files still use it", None)
    }


def test_a_new_parameter_reaches_the_prototype_and_the_calls(repo):
    calls = "".join(
        f"\nint use{n}(void) {{\n" + "    step();\n" * 8 + f'    return read_rows(f(a, "{n},"));\n}}\n' for n in "12"
    )
    repo.commit(
        {"io.c": "int read_rows(char *path) {\n    return 0;\n}\n" + calls, "io.h": "int read_rows(char *path);\n"}
    )
    replace(repo, "io.c", "char *path", "char *path, int flags")
    assert {(one.path, one.line, bool(one.edit)) for one in alerts(repo)} == {
        ("io.h", 1, True),
        ("io.c", 14, False),
        ("io.c", 26, False),
    }
    replace(repo, "io.c", '"1,")', '"1,"), 0')
    apply_patch(repo)
    assert (repo.root / "io.h").read_text() == "int read_rows(char *path, int flags);\n"
    assert 'return read_rows(f(a, "2,"), 0);' in (repo.root / "io.c").read_text()
    assert alerts(repo) == []


@pytest.mark.parametrize("extension", ["py", "rs", "ts"])
def test_a_deleted_module_is_still_imported(repo, extension):
    home, user = project(repo, extension)
    repo.git("mv", home, home.replace("io", "rows"))
    replace(repo, user, "io", "rows")
    repo.commit({f"app/plain.{extension}": "rows = 1\n"})
    repo.write({home.replace("io", "rows"): None})
    assert places(one for one in alerts(repo) if "refers to it" in one.reason) == {f"{user}:1"}


def test_a_renamed_module_gets_its_new_name(repo):
    repo.commit({"app/limits.py": "MOST = 3\n", "app/client.py": "from app.limits import MOST\n"})
    repo.git("mv", "app/limits.py", "app/bounds.py")
    [found] = alerts(repo)
    assert found.edit.insert == ("from app.bounds import MOST",)


@pytest.mark.parametrize("renamer", ["main", "side"])
def test_a_merge_reports_what_one_side_broke_for_the_other(repo, renamer):
    home, user = project(repo, "py")
    repo.git("branch", "side")
    for branch in ("side", "main"):
        repo.git("checkout", "-q", branch)
        if branch == renamer:
            replace(repo, home, "read_rows", "load_rows")
            replace(repo, user, "read_rows", "load_rows", -1)
        else:
            repo.write({"app/job.py": "import lib.io\n\nROWS = lib.io.read_rows('b')\n"})
        repo.commit()
    repo.git("merge", "--no-commit", "side")
    assert [(one.path, one.line, one.alert) for one in answer(repo).suggestions] == [("app/job.py", 3, True)]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("crlf.py", b"\tx = 1\r\n\ty = read_rows(2)\r\n"),
        ("bom.py", b"\xef\xbb\xbfread_rows('\xc3\xa9')\n"),
        ("no end.py", b"x = 1\nread_rows(2)"),
        ('odd"\té.py', b"# \xce\xf2\xea\n\nread_rows(2)\r\nx = 1\n"),
    ],
)
def test_a_patch_changes_the_name_and_no_other_byte(repo, name, saved):
    repo.commit({"io.py": "def read_rows(path):\n    pass\n", name: saved})
    replace(repo, "io.py", "read_rows", "load_rows")
    apply_patch(repo)
    assert (repo.root / name).read_bytes() == saved.replace(b"read_rows", b"load_rows")


def test_a_patch_leaves_alone_what_has_changed_since_it_was_staged(repo):
    home, user = project(repo, "py")
    replace(repo, home, "read_rows", "load_rows")
    repo.git("add", home)
    replace(repo, user, "'a'", "'b'")
    done = repo.tacit("suggest", "--staged", "--format", "diff")
    assert "load_rows(" not in done.stdout and "1 edit left out of app/main.py" in done.stderr


def test_each_format_shows_a_finding_once_with_its_lines(repo):
    home, _ = project(repo, "py")
    replace(repo, home, "read_rows", "load_rows")
    text, markdown, github = (
        tacit(repo.root, "suggest", "--format", each).out for each in ("text", "markdown", "github")
    )
    assert [out.count("`read_rows` is now `load_rows`") for out in (text, markdown, github)] == [1, 1, 1]
    assert "app/main.py:5  run\n" in text and "return read_rows('a')\n" in text
    assert "  - `run` in `app/main.py:5`: `return read_rows('a')`\n" in markdown
    assert [(one.path, one.symbol) for one in answer(repo, level="symbol").suggestions if one.alert] == [
        ("app/main.py", None),
        ("app/main.py", "run"),
    ]
    assert [one.path for one in alerts(repo, level="file")] == ["app/main.py"]


@pytest.mark.parametrize("form", ["markdown", "github"])
def test_what_is_published_quotes_no_untracked_file(repo, form):
    home, _ = project(repo, "py")
    replace(repo, home, "read_rows", "load_rows")
    repo.write({"app/scratch.py": "read_rows('sk_live_1')\n"})
    assert "sk_live_1" in tacit(repo.root, "suggest").out
    out = tacit(repo.root, "suggest", "--format", form).out
    assert "app/main.py:5" in out and "sk_live_1" not in out and "scratch" not in out
