"""How glad a newcomer would be to be told of an idiom, and which idioms get a lens."""

import re

import numpy as np

from tacit.arrays import Flags, Floats
from tacit.concerns.catalogue import IDIOM, Catalogue
from tacit.concerns.corpus import Corpus
from tacit.concerns.matrices import Matrix, keeping, row, row_means, row_of_entry, row_sums, sizes, tally
from tacit.source.statements import ACTS
from tacit.source.words import spelling, words_of

FEWEST_STATEMENTS = 5
FEWEST_FILES = 3
SMALLEST_PROJECT = 100
"""Statements. In fewer, repetition is not yet convention."""
LENSES = 25
LEAST_WORTH = 0.3
_MOST_IN_ONE_FILE = 0.7
_AMPLE_FILES = 12
_MOST_FUNCTIONS_WITH_A_LENS = 0.25
_QUALIFIER = re.compile(r"\??\.|->|::")


def is_scattered(corpus: Corpus, found: Matrix) -> Flags:
    """Often enough, in enough files, and yet a small part of the whole."""
    count, files = sizes(found), tally(found, corpus.file, len(corpus.paths))
    lopsided = row_sums(files, files.data > _MOST_IN_ONE_FILE * count[row_of_entry(files)]) > 0
    subtle = count <= 50 + 0.01 * corpus.size
    return (count >= FEWEST_STATEMENTS) & subtle & (sizes(files) >= FEWEST_FILES) & ~lopsided


def features(corpus: Corpus, entries: Catalogue, found: Matrix) -> dict[str, Floats]:
    count, owner = np.maximum(sizes(found), 1), row_of_entry(found)
    files = tally(found, corpus.file, len(corpus.paths))
    share = files.data / count[row_of_entry(files)]
    spread = np.exp(-row_sums(files, share * np.log(share)))
    once = sizes(tally(found, corpus.scope, len(corpus.definitions))) / count

    held = found @ corpus.holds
    core = keeping(held, 2 * held.data >= count[row_of_entry(held)])[owner]
    terms, titles = corpus.holds[found.indices], corpus.titles[corpus.scope[found.indices]]
    tightness = row_means(found, (terms.multiply(core) @ corpus.rarity) / np.maximum(terms @ corpus.rarity, 1e-9))
    delegating = row_means(found, (sizes(titles) > 0) & (sizes(titles.multiply(core)) == sizes(titles)))
    acts = row_means(found, corpus.statements["role"][found.indices] == ACTS)
    name = np.array([_name_worth(corpus, entry) for entry in entries])
    return dict(spread=spread, once=once, tight=tightness, deleg=delegating, acts=acts, name=name)


def worth(corpus: Corpus, entries: Catalogue, found: Matrix) -> Floats:
    f = features(corpus, entries, found)
    return (
        np.log1p(np.minimum(f["spread"], _AMPLE_FILES))
        * np.sqrt(f["tight"] * f["once"])
        * (1 - f["deleg"])
        * (0.6 + 0.4 * f["acts"])
        * f["name"]
    )


def _name_worth(corpus: Corpus, entry: np.void) -> float:
    """The project's own functions say more than the language's, and a long name more than a short one."""
    if entry["key"][0] < 0 or not corpus.is_name[entry["key"][0]]:
        return min(int((entry["terms"] >= 0).sum()), 4) / (16 if entry["prose"] else 10)
    term = corpus.lexicon.terms[entry["key"][0]]
    *qualifier, name = _QUALIFIER.split(spelling(term).removesuffix("!"))
    definitions = corpus.defined[name]
    own = 0 < definitions <= 3 and (not qualifier or qualifier[0] in corpus.defined)
    return (1 if own and term.endswith("(") else 0.5) * min(len(words_of(spelling(term))) + 2, 5) / 5


def choose_lenses(corpus: Corpus, entries: Catalogue, found: Matrix) -> None:
    """Set the `lens` flags. An idiom that has one keeps it while it lasts, so that a save takes none from other code."""
    fit = (entries["kind"] == IDIOM) & (entries["worth"] > 0) & (corpus.size >= SMALLEST_PROJECT)
    entries["lens"] &= fit
    mostly_prose = 2 * corpus.statements["prose"].sum() > corpus.size
    fit &= (entries["worth"] >= LEAST_WORTH) & (~entries["prose"] | mostly_prose)
    best = np.lexsort((entries["terms"][:, 0], -entries["worth"], ~fit))[: min(LENSES, fit.sum())]
    marked: set[int] = set()
    for rank, number in enumerate(best):
        marked.update(scope for scope in corpus.scope[row(found, number)] if corpus.definitions["is_function"][scope])
        if rank >= 3 and len(marked) > _MOST_FUNCTIONS_WITH_A_LENS * corpus.definitions["is_function"].sum():
            break
        entries["lens"][number] = True
