"""Replays past commits as unfinished and finished changes, each seeing only its own ancestors."""

from __future__ import annotations

import random
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tacit.common.progress import Progress, silent
from tacit.findings.reading import BlobTexts
from tacit.findings.records import Edit
from tacit.findings.search import NEAR, Read
from tacit.git.files import read_blobs, tree
from tacit.git.log import Commit, read_changes
from tacit.git.repository import Repository
from tacit.history.reader import HistoryReader
from tacit.ranking.documents import blob_tokens, patch_tokens
from tacit.ranking.edits import FileChange, Hunk, as_text, with_renames
from tacit.ranking.index import Index
from tacit.ranking.query import Query
from tacit.ranking.tokens import compounds, hashed
from tacit.store import Store

SPLIT, FORGOTTEN, HUNK, LISTS, COMPLETE = "split", "forgotten", "hunk", "lists", "complete"
_LARGEST_HUNK = 10
_ONE_HUNK = 6
"""Edits up to this many lines apart are withheld together."""
_IMPORT = re.compile(rb"\s*(?:$|(?:import|use|using|#\s*include)\s|from \S+ import |(?:\w+ )?\"[\w./-]+\"$)")
_COMMITS_A_READ = 25
_MOST_HUNKS = 40


class Gap(NamedTuple):
    """Rows `start` to `end` of a file, as the case has it, should become `finished`."""

    start: int
    end: int
    finished: list[str]

    def is_near(self, row: int) -> bool:
        return self.start - NEAR <= row < max(self.end, self.start + 1) + NEAR

    def is_filled_by(self, edit: Edit, lines: Sequence[str]) -> bool:
        """White space aside."""
        first, last = min(self.start, edit.line - 1), max(self.end, edit.line - 1 + edit.remove)
        ours = *lines[first : edit.line - 1], *edit.insert, *lines[edit.line - 1 + edit.remove : last]
        theirs = *lines[first : self.start], *self.finished, *lines[self.end : last]
        return "".join("".join(ours).split()) == "".join("".join(theirs).split())


@dataclass(frozen=True)
class Case:
    """`split` withholds some modified files, `forgotten` one of them, `hunk` a few lines and `complete` nothing.

    `lists` withholds some of the small insertions that have one new name.
    """

    scenario: str
    edits: tuple[FileChange, ...]
    gaps: Mapping[str, Sequence[Gap]]

    def gap_at(self, path: str, row: int) -> Gap | None:
        return next((gap for gap in self.gaps.get(path, ()) if gap.is_near(row)), None)


@dataclass(frozen=True)
class Replayed:
    commit: Commit
    index: Index
    """At the commit's parent."""
    edits: tuple[FileChange, ...]
    read: Read

    def query(self, case: Case) -> Query:
        return Query(self.index, case.edits, self.commit.author)

    def file_cases(self) -> Iterator[Case]:
        modified = [change.path for change in self.commit.changes if change.status == "M"]
        if modified and len(self.commit.changes) > 1:
            chance = random.Random(f"1{self.commit.sha}")
            withheld = chance.sample(modified, chance.randint(1, min(len(modified), len(self.commit.changes) - 1)))
            for scenario, paths in (SPLIT, withheld), (FORGOTTEN, withheld[:1]):
                gaps = {
                    edit.path: [_gap(edit, hunk, hunk.old_start) for hunk in _joined(edit.hunks, _ONE_HUNK)]
                    for edit in self.edits
                    if edit.path in paths
                }
                yield Case(scenario, tuple(edit for edit in self.edits if edit.path not in paths), gaps)

    def hunk_case(self, seed: int = 1, apart: int = _ONE_HUNK) -> Case | None:
        """The file is drawn first, and then one of its small hunks. A language's own server reports lost imports."""
        chance = random.Random(f"{seed}{self.commit.sha}")
        modified = [edit for edit in self.edits if edit.old and edit.new and edit.path == edit.old_path]
        for edit in chance.sample(modified, len(modified)):
            every, old, new = _joined(edit.hunks, apart), edit.before.lines, edit.after.lines
            sides = ((hunk, old[hunk.old_start : hunk.old_end], new[hunk.new_start : hunk.new_end]) for hunk in every)
            small = [
                hunk
                for hunk, was, now in sides
                if max(len(was), len(now)) <= _LARGEST_HUNK and not all(map(_IMPORT.match, set(was) ^ set(now)))
            ]
            if small and len(every) + len(self.edits) > 2:
                return self._without(HUNK, [(edit, chance.choice(small))])
        return None

    def lists_case(self, seed: int = 1) -> Case | None:
        holders: dict[bytes, list[tuple[FileChange, Hunk]]] = {}
        for edit in self.edits:
            for hunk in _joined(edit.hunks, NEAR)[:_MOST_HUNKS]:
                added = b"\n".join(edit.after.lines[hunk.new_start : hunk.new_end][:200])
                for name in sorted(compounds(added) - edit.before.names):
                    holders.setdefault(name, []).append((edit, hunk))
        known = self.index.contents.lookup(hashed(holders), 0).frequency.tolist()
        options = [
            (some, small)
            for some, files in zip(holders.values(), known, strict=True)
            if not files and len(some) > 1 and (small := [each for each in some if _is_addition(*each)])
        ]
        if not options:
            return None
        chance = random.Random(f"{seed}{self.commit.sha}")
        some, small = chance.choice(options)
        return self._without(LISTS, chance.sample(small, chance.randint(1, min(len(small), len(some) - 1))))

    def _without(self, scenario: str, withheld: Sequence[tuple[FileChange, Hunk]]) -> Case:
        edits, gaps = [], dict[str, list[Gap]]()
        for edit in self.edits:
            lines, shift = list(edit.after.lines), 0
            for hunk in sorted(hunk for owner, hunk in withheld if owner is edit):
                old = edit.before.lines[hunk.old_start : hunk.old_end]
                lines[hunk.new_start + shift : hunk.new_end + shift] = old
                gaps.setdefault(edit.path, []).append(_gap(edit, hunk, hunk.new_start + shift))
                shift += len(old) - (hunk.new_end - hunk.new_start)
            if edit.path not in gaps:
                edits.append(edit)
            elif lines != edit.before.lines:
                edits.append(replace(edit, new=b"\n".join(lines).decode()))
        return Case(scenario, tuple(edits), gaps)

    def complete_case(self) -> Case:
        return Case(COMPLETE, self.edits, {})


