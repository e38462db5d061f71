"""A model in the store, one for each folder."""

import hashlib
import json
import os
import uuid
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from tacit.common.arrays import offsets
from tacit.concerns.corpus import Corpus
from tacit.concerns.document import Document
from tacit.concerns.folder import Version
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.matrices import rows_of, sizes
from tacit.concerns.model import Model
from tacit.store import Store
from tacit.topics.state import Assignment, Priors, Tokens

_MODEL = "concerns/4"
_FIT = "concerns-fit/4"


class Shelf:
    """Each full fit leaves a mark, by which other processes know to read it and not to write over it."""

    def __init__(self, store: Store, folder: Path) -> None:
        self.key = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
        self._store = store
        self._mark: bytes | None = None

    def has_another_fit(self) -> bool:
        return self._stored_mark() not in (None, self._mark)

    def load(self) -> tuple[Model, dict[str, Version]] | None:
        self._mark = self._stored_mark()
        arrays = self._store.get_arrays(_MODEL, self.key)
        return _unpacked(arrays) if arrays else None

    def save_fit(self, model: Model, versions: dict[str, Version]) -> None:
        self._store.put_arrays(_MODEL, self.key, _packed(model, versions))
        self._store.put(_FIT, {self.key: uuid.uuid4().bytes})
        self._mark = self._stored_mark()

    def save_revision(self, model: Model, versions: dict[str, Version]) -> None:
        if self._stored_mark() is None:
            self.save_fit(model, versions)
        elif not self.has_another_fit():
            self._store.put_arrays(_MODEL, self.key, _packed(model, versions))

    def _stored_mark(self) -> bytes | None:
        return self._store.get(_FIT, [self.key]).get(self.key)


def _packed(model: Model, versions: dict[str, Version]) -> dict[str, Any]:
    corpus = model.corpus
    tokens, *selectors = Assignment.joined(list(model.assignments.values()))
    facts = {
        "terms": corpus.lexicon.terms,
        "files": [(path, versions[path], each.names, each.own_names) for path, each in corpus.documents.items()],
        "priors": model.priors,
        "next_id": model.next_id,
        "drift": model.drift,
    }
    return {
        "facts": np.frombuffer(json.dumps(facts).encode(), np.uint8),
        "statements": corpus.statements,
        "terms": corpus.holds.indices,
        "definitions": corpus.definitions,
        "titles": corpus.titles.indices,
        "labels": model.labels,
        "entries": model.entries,
        "member_counts": sizes(model.found),
        "members": model.found.indices,
        **tokens._asdict(),
        **dict(zip(Assignment._fields[1:], selectors, strict=True)),
    }


def _unpacked(arrays: dict[str, Any]) -> tuple[Model, dict[str, Version]]:
    facts = json.loads(arrays["facts"].tobytes())
    tokens = Tokens(*(arrays[name] for name in Tokens._fields))
    definitions = offsets([len(names) for _, _, names, _ in facts["files"]])
    bounds = {
        "statements": tokens.files,
        "terms": offsets(arrays["statements"]["size"])[tokens.files],
        "definitions": definitions,
        "titles": offsets(arrays["definitions"]["title_size"])[definitions],
    }
    pieces = ([arrays[name][start:end] for start, end in pairwise(cuts.tolist())] for name, cuts in bounds.items())
    documents = {
        path: Document(rows, terms, defined, titles, names, own_names)
        for (path, _, names, own_names), rows, terms, defined, titles in zip(facts["files"], *pieces, strict=True)
    }
    corpus = Corpus(documents, Lexicon(facts["terms"]))
    assignment = Assignment(tokens, *(arrays[name] for name in Assignment._fields[1:]))
    assignments = dict(zip(documents, assignment.split(), strict=True))
    labels, entries = arrays["labels"], arrays["entries"]
    found = rows_of(arrays["member_counts"], arrays["members"], corpus.size)
    model = Model(
        corpus, Priors(*facts["priors"]), assignments, labels, entries, found, facts["next_id"], facts["drift"]
    )
    return model, {path: Version(*version) for path, version, _, _ in facts["files"]}
