"""The functions, classes and test cases of a file.

A file is cut into pieces between its top-level definitions, and each piece is parsed once. The next version of the
file, from a commit or a save, then costs only the pieces that differ.
"""

from __future__ import annotations

import re
import zlib
from collections.abc import Sequence
from typing import NamedTuple

from tree_sitter import Node

from tacit.source.definitions import definitions
from tacit.source.languages import grammar_of, parse
from tacit.source.macros import with_plain_heads
from tacit.source.naming import Name, name_of, told_apart

REMAINDER = ""
"""The name of all that a file holds outside its symbols."""


class Symbol(NamedTuple):
    """Lines count from 1. Definitions that share a name, such as a getter and its setter, are one artifact."""

    name: str
    """Qualified, as in `Reader.close`. An overload ends in its parameter types, as in `Reader.read(int)`."""
    kind: str
    """"function", "class" (any named container) or "test"."""
    line: int
    column: int
    end_column: int
    """Where the name is written on `line`, in code points from 0."""
    first_line: int
    """Decorators, attributes and the comment just above are included."""
    last_line: int
    digest: int
    """Of its text without white space and without the symbols inside it."""


class Outline(NamedTuple):
    symbols: list[Symbol]
    """In order of their start, so each comes before those inside it."""
    remainder: int
    """The digest of the rest."""


_AFTER_BRACE = re.compile(r"\n\}\)?;?\n(?=\n)")
_CUTS = {
    "python": re.compile(r"\n\n(?=def |class |async def |@)"),
    **dict.fromkeys(("c", "cpp", "go", "rust", "javascript", "typescript", "tsx", "bash"), _AFTER_BRACE),
}
_WRAPPERS = {
    *("decorated_definition", "export_statement", "lexical_declaration", "variable_declaration"),
    *("expression_statement", "template_declaration", "type_declaration", "type_definition", "ambient_declaration"),
    "var_declaration",
}
_PREAMBLES = {"comment", "line_comment", "block_comment", "multiline_comment", "attribute_item", "decorator"}
_BLANKS = b" \t\n\r\f\v"
_DEEPEST = 12
_KEPT_TEXT = 8 << 20
Piece = tuple[list[tuple[Symbol, Name]], bytes, bool]
"""Its symbols, the text outside them, and whether it parsed without errors."""


