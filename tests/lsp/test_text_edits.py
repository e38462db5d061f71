import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pygls.workspace import PositionCodec

from tacit.findings.records import Edit
from tacit.lsp.fixes import FileEdits, fix_file
from tacit.source.text import decode
from textedits import edited

UTF16 = PositionCodec("utf-16")


def edit_of(lines, line, remove, *insert):
    return Edit(line, remove, insert, tuple(lines[max(line - 2, 0) : line - 1 + remove]))


@st.composite
def files_with_edits(draw):
    """Distinct lines, edits that may touch but never overlap, and the lines that result."""
    code = st.text("ab \t\fé😀", max_size=4)
    lines = [f"{draw(code)}{number}{draw(code)}" for number in range(draw(st.integers(1, 6)))]
    edits, result, row = [], [], 0
    while row <= len(lines):
        remove = draw(st.integers(0, min(2, len(lines) - row)))
        insert = [f"{draw(code)}new{row}{number}" for number in range(draw(st.integers(0, 2)))]
        if remove or insert:
            edits.append(edit_of(lines, row + 1, remove, *insert))
        result += insert if remove else [*insert, *lines[row : row + 1]]
        row += remove or 1
    return lines, draw(st.permutations(edits)), result


@settings(max_examples=300)
@given(
    files_with_edits(),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig"]),
    st.sampled_from(["utf-8", "utf-16"]),
    st.booleans(),
)
def test_edits_change_their_lines_alone_and_can_be_taken_back(case, newline, terminated, saved_as, units, is_open):
    lines, edits, result = case
    newline = newline if terminated or len(lines) > 1 else "\n"
    before, after = (newline.join([*each, *[""] * terminated]) for each in (lines, result))
    data, codec = before.encode(saved_as), PositionCodec(units)

    fix = fix_file(FileEdits(edits * 2), data, before if is_open else None, codec)
    assert (edited(before, fix.text_edits, units), fix.obstacle) == (after, None)

    if len(result) > 1:
        assert edited(after, fix_file(fix.inverse, data, after, codec).text_edits, units) == before


LINES = ["import old", "", "def run():", "    old()", "    old()", ""]
SAVED = "\n".join(LINES)
RENAMES = FileEdits([edit_of(LINES, line, 1, LINES[line - 1].replace("old", "new")) for line in (1, 4, 5)])


def test_edits_follow_unsaved_lines_and_spare_those_that_changed():
    buffer = "# typed\n" + SAVED.replace("    old()\n    old()", "    old(1)\n    old()")
    fix = fix_file(RENAMES, SAVED.encode(), buffer, UTF16)
    assert edited(buffer, fix.text_edits) == "# typed\nimport new\n\ndef run():\n    old(1)\n    new()\n"
    assert (fix.places, fix.obstacle) == (2, "has changed since")


@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize(
    "now", ["# one more line\n" + SAVED.replace("import old\n", "\n"), SAVED.replace("    ", "\t")[1:], ""]
)
def test_nothing_lands_on_a_file_that_was_rewritten(now, is_open):
    fix = fix_file(FileEdits(RENAMES.edits[:2]), now.encode(), now if is_open else None, UTF16)
    assert (fix.places, fix.obstacle) == (0, "has changed since")


def test_an_edit_is_made_once():
    wanted = FileEdits([*RENAMES.edits, edit_of(LINES, 4, 0, "    start()")])
    once = edited(SAVED, fix_file(wanted, SAVED.encode(), SAVED, UTF16).text_edits)
    again = fix_file(wanted, SAVED.encode(), once, UTF16)
    assert once.count("start()") == 1
    assert (again.places, again.obstacle) == (0, None)


@pytest.mark.parametrize(("encoding", "word"), [("latin-1", "déjà"), ("cp1251", "Открыть")])
def test_another_encoding_is_kept_if_the_editor_knows_it(encoding, word):
    text = f"# {word}\nsay('{word}', old)  # {word[::-1]}\n"
    data = text.encode(encoding)
    lines = decode(data).split("\n")
    wanted = FileEdits([edit_of(lines, 2, 1, lines[1].replace("old", "new"))])

    assert edited(text, fix_file(wanted, data, text, UTF16).text_edits) == text.replace("old", "new")
    for buffer in (None, data.decode(errors="replace")):
        refused = fix_file(wanted, data, buffer, UTF16)
        assert not refused.text_edits and "not UTF-8" in refused.obstacle


@pytest.mark.parametrize(
    ("data", "obstacle"),
    [(None, "gone"), (SAVED.replace("\n", "\r\n", 1).encode(), "mixed"), (SAVED.replace("\n", "\r").encode(), "bare")],
)
def test_a_file_that_an_editor_would_harm_is_named_with_the_cause(data, obstacle):
    fix = fix_file(RENAMES, data, None, UTF16)
    assert not fix.text_edits and obstacle in fix.obstacle
