"""What changes lately, what this author changes, and what goes with changes in these folders."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Ints, distinct, distinct_pairs
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.family import Family, Votes

_MOST_VOTERS = 300


class Habits(Family):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        index = query.index
        ago = np.arange(len(index.recent))
        for half_life in (4, 30, 400):
            weights = 0.5 ** (ago / half_life)
            self.by_file[f"activity_{half_life}"] = query.tally(index.recent_file, weights[index.recent_ago]) / (
                weights.sum() + 1
            )
        sizes = index.history.transactions.sizes[index.recent[:300]]
        self.overall["usual_size"] = np.log(sizes).sum() / (len(sizes) + 1)
        self.overall["usual_alone"] = np.count_nonzero(sizes == 1) / (len(sizes) + 1)
        self._author()
        self._categories()
        self._creations()
        self.leads = {"activity_30": 8, "activity_4": 5, "author": 6, "author_last": 5, "category": 12, "creation": 8}

    def _author(self) -> None:
        query, index = self.query, self.query.index
        voters = Votes(query, index.recent[index.history.author[index.recent] == query.author][:_MOST_VOTERS])
        order = np.arange(len(voters.commits))
        voters.count(self, "author", 0.97**order, 1)
        voters.count(self, "author_last", 0.5**order / np.sqrt(voters.size), 0.1)
        voters.count_groups(self, "author_kind", 0.97**order, index.table.kind, 1)
        self.overall["author_idle"] = index.ago[voters.commits[0]] if len(order) else len(index.recent)
        self.overall["author_continues"] = (0.5**order * voters.overlap).sum() / query.total

    def _categories(self) -> None:
        """Commits to files like the changed ones speak for files with no past of their own."""
        query, index = self.query, self.query.index
        table = index.table
        wanted = np.zeros(len(table.categories) + 1, bool)
        names = {row.category for row in query.traits}
        wanted[[table.categories.numbers.get(name, -1) for name in names]] = True
        category = table.category[index.recent_file]
        commits, _ = distinct_pairs(index.recent_ago[wanted[category]], category[wanted[category]])
        shared = np.bincount(commits, minlength=len(index.recent))
        ago = np.flatnonzero(shared)[: 2 * _MOST_VOTERS]
        voters = Votes(query, index.recent[ago])
        weights = (shared[ago] / len(names)) ** 3 * (1 + ago / 100) ** -0.7 / np.sqrt(voters.size)
        voters.count(self, "category", weights, 0.3)
        voters.count_groups(self, "category_category", weights, table.category, 0.3)
        voters.count_groups(self, "category_kind", weights, table.kind, 0.3)

    def _creations(self) -> None:
        """A new file often has to be listed somewhere, as the last ones beside it were."""
        query, index = self.query, self.query.index
        table = index.table
        place, file = index.history.additions
        moved = [
            row
            for edit, row in zip(query.edits, query.traits, strict=True)
            if None in (edit.old, edit.new) or edit.path != edit.old_path
        ]
        same = np.zeros(len(table.categories) + 1, bool)
        for row in moved:
            name = row.category
            if name in table.categories.numbers and (table.category[file] == table.categories.numbers[name]).any():
                same[table.categories.numbers[name]] = True
            else:
                # A new folder resembles the folders beside it.
                above, ending = row.folder.rpartition("/")[0] + "/", name[len(row.folder) :]
                same[:-1] |= [
                    other.endswith(ending) and other.startswith(above)
                    for other in table.categories.names[: len(same) - 1]
                ]
        commits = distinct(place[same[table.category[file]]])[::-1][:_MOST_VOTERS] if moved else place[:0]
        Votes(query, commits).count(self, "creation", 0.9 ** np.arange(len(commits)), 1)

    def columns(self, candidates: Ints) -> Columns:
        index = self.query.index
        history = index.history
        last = history.last_change[candidates]
        known = self.query.files[self.query.files >= 0]
        idle = np.append(index.ago, 0)
        return {
            **super().columns(candidates),
            "idle": idle[last],
            "idle_days": (history.time[-1] - history.time[last]) / 86400,
            "last_by_author": (history.author[last] == self.query.author).astype(int),
            "commits": history.transactions.counts[candidates],
            "query_idle": idle[history.last_change[known]].min(initial=100_000),
        }
