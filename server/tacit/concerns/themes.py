"""Themes: the parents of topics.

Many small topics cut a feature such as eviction into pieces. The pieces share a word, and the code that serves the
feature without saying the word lies in definitions named after it. So a theme is the statements that hold some form of
a word, with the bodies of the functions, classes and files whose names hold it.
"""

import numpy as np

from tacit.common.arrays import Floats
from tacit.concerns import catalogue
from tacit.concerns.catalogue import THEME, Catalogue
from tacit.concerns.corpus import Corpus
from tacit.concerns.matrices import (
    Matrix,
    distinct_rows,
    row_means,
    row_of_entry,
    row_sums,
    rows_of,
    sizes,
    tally,
)
from tacit.concerns.worth import FEWEST_FILES

_FEWEST_STATEMENTS = 12
_LARGEST_SHARE = 0.1
_MOST_THEMES = 300


def find_themes(corpus: Corpus, topics: Matrix, room: int) -> Catalogue:
    """The themes that best keep topics whole, with at most `room` statements between them."""
    titled = np.bincount(corpus.titles.indices, minlength=corpus.width) > 0
    forms = [terms for terms in corpus.lexicon.by_stem.values() if titled[terms].any()]
    terms = np.array([term for each in forms for term in each], np.int32)
    stems = rows_of(np.array([len(each) for each in forms], np.int32), terms, corpus.width, 1 + corpus.frequency[terms])
    entries = catalogue.ruled(THEME, stems)
    entries["key"][:, 0] = entries["terms"][:, 0]
    found = catalogue.members(entries, corpus)
    count = sizes(found)
    fit = (count >= _FEWEST_STATEMENTS) & (count <= _LARGEST_SHARE * corpus.size)
    fit &= sizes(tally(found, corpus.file, len(corpus.paths))) >= FEWEST_FILES
    fit &= corpus.mostly_prose | (row_means(found, corpus.statements["prose"][found.indices]) < 0.5)
    entries, found, count, stems = entries[fit], found[fit], count[fit], stems[fit]

    defining = sizes(stems @ corpus.titles.T.tocsr() @ corpus.bodies) / count
    merit = np.sqrt(cohesion(found, topics)) * defining / count**0.25
    order = distinct_rows(found, np.argsort(-merit, kind="stable"))[:_MOST_THEMES]
    return entries[order[np.cumsum(count[order]) <= room]]


def cohesion(found: Matrix, topics: Matrix) -> Floats:
    """For each row, the chance that a statement which shares a topic with one of its members is a member too."""
    shared = found @ topics.T.tocsr()
    fellows = shared.data * (shared.data - 1) / np.maximum(sizes(topics)[shared.indices] - 1, 1)
    return row_sums(shared, fellows) / sizes(found)


def parents(entries: Catalogue, found: Matrix) -> np.ndarray:
    """For each entry, the id of the smallest theme that is larger and holds most of it, or -1."""
    count = sizes(found)
    themes = np.flatnonzero(entries["kind"] == THEME)
    themes = themes[np.argsort(-count[themes], kind="stable")]
    shared = found @ found[themes].T.tocsr()
    shared.sort_indices()
    child, theme = row_of_entry(shared), themes[shared.indices]
    within = (shared.data >= 0.7 * count[child]) & (count[theme] > count[child])
    parent = np.full(len(entries), -1)
    parent[child[within]] = entries["id"][theme[within]]
    return parent
