import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.cli.patch import edited
from tacit.findings import rewrite
from tacit.findings.syntax import arguments_at, code_of
from tacit.findings.text import Text
from tacit.ranking import tokens
from tacit.ranking.edits import FileChange, Hunk

words = st.sampled_from(["max_retries", "maxRetries", "--dry-run", "a->b", "1.20.3", "é_x1", "(", ", ", " ", "\n", "."])
texts = st.lists(words, max_size=30).map("".join)
lines = st.lists(st.sampled_from(["a", "bb", "size", "(", ")", ", ", " + ", "."]), min_size=1, max_size=10).map("".join)


@given(texts)
def test_a_text_finds_each_name_that_the_index_holds_of_a_line(text):
    found = Text(text)
    for row, line in enumerate(found.lines):
        for name in tokens.names(line.replace("->", " ").encode()):
            assert row in found.lookup(tokens.hashed([name]))[1]
        assert (row in found.rows_with(b"retries")) == ("retries" in line.lower())


@given(lines, lines)
def test_an_edit_carried_to_the_same_line_is_that_edit(old, new):
    assert rewrite.transferred(old, new, old)[0].replace(" ", "") == new.replace(" ", "")


@pytest.mark.parametrize(
    ("line", "renamed"),
    [
        ("x = max_retries + max_retries_2", "x = retry_limit + max_retries_2"),
        ("MAX_RETRIES=3", "RETRY_LIMIT=3"),
        ("this.maxRetries", "this.retryLimit"),
        ("--max-retries 3", "--retry-limit 3"),
        ("MaxRetries()", "RetryLimit()"),
    ],
)
def test_a_new_name_takes_each_places_spelling(line, renamed):
    assert rewrite.renamed(line, "max_retries", "retry_limit") == renamed


@pytest.mark.parametrize(
    ("call", "count"),
    [
        ("()", 0),
        ("(a, g(b, c), [d, e],\n)", 3),
        ("(\"a, )\", ',')", 2),
        ("(Map<K, V> m, a < b)", 2),
        ("(lambda a, b: a)", None),
    ],
)
def test_arguments_are_counted_or_declined(call, count):
    found = arguments_at(call, 1)
    assert (found and len(found.items)) == count


@pytest.mark.parametrize(
    ("path", "line", "code"),
    [
        ("a.c", '#include "a//b" // why', '#include "a//b"'),
        ("a.py", "x = a // 2  # half", "x = a // 2"),
        ("a.c", " * more", ""),
    ],
)
def test_comments_go_by_the_language(path, line, code):
    assert code_of(path, line) == code


@given(st.lists(lines, min_size=1, max_size=6), st.lists(lines, max_size=3), st.sampled_from(["\n", "\r\n"]), st.data())
def test_an_edit_keeps_line_endings(old, insert, ending, data):
    row = data.draw(st.integers(0, len(old)))
    remove = data.draw(st.integers(0, len(old) - row))
    edit = rewrite.edit_of([*old, ""], row, remove, insert)
    saved, wanted = (
        "".join(line + ending for line in some).encode() for some in (old, [*old[:row], *insert, *old[row + remove :]])
    )
    assert edited(saved, [edit] if edit else []) == (wanted, 0)


def test_a_file_written_anew_is_not_aligned():
    old, new = ("top\n" + "".join(f"{number}{mark}\nsame\n" for number in range(30_000)) for mark in "ab")
    assert FileChange("f", "f", old, new).hunks == [Hunk(1, 60_000, 1, 60_000)]
