"""The present change as symbols, and the tokens by which other symbols may be tied to it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from tacit.history.history import History
from tacit.history.symbol_edits import compare
from tacit.history.symbol_history import Artifact, moves
from tacit.ranking import tokens
from tacit.ranking.edits import LONGEST_DIFF, FileChange
from tacit.ranking.paths import traits
from tacit.ranking.symbols.contents import CONTAINER, TITLE_PART, TITLE_WORD, contents_of, folded_name, version_of
from tacit.ranking.tokens import Role
from tacit.source.languages import grammar_of
from tacit.source.symbols import REMAINDER, short_name

MOST_STUDIED_FILES = 12


class ChangedFile:
    def __init__(self, edit: FileChange) -> None:
        self.edit = edit
        self.old, self.new = version_of(edit.old_path, edit.old or ""), version_of(edit.path, edit.new or "")
        self.symbols = compare(self.old, self.new)
        # A file that is not text, or that was named though it is unchanged, has no symbols to tell apart.
        self.names = self.symbols.changed if edit.old != edit.new else [REMAINDER]

    @property
    def has_candidates(self) -> bool:
        edit = self.edit
        return bool(edit.old and edit.new and edit.old != edit.new and self.symbols.changed and self.new.symbols)

    def old_name(self, name: str) -> str:
        return self.symbols.renamed.get(name, name)


class SymbolChange:
    def __init__(self, history: History, edits: Sequence[FileChange]) -> None:
        self.files = [ChangedFile(edit) for edit in edits]
        numbers = [history.file_of(edit.old_path) for edit in edits]
        moved = moves({position: file.symbols for position, file in enumerate(self.files)})
        self.artifacts: dict[Artifact, tuple[ChangedFile, str]] = {}
        """The changed symbols that have a past, each with its file and name of today."""
        self.unseen = 0
        for position, file in enumerate(self.files):
            for name in file.names:
                home, old_name = moved.get(Artifact(position, name), (position, file.old_name(name)))
                if numbers[home] >= 0 and old_name in self.files[home].old.digests:
                    self.artifacts.setdefault(Artifact(numbers[home], old_name), (file, name))
                else:
                    self.unseen += 1

    @cached_property
    def groups(self) -> dict[str, tuple[set[bytes], int]]:
        """Tokens of the change, each group with the role in which a symbol may hold them."""
        edits = [file.edit for file in self.files]
        diffs = [edit.diff for edit in edits]
        added, removed = _union(diff.added_names for diff in diffs), _union(diff.removed_names for diff in diffs)
        context = _union(diff.context_names for diff in diffs)
        words = _union(diff.words for diff in diffs)
        names = [name for file in self.files for name in file.names if name != REMAINDER]
        titles = " ".join(map(short_name, names)).encode()[:LONGEST_DIFF]
        changed = set(map(folded_name, names))
        new = {folded_name(name) for file in self.files for name in (*file.symbols.added, *file.symbols.renamed)}
        lost = {
            folded_name(name) for file in self.files for name in (*file.symbols.removed, *file.symbols.renamed.values())
        }
        resigned = _union(diff.removed_definitions & diff.added_definitions for diff in diffs)
        containers = tokens.names(" ".join(name.removesuffix(short_name(name)) for name in names).encode())
        bodies = "\n".join(_bodies(self.files[:MOST_STUDIED_FILES])).encode()[:LONGEST_DIFF]
        body_names = tokens.names(bodies)
        stems = [traits(edit.path) for edit in edits]
        return {
            "lost": (lost - new, Role.NAME),
            "resigned": (resigned, Role.NAME),
            "gone": (removed - added, Role.NAME),
            "kept": (removed & added, Role.NAME),
            "added": (added - removed, Role.NAME),
            "context": (context, Role.NAME),
            "calls": (changed, Role.NAME),
            "container_used": (containers, Role.NAME),
            "stem": ({row.stem for row in stems}, Role.NAME),
            "body": (body_names, Role.NAME),
            "removed_line": (_union(diff.removed_lines - diff.added_lines for diff in diffs), Role.LINE),
            "added_line": (_union(diff.added_lines - diff.removed_lines for diff in diffs), Role.LINE),
            "context_line": (_union(diff.context_lines for diff in diffs), Role.LINE),
            "body_line": (tokens.lines(bodies), Role.LINE),
            "words": (words, Role.WORD),
            "fresh_words": (_union(tokens.words(diff.added) - tokens.words(diff.removed) for diff in diffs), Role.WORD),
            "title_in_body": (tokens.words(titles), Role.WORD),
            "named_added": (added, Role.DEFINITION),
            "named_removed": (removed, Role.DEFINITION),
            "named_near": (context, Role.DEFINITION),
            "called": (body_names, Role.DEFINITION),
            "namesake": (changed | containers, Role.DEFINITION),
            "part_of_title": (tokens.parts(titles), Role.DEFINITION),
            "title_holds": (changed, TITLE_PART),
            "title_holds_diff": (added | removed, TITLE_PART),
            "title_parts": (tokens.parts(titles), TITLE_PART),
            "title_words": (tokens.words(titles), TITLE_WORD),
            "title_in_diff": (words, TITLE_WORD),
            "title_in_path": (_union(row.name_words for row in stems), TITLE_WORD),
            "container_changed": (changed | containers, CONTAINER),
            "container_in_diff": (added | removed, CONTAINER),
        }


def _bodies(files: Iterable[ChangedFile]) -> Iterable[str]:
    for file in files:
        if grammar_of(file.edit.path) and file.edit.new:
            contents = contents_of(file.edit.path, file.edit.new)
            yield from (contents.texts[row] for name in file.names if (row := contents.rows.get(name)))


def _union(sets: Iterable[Iterable[bytes]]) -> set[bytes]:
    return set().union(*sets)
