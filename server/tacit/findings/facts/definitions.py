"""Uses of a name that has lost its only definition."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE, Cause
from tacit.findings.facts.uses import (
    MOST_NAMES,
    Codebase,
    Use,
    defines,
    is_deliberate,
    is_member,
    leftovers,
    may_mean,
    module,
    still,
)
from tacit.findings.search import Claim, quoted
from tacit.findings.syntax import code_of, defined_in, folded, names_in, whole_word
from tacit.source.paths import Kind, is_prose, kind_of
from tacit.source.words import split_identifier

_CONDITION = re.compile(r"\s*#\s*(if|elif|endif)")


def lost_definitions(codebase: Codebase) -> Iterator[Claim]:
    removed = {
        name: (cause, line)
        for cause in codebase.causes
        for row, line in enumerate(cause.old, cause.hunk.old_start)
        if len(line) <= LONGEST_LINE and kind_of(cause.path) != Kind.CONFIGURATION
        for name in (names_in(line)[key] for key in sorted(defined_in(line) & names_in(line).keys()))
        if defines(cause.before, row, name) and not whole_word(name).search("\n".join(cause.new))
    }
    for name, (cause, line) in list(removed.items())[:MOST_NAMES]:
        if codebase.definitions(name) or _is_brought_back(codebase.causes, name):
            continue
        uses = codebase.uses(name)
        is_foreign = _may_be_a_librarys(name, line, cause, uses) or _is_a_build_setting(line, cause, uses)
        if not is_foreign and not any(_declares(use, name) for use in uses):
            uses = [use for use in uses if may_mean(use, name, cause.change, line) and not is_deliberate(use, name)]
            if new := cause.replacements.get(name):
                uses = [use.rewritten(rewrite.renamed(use.line, name, new)) for use in uses]
                reason = f"{quoted(name)} is now {quoted(new)}, but {still(uses, 'use')} the old name"
            else:
                reason = f"{quoted(name)} is gone, but {still(uses, 'use')} it"
            yield from leftovers(name, uses, cause, reason)


def _declares(use: Use, name: str) -> bool:
    """In one of the many ways that are no definition to the index: as a variable, a field, a method or an alias."""
    forms = (
        r"\bas NAME\b|#\s*cmakedefine NAME\b|^(?:(?:const|let|var|val|mut) )*(?:\w+, )*NAME(?:, \w+)*(?:: [^=]+)? :?= "
        r"|^NAME {2,}[\w*\[]|^(?!return|else|new|await|if|throw)(?:[\w<>\[\]]+ )*NAME\([^()]*\)(?:: [\w<>\[\]]+)? \{$"
    )
    return not is_prose(use.path) and bool(re.search(forms.replace("NAME", re.escape(name)), use.code))


def _may_be_a_librarys(name: str, definition: str, cause: Cause, uses: Sequence[Use]) -> bool:
    """A method with a short name, such as `is_some`, whose callers mostly never mention its type or its module."""
    others = {use.path: use.text.text for use in uses if use.path != cause.path and name in use.code}
    if not is_member(definition) or len(split_identifier(name)) > 2 or len(others) < 2:
        return False
    outer = (line for line in reversed(cause.before.lines[: cause.hunk.old_end]) if line[:1].isalpha())
    owners = [module(cause.path)[1], *re.findall(r"\b[A-Z]\w+", next(outer, "").partition(name)[0])]
    return 2 * sum(any(owner in text for owner in owners) for text in others.values()) < len(others)


def _is_a_build_setting(definition: str, cause: Cause, uses: Sequence[Use]) -> bool:
    """A macro that is tested, or was defined only on a condition, may come from the build or the platform."""
    if not definition.lstrip().startswith("#"):
        return False
    row = cause.before.lines.index(definition, cause.hunk.old_start)
    above = [found[1] for found in map(_CONDITION.match, cause.before.lines[:row]) if found]
    is_header = kind_of(cause.path) == Kind.HEADER
    depth = above.count("if") - above.count("endif")
    # A header's include guard is no condition.
    return depth > is_header or any(_CONDITION.match(use.line) or "defined(" in use.line for use in uses)


def _is_brought_back(causes: Sequence[Cause], name: str) -> bool:
    """A new line with the name may be an import, or a form of definition that we do not know. A call is neither."""
    word, call = whole_word(name), re.compile(rf"(?:^|[=(,.!>&|:] ?|return |await ){re.escape(name)}\(")
    for cause in causes:
        old, new = ([code_of(cause.path, line) for line in side if name in line] for side in (cause.old, cause.new))
        uses = [code for code in old if word.search(code) and folded(name) not in defined_in(code)]
        odd = [code for code in new if word.search(code) and not call.search(code)]
        if len(odd) > len(uses):
            return True
    return False
