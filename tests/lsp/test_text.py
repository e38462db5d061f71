from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from tacit.common import escape
from tacit.lsp.plain import plain_text
from tacit.lsp.text import Alignment
from tacit.lsp.uris import to_path

texts = st.lists(st.sampled_from("abcd"), min_size=1, max_size=12)


@given(texts, texts)
def test_an_alignment_keeps_order_stays_in_the_buffer_and_can_be_reversed(saved, rows):
    alignment = Alignment(saved, rows)
    lines = range(1, len(saved) + 1)
    nearest = [alignment.nearest_row(line) for line in (*lines, len(saved) + 5)]

    assert nearest == sorted(nearest)
    assert all(0 <= row < len(rows) for row in nearest)
    assert all(alignment.line(row) == line for line in lines if (row := alignment.row(line)) is not None)


def test_indented_lines_keep_their_places():
    saved = ["def first():", "    one()", "", "def second():", "    two()"]
    rows = ["class Both:", '    """Two methods."""', *(f"    {line}" for line in saved), "pass"]
    assert [Alignment(saved, rows).row(line) for line in range(1, 6)] == [2, 3, 4, 5, 6]


def test_a_long_file_written_anew_keeps_its_start_and_end():
    saved, rows = (
        ["head", *(f"{name}{number}" for number in range(size)), "tail"] for name, size in (("a", 9000), ("b", 9001))
    )
    assert [Alignment(saved, rows).row(line) for line in (1, 2, 9001, 9002)] == [0, None, None, 9002]


def test_markdown_becomes_plain_text():
    name, code = escape.markdown("__init__ <b>"), escape.markdown_code("a`*b*")
    markdown = f"**Of {name}**\n\n- {code} in [`x.py`](file:///x.py#L2)\n  - inner\n- next\n\n```c\nf();\n```"
    assert plain_text(markdown) == "Of __init__ <b>\n\n- a`*b* in x.py\n  - inner\n- next\n\nf();"


@given(
    st.binary(min_size=1).map(lambda name: name.decode(errors="surrogateescape")).filter(lambda name: "\0" not in name)
)
def test_any_name_survives_its_uri(name):
    file = Path.cwd() / f"x{name}"
    assert to_path(file.as_uri()) == file


def test_a_hosts_name_is_decoded():
    assert to_path("file://wsl%24/Ubuntu/a.py") == Path("//wsl$/Ubuntu/a.py")
