"""Names and lines of the diff that other files contain now."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np

from tacit.common.arrays import Ints
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.family import Family
from tacit.ranking.tokens import Role, hashed
from tacit.ranking.traits import traits

COMMONEST = 100
_COMMONEST_IN_A_FILE = 25
_MOST_OF_A_FILE = 2000
_COMMONEST_IN_COVER = 400
_MOST_COVERED = 8
_RUN_TOGETHER = 9
"""A defined name this long is taken for several words, like `getlocation`."""
_AGREEING = ("vocabulary", "removed", "removed_line", "context_line")


def _union(sets: Iterable[Collection[bytes]]) -> set[bytes]:
    return set().union(*sets)


def _repeated(sets: Iterable[Collection[bytes]]) -> set[bytes]:
    return {item for item, count in Counter(item for some in sets for item in some).items() if count > 1}


class Mentions(Family):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        edits = query.edits
        diffs = [edit.diff for edit in edits]
        added, removed = _union(diff.added_names for diff in diffs), _union(diff.removed_names for diff in diffs)
        gone = _union(edit.diff.removed_names - edit.after.names for edit in edits) - added
        new = _union(edit.diff.added_names - edit.before.names for edit in edits)
        defined = _union(diff.added_definitions for diff in diffs)
        undefined = _union(diff.removed_definitions for diff in diffs)
        scopes = _union(diff.scope_definitions for diff in diffs)
        parts = _union(diff.parts for diff in diffs)
        context = _union(diff.context_names for diff in diffs)
        moved = [edit for edit in edits if edit.new is None or edit.path != edit.old_path]
        compounds = _union(diff.removed_compounds for diff in diffs)
        compounds |= {name for name in undefined if len(name) >= _RUN_TOGETHER}
        fresh = self._unknown(new, Role.NAME)
        replacements = {pair for diff in diffs for pair in diff.replacements if pair[0] in compounds or b"." in pair[0]}
        still_defined = _union(edit.after.definitions for edit in edits) if undefined - defined else set()
        self.groups: dict[str, tuple[set[bytes], Role]] = {
            "dangling": (self._unknown((undefined & compounds) - defined - still_defined, Role.DEFINITION), Role.NAME),
            "renamed": ({old for old, new in replacements if new in fresh} - added, Role.NAME),
            "replaced": ({old for old, _ in replacements} - added, Role.NAME),
            "gone_compound": (gone & compounds, Role.NAME),
            "dropped": (undefined - defined, Role.NAME),
            "gone": (gone, Role.NAME),
            "gone_version": ({name for name in removed - added if b"." in name}, Role.NAME),
            "gone_file": ({traits(edit.old_path).stem for edit in moved}, Role.NAME),
            "redefined": (undefined & defined, Role.NAME),
            "removed_twice": (_repeated(diff.removed_names - diff.added_names for diff in diffs), Role.NAME),
            "removed": (removed - added, Role.NAME),
            "kept": (removed & added, Role.NAME),
            "new": (new, Role.NAME),
            "added": (added - removed, Role.NAME),
            "scope": (scopes, Role.NAME),
            "context": (context, Role.NAME),
            "context_twice": (_repeated(diff.context_names for diff in diffs), Role.NAME),
            "part": (parts, Role.NAME),
            "file": ({row.stem for row in query.traits}, Role.NAME),
            "about_changed": (added | removed, Role.FREQUENT),
            "about_near": (parts | scopes, Role.FREQUENT),
            "about_file": ({row.stem for row in query.traits}, Role.FREQUENT),
            "removed_line": (_union(diff.removed_lines - diff.added_lines for diff in diffs), Role.LINE),
            "added_line": (_union(diff.added_lines - diff.removed_lines for diff in diffs), Role.LINE),
            "context_line": (_union(diff.context_lines for diff in diffs), Role.LINE),
            "signature": (_union(diff.removed_signatures for diff in diffs), Role.LINE),
            "defines_redefined": (undefined, Role.DEFINITION),
            "defines_changed": (added | removed, Role.DEFINITION),
            "defines_new": (new, Role.DEFINITION),
            "defines_gone": (gone, Role.DEFINITION),
            "defines_same": (scopes | defined | undefined, Role.DEFINITION),
            "defines_near": (parts | context, Role.DEFINITION),
        }
        self._nothing = np.zeros(query.index.size)
        for name, (items, role) in self.groups.items():
            self._weigh(name, np.sort(hashed(items, role)), COMMONEST)

        # Whole files stand in for an import graph. The lowest hashes are a fair sample of a large one.
        names = np.sort(hashed(_union(edit.before.names or edit.after.names for edit in edits)))[:_MOST_OF_A_FILE]
        offered = np.sort(hashed(_union(edit.before.definitions for edit in edits)))[:_MOST_OF_A_FILE]
        self._weigh("vocabulary", names, _COMMONEST_IN_A_FILE)
        self._weigh("imported", names ^ np.uint32(Role.DEFINITION), 3)
        self._weigh("imports", offered, _COMMONEST_IN_A_FILE)
        changed = (name for name in self.groups if name not in ("file", "part", "defines_near", "about_file"))
        self.by_file["any"] = sum((np.sqrt(self.by_file[name]) for name in changed), np.zeros(query.index.size))
        self.by_file["any_dense"] = self.by_file["any"] / np.sqrt(query.index.content_size + 100)
        self.by_file["vocabulary_dense"] = self.by_file["vocabulary"] / np.sqrt(query.index.content_size + 100)
        self._fresh(fresh, defined)
        self._cover()
        self.leads = {
            **{"any": 20, "any_dense": 10, "vocabulary_dense": 8, "imported": 4, "imports": 4, "file": 4},
            **dict.fromkeys(("dropped", "gone", "gone_version", "gone_file", "redefined", "removed_line"), 8),
            **{"cover": 6, "cover_dense": 6, "vocabulary_agreed": 6},
            **dict.fromkeys(("dangling", "renamed", "signature"), 20),
            **dict.fromkeys(("about_changed", "about_near"), 6),
            **dict.fromkeys(("defines_changed", "scope", "context_line"), 4),
        }

    def _weigh(self, name: str, tokens: Ints, commonest: int) -> None:
        """A token is worth one vote, shared among the unchanged files that hold it."""
        query = self.query
        if not len(tokens) and name not in _AGREEING:
            self.by_file[name] = self.by_file[f"{name}_rarest"] = self._nothing
            return
        hits = query.index.contents.lookup(tokens, commonest)
        file = query.index.contents.label[hits.document]
        if name in _AGREEING:
            # The more of a token's files are changed already, the more surely the rest belong.
            changed = np.bincount(hits.token, query.holds[file], len(tokens))
            agreement = (np.maximum(changed - 1, 0) / np.maximum(hits.frequency - 1, 1))[hits.token]
            self.by_file[f"{name}_agreed"] = query.tally(file, agreement**2)
            self.by_file[f"{name}_most_agreed"] = query.peak(file, agreement)
        token, file = hits.token[query.open[file]], file[query.open[file]]
        worth = 1 / np.bincount(token)[token]
        self.by_file[name] = query.tally(file, worth)
        self.by_file[f"{name}_rarest"] = query.peak(file, worth)

    def _cover(self) -> None:
        """How much of one file's diff a file holds, common names included: what a test tests holds most of it."""
        query, contents = self.query, self.query.index.contents
        best = self._nothing
        for edit in query.edits[:_MOST_COVERED]:
            names = edit.diff.added_names | edit.diff.removed_names | edit.diff.scope_definitions
            hits = contents.lookup(np.sort(hashed(names))[:_COMMONEST_IN_COVER], _COMMONEST_IN_COVER)
            rarity = np.log((contents.selected + 1) / (hits.frequency + 0.5)) ** 2
            rarity *= (hits.frequency > 1) & (hits.frequency <= _COMMONEST_IN_COVER)
            best = np.maximum(
                best, query.tally(contents.label[hits.document], rarity[hits.token]) / (rarity.sum() + 20)
            )
        self.by_file["cover"] = best
        self.by_file["cover_dense"] = best / (query.index.content_size + 100) ** 0.3

    def _unknown(self, items: set[bytes], role: Role) -> set[bytes]:
        """The names that no file held, or for definitions, that no unchanged file holds."""
        listed, contents = list(items), self.query.index.contents
        hits = contents.lookup(hashed(listed, role), COMMONEST * (role == Role.DEFINITION))
        changed = np.bincount(hits.token, self.query.holds[contents.label[hits.document]], len(listed))
        return {item for item, known in zip(listed, (hits.frequency > changed).tolist(), strict=True) if not known}

    def _fresh(self, fresh: set[bytes], defined: set[bytes]) -> None:
        """A name that the project has never seen should be both defined and used by a finished change."""
        query = self.query
        diffs = [edit.diff for edit in query.edits]
        shared = _repeated(diff.added_names & fresh for diff in diffs)
        called = _union(diff.called for diff in diffs) & fresh
        self.fresh, self.undefined = fresh, called - defined - shared
        self.unused = (fresh & defined) - shared - _union(diff.repeated for diff in diffs)
        self.overall |= {
            "fresh": len(fresh),
            "fresh_shared": len(shared),
            "fresh_undefined": len(self.undefined),
            "fresh_unused": len(self.unused),
            "fresh_once": len(fresh - shared - _union(diff.repeated for diff in diffs)),
            "fresh_share": len(fresh) / (len(self.groups["new"][0]) + 1),
            "added_twice": len(_repeated(diff.added_names - diff.removed_names for diff in diffs)),
            **{f"{name}_count": len(self.groups[name][0]) for name in ("dropped", "gone", "redefined", "new")},
        }

    def columns(self, candidates: Ints) -> Columns:
        return {**super().columns(candidates), "size": self.query.index.content_size[candidates]}
