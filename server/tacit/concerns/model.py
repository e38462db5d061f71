"""The concerns of a set of files: fitted once, and then kept up to date file by file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Ints, joined, offsets
from tacit.common.progress import Progress, silent
from tacit.concerns import describing
from tacit.concerns.assigning import SWEEPS, Topics, fit_topics
from tacit.concerns.conventions import Convention, convention_places, find_conventions
from tacit.concerns.corpus import Corpus
from tacit.concerns.document import Document, read_document
from tacit.concerns.folder import Text
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.places import Placed, membership, placed
from tacit.concerns.records import NEARBY, PLACE, Description
from tacit.concerns.seeds import find_seeds
from tacit.concerns.snapshot import Contents

REFIT_SHARE = 0.1


class File(NamedTuple):
    version: str
    digest: str
    size: int
    """As in `Text`."""
    document: Document
    places: np.ndarray
    nearby: np.ndarray
    conventions: np.ndarray
    """Their places."""


@dataclass(frozen=True)
class Model:
    lexicon: Lexicon
    files: dict[str, File]
    topics: Topics
    listed: Ints
    leading: Ints
    """The free topics that are concerns, and their leading words."""
    descriptions: list[Description]
    """Of the features and then of those topics. The conventions are numbered after them."""
    conventions: list[Convention]
    drift: int = 0
    """Statements that came or went since the fit."""
    is_mined: bool = True
    """Whether the conventions were mined from these very files."""

    @property
    def corpus(self) -> Corpus:
        return Corpus({path: file.document for path, file in self.files.items()}, self.lexicon)

    @property
    def size(self) -> int:
        return sum(len(file.document.statements) for file in self.files.values())

    @property
    def contents(self) -> Contents:
        files = self.files.values()
        return Contents(
            [*self.descriptions, *(each.description for each in self.conventions)],
            list(self.files),
            joined([part for file in files for part in (file.places, file.conventions)], PLACE),
            offsets([len(file.places) + len(file.conventions) for file in files]),
            joined([file.nearby for file in files], NEARBY),
            offsets([len(file.nearby) for file in files]),
            self.size,
        )


def read_files(texts: Mapping[str, Text], lexicon: Lexicon, progress: Progress) -> dict[str, File]:
    files, places, nearby = {}, np.zeros(0, PLACE), np.zeros(0, NEARBY)
    for done, (path, text) in enumerate(texts.items()):
        progress("Reading files", done, len(texts))
        files[path] = File(*text[:3], read_document(path, text.text, lexicon), places, nearby, places)
    return files


def fit(
    files: Mapping[str, File],
    lexicon: Lexicon,
    progress: Progress = silent,
    seed: int = 0,
    free: int | None = None,
    sweeps: int = SWEEPS,
) -> Model:
    corpus, _ = Corpus({path: files[path].document for path in sorted(files)}, lexicon).compacted()
    seeds = find_seeds(corpus)
    topics, assigned = fit_topics(corpus, seeds, progress, seed, free, sweeps)
    progress("Naming concerns", 0, 0)
    listed, leading = describing.recurring_topics(corpus, assigned)
    found = membership(corpus, seeds, assigned, listed, leading)
    files = {
        path: files[path]._replace(document=corpus.documents[path], **each._asdict())
        for path, each in placed(corpus, seeds, found).items()
    }
    descriptions = describing.describe(corpus, seeds, leading, found)
    return remined(Model(corpus.lexicon, files, topics, listed, leading, descriptions, []), progress)


def updated(model: Model | None, texts: Mapping[str, Text | None], progress: Progress, thorough: bool) -> Model:
    """With these files in place of its own; None deletes one.

    If `thorough`, conventions are mined again, and past `REFIT_SHARE` of changes the topics are fitted again.
    """
    if model is None:
        lexicon = Lexicon()
        return fit(
            read_files({path: text for path, text in texts.items() if text}, lexicon, progress), lexicon, progress
        )
    lexicon, old = model.lexicon, model.files
    same = {path: text for path, text in texts.items() if text and path in old and old[path].digest == text.digest}
    if seen := {path: old[path]._replace(version=text.version) for path, text in same.items() if text.version}:
        model = replace(model, files=old | seen)
    texts = {path: text for path, text in texts.items() if path not in same}
    if not texts and (model.is_mined or not thorough):
        return model
    fresh = read_files({path: text for path, text in texts.items() if text}, lexicon, progress)
    files = {path: file for path, file in sorted((model.files | fresh).items()) if path in fresh or path not in texts}
    before, after = (
        {key for path in texts if path in each for key in _statements(each[path])} for each in (old, fresh)
    )
    model = replace(model, files=files, drift=model.drift + len(before ^ after), is_mined=thorough)
    if thorough and model.drift > REFIT_SHARE * model.size:
        return fit(files, lexicon, progress)

    progress("Updating topics", 0, 0)
    corpus, seeds = Corpus({path: file.document for path, file in fresh.items()}, lexicon), model.topics.seeds
    found = membership(corpus, seeds, model.topics.assign(corpus), model.listed, model.leading)
    conventions = convention_places(corpus, model.conventions, len(model.descriptions))
    for path, each in placed(corpus, seeds, found).items():
        if was := old.get(path):
            each = _steadied(each, fresh[path].document, was)
        files[path] = fresh[path]._replace(conventions=conventions[path], **each._asdict())
    return remined(_without_lost_words(model), progress) if thorough else model


def remined(model: Model, progress: Progress) -> Model:
    """With the conventions of the files as they are now."""
    progress("Mining conventions", 0, 0)
    corpus = model.corpus
    conventions = find_conventions(corpus)
    places = convention_places(corpus, conventions, len(model.descriptions))
    files = {path: file._replace(conventions=places[path]) for path, file in model.files.items()}
    return replace(model, files=files, conventions=conventions)


def _without_lost_words(model: Model) -> Model:
    """A word that has left the files leaves the descriptions, and a concern goes with a word of its key."""
    corpus, descriptions = model.corpus, []
    used = np.bincount(np.concatenate([corpus.holds.indices, corpus.comments.indices]), minlength=corpus.width)
    known = {model.lexicon.terms[term] for term in np.flatnonzero(used).tolist()}
    docs = {doc for document in corpus.documents.values() for doc in document.summaries}
    for each in model.descriptions:
        key, words, said = (" ".join(filter(known.__contains__, text.split())) for text in each[1:4])
        key, doc = key * (key == each.key), each.doc * (each.doc in docs)
        descriptions.append(each._replace(key=key, words=words, comment_words=said, doc=doc))
    return replace(model, descriptions=descriptions)


def _statements(file: File) -> list[bytes]:
    """A key for each, the same wherever it moves."""
    packed, bounds = file.document.terms.tobytes(), (4 * offsets(file.document.statements["size"])).tolist()
    return [packed[start:end] for start, end in pairwise(bounds)]


def _steadied(new: Placed, document: Document, old: File) -> Placed:
    """A function that was not edited keeps its places, on the lines where it now stands."""
    before, now = _functions(old.document), _functions(document)
    same = [(*before[key], *now[key]) for key in now if key in before]
    old_first, old_last, first, last = np.array(same, np.int32).reshape(-1, 4).T
    order = np.argsort(old_first)

    def within(rows: np.ndarray, firsts: Ints, lasts: Ints) -> tuple[Ints, Flags]:
        at = np.searchsorted(firsts, rows["line"], "right") - 1
        return at, rows["end_line"] <= np.append(lasts, -1)[at]

    parts = []
    for rows, old_rows in zip(new, (old.places, old.nearby), strict=True):
        at, kept = within(old_rows, old_first[order], old_last[order])
        moved = old_rows[kept]
        for column in {"line", "end_line", "focus", "function"}.intersection(moved.dtype.names or ()):
            moved[column] += (first - old_first)[order][at[kept]]
        rows = joined([rows[~within(rows, first, last)[1]], moved], rows.dtype)
        parts.append(rows[np.argsort(rows["line"], kind="stable")])
    return Placed(*parts)


def _functions(document: Document) -> dict[tuple[object, ...], tuple[int, int]]:
    """The first and last line of each outermost function, by its name, terms and layout."""
    found, reached, bounds = {}, 0, offsets(document.statements["size"]).tolist()
    lines, ends = document.statements["line"], document.statements["end_line"]
    for name, (first, end, _, _, is_function) in zip(document.names, document.definitions.tolist(), strict=True):
        if is_function and reached <= first < end:
            layout = (lines[first:end] - lines[first]).tobytes(), int(ends[end - 1] - lines[first])
            found[name, document.terms[bounds[first] : bounds[end]].tobytes(), *layout] = (
                int(lines[first]),
                int(ends[end - 1]),
            )
            reached = end
    return dict(sorted(found.items(), key=lambda each: each[1]))
