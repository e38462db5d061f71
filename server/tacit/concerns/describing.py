"""The words of features and topics, and how glad a newcomer would be to be told of each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress

import numpy as np

from tacit.common.arrays import Floats, Ints, distinct
from tacit.concerns.assigning import Assigned, informative
from tacit.concerns.corpus import Corpus
from tacit.concerns.document import Document
from tacit.concerns.matrices import Matrix, best_in_rows, keeping, one_hot, row_of_entry, row_sums, sizes, tally
from tacit.concerns.places import Membership
from tacit.concerns.records import Description, Kind
from tacit.concerns.seeds import EVERYDAY, Seeds
from tacit.source.symbols import short_name
from tacit.source.terms import prose_terms, stem, words_of
from tacit.topics.measures import TOP_WORDS, coherence, subtlety

WORDS, COMMENT_WORDS, KEY_WORDS = 10, 20, 3
_MOST_TOPICS, _TOPICS_A_STATEMENT = 700, 0.33
_ROLES = frozenset(map(stem, ("manager", "provider", "service", "controller", "engine")))
_FEWEST_STATEMENTS, _FEWEST_FILES = 5, 3
_MOST_FEATURES_WITH_LENSES = 25


def recurring_topics(corpus: Corpus, assigned: Assigned) -> tuple[Ints, Ints]:
    """The free topics whose statements have several words in common and lie in several files, with those words."""
    labels = np.where(assigned.sizes > 1, assigned.free, -1)
    found = one_hot(labels, int(labels.max(initial=0)) + 1).T.tocsr()
    held = found @ corpus.holds
    held = keeping(held, informative(corpus)[held.indices] & (held.data > 1), held.data)
    leading = best_in_rows(held, KEY_WORDS)
    shared = row_sums(held, held.data**2) / np.maximum(sizes(found), 1) ** 1.5
    fit = (leading[:, -1] >= 0) & (sizes(tally(found, corpus.file, len(corpus.paths))) >= _FEWEST_FILES)
    order = np.argsort(-shared, kind="stable")
    order = order[fit[order]]
    order = order[np.sort(np.unique(np.sort(leading[order]), axis=0, return_index=True)[1])][:_MOST_TOPICS]
    order = order[np.cumsum(sizes(found)[order]) <= max(_TOPICS_A_STATEMENT * corpus.size, 1000)]
    return order, leading[order]


def describe(corpus: Corpus, seeds: Seeds, leading: Ints, found: Membership) -> list[Description]:
    members, features = found.members.T.tocsr(), len(seeds.weight)
    forms = one_hot(seeds.of_term[: corpus.width], features).T.tocsr()
    names = best_in_rows(keeping(forms, forms.data > 0, corpus.frequency[forms.indices]), 1)
    keys = np.vstack(
        [
            np.pad(_in_full(corpus, seeds, names[:, 0])[:, None], ((0, 0), (0, KEY_WORDS - 1)), constant_values=-1),
            leading,
        ]
    )
    first = np.append(names, leading[:, 0])
    words = salient(corpus, members @ corpus.holds, sizes(members), first, WORDS)
    mentioned = salient(corpus, members @ corpus.comments, sizes(members), first, COMMENT_WORDS)

    files = tally(members, corpus.file, len(corpus.paths))
    worth: Floats = np.zeros(len(keys))
    worth[:features] = _feature_worth(corpus, seeds, found)
    # A word that is only part of a name, as in `version_solver`, often means something else elsewhere.
    names_in_full = {_essence(name) for each in corpus.documents.values() for name in _own_names(each)}
    worth[:features] *= [
        1 if _essence(corpus.lexicon.terms[key]) in names_in_full else 0.55 for key in keys[:features, 0]
    ]
    if corpus.mostly_prose:
        scattered = (sizes(members) >= _FEWEST_STATEMENTS) & (sizes(members) <= 2 * sizes(files))
        worth[features:] = (scattered * sizes(files) / _FEWEST_FILES)[features:]
    worth = _without_twins(worth, found.home.T.tocsr())
    last = np.sort(worth)[::-1][_MOST_FEATURES_WITH_LENSES:].max(initial=0)
    worth /= max(last * 1.001, 1)

    def spelled(terms: Ints) -> str:
        return " ".join(corpus.lexicon.terms[term] for term in terms.tolist() if term >= 0)

    docs, described = _class_docs(corpus), []
    for number, measures in enumerate(measured(corpus, keys, words)):
        key, best, said = (spelled(terms[number]) for terms in (keys, words, mentioned))
        kind: Kind = "feature" if number < features else "topic"
        described.append(Description(kind, key, best, said, float(worth[number]), *measures, docs.get(stem(key), "")))
    return described


def _own_names(document: Document) -> list[str]:
    """Of its folder, its file and its classes."""
    classes = compress(document.names[1:], ~document.definitions["is_function"][1:])
    return [*document.names[0].split(), *map(short_name, classes)]


def _essence(name: str) -> frozenset[str]:
    return frozenset(map(stem, prose_terms(name))) - EVERYDAY - _ROLES


def _class_docs(corpus: Corpus) -> dict[str, str]:
    """By the stems of their names, where only one class has that name."""
    docs = defaultdict(list)
    for each in corpus.documents.values():
        for name, doc, is_function in zip(each.names, each.summaries, each.definitions["is_function"], strict=True):
            if doc and not is_function:
                docs[stem(" ".join(words_of(name)))].append(doc)
    return {name: some[0] for name, some in docs.items() if len(some) == 1}


def _in_full(corpus: Corpus, seeds: Seeds, names: Ints) -> Ints:
    """A word that is mostly said within one phrase of a file's or class's name goes by that: "keep alive"."""
    terms, full = corpus.lexicon.terms, names.copy()
    titles = distinct(corpus.titles[~corpus.definitions["is_function"]].indices)
    whole = {stem(name.lower()) for each in corpus.documents.values() for name in _own_names(each)}
    said = np.bincount(seeds.of_term[: corpus.width] + 1, corpus.frequency)[1:]
    for phrase in titles[corpus.is_phrase[titles] & (seeds.of_term[titles] < 0)].tolist():
        for seed in seeds.of_term[corpus.lexicon.known(terms[phrase].split())].tolist():
            is_usual = seed >= 0 and 2 * corpus.frequency[phrase] > said[seed]
            if is_usual and phrase not in full and stem(terms[names[seed]]) not in whole:
                full[seed] = phrase
    return full


def salient(corpus: Corpus, held: Matrix, statements: Ints, first: Ints, most: int) -> Ints:
    """The best words of each row of counts. One that is said only once comes last."""
    owner = row_of_entry(held)
    share = held.data / statements[owner]
    value = share * (np.log(share) + corpus.rarity[held.indices]) + 200 * (held.indices == first[owner])
    return best_in_rows(keeping(held, ~corpus.is_phrase[held.indices], value - 100 * (held.data == 1)), most)


def measured(corpus: Corpus, keys: Ints, words: Ints) -> Iterator[tuple[float, float]]:
    """Subtlety is of the key, since one common word among five would bring it to 0."""
    statements = np.diff(corpus.files)
    for of_key, of_words in zip(*(counts_by_file(corpus, each) for each in (keys, words[:, :TOP_WORDS])), strict=True):
        yield round(subtlety(of_key, statements), 3), round(coherence(of_words), 2)


def counts_by_file(corpus: Corpus, listed: Ints) -> Iterator[Floats]:
    """For each row of terms, how many statements of each file hold each term."""
    terms = np.unique(listed[listed >= 0])
    by_file = tally(corpus.holds[:, terms].T.tocsr(), corpus.file, len(corpus.paths))
    bounds = by_file.indptr.tolist()
    for places, length in zip(np.searchsorted(terms, listed).tolist(), (listed >= 0).sum(axis=1).tolist(), strict=True):
        counts = np.zeros((length, len(corpus.paths)), np.float32)
        for target, at in zip(counts, places, strict=False):
            target[by_file.indices[bounds[at] : bounds[at + 1]]] = by_file.data[bounds[at] : bounds[at + 1]]
        yield counts


def _feature_worth(corpus: Corpus, seeds: Seeds, found: Membership) -> Floats:
    """One is worth learning if it has one solid home, and outposts that refer to it in several other files.

    This goes by names alone, so that every fit lists the same features.
    """
    features, files = len(seeds.weight), len(corpus.paths)
    home, says, refers = (each.T.tocsr()[:features] for each in (found.home, found.says, found.refers))
    folders = np.unique([path.rpartition("/")[0] for path in corpus.paths], return_inverse=True)[1]
    housed, outposts = (
        seeds.housed(corpus).T.multiply(home).tocsr(),
        tally(says - says.multiply(home), corpus.file, files),
    )
    sure = sizes(tally(refers - refers.multiply(home), corpus.file, files))
    size, by_folder = sizes(housed), tally(housed, folders[corpus.file], files)
    # Homes in several folders are mostly namesakes, such as two kinds of queue.
    gathered = row_sums(by_folder, (by_folder.data / size[row_of_entry(by_folder)]) ** 2)
    subtle = np.minimum(1, 0.25 * max(files, 40) / np.maximum(sizes(outposts), 1))
    reach = np.log(np.clip(sure, 1, 12)) * (sure / np.maximum(sizes(outposts), 1)) ** 0.5
    solid = np.minimum(1, size / min(200, 0.02 * corpus.size + 1)) ** 0.4 * (
        0.2 + 0.8 * size / np.maximum(sizes(home), 1)
    )
    worth: Floats = 3.3 * np.minimum(seeds.weight, 1.5) ** 0.25 * solid * gathered * reach * subtle
    return worth


def _without_twins(worth: Floats, home: Matrix) -> Floats:
    """A feature whose home is mostly that of a better one gets no lens."""
    order = np.argsort(-worth, kind="stable")[: np.count_nonzero(worth >= 1)]
    shared = (home[order] @ home[order].T).toarray()
    is_twin = np.tril(2 * shared > shared.diagonal()[:, None], -1).any(axis=1)
    worth[order[is_twin]] = 0.9
    return worth
