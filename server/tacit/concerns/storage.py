"""A model in the store, one for each folder. It keeps no word that its files no longer hold."""

import hashlib
import json
import os
import uuid
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from tacit.common.arrays import Ints, joined, offsets
from tacit.concerns.assigning import Topics
from tacit.concerns.conventions import Convention
from tacit.concerns.document import DEFINITION, STATEMENT, Document
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.matrices import Matrix
from tacit.concerns.model import File, Model
from tacit.concerns.records import NEARBY, PLACE, Description
from tacit.concerns.seeds import Seeds
from tacit.conventions.usage import Table
from tacit.store import Store

_MODEL = "concerns/5"
_STAMP = "concerns-stamp/5"
_INT, _BYTE = np.dtype(np.int32), np.dtype(np.uint8)
_PARTS = STATEMENT, DEFINITION, _INT, _INT, _INT, PLACE, NEARBY, PLACE, _BYTE
"""Of each file's arrays."""


class StoredModel:
    """Each write leaves a stamp, by which other processes know to read the model again."""

    def __init__(self, store: Store, folder: Path) -> None:
        self.key = hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]
        self._store = store
        self._stamp: bytes | None = None

    def load_if_new(self) -> Model | None:
        stamp = self._store.get(_STAMP, [self.key]).get(self.key)
        if stamp in (None, self._stamp):
            return None
        self._stamp, arrays = stamp, self._store.get_arrays(_MODEL, self.key)
        return _unpacked(arrays) if arrays else None

    def save(self, model: Model) -> None:
        self._store.put_arrays(_MODEL, self.key, _packed(model))
        self._store.put(_STAMP, {self.key: uuid.uuid4().bytes})
        self._stamp = self._store.get(_STAMP, [self.key]).get(self.key)


def _packed(model: Model) -> dict[str, Any]:
    (corpus, new), seeds = model.corpus.compacted(), model.topics.seeds

    def entries(by_term: Matrix) -> Ints:
        found = by_term.tocoo()
        return np.array([found.data, new[found.row], found.col], np.int32)[:, new[found.row] >= 0]

    rows = [
        (*document[:5], *file[4:], np.frombuffer(document.table.packed(), np.uint8))
        for file, document in zip(model.files.values(), corpus.documents.values(), strict=True)
    ]
    of_term = np.full(corpus.width + 1, -1, np.int32)
    of_term[new[: len(seeds.of_term)]] = seeds.of_term
    of_term[-1] = -1
    facts = {
        "terms": corpus.lexicon.terms,
        "files": [(path, *file[:3], *file.document[5:7], file.document.items) for path, file in model.files.items()],
        "descriptions": model.descriptions,
        "conventions": model.conventions,
        "numbers": (model.topics.eta, model.topics.counts.shape[1], model.drift),
    }
    return {
        "facts": np.frombuffer(json.dumps(facts).encode(), np.uint8),
        "sizes": np.array([[len(part) for part in row] for row in rows], np.int64).reshape(-1, len(_PARTS)),
        **{f"part{number}": joined([row[number] for row in rows], dtype) for number, dtype in enumerate(_PARTS)},
        "of_term": of_term,
        "weight": seeds.weight,
        "counts": entries(model.topics.counts),
        "exports": entries(seeds.exports),
        "listed": model.listed,
        "leading": new[model.leading],
    }


def _unpacked(arrays: dict[str, Any]) -> Model:
    facts = json.loads(arrays["facts"].tobytes())
    columns = (
        [arrays[f"part{number}"][start:end] for start, end in pairwise(offsets(sizes).tolist())]
        for number, sizes in enumerate(arrays["sizes"].T)
    )
    files = {}
    for (path, *state, names, docs, items), *parts, table in zip(facts["files"], *columns, strict=True):
        document = Document._make([*parts[:5], names, docs, Table.unpacked(table.tobytes()), items])
        files[path] = File._make([*state, document, *parts[5:]])
    eta, topics, drift = facts["numbers"]
    counts, exports = (
        csr_array((arrays[name][0], tuple(arrays[name][1:])), shape=(len(facts["terms"]), width))
        for name, width in (("counts", topics), ("exports", len(arrays["weight"])))
    )
    return Model(
        Lexicon(facts["terms"]),
        files,
        Topics(Seeds(arrays["of_term"], arrays["weight"], exports), counts, eta),
        arrays["listed"],
        arrays["leading"],
        [Description(*each) for each in facts["descriptions"]],
        [Convention(condition, step, Description(*each)) for condition, step, each in facts["conventions"]],
        drift,
    )
