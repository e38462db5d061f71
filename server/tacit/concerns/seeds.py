"""Seeds: the names that may stand for a feature. Its home is the files, classes and functions named after it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Floats, Ints
from tacit.concerns.corpus import Corpus
from tacit.concerns.matrices import Matrix, as_sets, distinct_rows, keeping, row_of_entry, sizes, tally
from tacit.source.terms import stem

FEATURES_A_STATEMENT = 1.5
"""On average, at most."""
_MOST_SEEDS = 1200
_FEWEST_STATEMENTS = 12
_FEWEST_FILES = 3
_LARGEST_SHARE = 0.12
EVERYDAY = frozenset(
    map(
        stem,
        """
        add alt api append apply argc args argv array assert async back base bool box buf buffer build byte bytes call
        case cfg char check class clear clone close code common config const context copy core count create ctx current
        data default define delete dict done drop empty end ensure entry equals err error exception exists exit export
        ext file find first fmt format found free front func function get global handle helper impl import index info
        init initialize inner insert instance int internal item iter iterator join key kind last left len length line
        list local lower main map max min mod mode module mut name new next node num number obj object open option opts
        override param parameter parts path pop print process ptr push put raw read ready ref remove replace res result
        ret return right run set shared size slice source split src start state static std str string struct take test
        text tmp try type unsafe update upper util utils val value var write
        """.split(),  # noqa: SIM905
    )
)
"""Words of every program, which tell nothing about this one."""


class Seeds(NamedTuple):
    of_term: Ints
    """The seed that a term is a form of, or -1. The last entry serves for all later terms."""
    weight: Floats
    """How surely saying it marks a feature: about 1 for a good one."""
    exports: Matrix = None
    """Terms by seeds: the phrases that a seed's own files and classes define, or use more than most code does."""

    def mentions(self, corpus: Corpus) -> tuple[Matrix, Matrix]:
        """Statements by the seeds that they say, and by those whose home they are in."""
        is_code = ~corpus.statements["prose"]
        says, named = (self.among(terms) for terms in (corpus.holds, corpus.titles))
        home = corpus.bodies @ named
        return keeping(says, is_code[row_of_entry(says)]), keeping(home, is_code[row_of_entry(home)])

    def housed(self, corpus: Corpus) -> Matrix:
        """Statements by the seeds that their file or a class around them is named after."""
        named = self.among(corpus.titles)
        return as_sets(corpus.bodies @ keeping(named, ~corpus.definitions["is_function"][row_of_entry(named)]))

    def among(self, terms: Matrix) -> Matrix:
        """The seeds in each row of terms."""
        seed = self.of_term.take(terms.indices, mode="clip")
        return as_sets(tally(keeping(terms, seed >= 0), self.of_term, len(self.weight)))


def find_seeds(corpus: Corpus) -> Seeds:
    stems = [stem(term) for term in corpus.lexicon.terms]
    titled = {stems[term] for term in corpus.titles.indices.tolist()}
    names = sorted(name for name in titled if not EVERYDAY.issuperset(name.split()))
    numbers = {name: number for number, name in enumerate(names)}
    every = Seeds(np.array([*(numbers.get(name, -1) for name in stems), -1], np.int32), np.ones(len(names)))
    says, home = (each.T.tocsr() for each in every.mentions(corpus))
    members, said, files = as_sets(says + home), np.maximum(sizes(says), 1), len(corpus.paths)
    size = np.maximum(sizes(members), 1)

    # A feature's word is said in its own home, on neighbouring lines, and in few of the files.
    at_home = (sizes(says.multiply(home).tocsr()) + 0.5) / (said + 1)
    in_runs = (says.multiply(says @ corpus.window(2, 1)).sum(axis=1) - sizes(says)) / (4 * said) + 0.02
    rarity = np.log(max(files, 1) / np.maximum(sizes(tally(says, corpus.file, files)), 1)) + 0.3
    weight = at_home * in_runs * np.sqrt(rarity) * size**-0.2

    # Small features come first, since they cost the least room, and above all those that have a file.
    names_a_file = every.among(corpus.titles[corpus.first_definition[:-1]]).sum(axis=0) > 0
    is_phrase = np.array([" " in name for name in names], np.bool_)
    merit = weight**0.25 * said**0.3 * size**-0.6 * (1 + names_a_file) ** 1.5 / (1 + 2 * is_phrase)
    fit = (said >= 5) & (size >= _FEWEST_STATEMENTS) & (size <= 50 + _LARGEST_SHARE * corpus.size)
    fit &= sizes(tally(members, corpus.file, files)) >= _FEWEST_FILES
    order: Ints = np.argsort(-merit, kind="stable")
    order = distinct_rows(members, order[fit[order]][: 2 * _MOST_SEEDS], 0.6)[:_MOST_SEEDS]
    order = order[np.cumsum(size[order]) <= FEATURES_A_STATEMENT * corpus.size]
    place = np.full(len(names) + 1, -1, np.int32)
    place[order] = np.arange(len(order))
    seeds = Seeds(place[every.of_term], weight[order] / np.quantile(weight[order] if len(order) else [1], 0.85))
    return seeds._replace(exports=_exports(corpus, seeds))


def _exports(corpus: Corpus, seeds: Seeds) -> Matrix:
    inside = seeds.housed(corpus)
    heads = inside[np.minimum(corpus.first_statement, corpus.size - 1)] if corpus.size else seeds.among(corpus.titles)
    exported = []
    for terms, there, least in ((corpus.holds, inside, 0.3), (corpus.titles, heads, 0.5)):
        counts, totals = (terms.T @ there).tocsr(), np.bincount(terms.indices, minlength=corpus.width)
        term = row_of_entry(counts)
        exported.append(keeping(counts, corpus.is_phrase[term] & (counts.data >= least * totals[term])))
    return as_sets(exported[0] + exported[1])
