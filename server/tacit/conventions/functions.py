"""Functions, found by their heads and their indentation.

A commit hook cannot wait for a hundred files to be parsed, so no grammar is loaded here.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tacit.source.authored import is_generated, reader_of
from tacit.source.languages import GRAMMARS

_LONGEST_WITH_CLOSURES = 150
"""Lines. A longer function is a module in disguise, and those inside it count on their own."""

_SLASHES = rb"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_DOUBLE = rb'"""(?s:.*?)(?:"""|\Z)|"[^"\\\n]*(?:\\(?s:.)[^"\\\n]*)*"'
_SINGLE = _DOUBLE.replace(b'"', b"'")
_CHARACTER = rb"'(?:\\.|[^'\\\n])'"
_NOT_CODE = {
    "c cpp c_sharp": (_SLASHES, _DOUBLE, _CHARACTER, rb"#[^\n\\]*(?:\\(?s:.)[^\n\\]*)*"),
    "go java kotlin rust scala swift": (_SLASHES, _DOUBLE, _CHARACTER, rb"`[^`]*`"),
    "javascript typescript tsx php": (_SLASHES, _DOUBLE, _SINGLE, rb"`[^`]*`"),
    "python ruby bash": (rb"#[^\n]*", _DOUBLE, _SINGLE),
    "lua": (rb"--[^\n]*", _DOUBLE, _SINGLE),
}
_NOT_CODE_IN = {grammar: b"|".join(parts) for grammars, parts in _NOT_CODE.items() for grammar in grammars.split()}

_PARAMETERS = rb"\((?:[^();]{0,600}?\([^();]{0,200}\)){0,8}?[^();]{0,600}\)"
_BY_KEYWORD = rb"(?:[\w()@]+ ){0,4}?(?:def|fn|func|fun|function\*?) +(?:[(<][^)>\n]*[)>] *)?(?:\w+[.:])?(\w+)"
_BY_ARROW = rb"(?:\w+ ){0,3}(?:\w+\.){0,3}(\w+)(?:: [^=\n]{1,80})? ?[=:] (?:async )?(?:function\b|%b[^=\n]{0,80}=> \{)"
_BY_BODY = rb"(?!new )(?:[\w<>\[\],*&:~?.@]++[ *&]++){0,8}(?:\w+::)*(\w++)(?=(?:<[^()\n]*>)? ?%b[^;{}()=]{0,200}\{)"
_NESTED = _BY_KEYWORD + b"|" + _BY_ARROW % _PARAMETERS
_HEADS = {
    **dict.fromkeys(GRAMMARS, (_BY_KEYWORD, _BY_KEYWORD)),
    **dict.fromkeys(("c", "cpp", "c_sharp", "java", "bash"), (_BY_BODY % _PARAMETERS, rb"(?!)")),
    **dict.fromkeys(("javascript", "typescript", "tsx"), (_NESTED + b"|" + _BY_BODY % _PARAMETERS, _NESTED)),
}
"""Of a function at the top, and of one inside another."""
KEYWORDS = frozenset(
    b"if for while switch return sizeof catch elif and not func fn function assert await yield match super this".split()
)
_SIGNATURE = re.compile(rb"[^(\n]*(%b)" % _PARAMETERS)


class Function(NamedTuple):
    name: bytes
    signature: bytes
    first: int
    """The row of its name, from 0."""
    rows: list[bytes]
    """From there to its end, without comments, strings and the functions inside it."""


def functions(path: str, text: str) -> list[Function]:
    """None for a file that is not the project's own code, in a language that we know."""
    grammar = reader_of(path)
    if grammar is None or grammar not in GRAMMARS or is_generated(grammar, text):
        return []
    code = re.sub(_NOT_CODE_IN[grammar], _blank, text.encode(errors="replace"))
    return list(_inside(b"\n" + code + b"\n", 0, *_HEADS[grammar]))


def is_readable(path: str) -> bool:
    return reader_of(path) in GRAMMARS


def _blank(match: re.Match[bytes]) -> bytes:
    """What follows a string of several lines must not seem to start a line."""
    breaks = b"\n" * match[0].count(b"\n")
    return breaks + b" " * 40 * bool(breaks) + b'""' if match[0][0] in b"\"'`" else breaks


def _inside(code: bytes, row: int, heads: bytes, nested: bytes) -> Iterator[Function]:
    """`code` starts with the line break before `row`."""
    search, at, counted = re.compile(rb"\n([ \t]*+)(?:%b)" % heads).search, 0, 1
    while head := search(code, at):
        name, at = head[head.lastindex or 0], head.end()
        if name in KEYWORDS and head[0].split()[0] in KEYWORDS:
            continue
        # Not ended by its own opening brace, the rest of its head, or a label.
        after = re.compile(rb"\n[ \t]{0,%d}(?![\s{)>]|where\b|\w+:\s)(\}|end\b)?" % len(head[1])).search(code, at)
        end = (after.end() if after[1] else after.start()) if after else len(code)
        row += code.count(b"\n", counted, head.start() + 1)
        counted, body = head.start() + 1, code[head.start() + 1 : end].rstrip()
        signature = _SIGNATURE.match(code, head.end(head.lastindex or 0))
        rows = body.split(b"\n")
        own = Function(name, b" ".join(signature[1].split()) if signature else b"", row, rows)
        long = len(rows) > _LONGEST_WITH_CLOSURES
        inner = list(_inside(body[len(rows[0]) :], row + 1, nested, rb"(?!)")) if long else []
        for each in inner:
            rows[each.first - row : each.first - row + len(each.rows)] = [b""] * len(each.rows)
        yield from (own, *inner)
        at = end
