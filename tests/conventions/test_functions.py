import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tacit.conventions.functions import functions
from tacit.conventions.usage import Table, Usage, table_of

SOURCES = {
    "a.c": "int proto(int a,\n  int b);\nint\nfirst(int a,\n  int b)\n{\n  if (a) {\n  }\nout:\n  go();\n}\n",
    "a.go": "func (r *Repo) first() {\n\ts := `\n}\n`\n\tgo func() {\n\t}()\n\tgo()\n}\nvar x = 1\n",
    "A.java": "class A {\n  @Override public <T> List<T> first(int a) throws E {\n    go();\n  }\n}\n",
    "a.py": 'class A:\n    async def first(\n        self,\n    ):\n        """\ndef no():\n"""\n        go()\nx = 1\n',
    "a.rs": "impl<'a> A<'a> {\n    pub(crate) fn first<T>(&'a self)\n    where T: X\n    {\n        go();\n    }\n}\n",
    "a.ts": "class A {\n  async first(a: (b) => c): Promise<void> {\n    if (a) {\n    }\n    go()\n  }\n}\n",
}


@pytest.mark.parametrize("path", SOURCES)
def test_a_function_reaches_from_its_name_to_its_last_call(path):
    rows = SOURCES[path].split("\n")
    [found] = functions(path, SOURCES[path])
    assert found.name == b"first"
    assert "first" in rows[found.first]
    assert table_of([found], SOURCES[path]).lines.rstrip(b";").endswith(b"go()")
    assert not any(b"x = 1" in row for row in found.rows)


@settings(max_examples=150)
@given(
    st.sampled_from(list(SOURCES)), st.lists(st.sampled_from([*"\n".join(SOURCES.values()).split("\n"), "/*", "é'"]))
)
def test_any_text_gives_an_ordered_table_within_its_rows(path, rows):
    text = "\n".join(rows)
    found = functions(path, text)
    usage = Usage.of([Table.unpacked(table_of(found, text).packed())])
    assert len(usage.starts) == len(found)
    assert usage.places.tolist() == sorted(usage.places.tolist())
    assert all(0 <= row < len(rows) for row in usage.row)
