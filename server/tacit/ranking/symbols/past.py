"""Signals from symbol history: how each symbol has changed of late, and with what."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tacit.common.arrays import Flags, Floats, Ints
from tacit.common.progress import Progress
from tacit.history.symbol_history import Artifact, SymbolHistory, joined
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.precedents import Precedents
from tacit.source.symbols import REMAINDER

# These bound what one query can make us parse.
_QUERY_CHANGES, _DEEPEST_QUERY_FILE = 400, 150
_CANDIDATE_CHANGES = 40
_TOKENS_A_FILE = 1_000_000
_MOST_ANTECEDENTS = 20
_RULE_COMMITS, _LONGEST_RULE = 80, 20
_OVERLAPPING_COMMITS = 15


class Past:
    """`candidates` are artifacts of `files`, and `owner` gives the position of each one's file."""

    def __init__(
        self,
        query: Query,
        symbols: SymbolHistory,
        changed: Sequence[Artifact],
        precedents: Precedents,
        files: Ints,
        candidates: Sequence[Artifact],
        owner: Ints,
        progress: Progress,
    ) -> None:
        self._query, self._owner = query, owner
        history = symbols.history
        changed = sorted(changed, key=lambda artifact: artifact.name == REMAINDER)[:_MOST_ANTECEDENTS]
        depth = min(_QUERY_CHANGES // len({artifact.file for artifact in changed} or [0]), _DEEPEST_QUERY_FILE)
        own_changes = symbols.of_artifacts(changed, lambda file: min(depth, self._affordable(file)), progress)
        places = symbols.trace(own_changes).places
        length = min(_RULE_COMMITS // (len(changed) or 1), _LONGEST_RULE)
        self.antecedents = {artifact: places[artifact][:length] for artifact in changed if artifact in places}
        """Each changed symbol with its newest commits."""
        overlapping, overlap = self._overlapping()
        self.voters = joined([*map(np.array, self.antecedents.values()), overlapping, precedents.ballot.commits])
        voted = symbols.of_commits(self.voters)
        windows = [symbols.of_file(file, min(_CANDIDATE_CHANGES, self._affordable(file))) for file in files.tolist()]
        ballots = [voted[symbols.file[voted] == file][-self._affordable(file) :] for file in files.tolist()]
        trace = symbols.trace(joined([own_changes, *ballots, *windows]), progress)

        found = [trace.places.get(artifact, ()) for artifact in candidates]
        row = np.repeat(np.arange(len(found)), [len(each) for each in found])
        place = np.array([place for each in found for place in each], np.int64)
        born = np.array([trace.births.get(artifact, -1) for artifact in candidates])
        self.columns: Columns = {"age": np.where(born < 0, 100_000, query.index.ago[born])}
        self._habits(row, place, [symbols.place[window] for window in windows], history.author[place] == query.author)

        self.votes = np.zeros((len(candidates), len(self.voters)), np.float32)
        """Whether each candidate changed in each of `voters`."""
        voting = np.isin(place, self.voters)
        self.votes[row[voting], np.searchsorted(self.voters, place[voting])] = 1
        self._file_votes = np.zeros((len(files), len(self.voters)), np.float32)
        np.add.at(self._file_votes, (owner[row[voting]], np.searchsorted(self.voters, place[voting])), 1)
        self._rules()
        self._ballot("overlap", self._spread(overlapping, overlap), 0.01)
        self._ballot("precedent", self._spread(precedents.ballot.commits, precedents.weights), 0.003)

    def _affordable(self, file: int) -> int:
        """How many versions of a file may be parsed. It limits only huge ones."""
        return 1 + int(_TOKENS_A_FILE / (self._query.index.content_size[file] + 1))

    def _overlapping(self) -> tuple[Ints, Floats]:
        """The commits whose files are most like the change's, with their weights."""
        query = self._query
        transactions = query.index.history.transactions
        held = [transactions.holding(file) for file in query.files[query.files >= 0].tolist()]
        commits, shared = np.unique(np.concatenate([np.zeros(0, np.int64), *held]), return_counts=True)
        weights = (shared / (transactions.sizes[commits] + query.total - shared)) ** 2 * self._fading(commits)
        best = np.argsort(-weights, kind="stable")[:_OVERLAPPING_COMMITS]
        return commits[best], weights[best]

    def _fading(self, places: Ints) -> Floats:
        return np.asarray((1 + self._query.index.ago[places] / 50) ** -0.7)

    def _spread(self, commits: Ints, weights: Floats) -> Floats:
        return np.bincount(np.searchsorted(self.voters, commits), weights, len(self.voters)).astype(float)

    def _habits(self, row: Ints, place: Ints, windows: list[Ints], by_author: Flags) -> None:
        owner, count = self._owner, len(self._owner)
        recent = place >= np.array([window[0] if len(window) else 0 for window in windows])[owner[row]]
        row, place, by_author = row[recent], place[recent], by_author[recent]
        edits, edit, breadth = np.unique(owner[row] << 32 | place, return_inverse=True, return_counts=True)
        edit_count = np.bincount(edits >> 32, minlength=len(windows))
        edits_ago = (np.cumsum(edit_count)[owner[row]] - 1 - edit).astype(float)
        ago = self._query.index.ago[place].astype(float)
        focus = 1 / np.sqrt(breadth[edit])
        for name, weights in {
            "edits": np.ones(len(row)),
            "focused": focus * 0.97**edits_ago,
            "lately": focus * 0.6**edits_ago,
            "just_now": focus * 0.5 ** (ago / 10),
            "this_season": focus * 0.5 ** (ago / 300),
            "author": focus * by_author * 0.5 ** (ago / 100),
        }.items():
            self.columns[name] = np.bincount(row, weights, count)
        for name, values in {"edits_ago": edits_ago, "idle": ago}.items():
            self.columns[name] = least = np.full(count, 100_000.0)
            np.minimum.at(least, row, values)
        self.edit_count = edit_count[owner]
        self.columns["file_edits"] = self.edit_count
        self.columns["edit_share"] = self.columns["edits"] / (self.edit_count + 2)
        self.columns["file_breadth"] = (np.bincount(edits >> 32, np.log(breadth), len(windows)) / (edit_count + 1))[
            owner
        ]

    def _rules(self) -> None:
        held = np.zeros((len(self.antecedents), len(self.voters)))
        for number, places in enumerate(self.antecedents.values()):
            held[number, np.searchsorted(self.voters, places)] = 0.85 ** np.arange(len(places))
        named = np.array([artifact.name != REMAINDER for artifact in self.antecedents], bool)
        totals = np.count_nonzero(held, axis=1)
        together = self.votes @ (held > 0).T
        self.confidence: Floats = together / (totals + 2)
        """For each candidate and antecedent."""
        focus = 1 / np.sqrt(np.maximum(self._file_votes, 1))
        weighted = (self.votes * focus[self._owner]) @ held.T / (held.sum(axis=1) + 1)
        given_file = together / (((self._file_votes > 0) @ (held > 0).T.astype(float))[self._owner] + 1)
        self.columns |= {
            "confidence": self.confidence.max(axis=1, initial=0),
            "named_confidence": self.confidence[:, named].max(axis=1, initial=0),
            "named_support": together[:, named].max(axis=1, initial=0),
            "confidence_in_file": given_file[:, named].max(axis=1, initial=0),
            "hcg": 1 - np.prod(1 - weighted, axis=1),
            "named_hcg": 1 - np.prod(1 - weighted[:, named], axis=1),
            "rule_share": (together > 0).sum(axis=1) / (len(named) + 1),
            "rule_commits": float(totals[named].sum()),
        }
        shared = ((held > 0) * np.where(named, 1, 0.3)[:, None]).sum(axis=0)
        sizes = self._query.index.history.transactions.sizes[self.voters]
        self._ballot("symbols", (shared / (len(named) + 1)) ** 2 * self._fading(self.voters) / np.sqrt(sizes), 0.01)

    def _ballot(self, name: str, weights: Floats, doubt: float) -> None:
        """The share of the votes, among all voters and among those that changed the candidate's file."""
        votes = (self.votes / np.sqrt(np.maximum(self._file_votes, 1))[self._owner]) @ weights
        self.columns[name] = votes / (weights.sum() + doubt)
        self.columns[f"{name}_in_file"] = votes / (((self._file_votes > 0) @ weights)[self._owner] + doubt)
