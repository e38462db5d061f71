"""The fields, variants and table rows that lines declare, going by their form and indentation."""

from __future__ import annotations

import re
from typing import NamedTuple

from tacit.findings.causes import LONGEST_LINE, Cause
from tacit.findings.syntax import code_of, folded, indent_of
from tacit.findings.text import Text
from tacit.source.paths import extension_of

FELLOWS = 8
"""The nearest members that a new one is compared with."""
_REACH = 60
_TYPE = re.compile(
    r"[^(]*\b(?:struct|class|interface|enum)\b[^(]*$|\s*(?:class|def __init__|def initialize|constructor)\b"
)
_MEMBERS = [
    re.compile(r"(?:(?:pub(?:\(\w+\))?|public|private|protected|readonly|va[lr]|let) )*(\w+)[?!]?: [^(]*$"),
    re.compile(r"(?:self\.|this\.|@)(\w+)(?:: [^=]+)? = "),
    re.compile(r"(?!return|using)\w[\w<>:,\[\] ]*[ *&](\w+)(?:\[.*\])?(?: ?: ?\d+| = .*)?;$"),
    re.compile(r"([A-Z]\w*)(?: ?= [^,]*|\([^()]*\))?,$"),
]
_GO_MEMBER = re.compile(r"(\w+) +[\w*\[]")
_ROW = re.compile(r"""(\w+\(|[{(] ?)["']-*([\w-]+)["'],""")
_OPENER = re.compile(r"\s*(?:class |def |[A-Za-z_].*[^:]$)")


class Member(NamedTuple):
    name: str
    cause: Cause
    fellows: list[str]
    """The nearest first."""
    below: frozenset[str] = frozenset()
    """The fellows that come after it."""
    is_row: bool = False
    """Of a table of options or commands, whose first column is the name."""


def declared(path: str, line: str) -> str | None:
    code = code_of(path, line[:LONGEST_LINE])
    found = (pattern.match(code) for pattern in ([_GO_MEMBER] if extension_of(path) == "go" else _MEMBERS))
    return next((each[1] for each in found if each), None)


def is_in_type(text: Text, row: int) -> bool:
    """Whether a line stands directly in a type or a constructor."""
    depth = len(indent_of(text.lines[row]))
    outer = (line for line in reversed(text.lines[: row if depth else 0]) if len(indent_of(line)) < depth)
    return bool(_TYPE.match(next(filter(_OPENER.match, outer), "")[:LONGEST_LINE]))


def new_member(cause: Cause, row: int) -> Member | None:
    lines, known = cause.after.lines, cause.change.before.names
    table, indent = _ROW.match(lines[row].strip()), indent_of(lines[row])

    def name_of(line: str) -> str | None:
        if indent_of(line) != indent or not table:
            return declared(cause.path, line) if indent_of(line) == indent else None
        return found[2] if (found := _ROW.match(line.strip())) and found[1] == table[1] else None

    name = name_of(lines[row])
    if not name or folded(name) in known or name in cause.replacements.values():
        return None
    offsets: dict[str, int] = {}
    for side in (-1, 1) if table or is_in_type(cause.after, row) else ():
        for at in range(row + side, min(max(row + side * _REACH, -1), len(lines)), side):
            if lines[at].strip()[:1] not in ("", "#") and len(indent_of(lines[at])) < len(indent):
                break
            if (fellow := name_of(lines[at])) and folded(fellow) in known:
                offsets.setdefault(fellow, at - row)
    nearest = sorted(offsets, key=lambda fellow: abs(offsets[fellow]))[:FELLOWS]
    below = frozenset(fellow for fellow in nearest if offsets[fellow] > 0)
    return Member(name, cause, nearest, below, bool(table)) if len(nearest) >= 3 else None
