"""Where the whole codebase, as a change leaves it, has a name."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tacit.common.wording import counted
from tacit.findings import rewrite
from tacit.findings.causes import LONGEST_LINE, Cause, causes_of
from tacit.findings.records import Edit
from tacit.findings.search import Claim, Read
from tacit.findings.syntax import Arguments, arguments_at, code_of, defined_in, folded, is_distinctive, whole_word
from tacit.findings.text import Text, text_of
from tacit.ranking.edits import FileChange
from tacit.ranking.query import Query
from tacit.ranking.tokens import Role, hashed
from tacit.source.paths import Kind, extension_of, is_foreign, is_prose, kind_of

MOST_FILES = 2000
"""That hold one name. Past it, the name is too common to have had one definition."""
MOST_NAMES = 60
IMPORT = re.compile(
    r"\s*(?:#\s*include|import|from|(?:pub(?:\(\w+\))? )?(?:use|mod)|export .* from|\} from)\b"
    r"|.*\b(?:require\w*|import) ?[(\"']"
)
_MOST_DEFINING = 8
_DEPRECATION = re.compile(r"(?i)deprecat|obsolete|\balias\b|formerly|renamed|version(?:added|changed|removed)")
_DECLARATION = re.compile(r"extern (?!\")|\s*(?:struct|class|enum) \w+;")
_KEYWORD = re.compile(r"\b(?:def|fn|func|function|fun|class|define|abstract)\b")
_BODY = re.compile(r"\)(?:\s*(?::|=>|->)|[\w\s,.]{0,200}\{)")
_FAMILIES = {
    **dict.fromkeys(("h", "cc", "cpp", "cxx", "hh", "hpp"), "c"),
    **dict.fromkeys(("ts", "tsx", "jsx", "mjs", "cjs", "mts", "vue", "svelte"), "js"),
    **{"pyi": "py", "kt": "java"},
}
_PLACEHOLDERS = ("__init__", "index", "mod")


class Use(NamedTuple):
    path: str
    text: Text
    row: int
    edit: Edit | None = None

    @property
    def line(self) -> str:
        return self.text.lines[self.row]

    @property
    def code(self) -> str:
        return code_of(self.path, self.line[:LONGEST_LINE])

    def rewritten(self, line: str) -> Use:
        return self._replace(edit=rewrite.edit_of(self.text.lines, self.row, 1, [line]))


class Codebase:
    def __init__(self, query: Query, changes: Sequence[FileChange], read: Read) -> None:
        self.query, self.changes, self._read = query, changes, read
        self.changed = {change.path: change.new for change in query.changes if change.new}
        self.causes = causes_of(each for each in changes if not is_prose(each.path) and not is_foreign(each.path))

    def holders(self, names: Iterable[str], role: Role = Role.NAME, most: int = MOST_FILES) -> tuple[Counter[str], int]:
        """How many of the names each file had before the change, and how many of them were in at most `most` files."""
        index = self.query.index
        hits = index.contents.lookup(hashed([folded(name) for name in names], role), most)
        paths = (index.history.paths[file] for file in index.contents.label[hits.document].tolist())
        return Counter(paths), int((hits.frequency <= most).sum())

    def is_new(self, name: str) -> bool:
        return self.holders([name], most=0)[1] == 1

    def texts(self, paths: Iterable[str]) -> dict[str, str]:
        """Of those that are still there."""
        query, wanted = self.query, sorted(paths)
        kept = self._read(
            [path for path in wanted if (file := query.index.history.file_of(path)) >= 0 and query.open[file]]
        )
        return {path: text for path in wanted if (text := self.changed.get(path) or kept.get(path))}

    def uses(self, name: str, role: Role = Role.NAME, most: int = MOST_FILES) -> list[Use]:
        """Changelogs aside. With a role, only in the files that had the name in that role, or have changed."""
        word, found = whole_word(name), []
        for path, text in self.texts({*self.holders([name], role, most)[0], *self.changed}).items():
            if name in text and kind_of(path) != Kind.CHANGELOG:
                lines = text_of(text).lines
                rows = (row for row, line in enumerate(lines) if name in line and len(line) <= LONGEST_LINE)
                found += [Use(path, text_of(text), row) for row in rows if word.search(lines[row])]
        return found

    def definitions(self, name: str) -> int:
        if not self.holders([name], Role.DEFINITION, _MOST_DEFINING)[1]:
            return _MOST_DEFINING
        return sum(
            defines(use.text, use.row, name) for use in self.uses(name, Role.DEFINITION) if not is_prose(use.path)
        )


def leftovers(subject: str, uses: Sequence[Use], cause: Cause, reason: str) -> Iterator[Claim]:
    return (Claim("leftover", subject, use.path, use.row, use.line, cause, reason, use.edit) for use in uses)


def still(uses: Sequence[Use], verb: str) -> str:
    files = len({use.path for use in uses})
    return f"{counted(len(uses), 'line')}{f' in {files:,} files' * (files > 1)} still {verb}{'s' * (len(uses) == 1)}"


def family(path: str) -> str:
    """The same for languages that call each other."""
    return _FAMILIES.get(extension_of(path), extension_of(path))


def module(path: str) -> tuple[str, str]:
    """The folder and the name that other code imports a file by."""
    folder, name = posixpath.split(path)
    stem = name.lstrip(".").partition(".")[0]
    return posixpath.split(folder) if stem in _PLACEHOLDERS else (folder, stem)


def is_deliberate(use: Use, name: str) -> bool:
    """A note on what used to be, or someone else's code."""
    nearby = "\n".join([use.path, *use.text.lines[max(use.row - 2, 0) : use.row + 1]]).replace(name, "")
    is_note = is_prose(use.path) or name not in use.code
    return is_foreign(use.path) or (is_note and bool(_DEPRECATION.search(nearby)))


