"""Leftovers that are facts: uses of a definition, a signature or a file that the change did away with."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tacit.common.wording import counted
from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE, Cause, causes_of, whole_file
from tacit.findings.records import Edit, Suggestion
from tacit.findings.search import Claim, Read, quoted
from tacit.findings.syntax import (
    Arguments,
    arguments_at,
    code_of,
    defined_in,
    folded,
    is_distinctive,
    names_in,
    whole_word,
)
from tacit.findings.text import Text, text_of
from tacit.ranking.edits import FileChange
from tacit.ranking.query import Query
from tacit.ranking.tokens import Role, hashed
from tacit.source.paths import Kind, extension_of, generated_notice, is_foreign, is_prose, kind_of

FACT = 0.95
"""The probability given to these. The rest allows for what only a compiler could tell."""
MOST_FILES = 2000
"""That hold one name. Past it, the name is too common to have had one definition."""
_MOST_DEFINING = 8
_MOST_NAMES = 60
_MOST_QUOTES = 4
_LONGEST_SIGNATURE = 16
_IMPORT = re.compile(
    r"\s*(?:#\s*include|import|from|(?:pub(?:\(\w+\))? )?(?:use|mod)|export .* from|\} from)\b"
    r"|.*\b(?:require\w*|import) ?[(\"']"
)
_LOCAL_IMPORT = re.compile(r"""from \.|["']\.\.?/|\b(?:crate|super|self)::|\bmod |include "|require_relative""")
_DEPRECATION = re.compile(
    r"deprecat|obsolete|legacy|\balias|formerly|renamed|version(?:added|changed|removed)", re.IGNORECASE
)
_DECLARATION = re.compile(r"extern (?!\")|\s*(?:struct|class|enum) \w+;")
_KEYWORD = re.compile(r"\b(?:def|fn|func|function|fun|class|define|abstract)\b")
_BODY = re.compile(r"\)(?:\s*(?::|=>|->)|[\w\s,.]{0,200}\{)")
_QUOTE = re.compile(r'"(\w[^"\\\n]* [^"\\\n]{15,})"')
_ANY_NUMBER = re.compile(r"\.\.\.|^\s*\*\*?\w|\bvararg |\bparams ")
_OPTIONAL = re.compile(r"=(?!>)|\w\?\s*:|^\s*&\w+\s*$")
_RECEIVER = re.compile(r"\s*(?:&?(?:'\w+ )?(?:mut )?self\b.*|cls|void|this\b.*|[*/])\s*", re.DOTALL)
_LENIENT = ("js", "mjs", "cjs", "jsx", "lua")
"""Where a call may leave arguments out."""
_FAMILIES = {"h": "c", "cc": "c", "cpp": "c", "cxx": "c", "hh": "c", "hpp": "c", "pyi": "py", "kt": "java"}
_FAMILIES |= dict.fromkeys(("ts", "tsx", "jsx", "mjs", "cjs", "mts", "vue", "svelte"), "js")
_PLACEHOLDERS = ("__init__", "index", "mod")


class _Use(NamedTuple):
    path: str
    text: Text
    row: int
    edit: Edit | None = None

    @property
    def line(self) -> str:
        return self.text.lines[self.row]


def breakages(query: Query, changes: Sequence[FileChange], read: Read) -> list[Suggestion]:
    """`changes` are the query's own, or in a merge those of one side."""
    # A quick index lacks most files, so it cannot tell that a definition was the only one.
    claims = [] if query.index.quick else _Breakages(query, changes, read).claims()
    claims.sort(key=lambda claim: kind_of(claim.path) not in (Kind.SOURCE, Kind.HEADER))
    return [claim.suggestion(FACT) for claim in claims]


class _Breakages:
    def __init__(self, query: Query, changes: Sequence[FileChange], read: Read) -> None:
        self._query, self._changes, self._read = query, changes, read
        self._causes = causes_of(
            change for change in changes if not is_prose(change.path) and not is_foreign(change.path)
        )

    def claims(self) -> list[Claim]:
        found = [*self._lost_names(), *self._changed_signatures(), *self._lost_files(), *self._stale_output()]
        return list({(claim.path, claim.row, claim.subject): claim for claim in found}.values())

    def _holding(self, name: str, role: Role = Role.NAME, most: int = MOST_FILES) -> dict[str, Text] | None:
        """The files that may have a name after the change. None if there are too many."""
        query, contents = self._query, self._query.index.contents
        hits = contents.lookup(hashed([folded(name)], role), most)
        if hits.frequency[0] > most:
            return None
        paths = sorted(
            query.index.history.paths[file] for file in contents.label[hits.document].tolist() if query.open[file]
        )
        texts = {**self._read(paths), **{change.path: change.new for change in query.changes if change.new}}
        return {
            path: text_of(text)
            for path, text in sorted(texts.items())
            if name in text and kind_of(path) != Kind.CHANGELOG
        }

    def _uses(self, name: str) -> list[_Use]:
        word, texts = whole_word(name), self._holding(name) or {}
        rows = (
            (path, text, dict.fromkeys(text.row_at(found.start()) for found in word.finditer(text.text)))
            for path, text in texts.items()
        )
        return [
            _Use(path, text, row) for path, text, some in rows for row in some if len(text.lines[row]) <= LONGEST_LINE
        ]

    def _definitions(self, name: str) -> list[_Use] | None:
        """Prototypes aside."""
        texts, word = self._holding(name, Role.DEFINITION, _MOST_DEFINING), whole_word(name)
        if texts is None:
            return None
        uses = (
            _Use(path, text, text.row_at(found.start()))
            for path, text in texts.items()
            if not is_prose(path)
            for found in word.finditer(text.text)
        )
        return [use for use in dict.fromkeys(uses) if _defines(use.text, use.row, name)]

    def _lost_names(self) -> Iterator[Claim]:
        removed = {
            names_in(line)[key]: cause
            for cause in self._causes
            for row, line in enumerate(cause.old, cause.hunk.old_start)
            if len(line) <= LONGEST_LINE and kind_of(cause.path) != Kind.CONFIGURATION
            for key in defined_in(line) & names_in(line).keys()
            if _defines(cause.before, row, names_in(line)[key])
            and not any(names_in(line)[key] in names_in(new[:LONGEST_LINE]).values() for new in cause.new)
        }
        for name, cause in list(removed.items())[:_MOST_NAMES]:
            if self._definitions(name) != [] or self._is_brought_back(name):
                continue
            new, uses = cause.replacements.get(name), [use for use in self._uses(name) if not _is_deliberate(use)]
            uses = [use for use in uses if _may_mean(use, name, cause.change)]
            if any(
                code_of(use.path, use.line) and name in code_of(use.path, use.line) for use in uses
            ) or is_distinctive(name):
                edits = [
                    rewrite.edit_of(use.text.lines, use.row, 1, [rewrite.renamed(use.line, name, new)]) if new else None
                    for use in uses
                ]
                fate = f"is now {quoted(new)}" if new else "is gone"
                reason = f"{quoted(name)} {fate}, but {_still(uses, 'use')} {'the old name' if new else 'it'}"
                yield from _claims(
                    name, [use._replace(edit=edit) for use, edit in zip(uses, edits, strict=True)], cause, reason
                )

    def _is_brought_back(self, name: str) -> bool:
        """A new line with the name may be an alias, an import or a form of definition that we do not know."""
        word, call = whole_word(name), re.compile(rf"(?:^|[=(,.!>&|:] ?|return |await ){re.escape(name)}\(")
        for cause in self._causes:
            if name in "\n".join(cause.new):
                old, new = (
                    [code_of(cause.path, line) for line in side if name in line] for side in (cause.old, cause.new)
                )
                uses = [code for code in old if word.search(code) and folded(name) not in defined_in(code)]
                odd = [
                    code
                    for code in new
                    if word.search(code) and (not call.search(code) or re.match(rf"{word.pattern}.*{{$", code))
                ]
                if len(odd) > len(uses):
                    return True
        return False

    def _changed_signatures(self) -> Iterator[Claim]:
        signatures = {
            found[0]: (cause, *found[1:]) for cause in self._causes[: 4 * _MOST_NAMES] if (found := _signature(cause))
        }
        for name, (cause, old, new) in list(signatures.items())[:_MOST_NAMES]:
            was, now = _arity(old, cause.path), _arity(new, cause.path)
            if was == now or len(self._definitions(name) or ()) != 1:
                continue
            model, stale = self._updated_call(name, len(_parameters(old))), []
            for use in self._uses(name):
                call = _call(use.text, use.row, name) if name in code_of(use.path, use.line) else None
                if call and _family(use.path) == _family(cause.path) and _may_mean(use, name, cause.change):
                    is_prototype = folded(name) in defined_in(use.line) and not use.line.startswith(name)
                    count = len(_parameters(call)) if is_prototype else len(call.items)
                    if count in was and count not in now and not any(map(_ANY_NUMBER.search, call.items)):
                        items = new.items if is_prototype else _fitted(call.items, old, new, model)
                        stale.append(
                            use._replace(edit=None if items is None else _with_arguments(use.text, call, items))
                        )
            takes = counted(len(_parameters(new)), "parameter")
            yield from _claims(
                f"{name}()",
                stale,
                cause,
                f"{quoted(name)} now has {takes}, but {_still(stale, 'follow')} the old signature",
            )

    def _updated_call(self, name: str, count: int) -> tuple[Arguments, Arguments] | None:
        """A call that the user has brought up to date, before and after."""
        for cause in self._causes:
            for old, new in cause.pairs.items() if name in "\n".join(cause.old) else ():
                before = _call(cause.before, cause.hunk.old_start + old, name)
                after = _call(cause.after, cause.hunk.new_start + new, name)
                if (
                    before
                    and after
                    and len(before.items) == count != len(after.items)
                    and not defined_in(cause.old[old])
                ):
                    return before, after
        return None

    def _stale_output(self) -> Iterator[Claim]:
        """A generated file still has a sentence that its source no longer does."""
        quotes = {
            found[1]: cause
            for cause in self._causes
            for line in cause.old
            for found in _QUOTE.finditer(line[:LONGEST_LINE])
            if found[1] not in cause.after.text and generated_notice(cause.after.text) is None
        }
        index = self._query.index
        for quote, cause in list(quotes.items())[:_MOST_QUOTES]:
            names = names_in(quote)
            hits = index.contents.lookup(hashed(names), MOST_FILES)
            whole = np.bincount(hits.document) == np.count_nonzero(hits.frequency <= MOST_FILES)
            files = index.contents.label[np.flatnonzero(whole)]
            paths = sorted(index.history.paths[file] for file in files[self._query.open[files]].tolist())
            texts = {path: text for path, text in self._read(paths[:_MOST_NAMES]).items() if quote in text}
            # Where people wrote it elsewhere too, that may be its source.
            if all(generated_notice(text) is not None or is_prose(path) for path, text in texts.items()):
                uses = (
                    _Use(path, text_of(text), text.count("\n", 0, text.find(quote))) for path, text in texts.items()
                )
                stale = [use for use in uses if generated_notice(use.text.text) is not None]
                yield from _claims(
                    quote, stale, cause, f"it still has {quoted(quote)}, which you changed at {cause.where}"
                )

    def _lost_files(self) -> Iterator[Claim]:
        gone = [
            change
            for change in self._changes
            if change.old is not None and (change.new is None or change.path != change.old_path)
        ]
        if not gone:
            return
        left = {*self._query.index.history.tree, *(change.path for change in self._query.changes)}
        left -= {
            change.old_path
            for change in (*gone, *self._query.changes)
            if change.new is None or change.path != change.old_path
        }
        stems = Counter(_module(path)[1] for path in left)
        for change in gone[:_MOST_NAMES]:
            moved = change.new is not None
            (folder, stem), (new_folder, new_stem) = _module(change.old_path), _module(change.path)
            others = stems[stem] - (moved and stem == new_stem)
            uses = [use for use in self._uses(stem) if not _is_deliberate(use)] if stem else []
            stale = []
            for use in uses:
                if _refers(use, change, unique=not others, renamed=not moved or stem != new_stem) and (
                    not moved or (folder, stem) != (new_folder, new_stem) or change.old_path in use.line
                ):
                    line = use.line.replace(change.old_path, change.path)
                    if moved and line == use.line and folder == new_folder:
                        line = rewrite.renamed(line, stem, new_stem)
                    stale.append(use._replace(edit=rewrite.edit_of(use.text.lines, use.row, 1, [line])))
            fate = f"is now {change.path}" if moved else "is gone"
            reason = f"{change.old_path} {fate}, but {_still(stale, 'refer')} to {'the old path' if moved else 'it'}"
            yield from _claims(change.old_path, stale, whole_file(change), reason)


def _claims(subject: str, uses: Sequence[_Use], cause: Cause, reason: str) -> Iterator[Claim]:
    return (Claim("leftover", subject, use.path, use.row, use.line, cause, reason, use.edit) for use in uses)


def _still(uses: Sequence[_Use], verb: str) -> str:
    files = len({use.path for use in uses})
    return f"{counted(len(uses), 'line')}{f' in {files:,} files' * (files > 1)} still {verb}{'s' * (len(uses) == 1)}"


def _family(path: str) -> str:
    return _FAMILIES.get(extension_of(path), extension_of(path))


def _is_deliberate(use: _Use) -> bool:
    """A note on what used to be, or someone else's code."""
    nearby = "\n".join(use.text.lines[max(use.row - 2, 0) : use.row + 1])
    return is_foreign(use.path) or bool(_DEPRECATION.search(use.path) or _DEPRECATION.search(nearby))


def _defines(text: Text, row: int, name: str) -> bool:
    """A prototype does not, and nor does an unindented call."""
    line = text.lines[row][:LONGEST_LINE]
    if folded(name) not in defined_in(line) or _DECLARATION.match(line):
        return False
    call = _call(text, row, name)
    return not call or bool(_KEYWORD.search(line.partition(name)[0]) or _BODY.match(text.text, call.end))


def _may_mean(use: _Use, name: str, home: FileChange) -> bool:
    """A plain word means this definition only in code that reaches it through its module."""
    if is_distinctive(name):
        return True
    module, code = _module(home.old_path)[1], code_of(use.path, use.line)
    if _family(use.path) != _family(home.path) or not module:
        return False
    if re.search(rf"\b{re.escape(module)}(?:\.|::){re.escape(name)}\b", code):
        return True
    imports = (
        line for line in use.text.lines if module in line and _IMPORT.match(line) and whole_word(name).search(line)
    )
    bare = re.search(rf"(?<![\w.>]){re.escape(name)}\(", code) or _IMPORT.match(code)
    return bool(bare) and (use.path == home.path or any(imports))


def _call(text: Text, row: int, name: str) -> Arguments | None:
    found = re.search(rf"(?<!\w){re.escape(name)}(?:<[^()]*>|\[[^()]*\])? ?\(", text.lines[row][:LONGEST_LINE])
    return arguments_at(text.text, int(text.starts[row]) + found.end()) if found else None


def _signature(cause: Cause) -> tuple[str, Arguments, Arguments] | None:
    """The function whose parameters the hunk touches, and those before and after."""
    hunk, old, new = cause.hunk, cause.before, cause.after
    for row in reversed(
        range(max(hunk.old_start - _LONGEST_SIGNATURE, 0), min(hunk.old_end, hunk.old_start + _LONGEST_SIGNATURE))
    ):
        line = old.lines[row][:LONGEST_LINE]
        for name in (names_in(line)[key] for key in defined_in(line) & names_in(line).keys()) if "(" in line else ():
            before = _call(old, row, name)
            if before and old.row_at(before.end) >= hunk.old_start and _defines(old, row, name):
                rows = range(max(hunk.new_start - _LONGEST_SIGNATURE, 0), min(hunk.new_end, hunk.new_start + 60))
                now = [at for at in rows if name in new.lines[at] and _defines(new, at, name)]
                if len(now) == 1 and (after := _call(new, now[0], name)):
                    return name, before, after
    return None


def _parameters(signature: Arguments) -> list[str]:
    return [item for item in signature.items if not _RECEIVER.fullmatch(item)]


def _arity(signature: Arguments, path: str) -> range:
    """The numbers of arguments that it accepts."""
    parameters = _parameters(signature)
    required = sum(not (_OPTIONAL.search(item) or _ANY_NUMBER.search(item)) for item in parameters)
    most = 1000 if any(map(_ANY_NUMBER.search, parameters)) else len(parameters)
    return range(0 if extension_of(path) in _LENIENT else required, most + 1)


def _fitted(
    items: list[str], old: Arguments, new: Arguments, model: tuple[Arguments, Arguments] | None
) -> list[str] | None:
    """A call's arguments for the new signature: less those that went, and with what the user passed for the new."""
    was, now = ([" ".join(item.split()) for item in _parameters(each)] for each in (old, new))
    if len(items) != len(was) or not (
        set(now) <= set(was) or (model and set(was) <= set(now) and len(model[1].items) == len(now))
    ):
        return None
    chosen = [
        items[was.index(each)] if each in was else model[1].items[at] if model else "" for at, each in enumerate(now)
    ]
    return [item if "\n" in item else f"{' ' * bool(at)}{item.strip()}" for at, item in enumerate(chosen)]


def _with_arguments(text: Text, call: Arguments, items: list[str]) -> Edit | None:
    first, last = text.row_at(call.start), text.row_at(call.end)
    closing = text.text[call.start : call.end].removeprefix(",".join(call.items))
    before, after = text.text[text.starts[first] : call.start], text.text[call.end : text.starts[last + 1] - 1]
    written = before + ",".join(items) + closing + after
    return rewrite.edit_of(text.lines, first, last - first + 1, written.split("\n"))


def _module(path: str) -> tuple[str, str]:
    """The folder and the name that other code imports a file by."""
    folder, name = posixpath.split(path)
    stem = name.lstrip(".").partition(".")[0]
    return posixpath.split(folder) if stem in _PLACEHOLDERS else (folder, stem)


def _refers(use: _Use, change: FileChange, unique: bool, renamed: bool) -> bool:
    """Whether a line means this file. `unique` if no other has its name, `renamed` if it did not just move."""
    (folder, stem), line = _module(change.old_path), use.line
    if re.search(rf"(?<![\w/-]){re.escape(change.old_path)}(?![\w.-])", line) and ("/" in change.old_path or unique):
        return True
    is_import = bool(_IMPORT.match(line)) and _family(use.path) == _family(change.old_path)
    parent = posixpath.basename(folder)
    through_parent = parent and re.search(
        rf"\b{re.escape(parent)}(?:[./]|::| import (?:.*, )?){re.escape(stem)}(?![\w-])", line
    )
    if is_import and through_parent and unique:
        return renamed or parent != posixpath.basename(_module(change.path)[0])
    if not (unique and renamed) or f"-{stem}" in line or f"{stem}-" in line:
        return False
    beside = posixpath.dirname(use.path) == folder
    named = posixpath.basename(change.old_path)
    return (is_import and bool(_LOCAL_IMPORT.search(line) or beside or not folder)) or (
        named != stem and bool(whole_word(named).search(line)) and "://" not in line
    )
