"""Everything that the signals know about one commit and its ancestors."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from tacit.common.progress import Progress, silent
from tacit.git.repository import Repository
from tacit.history.history import History
from tacit.ranking.documents import blob_tokens, patch_tokens
from tacit.ranking.form import DIMENSIONS
from tacit.ranking.past_edits import PastEdits
from tacit.ranking.past_hunks import PastHunks
from tacit.ranking.path_table import PathTable
from tacit.ranking.postings import Entry, Postings
from tacit.store import Store

RECENT = 2500
"""Commits whose diffs, authors and folders are compared with a change."""
_RECENT_WHEN_QUICK = 100
_CATALOGUES = (".po", ".pot")
"""Translations quote the source without using it, and can be a third of a project's text."""


class Index:
    """Never changes once built. Building it from an earlier one costs only what differs."""

    def __init__(
        self,
        repository: Repository,
        store: Store,
        history: History,
        earlier: Index | None = None,
        progress: Progress = silent,
        quick: bool = False,
    ) -> None:
        """A quick one reads only the newest few diffs and the files in them, for a first answer."""
        if earlier and earlier.history.paths is not history.paths:
            earlier = None
        self.history: History = history
        self.quick = quick
        self.size = len(history.present)
        transactions = history.transactions
        coupling = transactions.sizes > 0
        self.ago = coupling.sum() - np.cumsum(coupling)
        """For each commit, the later ones that couple something."""
        self.recent = np.flatnonzero(coupling)[::-1][: _RECENT_WHEN_QUICK if quick else RECENT]
        """Newest first."""
        self.recent_file, self.recent_ago = transactions.members(self.recent)
        self.table: PathTable = (
            earlier.table.extended(history.paths, self.size)
            if earlier
            else PathTable.load(store, history.paths, self.size)
        )

        hunks: dict[str, bytes] = earlier._hunks if earlier else {}
        self._hunks: dict[str, bytes] = hunks
        """By commit. It only grows, so indexes share it."""
        self._recent_shas = history.shas(self.recent)

        def load_paths(files: list[int]) -> Iterator[tuple[int, list[Entry]]]:
            return (
                (file, [Entry(file, packed)]) for file, packed in zip(files, self.table.tokens_of(files), strict=True)
            )

        def load_contents(keys: list[tuple[int, str]]) -> Iterator[tuple[tuple[int, str], list[Entry]]]:
            found = blob_tokens(repository, store, (blob for _, blob in keys), progress)
            return (((file, blob), [Entry(file, found[blob])]) for file, blob in keys if blob in found)

        def load_patches(commits: list[str]) -> Iterator[tuple[str, list[Entry]]]:
            numbers = history.paths.numbers
            for sha, patches in patch_tokens(repository, store, commits, progress):
                patches = [patch for patch in patches if patch.path in numbers]
                hunks[sha] = b"".join([patch.hunks for patch in patches])
                yield sha, [Entry(numbers[patch.path], patch.tokens, patch.note) for patch in patches]

        self.tree_order = np.zeros(self.size, int)
        self.tree_order[history.files] = np.arange(len(history.files))
        files = history.files.tolist()
        entries = zip(files, history.tree.items(), strict=True)
        blobs = [(file, blob) for file, (path, blob) in entries if not path.endswith(_CATALOGUES)]
        if quick:
            active = set(self.recent_file.tolist())
            blobs = [(file, blob) for file, blob in blobs if file in active]
        self.paths: Postings[int] = (earlier.paths if earlier else Postings()).select(files, load_paths)
        self.contents: Postings[tuple[int, str]] = (earlier.contents if earlier else Postings()).select(
            blobs, load_contents
        )
        self.patches: Postings[str] = (earlier.patches if earlier else Postings()).select(
            self._recent_shas, load_patches
        )

        live = self.contents.rank >= 0
        self.content_size = np.bincount(self.contents.label[live], self.contents.size[live], self.size)
        live = self.patches.rank >= 0
        self.patch_file = np.full(len(live), -1)
        self.patch_file[live] = history.identities.resolve(
            self.patches.label[live], self.recent[self.patches.rank[live]]
        )
        self.commit_tokens = np.bincount(self.patches.rank[live], self.patches.size[live], len(self.recent))
        unseen = self.commit_tokens == 0
        self.unseen = unseen & (2 * unseen.sum() > len(unseen))
        """The recent commits without a diff, where that is the rule, as in a blobless clone."""
        notes = self.patches.notes[live].ravel().view("<f4").reshape(-1, DIMENSIONS + 1)
        self.past_edits = PastEdits(self.patches.rank[live], self.patch_file[live], notes, len(self.recent), self.table)

    @cached_property
    def past_hunks(self) -> PastHunks:
        return PastHunks(b"".join([self._hunks.get(sha, b"") for sha in self._recent_shas]), self.past_edits)
