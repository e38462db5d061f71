"""The words of concerns, and the measures of those words."""

from collections.abc import Iterator

import numpy as np

from tacit.common.arrays import Floats, Ints
from tacit.concerns.catalogue import KEY_TERMS, WORDS, Catalogue
from tacit.concerns.corpus import Corpus
from tacit.concerns.matrices import Matrix, best_in_rows, keeping, row_of_entry, sizes, tally
from tacit.topics.measures import TOP_WORDS, coherence, subtlety


def described(corpus: Corpus, entries: Catalogue, found: Matrix) -> Catalogue:
    """With their words and measures. A key, once given, stays."""
    entries = entries.copy()
    held = found @ corpus.holds
    owner = row_of_entry(held)
    share = held.data / sizes(found)[owner]
    salience = share * (np.log(share) + corpus.rarity[held.indices])
    # A word that is said only once comes last, and the word of a theme comes first however seldom it is said.
    salience += 200 * (held.indices == entries["key"][owner, 0]) - 100 * (held.data == 1)
    entries["words"] = best_in_rows(keeping(held, ~corpus.is_name[held.indices], salience), WORDS)
    keyless = entries["key"][:, 0] < 0
    shared_name = best_in_rows(keeping(held, corpus.is_name[held.indices] & (share >= 0.7), salience), 1)
    entries["key"][keyless, 0] = shared_name[keyless, 0]
    keyless = entries["key"][:, 0] < 0
    entries["key"][keyless] = entries["words"][keyless, :KEY_TERMS]
    entries["subtlety"] = subtleties(corpus, entries)
    entries["coherence"] = [coherence(counts) for counts in counts_by_file(corpus, entries["words"][:, :TOP_WORDS])]
    return entries


def subtleties(corpus: Corpus, entries: Catalogue) -> list[float]:
    """Of their keys. One common word among five would bring any subtlety to 0."""
    statements = np.diff(corpus.files)
    return [subtlety(counts, statements) for counts in counts_by_file(corpus, entries["key"])]


def counts_by_file(corpus: Corpus, listed: Ints) -> Iterator[Floats]:
    """For each row of terms, how many statements of each file hold each term."""
    terms = np.unique(listed[listed >= 0])
    by_file = tally(corpus.holders(terms), corpus.file, len(corpus.paths))
    bounds = by_file.indptr.tolist()
    for places, length in zip(np.searchsorted(terms, listed).tolist(), (listed >= 0).sum(axis=1).tolist(), strict=True):
        counts = np.zeros((length, len(corpus.paths)), np.float32)
        for target, at in zip(counts, places, strict=False):
            target[by_file.indices[bounds[at] : bounds[at + 1]]] = by_file.data[bounds[at] : bounds[at + 1]]
        yield counts
