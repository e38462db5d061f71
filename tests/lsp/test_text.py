from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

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


@given(
    st.binary(min_size=1).map(lambda name: name.decode(errors="surrogateescape")).filter(lambda name: "\0" not in name)
)
def test_any_name_survives_its_uri(name):
    file = Path.cwd() / f"x{name}"
    assert to_path(file.as_uri()) == file


def test_a_hosts_name_is_decoded():
    assert to_path("file://wsl%24/Ubuntu/a.py") == Path("//wsl$/Ubuntu/a.py")
