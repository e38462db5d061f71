"""How a candidate's path relates to the changed paths and to the diff's words."""

from __future__ import annotations

from collections import Counter
from itertools import takewhile
from operator import eq

import numpy as np

from tacit.common.arrays import Ints
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.family import Family
from tacit.ranking.tokens import Role, hashed
from tacit.ranking.traits import traits
from tacit.source.paths import Kind

_COMMONEST = 300


class Naming(Family):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        rows, diffs = query.traits, [edit.diff for edit in query.edits]
        name_words = {word for row in rows for word in row.name_words}
        folder_words = {word for row in rows for word in row.folder_words}
        self._diff_words = {word for diff in diffs for word in diff.words | diff.scope_words}
        groups = {
            "stem": ({row.stem for row in rows}, Role.NAME),
            "stem_in_diff": ({name for diff in diffs for name in diff.added_names | diff.removed_names}, Role.NAME),
            "stem_nearby": ({name for diff in diffs for name in diff.parts | diff.scope_names}, Role.NAME),
            "stem_in_file": ({name for edit in query.edits for name in edit.after.names}, Role.NAME),
            "name_words": (name_words, Role.WORD),
            "diff_words": (self._diff_words, Role.WORD),
            "folder_words": (folder_words | name_words, Role.SCOPE),
            "folder_in_name": (folder_words, Role.WORD),
        }
        paths = query.index.paths
        for name, (items, role) in groups.items():
            hits = paths.lookup(np.sort(hashed(items, role)), _COMMONEST)
            self.by_file[name] = query.tally(paths.label[hits.document], 1 / np.sqrt(hits.frequency[hits.token]))
        self.by_file["any"] = sum(self.by_file.values(), self.by_file["stem"])
        self.leads = {"any": 10, "stem": 6, "name_words": 4, "diff_words": 4, "stem_in_diff": 4}

    def columns(self, candidates: Ints) -> Columns:
        query, table = self.query, self.query.index.table
        rows = [traits(query.index.history.paths[file]) for file in candidates.tolist()]
        folders = {row.folder for row in query.traits}
        steps = [folder.split("/") for folder in folders]
        distance = {folder: _distance(folder.split("/"), steps) for folder in {row.folder for row in rows}}
        extensions = {row.extension for row in query.traits}
        names = {row.name_words for row in query.traits}
        kinds = np.bincount([row.kind for row in query.traits], minlength=table.kind.max() + 1)
        category_size = np.bincount(table.category[query.index.history.files])[table.category[candidates]]
        categories, stems = Counter(row.category for row in query.traits), Counter(row.stem for row in query.traits)
        category_changed = np.array([categories[row.category] for row in rows])
        file_names = Counter(edit.path.rpartition("/")[2] for edit in query.edits)
        # Where five sources changed with their tests, the sixth probably should too.
        kinds_of = {stem: {row.kind for row in query.traits if row.stem == stem} for stem in stems}
        paired = np.bincount(
            [kind for some in kinds_of.values() if len(some) > 1 for kind in some], minlength=len(Kind)
        )
        return {
            **super().columns(candidates),
            "kind": table.kind[candidates],
            "kind_changed": kinds[table.kind[candidates]],
            "distance": np.array([distance[row.folder] for row in rows]),
            "depth": np.array([row.folder.count("/") + bool(row.folder) for row in rows]),
            "same_extension": np.array([row.extension in extensions for row in rows], int),
            "name_likeness": np.array(
                [
                    max(len(row.name_words & other) / (len(row.name_words | other) or 1) for other in names)
                    for row in rows
                ]
            ),
            "name_in_diff": np.array(
                [len(row.name_words & self._diff_words) / (len(row.name_words) + 0.5) for row in rows]
            ),
            "category_size": category_size,
            "category_changed": category_changed,
            "category_changed_share": category_changed / category_size,
            "same_name": np.array(
                [file_names[query.index.history.paths[file].rpartition("/")[2]] for file in candidates.tolist()]
            ),
            "twins_changed": np.array([stems[row.stem] for row in rows]),
            "twin_kind_changed": np.array([row.kind in kinds_of.get(row.stem, ()) for row in rows], int),
            "pairs_changed": paired[table.kind[candidates]] / len(kinds_of),
        }


def _distance(folder: list[str], others: list[list[str]]) -> int:
    """Steps through the folder tree to the nearest of the others."""
    return min(len(folder) + len(other) - 2 * sum(takewhile(bool, map(eq, folder, other))) for other in others)
