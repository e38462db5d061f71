"""Moves a history from commit to commit, paying only for the commits not seen before."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from tacit.common.progress import Progress, silent
from tacit.git import files
from tacit.git.log import read_parents
from tacit.git.repository import Repository
from tacit.history.graph import Graph
from tacit.history.history import History
from tacit.history.layout import layout_only
from tacit.history.ledger import UNREAD, Ledger
from tacit.history.names import Names
from tacit.history.records import read_records
from tacit.history.subtrees import find_subtrees
from tacit.source.text import decode, read_inside
from tacit.store import Store

DEEPEST = 1_000_000
"""Commits. Older ones are left out."""
_KIND = "history/2"
_WORTH_SAVING = 50
_ALWAYS_COMPARED = 1000
"""The newest commits. Comparing text is slow, so older ones are compared only if their subject speaks of layout."""


class HistoryReader:
    """For one thread at a time. The histories that it returns are for any."""

    def __init__(self, repository: Repository, store: Store) -> None:
        self._repository = repository
        self._store = store
        self._digest: str | None = None
        self._graph, self._ledger = Graph(), Ledger()
        self._paths, self._authors = Names(), Names()
        self._unsaved = 0
        self._tree: tuple[str | None, Mapping[str, str]] = None, {}

    def at(
        self, commit: str | None, largest_commit: int, progress: Progress = silent, depth: int | None = None
    ) -> History:
        """With at least the newest `depth` commits read."""
        repository = self._repository
        digest = repository.graph_digest()
        if digest != self._digest:
            self._load(digest)
        graph = self._graph_at(commit) if commit else Graph()
        if commit:
            self._read(graph, depth or DEEPEST, progress)
            self._graph = graph
        skipped = self._ignored_revisions() + ([] if depth else self._reformatting(graph, largest_commit, progress))
        subtrees = find_subtrees(repository, self._store, graph, self._ledger.count != UNREAD)
        tree = self.tree(commit)
        history = History(graph, self._ledger, self._paths, self._authors, tree, largest_commit, skipped, subtrees)
        # Only now are all paths numbered, and the next process must number them alike to reuse what is kept of them.
        if self._unsaved >= _WORTH_SAVING and depth is None:
            self._save()
        return history

    def tree(self, commit: str | None) -> Mapping[str, str]:
        """The last one is remembered, since a change and its history both need it. Any thread may call this."""
        listed, tree = self._tree
        if listed != commit:
            tree = files.tree(self._repository, commit)
            self._tree = commit, tree
        return tree

    def _graph_at(self, commit: str) -> Graph:
        graph = self._graph
        if not graph.find([commit]):
            known = graph.shas(graph.order[-1:])
            graph = graph.extended(read_parents(self._repository, commit, known[0] if known else None))
        self._graph = graph
        return graph.at(graph.find([commit])[commit])

    def _read(self, graph: Graph, depth: int, progress: Progress) -> None:
        unread = self._ledger.unread(graph.order[::-1][:depth])
        numbers = dict(zip(graph.shas(unread), unread.tolist(), strict=True))
        for sha in self._repository.shallow_boundary():
            numbers.pop(sha, None)
        merges = np.diff(graph.parent_starts) > 1
        wanted = [sha for sha, number in numbers.items() if not merges[number]]
        records = (
            (numbers[sha], record) for sha, record in read_records(self._repository, self._store, wanted, progress)
        )
        ledger = self._ledger.extended(len(graph), records, self._paths, self._authors)
        ledger.count[merges] = 0
        self._unsaved += len(unread) - len(ledger.unread(unread))
        self._ledger = ledger

    def _reformatting(self, graph: Graph, largest_commit: int, progress: Progress) -> list[str]:
        ledger, order = self._ledger, graph.order
        suspect = ledger.about_layout[order]
        suspect[-_ALWAYS_COMPARED:] = ledger.only_edits[order[-_ALWAYS_COMPARED:]]
        shas = graph.shas(order[suspect & (ledger.count[order] <= largest_commit)])
        return layout_only(self._repository, self._store, shas, progress)

    def _ignored_revisions(self) -> list[str]:
        listed = decode(read_inside(self._repository.root, ".git-blame-ignore-revs") or b"")
        return re.findall(r"^[ \t]*([0-9a-f]{40,64})\b", listed.lower(), re.MULTILINE)

    def _key(self) -> str:
        """One snapshot a work tree. It only saves time: commits are also kept one by one."""
        return os.fsencode(self._repository.git_dir.name).hex()

    def _load(self, digest: str) -> None:
        self._digest = digest
        self._graph, self._ledger = Graph(), Ledger()
        arrays: Any = self._store.get_arrays(_KIND, self._key())
        if arrays and str(arrays["digest"]) == digest:
            self._graph = Graph(**{field.name: arrays[field.name] for field in fields(Graph)})
            self._ledger = Ledger(**{field.name: arrays[field.name] for field in fields(Ledger)})
            self._paths, self._authors = Names.from_array(arrays["paths"]), Names.from_array(arrays["authors"])

    def _save(self) -> None:
        names = {"paths": self._paths.to_array(), "authors": self._authors.to_array(), "digest": np.array(self._digest)}
        self._store.put_arrays(_KIND, self._key(), {**vars(self._graph), **vars(self._ledger), **names})
        self._unsaved = 0
