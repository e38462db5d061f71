"""From topics to idioms: statements that recur across files.

A topic is one sample's guess, with strays in it and members left out. What its statements have in common is firmer, so
that becomes a rule, and the rule picks the members. Topics that come to the same rule become one idiom.
"""

import numpy as np

from tacit.common.arrays import Flags, distinct
from tacit.concerns import catalogue
from tacit.concerns.catalogue import IDIOM, Catalogue
from tacit.concerns.corpus import Corpus
from tacit.concerns.matrices import (
    Matrix,
    as_sets,
    best_in_rows,
    distinct_rows,
    keeping,
    one_hot,
    row_means,
    row_of_entry,
    row_sums,
    sizes,
    tally,
)
from tacit.concerns.worth import FEWEST_STATEMENTS, FOREIGN, LEAST_WORTH, is_scattered, ownership, worth
from tacit.source.statements import DECLARES

_AGREEMENT = 3
"""Statements of one topic that must share a term before it can be part of a rule."""
_CORE_SHARES = 0.45, 0.6
"""Of a topic, which has strays in it, and then of the statements that its first rule picks."""
_CORE_NEEDED = 0.7
_COMPANION_SHARE = 0.6


def find_idioms(corpus: Corpus, topics: Matrix, wanted: Flags) -> Catalogue:
    """Those that these topics, given as rows of statements, point to and whose rule rests on `wanted` terms."""
    topics = topics[sizes(topics) >= _AGREEMENT]
    entries = np.concatenate([_by_identifier(corpus, topics, wanted), _by_words(corpus, topics, wanted)])
    if not len(entries):
        return entries
    found = catalogue.members(entries, corpus)
    scattered = is_scattered(corpus, found)
    entries, found = entries[scattered], found[scattered]
    if not len(entries):
        return entries
    entries["worth"] = worth(corpus, entries, found)
    ranked = np.lexsort((entries["terms"][:, 0], -entries["worth"]))
    order = distinct_rows(found, ranked[entries["worth"][ranked] >= LEAST_WORTH])
    if not len(order):
        return entries[:0]
    entries = _with_companions(corpus, entries[order], found[order])
    pairs = entries["key"][:, 1] >= 0
    entries["worth"][pairs] = worth(corpus, entries[pairs], catalogue.members(entries[pairs], corpus))
    return entries


def _by_identifier(corpus: Corpus, topics: Matrix, wanted: Flags) -> Catalogue:
    """An identifier is characteristic if a third of a topic holds it, or a third of its uses are in one topic."""
    held = topics @ corpus.holds
    frequency = corpus.frequency[held.indices]
    leads = (held.data >= _AGREEMENT) & (3 * held.data >= np.minimum(sizes(topics)[row_of_entry(held)], frequency))
    anchors = distinct(held.indices[leads & corpus.is_name[held.indices] & (frequency >= FEWEST_STATEMENTS)])
    anchors = anchors[wanted[anchors]]
    entries = catalogue.ruled(IDIOM, one_hot(anchors, corpus.width))
    entries["key"][:, 0] = anchors
    return entries


def _by_words(corpus: Corpus, topics: Matrix, wanted: Flags) -> Catalogue:
    """Where no identifier is shared, most of the shared words must do. A second round forgets the topic's accidents."""
    for least in _CORE_SHARES:
        held = topics @ corpus.holds
        share = held.data / sizes(topics)[row_of_entry(held)]
        core = (share >= least) & (held.data >= _AGREEMENT) & corpus.telling[held.indices]
        named = row_sums(held, (share >= 0.9) & corpus.is_name[held.indices]) > 0
        weights = keeping(held, core & ~corpus.is_name[held.indices], corpus.rarity[held.indices])
        usable = (row_sums(weights, wanted[weights.indices]) >= 2) & ~named
        entries = catalogue.ruled(IDIOM, weights[usable])
        entries["weights"] /= _CORE_NEEDED * entries["weights"].sum(axis=1, keepdims=True)
        entries["prose"] = row_means(topics, corpus.statements["prose"][topics.indices])[usable] > 0.5
        if not len(entries):
            break
        topics = catalogue.members(entries, corpus)
    return entries


def _with_companions(corpus: Corpus, entries: Catalogue, found: Matrix) -> Catalogue:
    """Join the project's calls that keep to the same functions, such as `pauseTracking` and `resetTracking`."""
    scopes = as_sets(tally(found, corpus.scope, len(corpus.definitions)))
    scopes = keeping(scopes, corpus.definitions["is_function"][scopes.indices])
    wanted = distinct(scopes.indices)
    bodies = corpus.bodies[wanted]
    held = as_sets(keeping(bodies, corpus.statements["role"][bodies.indices] != DECLARES) @ corpus.holds)
    together = scopes[:, wanted] @ keeping(held, corpus.is_name[held.indices])
    together -= together.multiply(as_sets(found @ corpus.holds))
    owner = row_of_entry(together)
    close = together.data >= _COMPANION_SHARE * np.maximum(sizes(scopes)[owner], corpus.frequency[together.indices] - 2)
    close &= (together.data >= FEWEST_STATEMENTS) & (entries["key"][owner, 0] >= 0)
    names = [corpus.lexicon.terms[term] for term in together.indices[close]]
    own = ownership(corpus, set(names))
    close[close] = [own[name] > FOREIGN for name in names]
    companion = best_in_rows(keeping(together, close, together.data), 1)[:, 0]

    taken: set[int] = set()
    kept = []
    for number, (anchor, other) in enumerate(zip(entries["key"][:, 0].tolist(), companion.tolist(), strict=True)):
        if anchor in taken:
            continue
        kept.append(number)
        if other >= 0 and other not in taken:
            entries["key"][number, :2] = entries["terms"][number, :2] = _in_order_of_use(corpus, [anchor, other])
            entries["weights"][number, :2] = 1
        taken.update(term for term in entries["key"][number].tolist() if term >= 0)
    return entries[kept]


def _in_order_of_use(corpus: Corpus, pair: list[int]) -> list[int]:
    holders = corpus.holders(np.array(pair))
    first, second = (
        dict(zip(corpus.scope[each.indices][::-1], each.indices[::-1], strict=True))
        for each in (holders[[0]], holders[[1]])
    )
    votes = sum(1 if first[scope] < second[scope] else -1 for scope in first.keys() & second.keys())
    return pair if votes >= 0 else pair[::-1]
