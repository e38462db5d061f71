"""How glad a newcomer would be to be told of an idiom, and which idioms get a lens."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints
from tacit.concerns.catalogue import IDIOM, Catalogue
from tacit.concerns.corpus import Corpus, Owner
from tacit.concerns.matrices import Matrix, keeping, row, row_means, row_of_entry, row_sums, rows_of, sizes, tally
from tacit.source.statements import ACTS
from tacit.source.words import spelling, words_of

FEWEST_STATEMENTS = 5
FEWEST_FILES = 3
SMALLEST_PROJECT = 100
"""Statements. In fewer, repetition is not yet convention."""
LENSES = 25
LEAST_WORTH = 0.4
FOREIGN = 0.5
_MOST_IN_ONE_FILE = 0.7
_AMPLE_FILES = 20
_MOST_FUNCTIONS_WITH_A_LENS = 0.25
_ECHO = 0.7
"""What is left of an idiom's worth for each better one whose name is much like its own."""
_EVERYDAY = frozenset(
    """
    add append args array attribute back bool buf buffer byte bytes call case char check clear clone close copy count
    create data default delete dict dir drop empty end entry equals error exception exists exit file find first flush
    format free front func function get index info init insert int item iter iterator join key keys last len length
    line lines list lower map max min mut name new next node num object open parts path pop print process ptr push put
    read ready ref remove replace result set size slice split start std str string text try type update upper val value
    values write
    """.split()  # noqa: SIM905
)
"""Words of every program, which tell nothing about this one."""
_QUALIFIER = re.compile(r"\??\.|->|::")


def is_scattered(corpus: Corpus, found: Matrix) -> Flags:
    """Often enough, in enough files, and yet a small part of the whole."""
    count, files = sizes(found), tally(found, corpus.file, len(corpus.paths))
    lopsided = row_sums(files, files.data > _MOST_IN_ONE_FILE * count[row_of_entry(files)]) > 0
    subtle = count <= 50 + 0.01 * corpus.size
    return (count >= FEWEST_STATEMENTS) & subtle & (sizes(files) >= FEWEST_FILES) & ~lopsided


def worth(corpus: Corpus, entries: Catalogue, found: Matrix) -> Floats:
    """A convention is in many files, once in a function, alike each time, and done for its effect."""
    count, owner = np.maximum(sizes(found), 1), row_of_entry(found)
    files = tally(found, corpus.file, len(corpus.paths))
    share = files.data / count[row_of_entry(files)]
    effective_files = np.exp(-row_sums(files, share * np.log(share)))
    paired = (entries["key"][:, 1] >= 0) & corpus.is_name[entries["key"][:, 1]]
    occasions = count / (1 + paired)
    once = np.minimum(sizes(tally(found, corpus.scope, len(corpus.definitions))) / occasions, 1)

    held = found @ corpus.holds
    core = keeping(held, 2 * held.data >= occasions[row_of_entry(held)])[owner]
    terms, titles = corpus.holds[found.indices], corpus.titles[corpus.scope[found.indices]]
    alike = row_means(found, (terms.multiply(core) @ corpus.rarity) / np.maximum(terms @ corpus.rarity, 1e-9))
    # `poll_read` calling `poll_read_priv` is that function's whole job, and no side concern.
    delegating = row_means(found, (sizes(titles) > 0) & (sizes(titles.multiply(core)) == sizes(titles)))
    acting = np.maximum(row_means(found, corpus.statements["role"][found.indices] == ACTS), paired | entries["prose"])
    form = np.log1p(np.minimum(effective_files, _AMPLE_FILES)) * alike**0.4 * once**0.5 * (1 - delegating)
    total: Floats = form * (0.6 + 0.4 * acting) * list(_name_worth(corpus, entries))
    return total


def _name_worth(corpus: Corpus, entries: Catalogue) -> Iterator[float]:
    """The project's own functions say more than the language's, and a name in its own words more than a plain one."""
    terms = corpus.lexicon.terms
    anchors = [[terms[term] for term in key if term >= 0 and corpus.is_name[term]] for key in entries["key"].tolist()]
    own = ownership(corpus, {each for listed in anchors for each in listed})
    for rule, listed in zip(entries["terms"].tolist(), anchors, strict=True):
        named = (own[each] * _particularity(words_of(each)) for each in listed)
        yield max(named, default=FOREIGN * _particularity(terms[term] for term in rule if term >= 0))


def ownership(corpus: Corpus, names: set[str]) -> dict[str, float]:
    """How sure it is that each name is a call of something defined here: from `FOREIGN` to 1."""
    chains = {name: _QUALIFIER.split(spelling(name).removesuffix("!")) for name in names}
    defined = corpus.owners({chain[-1] for chain in chains.values()})
    return {name: _ownership(name, chain, defined[chain[-1]]) for name, chain in chains.items()}


def _ownership(anchor: str, chain: list[str], owners: list[Owner]) -> float:
    receiver = "".join(chain[:-1]).lower().replace("_", "")
    owners = [owner for owner in owners if receiver in owner.name.lower().replace("_", "")]
    # A name with many definitions is an interface, and its uses have only the spelling in common.
    if not anchor.endswith("(") or not 0 < len(owners) <= 3:
        return FOREIGN
    # A library's type may well have a method of the same name.
    return 1 if receiver or any(owner.is_file for owner in owners) else 0.75


def _particularity(words: Iterable[str]) -> float:
    """From 0 to 1. A long word is often several run together."""
    weight = sum(0.25 if word in _EVERYDAY else 1.5 if len(word) >= 9 else 1 for word in words)
    return min(0.25 + 0.3 * weight, 1)


def choose_lenses(corpus: Corpus, entries: Catalogue, found: Matrix) -> None:
    """Add to the lenses. An idiom that has one keeps it while it lasts, so that a save takes none from other code."""
    fit = (entries["kind"] == IDIOM) & (entries["worth"] > 0) & (corpus.size >= SMALLEST_PROJECT)
    entries["lens"] *= fit
    fit &= (entries["worth"] >= LEAST_WORTH) & (~entries["prose"] | corpus.mostly_prose)
    is_function = corpus.definitions["is_function"]
    marked, most = np.zeros_like(is_function), _MOST_FUNCTIONS_WITH_A_LENS * is_function.sum()
    for rank, number in enumerate(_varied(corpus, entries, np.flatnonzero(fit))):
        marked[corpus.scope[row(found, number)]] = True
        if rank >= 3 and (marked & is_function).sum() > most:
            break
        entries["lens"][number] = entries["lens"][number] or entries["lens"].max() + 1


def _varied(corpus: Corpus, entries: Catalogue, numbers: Ints) -> Ints:
    """The best of these entries in order, with no run of look-alikes such as `addReplyHelp` and `addReplyBulk`."""
    numbers = numbers[np.lexsort((entries["terms"][numbers, 0], -entries["worth"][numbers]))][: 6 * LENSES]
    names = [
        {word for term in key if term >= 0 for word in words_of(spelling(corpus.lexicon.terms[term]))}
        for key in entries["key"][numbers].tolist()
    ]
    words, columns = np.unique([word for name in names for word in name], return_inverse=True)
    spelled = rows_of(np.array([len(name) for name in names], np.int32), columns, len(words))
    shared = (spelled @ spelled.T).toarray()
    left, order = entries["worth"][numbers], []
    for _ in range(min(len(numbers), LENSES)):
        best = int(left.argmax())
        order.append(best)
        left[2 * shared[best] >= np.maximum(3, np.minimum(shared[best, best], shared.diagonal()))] *= _ECHO
        left[best] = -1
    return numbers[np.array(order, np.int64)]
