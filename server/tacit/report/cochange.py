"""The page's data on files that change together."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tacit.common import escape
from tacit.common.arrays import Ints, distinct, pack_pairs, unpack_pairs
from tacit.common.progress import Progress
from tacit.common.wording import counted, day
from tacit.history.history import History
from tacit.history.records import read_records
from tacit.report import layout
from tacit.report.pairs import find_partners, readable_graph
from tacit.workspace.workspace import Workspace

_COMMITS_A_PAIR = 5
_PAIRS_IN_FULL = 4000
"""Weaker pairs name only their newest commit, since subjects are most of a large page's weight."""


def co_change(workspace: Workspace, history: History, paths: Sequence[str], progress: Progress) -> dict[str, Any]:
    files = np.array([history.file_of(path) for path in paths], np.int64)
    pairs, best, totals = find_partners(history, paths, files, workspace.settings)
    drawn = readable_graph(pairs, paths)
    points = layout.clusters([pairs[number].files for number in drawn])

    newest = []
    for number, pair in enumerate(pairs):
        progress("Finding partners", number, len(pairs))
        first, second = (history.transactions.holding(files[end]) for end in pair.files)
        both = np.intersect1d(first, second, assume_unique=True)[::-1]
        # By the date that the page shows, which a rebase or a merge takes out of the graph's order.
        order = np.argsort(-history.time[both], kind="stable")
        newest.append(history.shas(both[order[: _COMMITS_A_PAIR if number < _PAIRS_IN_FULL else 1]]))
    records = dict(read_records(workspace.repository, workspace.store, {sha for shas in newest for sha in shas}))
    numbers = {sha: number for number, sha in enumerate(sorted(records))}

    limits = list(_limits(workspace, history))
    return {
        "notes": limits,
        "silence": None if drawn else " ".join(limits) or _silence(workspace, history),
        "largestCommit": workspace.settings.largest_commit,
        "files": list(zip(*_counts(history, files, workspace.settings.largest_commit), best, totals, strict=True)),
        "pairs": [
            (pair.files, pair.together, round(pair.strength, 3), [numbers[sha] for sha in shas if sha in numbers])
            for pair, shas in zip(pairs, newest, strict=True)
        ],
        "commits": [(sha[:10], day(records[sha].time), escape.plain(records[sha].subject)) for sha in numbers],
        "drawn": drawn,
        "points": [(file, layout.rounded(point)) for file, point in points.items()],
    }


def _counts(history: History, files: Ints, largest_commit: int) -> list[list[int]]:
    """For each file: the commits that count, those left out for their size, and those left out for another reason."""
    place, _, file = history.changes
    is_large = np.bincount(place) > largest_commit
    place, file = unpack_pairs(distinct(pack_pairs(place, file)))
    used = history.transactions.counts
    every, large = (np.bincount(some, minlength=len(used)) for some in (file, file[is_large[place]]))
    return [column[files].tolist() for column in (used, large, every - used - large)]


def _limits(workspace: Workspace, history: History) -> Iterator[str]:
    if workspace.repository.shallow_boundary():
        yield f"This clone is shallow, with {counted(len(history), 'commit')}; `git fetch --unshallow` gets the rest."
    elif history.unread:
        partial = ", since this clone is partial" if workspace.repository.config().partial else ""
        yield f"{counted(history.unread, 'commit')} of {len(history):,} could not be read{partial}."


def _silence(workspace: Workspace, history: History) -> str:
    if not history.commit:
        return "This repository has no commits yet."
    used, settings = int(np.count_nonzero(history.transactions.sizes)), workspace.settings
    sentences = [f"No two of today's files are together in more than one of the {counted(used, 'commit')} counted."]
    if used < len(history):
        kinds = f"merges, bots' commits, reverts, reformatting and commits of more than {settings.largest_commit} files"
        sentences.append(f"That leaves out {len(history) - used:,}: {kinds} do not count.")
    if settings.ignore or settings.muted:
        sentences.append("Files and pairs that tacit.toml ignores or mutes are left out.")
    return " ".join(sentences)
