import numpy as np
import pytest

from tacit.git.repository import Repository
from tacit.history.reader import HistoryReader
from tacit.history.symbol_edits import ParsedFile, compare
from tacit.history.symbol_history import Artifact, SymbolHistory
from tacit.history.symbol_reader import SymbolReader
from tacit.store import Store


def function(name, value=0, indent=""):
    lines = [f"def {name}(reader):", "    header = reader.take_header(strict)", "    check(header.length, limit)"]
    return "".join(f"{indent}{line}\n" for line in [*lines, f"    return header.body + {value}"]) + "\n"


def other(value=0):
    return f"def other():\n    return {value}\n\n"


def changed(old, new, grammar="python"):
    return set(compare(ParsedFile(grammar, old), ParsedFile(grammar, new)).changed)


def open_history(repo):
    repository = Repository.discover(repo.root)
    store = Store(repository.common_dir / "tacit")
    history = HistoryReader(repository, store).at(repository.head(), largest_commit=3)
    return SymbolHistory(history, SymbolReader(repository, store))


def commits_of(repo, path, name):
    symbols = open_history(repo)
    artifact = Artifact(symbols.history.file_of(path), name)
    return symbols.trace(symbols.of_artifacts([artifact], lambda _: 100)).places[artifact][::-1]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (function("f") + other(), function("f", 1) + other(), {"f"}),
        (function("f") + other(), other(), {"f"}),
        (other(), "@cache\n" + other(), {"other"}),
        (other(), "import os\n" + other(), {""}),
        ("class A:\n" + function("f", 0, "  "), "class A:\n" + function("f", 1, "  "), {"A.f"}),
        ("class A:\n  n = 1\n", "class A:\n  n = 1\n" + function("f", 1, "  "), {"A.f"}),
        ("class A:\n" + function("f", 0, "  "), "class B:\n" + function("f", 0, "  "), {"B"}),
        (function("f") + other(), other() + "\n\n" + function("f").replace("    ", "\t"), set()),
        ("def a():\n    pass\n", "def b():\n    pass\n", {"a", "b"}),
    ],
)
def test_what_an_edit_changes(old, new, expected):
    assert changed(old, new) == expected


def test_a_new_overload_leaves_the_old_one_unchanged():
    one = "void f(int a) { go(a); }\n"
    assert changed(f"class A {{\n{one}}}", f"class A {{\n{one}void f() {{}}\n}}", "java") == {"A.f()"}


def test_a_file_without_a_grammar_is_one_artifact():
    assert (changed("a b\n", "a c\n", None), changed("a b\n", "a\n  b\n", None)) == ({""}, set())


def test_a_symbol_keeps_its_history_through_renames_and_moves(repo):
    repo.commit({"a.py": function("parse") + other(), "c.py": "x = 1\n"})
    repo.commit({"a.py": function("parse", 1) + other()})
    repo.commit({"a.py": function("read", 1) + other()})
    repo.commit({"a.py": None, "b.py": function("read", 1) + other()})
    repo.commit({"b.py": function("read", 1) + other(1)})
    repo.commit({"b.py": other(1), "c.py": "class Reader:\n" + function("read", 2, "    ")})
    repo.commit({"c.py": "class Reader:\n" + function("read", 3, "    ")})
    assert commits_of(repo, "c.py", "Reader.read") == [0, 1, 2, 5, 6]
    assert commits_of(repo, "b.py", "other") == [0, 4]


def test_a_reused_name_starts_afresh(repo):
    repo.commit({"a.py": function("other")})
    repo.commit({"a.py": function("parse")})
    repo.commit({"a.py": function("parse") + other()})
    assert (commits_of(repo, "a.py", "parse"), commits_of(repo, "a.py", "other")) == ([0, 1], [2])


def test_bulk_and_ignored_commits_couple_nothing_but_their_renames_count(repo):
    repo.commit({"a.py": function("first")})
    repo.commit({"a.py": function("second"), "1": "", "2": "", "3": ""})
    ignored = repo.commit({"a.py": function("third")})
    repo.commit({"a.py": function("third", 1), ".git-blame-ignore-revs": f"{ignored}\n"})
    assert commits_of(repo, "a.py", "third") == [0, 3]


def test_line_ends_and_a_bom_change_nothing(repo):
    repo.commit({"é.py": function("größe")})
    repo.commit({"é.py": "\ufeff" + function("größe").replace("\n", "\r\n")})
    assert commits_of(repo, "é.py", "größe") == [0]


def test_a_binary_or_missing_blob_is_a_change_to_its_file(repo):
    repo.commit({"a.py": b"\0", "b.py": other()})
    symbols = open_history(repo)
    blob = repo.git("rev-parse", "HEAD:b.py")
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert [name for _, name in symbols.trace(np.arange(2)).places] == ["", ""]


def test_what_was_parsed_is_kept(repo):
    repo.commit({"a.py": other()})
    assert commits_of(repo, "a.py", "other") == [0]
    blob = repo.git("rev-parse", "HEAD:a.py")
    (repo.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    assert commits_of(repo, "a.py", "other") == [0]
