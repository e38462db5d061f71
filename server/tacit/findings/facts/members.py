"""A new field, variant or option that is missing where its fellows are set, handled, declared or listed."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz

from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE, Cause
from tacit.findings.facts.declarations import FELLOWS, Member, declared, is_in_type, new_member
from tacit.findings.facts.uses import Codebase, Use
from tacit.findings.search import Claim, quoted
from tacit.findings.syntax import code_of, folded, indent_of, is_balanced, is_distinctive, names_in
from tacit.findings.text import Text, text_of
from tacit.ranking.tokens import hashed
from tacit.source.paths import Kind, extension_of, is_foreign, kind_of

_MOST_LINES = 24
_MOST_FILES = 8
_COMMON = 300
_LONGEST_HUNK = 12
_ACCESS = re.compile(r"\b(\w+(?:\.|->))(\w+)\b(?! ?[(<!])")
_ASSIGNMENT = re.compile(r"(?:\.\w+|\[\w*\])? ?:?=(?![=>])")
_DYNAMIC = ("py", "js", "jsx", "mjs", "rb", "lua", "php")
"""Where a field needs no declaration."""


def missing_members(codebase: Codebase) -> Iterator[Claim]:
    added = [
        (cause, row)
        for cause in codebase.causes
        if cause.change.old and len(cause.new) <= _LONGEST_HUNK and kind_of(cause.path) in (Kind.SOURCE, Kind.HEADER)
        for row, line in enumerate(cause.new, cause.hunk.new_start)
        if names_in(line[:LONGEST_LINE]).keys() - cause.change.before.names
    ]
    for cause, row in added[:_MOST_LINES]:
        if member := new_member(cause, row):
            yield from _unlisted(codebase, member) if member.is_row else _unhandled(codebase, member)
        if extension_of(cause.path) not in _DYNAMIC:
            yield from _undeclared(codebase, cause, row)


def _unhandled(codebase: Codebase, member: Member) -> Iterator[Claim]:
    name, fellows = member.name, member.fellows
    own = _around(codebase, name)
    is_read = any(before.endswith((".", "->")) for before, _ in own)
    is_given = any(_is_set(*use) or re.search(r"&[\w.>-]*$", use[0]) or "".join(use) == "," for use in own)
    declares_a_value = any(name in line and "=" in line for line in member.cause.new)
    never_set = is_read and not is_given and not declares_a_value and codebase.is_new(name)
    for path, text in _files(codebase, fellows, 0.5).items():
        which, rows = text.lookup(hashed([folded(each) for each in (*fellows, name)]))
        heads = text.heads[0].searchsorted(rows, "right")
        for head in sorted(set(heads.tolist()) - set(heads[which == len(fellows)].tolist())):
            setting: dict[str, Use] = {}
            handling: dict[str, Use] = {}
            for number, row in zip(which[heads == head].tolist(), rows[heads == head].tolist(), strict=True):
                use = Use(path, text, row)
                before, fellow, after = use.code.partition(fellows[number])
                if fellow and (_is_set(before, after) or before.startswith(("case ", "when ")) or " => " in after):
                    (setting if _is_set(before, after) else handling).setdefault(fellow, use)
            copied = sum(use.code.count(fellow) > 1 for fellow, use in setting.items())
            sets_enough = len(setting) >= (0.6 * len(fellows) if never_set else max(len(fellows), 7))
            if len(setting) >= 3 and (sets_enough or copied >= 0.7 * len(fellows)):
                yield _claim(member, setting, "is never set, not even" if never_set else "is not set", "set")
            elif len(handling) >= max(0.8 * len(fellows), 3):
                yield _claim(member, handling, "has no case", "handled")


def _unlisted(codebase: Codebase, member: Member) -> Iterator[Claim]:
    for path, text in _files(codebase, member.fellows, 0.8).items():
        if kind_of(path) in (Kind.CONFIGURATION, Kind.DOCUMENT) and member.name not in text.text:
            alike = sorted(member.fellows[:3], key=lambda fellow: -fuzz.ratio(fellow, member.name))
            listed = {
                fellow: Use(path, text, text.row_at(found.end()))
                for fellow in dict.fromkeys([*alike, *member.fellows])
                if (found := re.search(rf"^\W{{0,4}}{re.escape(fellow)}(?:[ =:]+\S+)?$", text.text, re.MULTILINE))
            }
            if len(listed) >= 0.8 * len(member.fellows):
                yield _claim(member, listed, "is missing", "listed")


def _undeclared(codebase: Codebase, cause: Cause, row: int) -> Iterator[Claim]:
    lines = cause.after.lines
    for owner, name in dict.fromkeys(_ACCESS.findall(code_of(cause.path, lines[row][:LONGEST_LINE]))):
        is_new = folded(name) not in cause.change.before.names and is_distinctive(name) and codebase.is_new(name)
        if is_new and all(before.endswith((".", "->", "'", '"')) for before, _ in _around(codebase, name)):
            nearby = sorted(range(max(row - 20, 0), min(row + 21, len(lines))), key=lambda at: abs(at - row + 0.1))
            reached = (
                other for at in nearby for each, other in _ACCESS.findall(lines[at][:LONGEST_LINE]) if each == owner
            )
            fellows = [other for other in dict.fromkeys(reached) if other != name and is_distinctive(other)][:FELLOWS]
            for fellow in sorted(fellows, key=lambda other: -fuzz.ratio(other, name))[:1]:
                uses = [use for use in codebase.uses(fellow, most=_COMMON) if declared(use.path, use.line) == fellow]
                for use in [use for use in uses if is_in_type(use.text, use.row)][:1]:
                    yield _claim(Member(name, cause, fellows), {fellow: use}, "is not declared", "declared")


def _files(codebase: Codebase, names: Sequence[str], least: float) -> dict[str, Text]:
    """Those that have this share of the names that are not common."""
    counts, rare = codebase.holders(names, most=_COMMON)
    own = (
        path
        for path in counts
        if not is_foreign(path) and kind_of(path) not in (Kind.TEST, Kind.EXAMPLE, Kind.CHANGELOG)
    )
    paths = sorted((path for path in own if counts[path] >= least * rare), key=lambda path: (-counts[path], path))
    return {path: text_of(text) for path, text in codebase.texts(paths[:_MOST_FILES]).items()}


def _around(codebase: Codebase, name: str) -> list[tuple[str, str]]:
    """The code before and after a new name, wherever the change has it."""
    return [use.code.partition(name)[::2] for use in codebase.uses(name, most=0) if name in use.code]


def _is_set(before: str, after: str) -> bool:
    """Through an object or as a key of a literal, and not as a variable of the same name."""
    is_key = not before and after.startswith(": ") and after.endswith(",")
    return is_key or (before.endswith((".", "->", "@")) and bool(_ASSIGNMENT.match(after)))


def _claim(member: Member, places: dict[str, Use], lack: str, deed: str) -> Claim:
    """At the nearest fellow's line, whose copy with the new name is the edit."""
    fellow, (path, text, row, _) = next(iter(places.items()))
    line, edit, cause = text.lines[row], None, member.cause
    if is_balanced(line) and not line.rstrip().endswith(":"):
        code = rewrite.renamed(indent_of(line) + (code_of(path, line) or line.strip()), fellow, member.name)
        edit = rewrite.edit_of(text.lines, row + (fellow not in member.below), 0, [code])
    others = f" and {len(places) - 1} more of the {len(member.fellows)} beside it are" if len(places) > 1 else " is"
    reason = f"{quoted(member.name)} {lack} where {quoted(fellow)}{others} {deed}"
    shared = f"{quoted(member.name)} is new, and is missing from these places that have the ones beside it"
    return Claim("sibling", folded(member.name).decode(), path, row, line, cause, reason, edit, shared_reason=shared)
