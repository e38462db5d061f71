"""Carries an edit over from one line to another, token by token."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from tacit.findings.records import Edit
from tacit.findings.syntax import folded, indent_of, names_in, whole_word
from tacit.source.words import split_identifier

_TOKEN = re.compile(r"\s*(?:\d+(?:\.\d+)+|\w+|\S)")


class Tokens(NamedTuple):
    spaced: list[str]
    """Each with the white space before it."""
    bare: list[str]


class Difference(NamedTuple):
    """Half-open ranges of tokens."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


@lru_cache(1 << 11)
def tokens_of(line: str) -> Tokens:
    spaced = _TOKEN.findall(line.rstrip())
    return Tokens(spaced, [token.lstrip() for token in spaced])


@lru_cache(1 << 9)
def differences(old: str, new: str) -> list[Difference]:
    blocks = Indel.opcodes(tokens_of(old).bare, tokens_of(new).bare).as_matching_blocks()
    found, i, j = [], 0, 0
    for block in blocks:
        if (i, j) != (block.a, block.b):
            found.append(Difference(i, block.a, j, block.b))
        i, j = block.a + block.size, block.b + block.size
    return found


def counterparts(line: str, other: str) -> dict[str, str]:
    """The words of one line that stand where the other has different ones."""
    ours, theirs = tokens_of(line).bare, tokens_of(other).bare
    steps = Levenshtein.editops(ours, theirs).as_list()
    pairs = [(ours[step[1]], theirs[step[2]]) for step in steps if step[0] == "replace"]
    return {a: b for a, b in pairs if _is_word(a) and _is_word(b)}


def substituted(line: str, words: Mapping[str, str]) -> str:
    spaced, bare = tokens_of(line)
    return "".join(each.removesuffix(word) + words.get(word, word) for each, word in zip(spaced, bare, strict=True))


def transferred(old: str, new: str, target: str) -> tuple[str, float]:
    """`target` with what turned `old` into `new`, and the share of those differences that it had a place for."""
    blocks = Levenshtein.opcodes(tokens_of(old).bare, tokens_of(target).bare).as_matching_blocks()
    same = {block.a + step: block.b + step for block in blocks for step in range(block.size)}
    theirs = tokens_of(substituted(new, counterparts(old, target))).spaced
    result, wanted, made = list(tokens_of(target).spaced), differences(old, new), 0
    for start, end, new_start, new_end in reversed(wanted):
        if end > start:
            at = same.get(start, -1)
            if any(same.get(token) != at + token - start for token in range(start, end)):
                continue
        elif start in same or start - 1 in same:
            at = same[start] if start in same else same[start - 1] + 1
        else:
            continue
        result = spliced(result, at, end - start, theirs[new_start : new_end + 1], new_end - new_start)
        made += 1
    return indent_of(target) + "".join(result).lstrip(), made / max(len(wanted), 1)


def spliced(spaced: Sequence[str], at: int, remove: int, new: Sequence[str], count: int) -> list[str]:
    """`new` has the `count` tokens to put in, and then the one that followed them, whose spacing is kept."""
    put, rest = list(new[:count]), list(spaced[at + remove :])
    if put and remove:
        put[0] = indent_of(spaced[at]) + put[0].lstrip()
    if rest and new[count:] and rest[0].lstrip() == new[count].lstrip():
        rest[0] = new[count]
    return [*spaced[:at], *put, *rest]


def renamed(line: str, old: str, new: str) -> str:
    """With `new` for `old`, in the line's own spelling."""
    spelled = old if whole_word(old).search(line) else names_in(line).get(folded(old), old)
    return whole_word(spelled).sub(lambda _: new if spelled == old else _spelled_like(spelled, new), line)


def reindented(lines: Sequence[str], model: str, target: str) -> list[str]:
    """Lines that stood beside `model`, indented to stand beside `target`."""
    ours, theirs = indent_of(model), indent_of(target)
    unit = ours[:4] if ours[:1] == " " else "    "

    def moved(line: str) -> str:
        own = indent_of(line)
        if not own.startswith(ours):
            return theirs[: max(len(theirs) - len(ours) + len(own), 0)] + line.lstrip()
        deeper = own[len(ours) :]
        if ours[:1] != theirs[:1] and theirs:
            deeper = deeper.replace(unit, "\t") if theirs[0] == "\t" else deeper.replace("\t", unit)
        return theirs + deeper + line.lstrip()

    return [moved(line) if line.strip() else "" for line in lines]


def edit_of(lines: Sequence[str], row: int, remove: int, insert: Sequence[str]) -> Edit | None:
    """The least edit that does this. None if it changes nothing, or touches bytes that could not be decoded."""
    insert = list(insert)
    while remove and insert and insert[0] == lines[row]:
        row, remove, insert = row + 1, remove - 1, insert[1:]
    while remove and insert and insert[-1] == lines[row + remove - 1]:
        remove, insert = remove - 1, insert[:-1]
    if not (remove or insert) or any("\ufffd" in line for line in insert):
        return None
    return Edit(row + 1, remove, tuple(insert), tuple(lines[max(row - 1, 0) : row + remove]))


def joined(lines: Sequence[str], edits: Sequence[Edit]) -> Edit | None:
    """One edit for several, which are in order and do not overlap."""
    insert: list[str] = []
    row = edits[0].line - 1
    for edit in edits:
        insert += [*lines[row : edit.line - 1], *edit.insert]
        row = edit.line - 1 + edit.remove
    return edit_of(lines, edits[0].line - 1, row - edits[0].line + 1, insert)


def _is_word(token: str) -> bool:
    return token[0].isalnum() or token[0] == "_"


def _spelled_like(model: str, name: str) -> str:
    words = [word.lower() for word in split_identifier(name)]
    core = model.lstrip("_")
    lead = model[: len(model) - len(core)]
    separator = next((mark for mark in "_-" if mark in core.rstrip("_")), "")
    if core.isupper() or core.islower():
        text = (separator or ("_" if len(words) > 1 and "_" in name else "")).join(words)
        return lead + (text.upper() if core.isupper() else text)
    text = separator.join(word.capitalize() for word in words)
    return lead + (text if core[:1].isupper() else text[:1].lower() + text[1:])
