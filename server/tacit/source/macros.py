"""Hides from the parser the macro syntax that would cost it definitions. Every byte keeps its place."""

import re

_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)(?:.*\\\n)*.*", re.MULTILINE)
_ITEM_MACRO = re.compile(
    rb"(?<![\w:])\w[\w:]{3,}! (?=\{\s*(?://|#!?\[|(?:pub|fn|impl|use|mod|struct|enum|async fn|unsafe|static)\b))"
)
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def masked(grammar: str, source: bytes) -> bytes:
    if grammar in ("c", "cpp"):
        return _without_conditionals(source)
    if grammar == "rust" and b"! {" in source:
        # To the parser a macro's body is loose tokens, but that of an `extern` block is items.
        return _ITEM_MACRO.sub(lambda call: b"extern".ljust(len(call[0])), source)
    return source


def _without_conditionals(source: bytes) -> bytes:
    """Keeps the code of every branch, but for an `#else` that opens or closes the same brace as its `#if`."""
    result = bytearray(source)
    alternatives: list[int | None] = []
    for directive in _CONDITIONAL.finditer(source):
        start, end = directive.span()
        branch = alternatives.pop() if directive[1] != b"if" and alternatives else None
        if branch and result.count(b"{", branch, start) != result.count(b"}", branch, start):
            start = branch
        if directive[1] != b"endif":
            alternatives.append(end if directive[1] == b"el" else None)
        result[start:end] = source[start:end].translate(_TO_SPACES)
    return bytes(result)
