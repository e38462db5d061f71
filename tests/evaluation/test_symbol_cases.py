from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from tacit.evaluation.symbol_cases import symbol_cases
from tacit.ranking.edits import FileChange

NAMES = "", "A", "A.first", "A.last"


def source(edited, added):
    top, field, first, last = (int(name in edited) for name in NAMES)
    new = "  void added() {}\n" * added
    return (
        f"import p{top};\nclass A {{\n  int n = {field};\n  void first() {{\n    f({first});\n  }}\n"
        f"  void last() {{ g({last}); }}\n{new}}}\n"
    )


@given(st.sets(st.sampled_from(NAMES), min_size=1), st.integers())
def test_withheld_symbols_are_as_they_were_and_the_rest_as_they_became(edited, seed):
    edit = FileChange("A.java", "A.java", source((), added=False), source(edited, added=True))
    cases = list(symbol_cases(SimpleNamespace(edits=(edit,), commit=SimpleNamespace(sha="0")), seed))
    assert [case.scenario for case in cases] == ["split", "forgotten", "complete"]
    for case in cases:
        assert case.edits[0].new == source(edited - {name for _, name in case.withheld}, added=True)
