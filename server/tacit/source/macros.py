"""Hides from the parser the macro syntax that would cost it definitions. Every byte keeps its place."""

import re

_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)(?:.*\\\n)*.*", re.MULTILINE)
_ITEM_MACRO = re.compile(
    rb"(?<![\w:])\w[\w:]{3,}! (?=\{\s*(?://|#!?\[|(?:pub|fn|impl|use|mod|struct|enum|async fn|unsafe|static)\b))"
)
_ARGUMENTS = rb"""\((?:"(?:\\.|[^"\\\n])*+"|[^()";{}]|\([^()]*+\))*+\)"""
DEFINING_MACRO = re.compile(rb"(?P<call>[A-Z]{3}[A-Z\d_]*+ ?(?P<arguments>%s))\s*+\{" % _ARGUMENTS)
"""Such as `TEST(Suite, case) {`."""
_DEFINITION = re.compile(rb"\n(?:(?<=[\n;{}/]\n)|[ \t]*+(?=\w*TEST_CASE|SCENARIO))%s" % DEFINING_MACRO.pattern)
_DECORATIONS = [
    re.compile(pattern)
    for pattern in (
        # class GEO_API Shape {
        rb"(?:class|struct|union|enum) ((?:[A-Z][A-Z\d_]++(?:\([^()]*+\))?\s++){1,3})"
        rb"(?!final\b)\w[\w:]*+\s*+(?:final\s*+)?[:{<]",
        # void lock() LOCKS_EXCLUDED(mutex) {
        rb"\)(?: const)?(?: |\n +)([A-Z]++_[A-Z_]++(?:\([^()]*+\))?) \{",
        # GEO_BEGIN_NAMESPACE, on a line of its own
        rb"\n[ \t]*+(?=[A-Z_]*(?:Q_OBJECT|Q_GADGET|NAMESPACE|_END\n|_EXPORT|_DECLS|_PUSH|_POP))"
        rb"([A-Z_]++(?:\(\))?)(?=\n| +//)",
        # GEO_CONSTEXPR Shape() {
        rb"\n[ \t]*+([A-Z]++_(?:CONSTEXPR\d*|(?:ALWAYS_)?INLINE|EXPORT|API_?|NODISCARD|NORETURN)) (?=\w)",
        rb" (slots|Q_SLOTS):",
    )
]
_TO_SPACES = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def masked(grammar: str, source: bytes) -> bytes:
    if grammar in ("c", "cpp"):
        return _without_conditionals(source)
    if grammar == "rust" and b"! {" in source:
        # To the parser a macro's body is loose tokens, but that of an `extern` block is items.
        return _ITEM_MACRO.sub(lambda call: b"extern".ljust(len(call[0])), source)
    return source


def with_plain_heads(grammar: str, source: bytes) -> bytes:
    """Also hides the macros in and around the heads of C definitions, and with them some words."""
    source = masked(grammar, source)
    if grammar not in ("c", "cpp"):
        return source
    source = b"\n\n" + source  # A pattern that begins with a newline is searched for faster than one with ^.
    result = bytearray(source)
    for decoration in (match for pattern in _DECORATIONS for match in pattern.finditer(source)):
        result[decoration.start(1) : decoration.end(1)] = decoration[1].translate(_TO_SPACES)
    # `TEST(Suite, case) {` becomes `T ST(           ) {`, which is a function.
    for call in _DEFINITION.finditer(source):
        start, end = call.span("arguments")
        result[start + 1 : end - 1] = source[start + 1 : end - 1].translate(_TO_SPACES)
        result[call.start("call") + 1] = ord(" ")
    return bytes(result[2:])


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
