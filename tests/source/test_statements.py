import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.source.authored import is_generated, reader_of
from tacit.source.languages import GRAMMARS
from tacit.source.statements import LINES, PROSE, statements
from tacit.source.terms import code_terms, stem, words_of

BRACES = (
    "{head}\n// remark\n{open} {{\n  first(alpha);\n  if (ready) {{\n    second(beta,\n      gamma);\n  }}\n}}{close}\n"
)


def braces(head, opening, close=""):
    return BRACES.format(head=head, open=opening, close=close)


SAMPLES = {
    "bash": "\n# remark\nwork() {\n  first alpha\n  if ready; then\n    second beta \\\n      gamma\n  fi\n}\n",
    "c": braces("#include <imported.h>", "void work(void)"),
    "c_sharp": braces("using Imported;", "class A { void Work()", "}"),
    "cpp": braces("#include <imported>", "void work()"),
    "go": braces('package p; import "imported"', "func work()"),
    "java": braces("import imported.*;", "class A { void work()", "}"),
    "javascript": braces('const a = require("imported");', "function work()"),
    "kotlin": braces("import imported.a", "fun work()"),
    "lua": (
        "\n-- remark\nfunction work()\n  first(alpha)\n  if ready then\n    second(beta,\n      gamma)\n  end\nend\n"
    ),
    "php": braces("<?php use Imported;", "function work()"),
    "python": (
        'import imported\n"""remark"""\ndef work(a: Imported):\n'
        "  first(alpha)\n  if ready:\n    second(beta,\n      gamma)\n"
    ),
    "ruby": (
        'require "imported"\n# remark\ndef work\n  first(alpha)\n'
        "  if ready\n    second(beta,\n      gamma)\n  end\nend\n"
    ),
    "rust": braces("use imported;", "fn work(a: Imported)"),
    "scala": braces("import imported.a", "def work() ="),
    "swift": braces("import Imported", "func work(a: Imported)"),
    "tsx": braces('import a from "imported";', "function work(a: Imported)"),
    "typescript": braces('import a from "imported";', "function work(a: Imported)"),
}


def words(reader, text):
    found = [each for each in statements(reader, text) if each.terms]
    return [(each.line, each.end_line, " ".join(term for term in each.terms if term.isalpha())) for each in found]


@pytest.mark.parametrize("grammar", GRAMMARS)
def test_every_grammar_gives_the_same_statements(grammar):
    expected = [(3, 3, "work"), (4, 4, "first alpha"), (5, 5, "ready"), (6, 7, "second beta gamma")]
    assert words(grammar, SAMPLES[grammar]) == expected


def test_other_code_goes_by_lines():
    text = "import Data.List\n-- remark\nchecksum = verify header /* more\nremarks */\nstore record\n"
    assert words(LINES, text) == [(3, 3, "checksum verify header"), (5, 5, "store record")]


def test_prose_goes_by_sentences():
    text = (
        "# Title\n\nRain falls on the\nplain. See [maps](http://x.org/hidden)!\n"
        "\n```\ncode here\n```\n- one item\n- next\n"
    )
    assert words(PROSE, text) == [
        (1, 1, "title"),
        (3, 4, "rain falls plain"),
        (4, 4, "see maps"),
        (9, 9, "item"),
        (10, 10, "next"),
    ]


def test_inline_rust_tests_are_left_out():
    text = (
        "fn kept() {}\n#[cfg(test)]\n#[allow(x)]\nmod tests {\n"
        " fn helper() { boiler(plate); }\n}\n#[tokio::test]\nfn alone() {}\n"
    )
    assert words("rust", text) == [(1, 1, "kept")]


def test_a_statement_has_the_comments_above_it_and_in_it():
    text = "/* Head. */\nvoid f(void) {\n// One.\n// Two.\nnotify(/* Three. */ key);\nbreak;\n}"
    assert [each.comment for each in statements("c", text)] == ["/* Head. */", "// One.\n// Two.\n/* Three. */", ""]


@pytest.mark.parametrize(
    ("identifier", "expected"),
    [
        ("XMLDOMInput", "xmldom input"),
        ("utf8_to_bytes", "utf8 bytes utf"),
        ("créerÉtéFin", "créer été fin"),
        ("проверка_суммы", "проверка суммы"),
    ],
)
def test_identifiers_split_into_words(identifier, expected):
    assert words_of(identifier) == expected.split()


def test_neighbours_in_an_identifier_are_also_a_phrase():
    assert code_terms('self.readHeader(to_disk, "%s\\nhello")') == ("read", "header", "read header", "disk")


def test_forms_of_a_word_share_a_stem():
    groups = [
        "evict evictor evictions evicted",
        "verify verifier verified verification",
        "class classes",
        "latch latches",
        "state states stating",
        "stat stats",
        "log logs logging",
    ]
    assert [len({stem(word) for word in group.split()}) for group in groups] == [1] * 7
    assert len({stem(group.split()[0]) for group in groups}) == 7


@pytest.mark.parametrize(
    "path",
    [
        *("tests/a.py", "a/test_b.py", "conftest.py", "a_test.go", "a.spec.ts", "src/FooTest.java", "x/__tests__/a.ts"),
        *("vendor/a.go", "deps/a.c", "node_modules/a/b.js", "a.min.js", "a.pb.go", "a.d.ts", ".github/a.md"),
        *("LICENSE.txt", "CHANGELOG.md", "data.json", "logo.png", "Makefile"),
    ],
)
def test_files_that_are_not_read(path):
    assert reader_of(path) is None


def test_files_that_are_read():
    paths = ["src/_pytest/main.py", "contest.py", "src/Latest.java", "com/example/A.java", "history.c", "a.hs", "a.rst"]
    assert [reader_of(path) for path in paths] == ["python", "python", "java", "java", "c", LINES, PROSE]


def test_generated_and_minified_text():
    assert is_generated("go", "// Code generated by stringer; DO NOT EDIT.\npackage a\n")
    assert is_generated("javascript", "var a=1;" * 100)
    assert not is_generated("python", 'warning = "do not edit"\n')
    assert not is_generated(PROSE, "One long paragraph. " * 100)


@given(
    st.sampled_from([*GRAMMARS, LINES, PROSE]),
    st.lists(st.sampled_from([*'{}();"\n\f #é😀', "/*", "word", "doIt", "```", ". "])),
)
def test_any_text_gives_statements_in_order_and_in_range(reader, pieces):
    text = "".join(pieces)
    lines = [line for each in statements(reader, text) for line in (each.line, each.end_line)]
    assert lines == sorted(lines)
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)
