import numpy as np
import pytest

from tacit.common.arrays import offsets
from tacit.topics import fitting
from tacit.topics.state import Priors, Tokens


@pytest.mark.parametrize(("files", "sweeps"), [(10_000, 100), (1, 25)])
def test_long_files_get_fewer_sweeps_than_the_same_text_in_short_ones(files, sweeps):
    """In one file, each of 32 vectors has 125 of the 4,000 topics, so 320,000 tokens weigh 40 million choices."""
    statements = 320_000
    tokens = Tokens(offsets([statements // files] * files), np.arange(statements + 1), np.zeros(statements, np.int32))
    assignment = fitting.hand_over(tokens, Priors(4000, 0.01), np.arange(statements) % 4000)
    assert fitting.affordable(assignment, 100) == sweeps
