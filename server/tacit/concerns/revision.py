"""A model after files have changed, without a new fit."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import hstack, vstack

from tacit.common.arrays import Ints, distinct, no_ints, offsets, spans
from tacit.common.progress import Progress, silent
from tacit.concerns import catalogue
from tacit.concerns.catalogue import IDIOM
from tacit.concerns.corpus import Corpus
from tacit.concerns.document import Document
from tacit.concerns.idioms import find_idioms
from tacit.concerns.keywords import described, subtleties
from tacit.concerns.matrices import row_sums, sizes
from tacit.concerns.model import Model, give_ids, has_like, labels_of, loose_topics, statements_of
from tacit.concerns.worth import choose_lenses, is_scattered, worth
from tacit.topics.state import Assignment, Tokens

if TYPE_CHECKING:
    from tacit.topics.sampler import Sampler


def revised(
    model: Model, changed: Mapping[str, Document | None], moved: Mapping[str, str], progress: Progress = silent
) -> Model:
    """Take in new, edited and deleted files. `moved` gives the earlier paths of renamed ones."""
    from tacit.topics import fitting

    old, sampler = model.corpus, _take_sampler(model)
    fresh = Corpus({path: document for path, document in changed.items() if document}, old.lexicon)
    corpus = old.changed(changed)
    sampler.vocabulary = int(corpus.telling.sum())

    assignments, fresh_labels, origins = dict(model.assignments), [], []
    for done, (path, document) in enumerate(fresh.documents.items()):
        progress("Updating topics", done, len(fresh.paths))
        source = moved.get(path, path)
        earlier = assignments.pop(source, None) or fitting.empty_file()
        origin = _origins(old.documents.get(source), document)
        assignments[path] = fitting.revise(sampler, earlier, _file_tokens(corpus, document, earlier, origin), origin)
        fresh_labels.append(labels_of(assignments[path]))
        origins.append(np.where(origin >= 0, origin + old.rows(source).start, -1))
    for path in assignments.keys() - corpus.documents.keys():
        sampler.remove(assignments.pop(path))
    origin, labels = (np.concatenate([no_ints(), *parts]) for parts in (origins, fresh_labels))
    labels[origin >= 0] = model.labels[origin[origin >= 0]]

    # Where each statement of the new corpus is, among the old statements followed by the fresh ones.
    starts = dict(zip(old.paths + fresh.paths, [*old.files[:-1].tolist(), *(old.size + fresh.files[:-1])], strict=True))
    firsts = np.array([starts[path] for path in corpus.paths], np.int64)
    source_rows = spans(firsts, firsts + np.diff(corpus.files))[0]
    gone = np.ones(old.size, np.bool_)
    gone[source_rows[source_rows < old.size]] = gone[origin[origin >= 0]] = False
    fresh_found = catalogue.members(model.entries, fresh, labels)
    touched = row_sums(model.found, gone[model.found.indices]) + row_sums(fresh_found, origin[fresh_found.indices] < 0)

    idioms = model.entries["kind"] == IDIOM
    model = replace(
        model,
        corpus=corpus,
        assignments={path: assignments[path] for path in corpus.paths},
        labels=np.concatenate([model.labels, labels])[source_rows],
        entries=model.entries.copy(),
        found=hstack([model.found, fresh_found], format="csr")[:, source_rows].sorted_indices(),
        drift=model.drift + int(gone.sum() + (origin < 0).sum()),
        sampler=sampler,
    )
    _reappraise(model, np.flatnonzero((touched > 0) & idioms))
    unexplained = (origin < 0) & (labels >= 0)
    unexplained[fresh_found[idioms].indices] = False
    _discover(model, distinct(labels[unexplained]), fresh.holds[unexplained].indices)
    choose_lenses(corpus, model.entries, model.found)
    return model


def _take_sampler(model: Model) -> Sampler:
    """The old model loses its counts, so that it stays sound if the revision is abandoned halfway."""
    from tacit.topics.sampler import Sampler

    sampler, model.sampler = model.sampler, None
    if sampler is None:
        sampler = Sampler(model.priors, 0, seed=model.drift)
        sampler.add(Assignment.joined(list(model.assignments.values())))
    return sampler


def _origins(old: Document | None, new: Document) -> Ints:
    """For each statement, the number of an old one with the same terms, or -1."""
    waiting: dict[bytes, deque[int]] = defaultdict(deque)
    for number, content in enumerate(old.contents() if old else ()):
        waiting[content].append(number)
    return np.array([same.popleft() if (same := waiting.get(content)) else -1 for content in new.contents()], np.int64)


def _file_tokens(corpus: Corpus, document: Document, earlier: Assignment, origin: Ints) -> Tokens:
    """Surviving statements keep the very tokens that they had, though other terms may have become telling since."""
    tokens = Tokens(offsets([len(origin)]), offsets(document.statements["size"]), document.terms)
    source, before = origin[tokens.statement_of_token()], earlier.tokens
    had = np.isin(source * corpus.width + tokens.words, before.statement_of_token() * corpus.width + before.words)
    return tokens.keeping(np.where(source >= 0, had, corpus.telling[tokens.words]))


def _reappraise(model: Model, numbers: Ints) -> None:
    """Of idioms that gained or lost statements. Their names and words stay, since other code shows them."""
    if len(numbers):
        corpus, entries, found = model.corpus, model.entries[numbers], model.found[numbers]
        model.entries["worth"][numbers] = worth(corpus, entries, found) * is_scattered(corpus, found)
        model.entries["subtlety"][numbers] = subtleties(corpus, entries)


def _discover(model: Model, numbers: Ints, terms: Ints) -> None:
    """Add the concerns that these topics amount to, now that they have gained statements with these terms."""
    if not len(numbers):
        return
    is_idiom, wanted = model.entries["kind"] == IDIOM, np.zeros(model.corpus.width, np.bool_)
    keys = model.entries["key"][is_idiom]
    wanted[terms] = ~(np.isin(terms, keys) & model.corpus.is_name[terms])
    entries = find_idioms(model.corpus, statements_of(model.labels, numbers), wanted)
    if len(entries):
        entries = entries[~has_like(catalogue.members(entries, model.corpus), model.found[is_idiom])]
    unlisted = numbers[~np.isin(numbers, model.entries["topic"][sizes(model.found) > 0])]
    if len(unlisted):
        idioms = vstack([model.found[is_idiom], catalogue.members(entries, model.corpus)], format="csr")
        entries = np.concatenate([entries, loose_topics(model.corpus, model.labels, unlisted, idioms)])
    if len(entries):
        found = catalogue.members(entries, model.corpus, model.labels)
        entries = described(model.corpus, entries, found)
        model.next_id = give_ids(entries, model.next_id)
        model.entries = np.concatenate([model.entries, entries])
        model.found = vstack([model.found, found], format="csr")
