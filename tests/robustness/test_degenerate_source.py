"""Source that is quadratic for a parser, such as a fuzzer's corpus or a stranger's repository holds."""

import pytest

DEGENERATE = {"open.py": "((((\n", "nested.rb": "a.\n", "errors.sh": "A(x)\n"}


@pytest.mark.parametrize("name", DEGENERATE)
def test_no_hang(repo, name):
    text = DEGENERATE[name] * 150_000
    for version in range(2):
        repo.write({name: f"x = {version}\n{text}"})
        repo.commit_edits("partner.py")
    repo.write({name: f"x = 9\n{text}"})
    assert "partner.py" in repo.tacit("suggest", "--level", "symbol", timeout=60).stdout
    assert repo.tacit("index", timeout=60).returncode == 0
