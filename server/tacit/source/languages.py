"""Which tree-sitter grammar reads a file. A grammar is loaded when it is first used."""

from __future__ import annotations

import importlib
from functools import cache

from tree_sitter import Language, Parser, Tree

_EXTENSIONS = {
    "bash": "sh bash",
    "c": "c",
    "c_sharp": "cs",
    # A header may be in either language, and the C++ grammar reads both.
    "cpp": "h cc cpp cxx c++ hh hpp hxx h++ ipp inl",
    "go": "go",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "kotlin": "kt kts",
    "lua": "lua",
    "php": "php",
    "python": "py pyi pyw",
    "ruby": "rb rake gemspec",
    "rust": "rs",
    "scala": "scala sc",
    "swift": "swift",
    "tsx": "tsx",
    "typescript": "ts mts cts",
}
GRAMMARS = tuple(_EXTENSIONS)
_BY_EXTENSION = {extension: grammar for grammar, listed in _EXTENSIONS.items() for extension in listed.split()}
_ENTRY_POINTS = {
    "php": ("php", "language_php"),
    "tsx": ("typescript", "language_tsx"),
    "typescript": ("typescript", "language_typescript"),
}


def grammar_of(path: str) -> str | None:
    """One of `GRAMMARS`, or None for a file that we cannot parse."""
    _, dot, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if dot else None


@cache
def language(grammar: str) -> Language:
    package, entry_point = _ENTRY_POINTS.get(grammar, (grammar, "language"))
    return Language(getattr(importlib.import_module(f"tree_sitter_{package}"), entry_point)())


def parse(grammar: str, source: bytes) -> Tree:
    """Parse UTF-8. Safe in any thread, since no parser is shared."""
    return Parser(language(grammar)).parse(source)
