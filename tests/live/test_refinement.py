from dataclasses import replace

import pytest

from tacit.findings.records import Answer, Suggestion
from tacit.workspace.live.refinement import Refinement

FILE = Suggestion("b.py", "guess", 1, 0.8, True, "", (), "a.py", (1, 1))


def answer(*suggestions, changed=("a.py",)):
    return Answer(changed, suggestions, ())


def test_a_clear_symbol_keeps_its_share_of_the_next_answer():
    refinement = Refinement(answer(FILE), answer(replace(FILE, symbol="run", line=9, score=0.6)))
    (found,) = refinement.applied_to(answer(replace(FILE, score=0.4))).suggestions

    assert (found.symbol, found.line, found.score) == ("run", 9, pytest.approx(0.3))


def test_an_unclear_symbol_is_not_named_beside_its_files_percentage():
    refinement = Refinement(answer(FILE), answer(replace(FILE, symbol="run", score=0.2)))
    (found,) = refinement.applied_to(answer(FILE)).suggestions

    assert (found.symbol, found.score) == (None, 0.8)


def test_another_symbol_of_a_changed_file_goes_with_that_change():
    neighbour = replace(FILE, path="a.py", symbol="close", score=0.5)
    refinement = Refinement(answer(), answer(neighbour))

    assert refinement.applied_to(answer()).suggestions == (neighbour,)
    assert refinement.applied_to(answer(changed=("c.py",))).suggestions == ()
