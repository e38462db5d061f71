"""One file's statements and definitions, as arrays of term numbers."""

from __future__ import annotations

import re
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Ints, offsets
from tacit.concerns.lexicon import Lexicon
from tacit.source.authored import is_generated, reader_of
from tacit.source.statements import DECLARES, PROSE, statements
from tacit.source.symbols import symbols
from tacit.source.words import words_of

DEFINITION = np.dtype([("first", "i4"), ("end", "i4"), ("line", "i4"), ("title_size", "i4"), ("is_function", "?")])
"""It holds statements first:end. Its name is on `line`."""
STATEMENT = np.dtype(
    [("line", "i4"), ("end_line", "i4"), ("scope", "i4"), ("size", "u1"), ("role", "u1"), ("prose", "?")]
)
"""Its scope is the innermost function that holds it, or else the file."""

_PARAMETERS = re.compile(r"\(.*")


class Document(NamedTuple):
    statements: np.ndarray
    terms: Ints
    """Of each statement in turn, in ascending order."""
    definitions: np.ndarray
    """The first is the file itself."""
    titles: Ints
    """The words of each definition's name in turn."""
    names: list[str]
    """Of the definitions, qualified."""
    own_names: list[str]

    def contents(self) -> list[bytes]:
        """A key for each statement, the same wherever it moves and however it is laid out."""
        packed, bounds = self.terms.tobytes(), offsets(self.statements["size"]) * self.terms.itemsize
        return [packed[start:end] for start, end in pairwise(bounds.tolist())]


def read_document(path: str, text: str, lexicon: Lexicon) -> Document:
    reader = reader_of(path)
    if reader is None or is_generated(reader, text):
        reader, text = PROSE, ""
    found, defined = statements(reader, text), symbols(path, text)
    rows = np.array(
        [(each.line, each.end_line, 0, len(each.terms), each.role, reader == PROSE) for each in found], STATEMENT
    )
    terms = np.array(lexicon.numbers(chain.from_iterable(each.terms for each in found)), np.int32)

    file_name = path.rpartition("/")[2].partition(".")[0]
    names = [file_name, *(symbol.name for symbol in defined)]
    own_names = [_PARAMETERS.sub("", name).rpartition(".")[2] for name in names]
    titles = [lexicon.numbers(dict.fromkeys(words_of(name))) for name in own_names]
    definitions = np.zeros(len(names), DEFINITION)
    definitions["line"] = [0, *(symbol.line for symbol in defined)]
    definitions["first"] = np.searchsorted(rows["end_line"], definitions["line"])
    definitions["end"] = [len(rows), *np.searchsorted(rows["line"], [symbol.last_line for symbol in defined], "right")]
    definitions["title_size"] = [len(title) for title in titles]
    definitions["is_function"][1:] = [symbol.kind != "class" for symbol in defined]
    line, role, scope = rows["line"], rows["role"], rows["scope"]
    for number, (first, end, name_line, _, is_function) in enumerate(definitions.tolist()):
        if first < end and line[first] <= name_line:
            role[first] = DECLARES
        if is_function:
            scope[first:end] = number

    terms = terms[np.lexsort((terms, np.repeat(np.arange(len(rows)), rows["size"])))]
    return Document(rows, terms, definitions, np.fromiter(chain.from_iterable(titles), np.int32), names, own_names)