class _Pieces:
    """Those parsed lately. It starts afresh once their text would have filled `_KEPT_TEXT`."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, int], Piece] = {}
        self._size = 0

    def read(self, grammar: str, text: str) -> Piece:
        key = grammar, hash(text)
        piece = self._known.get(key)
        if piece is None:
            if self._size > _KEPT_TEXT:
                self._known, self._size = {}, 0
            self._size += len(text) + 200
            piece = self._known[key] = _read(grammar, text)
        return piece


_pieces = _Pieces()


def symbols(path: str, text: str) -> list[Symbol]:
    """Empty where there is no grammar. `text` is as `source.text.decode` gives it."""
    grammar = grammar_of(path)
    return outline(grammar, text).symbols if grammar else []


def symbol_at(found: Sequence[Symbol], line: int) -> Symbol | None:
    """The innermost symbol that holds a line."""
    return next((symbol for symbol in reversed(found) if symbol.first_line <= line <= symbol.last_line), None)


def short_name(name: str) -> str:
    """Without its containers and parameters: what other code calls it by. A test case gives its title."""
    if " > " in name:
        return name.rpartition(" > ")[2]
    return name.partition("(")[0].rpartition(".")[2].rpartition(":")[2]


def outline(grammar: str | None, text: str) -> Outline:
    if grammar is None or not text:
        return Outline([], zlib.crc32(text.encode(errors="replace").translate(None, _BLANKS)))
    cuts = [cut.end() for cut in _CUTS[grammar].finditer(text)] if grammar in _CUTS else []
    found: list[tuple[Symbol, Name, int]] = []
    remainder = lines = 0
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        piece = text[start:end]
        inside, rest, sound = _pieces.read(grammar, piece)
        # The cut may have been in a string or a block. C is full of errors anyway, and recovers best piece by piece.
        if not sound and cuts and grammar != "c":
            inside, rest, _ = _pieces.read(grammar, text)
            found, remainder = [(symbol, name, 0) for symbol, name in inside], zlib.crc32(rest)
            break
        found += [(symbol, name, lines) for symbol, name in inside]
        remainder = zlib.crc32(rest, remainder)
        lines += piece.count("\n")
    names = told_apart([name for _, name, _ in found])
    placed = [
        Symbol(name, kind, line + above, column, end_column, first + above, last + above, digest)
        for name, ((_, kind, line, column, end_column, first, last, digest), _, above) in zip(names, found, strict=True)
    ]
    return Outline(placed, remainder)


def _read(grammar: str, text: str) -> Piece:
    source = text.encode(errors="replace")
    root = parse(grammar, with_plain_heads(grammar, source)).root_node
    matches, scopes = [], []
    for kind, nodes in definitions(grammar, root):
        if kind == "scope":
            scopes.append((nodes[kind], nodes["name"]))
        else:
            matches.append((*_extent(nodes[kind], source), kind, nodes))
    matches.sort(key=lambda match: (match[0].start_byte, -match[1].end_byte))
    scopes.sort(key=lambda scope: (-scope[0].start_byte, scope[0].end_byte))

    found: list[tuple[Symbol, Name]] = []
    own = [[0, len(source)]]  # For the piece and then each symbol, where its own stretches of text start and end.
    around = [0]
    entered: list[tuple[Node, Node, int]] = []  # The scopes around, each with its name and the symbol that it lies in.
    for first, last, kind, nodes in matches:
        while len(around) > 1 and first.start_byte >= own[around[-1]][-1]:
            around.pop()
        bounds = own[around[-1]]
        repeated = len(around) > 1 and (first.start_byte, last.end_byte) == (bounds[0], bounds[-1])
        if repeated or len(around) > _DEEPEST or first.start_byte < bounds[-2]:
            continue
        bounds[-1:-1] = first.start_byte, last.end_byte
        while scopes and scopes[-1][0].start_byte <= nodes[kind].start_byte:
            entered.append((*scopes.pop(), around[-1]))
        entered = [scope for scope in entered if scope[0].end_byte >= nodes[kind].end_byte]
        between = (name for _, name, within in entered if within == around[-1] and name != nodes["name"])
        name = name_of(grammar, source, kind, nodes, found[around[-1] - 1][1] if around[-1] else None, between)
        found.append((_symbol(source, first, last, nodes["name"], name), name))
        around.append(len(own))
        own.append([first.start_byte, last.end_byte])
    rest, *texts = (
        b"".join(source[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)).translate(
            None, _BLANKS
        )
        for bounds in own
    )
    found = [(each._replace(digest=zlib.crc32(text)), name) for (each, name), text in zip(found, texts, strict=True)]
    return found, rest, not root.has_error


def _symbol(source: bytes, first: Node, last: Node, written: Node, name: Name) -> Symbol:
    row, byte_column = written.start_point
    column = len(source[written.start_byte - byte_column : written.start_byte].decode(errors="replace"))
    width = len(source[written.start_byte : written.end_byte].partition(b"\n")[0].decode(errors="replace"))
    lines = first.start_point[0] + 1, _last_row(last) + 1
    return Symbol(name.plain, name.kind, row + 1, column, column + width, *lines, 0)


def _extent(node: Node, source: bytes) -> tuple[Node, Node]:
    """The first and the last node of a definition with all that belongs to it."""
    while (parent := node.parent) and parent.type in _WRAPPERS:
        if sum(child.type == node.type for child in parent.named_children) > 1:
            break
        node = parent
    first = node
    # In Python, a comment above the first member of a block stands outside that block.
    while (before := first.prev_sibling or (first.parent and first.parent.prev_sibling)) and before.type in _PREAMBLES:
        indent = source[before.start_byte - before.start_point[1] : before.start_byte]
        if _last_row(before) + 1 < first.start_point[0] or indent.strip():
            break
        first = before
    after = node.next_sibling
    return first, after if after and after.type in (";", ",") else node


def _last_row(node: Node) -> int:
    row, column = node.end_point
    return row - (column == 0 and row > node.start_point[0])
