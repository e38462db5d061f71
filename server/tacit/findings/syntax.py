"""The little that finders need to know of any language: names, comments, brackets and definitions."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from tacit.ranking import tokens
from tacit.source.paths import PROSE_EXTENSIONS, extension_of
from tacit.source.words import split_identifier

_NAME = re.compile(r"\d+(?:\.\d+)+|\w+")
_HYPHENATED = re.compile(r"\b[^\W\d]\w*(?:-\w+)+")
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'(?!\w)"""
_SLASHES = r"//.*|/\*.*?(?:\*/|$)|^\s*\*(?:\s.*|/|$)"
_COMMENTS = {
    **dict.fromkeys("py pyi rb sh bash yml yaml toml cfg ini conf cmake am ac mk pl tcl r".split(), r"(?<!\S)#.*"),  # noqa: SIM905
    **dict.fromkeys(("lua", "sql", "hs"), r"--.*"),
    **dict.fromkeys((*PROSE_EXTENSIONS, "json", "xml", "html"), r"<!--.*?-->"),
    "": r"(?<!\S)#.*",
}
_BRACKET = re.compile(
    rf"{_STRING}|/\*.*?\*/|[-=]>|[(\[{{}}\]),>]|(?<=\w)<(?=[\w&'?(\[][^\n;]*>)|\blambda |(?<=[(,]) ?\|"
)
_LONGEST_CALL = 4000
_LONG_WORD = 11


class Arguments(NamedTuple):
    items: list[str]
    """As written, with the white space around each."""
    start: int
    end: int
    """The offsets between the brackets."""


@lru_cache(1 << 12)
def names_in(line: str) -> dict[bytes, str]:
    """Each folded name with its first spelling. A hyphenated name counts both whole and in parts."""
    found = [*_NAME.findall(line), *(_HYPHENATED.findall(line) if "-" in line else ())]
    return {folded(name): name for name in reversed(found) if len(name) >= tokens.SHORTEST}


def folded(name: str) -> bytes:
    return tokens.fold(name.encode()).replace(b"-", b"")


def whole_word(name: str) -> re.Pattern[str]:
    edge = r"\.?\d" if name[0].isdigit() else r"\w"
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w|{edge})")


def is_distinctive(name: str) -> bool:
    """Prose and other people's code do not use it by chance."""
    return len(split_identifier(name)) > 1 or (len(name) >= _LONG_WORD and name.isalpha())


@lru_cache(1 << 12)
def defined_in(line: str) -> set[bytes]:
    return tokens.definitions(line.encode())


@lru_cache(1 << 12)
def code_of(path: str, line: str) -> str:
    """Without its comments."""
    return _comment(extension_of(path)).sub(r"\1", line).strip()


def is_comment(path: str, line: str) -> bool:
    return bool(line.strip()) and not code_of(path, line)


def is_balanced(text: str) -> bool:
    return sum(map(text.count, "([{")) == sum(map(text.count, ")]}"))


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def arguments_at(text: str, start: int) -> Arguments | None:
    """Of the call or definition whose bracket ends at `start`. None where a comma could mean something else."""
    cuts, depth, angles = [start - 1], 0, 0
    for found in _BRACKET.finditer(text, start, start + _LONGEST_CALL):
        mark = found[0]
        if mark in "([{":
            depth += 1
        elif mark in ")]}" and depth:
            depth -= 1
        elif mark == ")":
            items = [text[left + 1 : right] for left, right in zip(cuts, [*cuts[1:], found.start()], strict=True)]
            return Arguments(items if items[-1].strip() else items[:-1], start, found.start())
        elif mark in "<>":
            angles = max(angles + (1 if mark == "<" else -1), 0)
        elif mark == "," and not depth and not angles:
            cuts.append(found.start())
        elif mark.strip() in ("lambda", "|") and not depth:
            break
    return None


@lru_cache(64)
def _comment(extension: str) -> re.Pattern[str]:
    return re.compile(rf"({_STRING})|{_COMMENTS.get(extension, _SLASHES)}")
