"""Which tree-sitter grammar reads a file. A grammar is loaded when it is first used."""

from __future__ import annotations

import importlib
import math
import time
from functools import cache

from tree_sitter import Language, Parser, Point, Tree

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
# Processor time for one parse: some thirty times what real code takes.
_SECONDS, _SECONDS_A_BYTE = 0.5, 3e-6
_CHUNK = 1 << 13
_LARGE = 1000


def grammar_of(path: str) -> str | None:
    """One of `GRAMMARS`, or None for a file that we cannot parse."""
    _, dot, extension = path.rpartition(".")
    return _BY_EXTENSION.get(extension.lower()) if dot else None


@cache
def language(grammar: str) -> Language:
    package, entry_point = _ENTRY_POINTS.get(grammar, (grammar, "language"))
    return Language(getattr(importlib.import_module(f"tree_sitter_{package}"), entry_point)())


def parse(grammar: str, source: bytes) -> Tree:
    """Parse UTF-8, in any thread. Source that would take minutes to parse or to query gives an empty tree."""
    parser = Parser(language(grammar))
    deadline = time.thread_time() + _SECONDS + _SECONDS_A_BYTE * len(source)

    def read(start: int, _: Point) -> bytes:
        return source[start : start + _CHUNK] if time.thread_time() < deadline else b""

    tree = parser.parse(read if len(source) > _CHUNK else source)
    late = time.thread_time() >= deadline
    deadline = math.inf  # The tree goes on reading its text through `read`.
    return parser.parse(b"") if late or _is_degenerate(tree) else tree


def _is_degenerate(tree: Tree) -> bool:
    """A query is quadratic in a tree's depth, and in the length of a run of unnamed nodes."""
    large = [tree.root_node]
    for _ in range(_LARGE):
        large = [node for node in large if node.descendant_count > _LARGE]
        if any(node.child_count > _LARGE + 50 * node.named_child_count for node in large):
            return True
        large = [child for node in large for child in node.children]
        if not large:
            return False
    return True
