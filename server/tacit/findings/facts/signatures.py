"""Calls and prototypes that have the number of arguments which a function took before the change."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tacit.common.wording import counted
from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE, Cause
from tacit.findings.facts.uses import MOST_NAMES, Codebase, call_at, defines, family, leftovers, may_mean, still
from tacit.findings.records import Edit
from tacit.findings.search import Claim, quoted
from tacit.findings.syntax import Arguments, defined_in, folded, names_in
from tacit.findings.text import Text
from tacit.source.paths import extension_of

_LONGEST_SIGNATURE = 16
_ANY_NUMBER = re.compile(r"\.\.\.|^\s*\*\*?\w|\bvararg |\bparams ")
_OPTIONAL = re.compile(r"=(?!>)|\w\?\s*:|^\s*&\w+\s*$")
_RECEIVER = re.compile(r"\s*(?:&?(?:'\w+ )?(?:mut )?self\b.*|cls|void|this\b.*|[*/])\s*", re.DOTALL)
_CONSTANT = re.compile(r"""(?:\w+=)?(?:-?\d+|[A-Z][A-Z_\d]*|None|True|False|true|false|null|nil|nullptr|""|'')""")
_LENIENT = ("js", "mjs", "cjs", "jsx", "lua")
"""Where a call may leave arguments out."""


class _Signature(NamedTuple):
    name: str
    cause: Cause
    line: str
    old: Arguments
    new: Arguments


def changed_signatures(codebase: Codebase) -> Iterator[Claim]:
    signatures = {found.name: found for found in map(_signature, codebase.causes[: 4 * MOST_NAMES]) if found}
    for name, cause, line, old, new in list(signatures.values())[:MOST_NAMES]:
        was, now = _arity(old, cause.path), _arity(new, cause.path)
        if was == now or codebase.definitions(name) != 1:
            continue
        example, stale = _updated_call(codebase.causes, name, len(_parameters(old))), []
        for use in codebase.uses(name):
            call = call_at(use.text, use.row, name) if name in use.code else None
            if call and family(use.path) == family(cause.path) and may_mean(use, name, cause.change, line):
                is_prototype = folded(name) in defined_in(use.line) and not use.line.startswith(name)
                count = len(_parameters(call)) if is_prototype else len(call.items)
                is_spread = family(use.path) != "c" and any(map(_ANY_NUMBER.search, call.items))
                if count in was and count not in now and not is_spread:
                    items = new.items if is_prototype else _fitted(call.items, old, new, example)
                    stale.append(use._replace(edit=None if items is None else _with_arguments(use.text, call, items)))
        takes = f"{quoted(name)} now has {counted(len(_parameters(new)), 'parameter')}"
        yield from leftovers(f"{name}()", stale, cause, f"{takes}, but {still(stale, 'follow')} the old signature")


def _signature(cause: Cause) -> _Signature | None:
    """Of the function whose parameters the hunk touches."""
    (start, end, new_start, new_end), old, new = cause.hunk, cause.before, cause.after
    for row in reversed(range(max(start - _LONGEST_SIGNATURE, 0), min(end, start + _LONGEST_SIGNATURE))):
        line = old.lines[row][:LONGEST_LINE]
        for name in (names_in(line)[key] for key in defined_in(line) & names_in(line).keys()) if "(" in line else ():
            before = call_at(old, row, name)
            if before and old.row_at(before.end) >= start and defines(old, row, name):
                rows = range(max(new_start - _LONGEST_SIGNATURE, 0), min(new_end, new_start + 4 * _LONGEST_SIGNATURE))
                now = [at for at in rows if name in new.lines[at] and defines(new, at, name)]
                if len(now) == 1 and (after := call_at(new, now[0], name)):
                    return _Signature(name, cause, line, before, after)
    return None


def _parameters(signature: Arguments) -> list[str]:
    return [item for item in signature.items if not _RECEIVER.fullmatch(item)]


def _arity(signature: Arguments, path: str) -> range:
    """The numbers of arguments that it accepts."""
    parameters = _parameters(signature)
    required = sum(not (_OPTIONAL.search(item) or _ANY_NUMBER.search(item)) for item in parameters)
    most = 1000 if any(map(_ANY_NUMBER.search, parameters)) else len(parameters)
    return range(0 if extension_of(path) in _LENIENT else required, most + 1)


def _updated_call(causes: Sequence[Cause], name: str, count: int) -> list[str]:
    """The arguments of a call that the user has brought up to date."""
    for cause in causes:
        for old, new in cause.pairs.items() if name in "\n".join(cause.old) else ():
            before = call_at(cause.before, cause.hunk.old_start + old, name)
            after = call_at(cause.after, cause.hunk.new_start + new, name)
            if before and after and len(before.items) == count != len(after.items) and not defined_in(cause.old[old]):
                return after.items
    return []


def _fitted(items: list[str], old: Arguments, new: Arguments, example: list[str]) -> list[str] | None:
    """A call's arguments for the new signature: less those that went, and with the example's for those that came."""
    was, now = ([" ".join(item.split()) for item in _parameters(each)] for each in (old, new))
    if len(items) != len(was) or not (set(now) <= set(was) or (set(was) <= set(now) and len(example) == len(now))):
        return None
    # A variable that was passed in one call may not exist at another.
    if not all(each in was or _CONSTANT.fullmatch(example[at].strip()) for at, each in enumerate(now)):
        return None
    chosen = [items[was.index(each)] if each in was else example[at] for at, each in enumerate(now)]
    return [item if "\n" in item else f"{' ' * bool(at)}{item.strip()}" for at, item in enumerate(chosen)]


def _with_arguments(text: Text, call: Arguments, items: list[str]) -> Edit | None:
    first, last = text.row_at(call.start), text.row_at(call.end)
    closing = text.text[call.start : call.end].removeprefix(",".join(call.items))
    before, after = text.text[text.starts[first] : call.start], text.text[call.end : text.starts[last + 1] - 1]
    return rewrite.edit_of(
        text.lines, first, last - first + 1, (before + ",".join(items) + closing + after).split("\n")
    )