def replay(
    repository: Repository, store: Store, count: int | Collection[str], largest_commit: int, progress: Progress = silent
) -> Iterator[Replayed]:
    """The newest `count` commits, or those with these hashes, that couple something and have a parent. Oldest first."""
    history = HistoryReader(repository, store).at(repository.head(), largest_commit, progress)
    places = np.flatnonzero(history.transactions.sizes)[-count if isinstance(count, int) else 0 :]
    pairs = zip(history.shas(places), places.tolist(), strict=True)
    place_of = {sha: place for sha, place in pairs if isinstance(count, int) or sha in count}
    shas, texts, index = list(place_of), BlobTexts(repository), None
    # Bulk reads, where each step would otherwise start git for a single patch or blob.
    patch_tokens(repository, store, shas, progress)
    for start in range(0, len(shas), _COMMITS_A_READ):
        commits = list(read_changes(repository, shas[start : start + _COMMITS_A_READ], renames=False))
        blobs = [blob for commit in commits for change in commit.changes for blob in change[-2:] if blob.strip("0")]
        blob_tokens(repository, store, blobs, silent)
        found = {sha: as_text(data) for sha, data in read_blobs(repository, blobs)}
        for done, commit in enumerate(commits, start):
            earlier = history.before(place_of[commit.sha], partial(tree, repository))
            if earlier is None or len(commit.changes) > largest_commit:
                continue
            index = Index(repository, store, earlier, index, silent if index else progress)
            progress("Replaying recent commits", done, len(shas))
            edits = (
                FileChange(
                    change.path,
                    change.path,
                    None if change.status == "A" else found.get(change.old_blob, ""),
                    None if change.status == "D" else found.get(change.new_blob, ""),
                )
                for change in commit.changes
            )
            yield Replayed(commit, index, with_renames(edits), partial(texts.read, earlier.tree))


def _joined(hunks: Sequence[Hunk], apart: int) -> list[Hunk]:
    cuts = [0, *(at for at in range(1, len(hunks)) if hunks[at].old_start - hunks[at - 1].old_end > apart), len(hunks)]
    runs = (hunks[start:end] for start, end in pairwise(cuts) if start < end)
    return [run[0]._replace(old_end=run[-1].old_end, new_end=run[-1].new_end) for run in runs]


def _is_addition(edit: FileChange, hunk: Hunk) -> bool:
    new = edit.after.lines[hunk.new_start : hunk.new_end]
    small = len(new) <= _ONE_HUNK and hunk.old_end - hunk.old_start <= 1
    return small and bool(edit.old) and edit.path == edit.old_path and not all(map(_IMPORT.match, new))


def _gap(edit: FileChange, hunk: Hunk, start: int) -> Gap:
    finished = [line.decode() for line in edit.after.lines[hunk.new_start : hunk.new_end]]
    return Gap(start, start + hunk.old_end - hunk.old_start, finished)
