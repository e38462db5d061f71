"""All that concerns need of one file."""

from __future__ import annotations

import re
from itertools import chain
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Ints
from tacit.concerns.lexicon import Lexicon
from tacit.conventions.functions import functions
from tacit.conventions.usage import Table, spellings, table_of
from tacit.source.authored import is_generated, reader_of
from tacit.source.statements import PROSE, Statement, statements
from tacit.source.symbols import Symbol, short_name, symbols
from tacit.source.terms import code_terms, prose_terms

DEFINITION = np.dtype([("first", "i4"), ("end", "i4"), ("line", "i4"), ("title_size", "i4"), ("is_function", "?")])
"""It holds statements first:end. Its name is on `line`."""
STATEMENT = np.dtype(
    [("line", "i4"), ("end_line", "i4"), ("scope", "i4"), ("size", "u1"), ("comment_size", "u1"), ("prose", "?")]
)
"""Its scope is the innermost function that holds it, or else the file."""

_COMMENT_MARKS = re.compile(r"^\s*(?:/\*+|//+[!/]?|\*+(?!/)|#+|--+|r?\"\"\"|''')|\*+/\s*$|\"\"\"|'''|[-=*]{4,}", re.M)
_FIRST_SENTENCE = re.compile(r"\s*(.{12,}?)(?:(?<=\.)\s|\n\s*\n|\n\s*@|\s*$)", re.DOTALL)
_LONGEST_SUMMARY = 240


class Document(NamedTuple):
    statements: np.ndarray
    definitions: np.ndarray
    """The first is the file itself."""
    terms: Ints
    comments: Ints
    """The terms of each statement in turn, and the words of its comments."""
    titles: Ints
    """The terms of each definition's name in turn."""
    names: list[str]
    summaries: list[str]
    """Of the definitions: the qualified name, and the start of the doc comment."""
    table: Table
    items: list[str]
    """The names of the table's items."""


def read_document(path: str, text: str, lexicon: Lexicon) -> Document:
    reader = reader_of(path)
    is_query = path.endswith(".scm") and "(define" not in text  # Tree-sitter's queries share Scheme's extension.
    if reader is None or is_query or is_generated(reader, text):
        reader, text = PROSE, ""
    found, defined, bodies = statements(reader, text), symbols(path, text), functions(path, text)
    comments = [prose_terms(each.comment) if each.comment else () for each in found]
    rows = np.array(
        [
            (*each[:2], 0, len(each.terms), len(said), reader == PROSE)
            for each, said in zip(found, comments, strict=True)
        ],
        STATEMENT,
    )
    # The file is named by its own name and its folder's.
    names = [" ".join(path.rpartition(".")[0].split("/")[-2:]), *(symbol.name for symbol in defined)]
    titles = [code_terms(names[0]), *(code_terms(short_name(name)) for name in names[1:])]

    definitions = np.zeros(len(names), DEFINITION)
    definitions["line"] = [0, *(symbol.line for symbol in defined)]
    definitions["first"] = np.searchsorted(rows["end_line"], definitions["line"])
    definitions["end"] = [len(rows), *np.searchsorted(rows["line"], [symbol.last_line for symbol in defined], "right")]
    definitions["title_size"] = [len(title) for title in titles]
    definitions["is_function"][1:] = [symbol.kind != "class" for symbol in defined]
    summaries = [""]
    for number, (symbol, (first, end, *_, is_function)) in enumerate(
        zip(defined, definitions[1:].tolist(), strict=True), 1
    ):
        summaries.append(_summary(symbol, found[first:end], reader == "python"))
        if is_function:
            rows["scope"][first:end] = number

    terms, said, titled = (
        np.array(lexicon.numbers(chain.from_iterable(lists)), np.int32)
        for lists in ((each.terms for each in found), comments, titles)
    )
    spelled = spellings(b"\n".join(chain.from_iterable(function.rows for function in bodies)))
    items = [name for item, name in spelled.items() if item > 2]
    return Document(rows, definitions, terms, said, titled, names, summaries, table_of(bodies, text), items)


def _summary(symbol: Symbol, body: list[Statement], has_docstrings: bool) -> str:
    if has_docstrings:
        comment = next((each.comment for each in body[:2] if each.comment.startswith(('"""', 'r"""'))), "")
    else:
        comment = body[0].comment if body and symbol.first_line < body[0].line else ""
        # Further up there may be other comments, such as a licence.
        comment = "\n".join(comment.split("\n")[symbol.first_line - body[0].line :]) if comment else ""
    sentence = _FIRST_SENTENCE.match(_COMMENT_MARKS.sub("", comment[: 8 * _LONGEST_SUMMARY]))
    text = " ".join(sentence[1].split()) if sentence else ""
    return text[:_LONGEST_SUMMARY] + "…" * (len(text) > _LONGEST_SUMMARY)
