"""Edits as a patch for `git apply`."""

from __future__ import annotations

import codecs
import difflib
import os
import re
from collections.abc import Iterable

from tacit.findings.records import Edit
from tacit.source.text import decode

_ODD = re.compile(rb'[\x00-\x1f"\\\x7f]')
_LINE = re.compile(rb"[^\n]*\n|[^\n]+")


def edited(data: bytes, edits: Iterable[Edit]) -> tuple[bytes, int]:
    """A file with the edits made in its own line endings, and how many did not fit its present text."""
    mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
    text, lines = decode(data), data.removeprefix(mark).splitlines(keepends=True)
    known, is_utf8 = text.split("\n"), "\ufffd" not in text
    ending = found[0] if (found := re.search(rb"\r\n?|\n", data)) else b"\n"
    unended = bool(lines) and not lines[-1].endswith((b"\n", b"\r"))
    lines[-1:] = [line + ending * unended for line in lines[-1:]]
    limit, unfit = len(known) + 1, 0
    for edit in sorted(set(edits), key=lambda edit: (-edit.line, -edit.remove, edit.insert)):
        start, end = edit.line - 1, edit.line - 1 + edit.remove
        fits = end <= limit and tuple(known[max(start - 1, 0) : end]) == edit.expected
        if fits and (is_utf8 or "".join(edit.insert).isascii()):
            own = re.search(rb"\r\n?|\n", b"".join(lines[start : start + 1]))
            lines[start:end], limit = [line.encode() + (own[0] if own else ending) for line in edit.insert], start
        else:
            unfit += 1
    whole = b"".join(lines)
    return mark + (whole.removesuffix(ending) if unended else whole), unfit


def patch(path: str, before: bytes, after: bytes) -> bytes:
    old, new = (_quoted(side + os.fsencode(path)) for side in (b"a/", b"b/"))
    hunks = list(difflib.diff_bytes(difflib.unified_diff, _LINE.findall(before), _LINE.findall(after)))[2:]
    body = b"".join(line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n" for line in hunks)
    # Git ends a name that has a space with a tab.
    return b"diff --git %b %b\n--- %b\t\n+++ %b\t\n%b" % (old, new, old, new, body) if body else b""


def _quoted(name: bytes) -> bytes:
    return b'"%b"' % _ODD.sub(lambda odd: b"\\%03o" % odd[0][0], name) if _ODD.search(name) else name
