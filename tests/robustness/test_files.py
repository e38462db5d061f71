"""Odd names and odd text give the answer of clean ones."""

import codecs
import os

import pytest

from command import best, counts, couple, suggest
from scripted import ScriptedRepository

NAMES = ["a b", "q\"uo'te", "t\tab", "new\nline", "café", "cafe\u0301", "日本語", "😀", "\udce9\udcff", "back\\slash"]
NAMES += ["-dash", ":(glob)*", "[a]?", " lead", "a::b", "a -> b", "diff --git a", "x" * 240]


@pytest.mark.parametrize("name", NAMES, ids=lambda name: ascii(name[:12]))
def test_file_name(repo, name):
    first, second = f"{name}.py", f"{name}/{name}.txt"
    repo.commit_edits(first, second, times=3)
    repo.commit_edits("other.py")
    repo.edit(first)
    assert best(repo.root) == best(repo.root, "--", first) == best(repo.root, "--level", "symbol") == ([first], second)
    assert counts(repo.root, first, second) == (3, 3, 3)


@pytest.mark.parametrize(
    "locale", [{"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}, {"PYTHONIOENCODING": "cp1252"}]
)
def test_names_survive_any_locale(repo, locale):
    couple(repo, "é.py", "日本.txt", times=3).edit("é.py")
    for _ in ("cold", "warm"):
        done = repo.tacit("suggest", "--json", env={**os.environ, **locale})
        assert done.returncode == 0, done.stderr
        assert best(repo.root) == (["é.py"], "日本.txt")


def source(name, version, comment):
    other = "def untouched():\n    return 0\n"
    return f"# {comment}\n{other}\n\ndef {name}():\n    return {version}\n\n\n{other.replace('un', 'never_')}"


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "latin-1": lambda text: text.encode("latin-1"),
    "form feed": lambda text: text.replace("é", "\f\x85\u2028").encode(),
    "emoji": lambda text: text.replace("é", "😀").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "syntax error": lambda text: f"{text}\ndef broken(:\n".encode(),
}


@pytest.mark.parametrize("style", SAVED_AS)
def test_text_as_other_editors_save_it(tmp_path, style):
    repo, save = ScriptedRepository(tmp_path), SAVED_AS[style]
    for version in range(5):
        repo.commit({f"{name}.py": save(source(name, version, "café")) for name in ("read", "write")})
    repo.write({"read.py": save(source("read", 9, "café"))})
    first = suggest(repo.root, "--level", "symbol")["suggestions"][0]
    assert (first["path"], first["symbol"], first["line"], first["source_lines"]) == ("write.py", "write", 7, [7, 7])


CONTENTS = {
    "binary": lambda version: bytes(range(256)) * 40 + bytes([version]),
    "utf-16": lambda version: f"x = {version}\n".encode("utf-16"),
    "huge": lambda version: b"x = 1\n" * 500_000 + b"y = %d\n" % version,
    "minified": lambda version: b"function f(a){return a+%d};" % version * 30_000,
    "deep": lambda version: b"x = " + b"[" * 20_000 + b"%d" % version + b"]" * 20_000,
    "repetitive": lambda version: (b"a\nb\n", b"b\na\na\n")[version % 2] * 50_000,
    "empty at times": lambda version: b"x\n" * (version % 2),
}


@pytest.mark.parametrize("kind", CONTENTS)
def test_any_content_still_has_a_history(repo, kind):
    for version in range(3):
        repo.write({"odd.js": CONTENTS[kind](version)})
        repo.commit_edits("partner.txt")
    repo.write({"odd.js": CONTENTS[kind](3)})
    done = repo.tacit("suggest", timeout=60)
    assert "partner.txt" in done.stdout, done.stderr
    assert ("odd.js is over 2 MiB" in done.stderr) == (kind == "huge")
    repo.git("checkout", "odd.js")
    repo.edit("partner.txt")
    assert best(repo.root) == (["partner.txt"], "odd.js")


def test_deleted_file_is_a_change_and_no_suggestion(coupled):
    coupled.write({"parser.py": None})
    assert best(coupled.root) == (["parser.py"], "grammar.txt")
    coupled.commit()
    coupled.edit("grammar.txt")
    assert "parser.py" not in [suggestion["path"] for suggestion in suggest(coupled.root)["suggestions"]]
