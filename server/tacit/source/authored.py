"""Which files hold a project's own work, as against tests, copies of other projects and the output of tools."""

import re

from tacit.source.languages import grammar_of
from tacit.source.paths import PROSE_EXTENSIONS, Kind, extension_of, generated_notice, is_foreign, kind_of
from tacit.source.statements import LINES, PROSE

_OTHER_CODE = frozenset(
    """
    ada adb ads astro cbl clj cljc cljs cob coffee cr cu cuh d dart el elm erl ex exs f f90 f95 fish fs gd gleam glsl
    groovy hrl hs hx jl lisp m ml mli mm nim nix pas perl pl pm ps1 psm1 r rkt scm sol sql sv svelte tcl tf v vb vhd
    vhdl vim vue zig zsh
    """.split()  # noqa: SIM905
)
_NOT_AUTHORED = re.compile(
    r"(?:^|/)(?:\.[^/]+/|licenses/|(?:licen[cs]e|copying|notice|authors|thanks)\b[^/]*\.(?:md|rst|txt)$)"
    r"|\.d\.[cm]?ts$|\.pyi$",
    re.IGNORECASE,
)
_MINIFIED_LINE = 200


def reader_of(path: str) -> str | None:
    """How to read a file into statements. None for tests, examples, data, licences and what is vendored or built."""
    kind, extension = kind_of(path), extension_of(path)
    if kind not in (Kind.SOURCE, Kind.HEADER, Kind.DOCUMENT) or is_foreign(path) or _NOT_AUTHORED.search(path):
        return None
    if extension in PROSE_EXTENSIONS:
        return PROSE
    return grammar_of(path) or (LINES if extension in _OTHER_CODE else None)


def is_generated(reader: str, text: str) -> bool:
    if reader != PROSE and len(text) > _MINIFIED_LINE * (text.count("\n") + 1):
        return True
    return generated_notice(text) is not None
