import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tacit.ranking.postings import Entry, Postings

TOKENS = [0, 1, 2, 7, 2**31, 2**32 - 1]


@given(
    st.lists(st.sets(st.sampled_from(TOKENS)), min_size=30, max_size=30),
    st.lists(st.sets(st.integers(0, 29), max_size=4), min_size=1, max_size=8),
    st.integers(0, 20),
)
def test_lookups_match_a_scan_after_any_series_of_moves(documents, moves, most):
    def load(keys):
        return ((key, [Entry(key, np.array(list(documents[key]), "<u4").tobytes(), bytes([key]))]) for key in keys)

    postings, selected = Postings(), set(range(20))
    for toggled in moves:
        selected ^= toggled
        postings = postings.select(sorted(selected), load)
        hits = postings.lookup(np.array(TOKENS, np.uint32), most)
        for number, token in enumerate(TOKENS):
            holders = sorted(key for key in selected if token in documents[key])
            found = hits.document[hits.token == number]
            assert hits.frequency[number] == min(len(holders), most + 1)
            assert sorted(postings.label[found]) == (holders if len(holders) <= most else [])
            assert postings.notes[found, 0].tolist() == postings.label[found].tolist()