def call_at(text: Text, row: int, name: str) -> Arguments | None:
    found = re.search(rf"(?<!\w){re.escape(name)}(?:<[^()]*>|\[[^()]*\])? ?\(", text.lines[row][:LONGEST_LINE])
    return arguments_at(text.text, int(text.starts[row]) + found.end()) if found else None


def defines(text: Text, row: int, name: str) -> bool:
    """A prototype does not, and nor does an unindented call."""
    line = text.lines[row][:LONGEST_LINE]
    if folded(name) not in defined_in(line) or _DECLARATION.match(line):
        return False
    call = call_at(text, row, name)
    return not call or bool(_KEYWORD.search(line.partition(name)[0]) or _BODY.match(text.text, call.end))


def is_member(definition: str) -> bool:
    return definition[:1].isspace() or definition.startswith("func (")


def may_mean(use: Use, name: str, home: FileChange, definition: str) -> bool:
    """Whether a line can be about what `definition` defined in `home`, and not about a namesake of someone else's."""
    (folder, stem), code = module(home.old_path), use.code
    is_private = re.match(r"\s*private |static ", definition) and kind_of(home.path) != Kind.HEADER
    is_local = re.match(r"\s+static [^(]*=", definition) and family(home.path) == "c"
    if use.path != home.path and (is_private or is_local or kind_of(home.path) == Kind.TEST != kind_of(use.path)):
        return False
    if family(use.path) != family(home.path) or name not in code:
        return is_distinctive(name)
    is_method = is_member(definition) and not is_local
    if owner := re.search(rf"(\w*)(?:\.|->|::){re.escape(name)}\b", code):
        if owner[1] in (stem, posixpath.basename(folder)) and not is_method:
            return True
        if owner[1] in ("self", "this", "Self", "cls") and use.path == home.path:
            return is_method
        is_module = any(owner[1] in line and stem in line for line in _imports(use.text)) or "::" in owner[0]
        return is_distinctive(name) and (is_method or is_module)
    if is_distinctive(name):
        return True
    imported = use.path == home.path or any(
        stem in line and whole_word(name).search(line) for line in _imports(use.text)
    )
    return imported and not is_method and bool(IMPORT.match(code) or f"{name}(" in code)


def _imports(text: Text) -> Iterator[str]:
    return (line for line in text.lines[:300] if IMPORT.match(line[:LONGEST_LINE]))
