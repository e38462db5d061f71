"""Says why a file is suggested, leading with the family of signals that raised it most."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Ints
from tacit.common.wording import counted
from tacit.findings.records import Evidence, PastCommit
from tacit.ranking.clues import Clue
from tacit.ranking.edits import FileChange
from tacit.ranking.paths import traits
from tacit.ranking.query import Query
from tacit.ranking.signals.gather import Signals

SHOWN_COMMITS = 3
_LATELY = 20
_MOST_RULES = 3
_TELLING_CLUE = 2.0
_FAINT_CLUE = 0.1

Describe = Callable[[Ints], tuple[PastCommit, ...]]
"""From places in the history, oldest first, to the newest few of those commits."""


class Reason(NamedTuple):
    evidence: Evidence
    source: FileChange
    source_line: int | None = None


def reasons(
    signals: Signals, file: int, credit: Mapping[str, float], clue: Clue | None, describe: Describe
) -> list[Reason]:
    """Never empty, and best first."""
    query = signals.query
    found = {
        "rules": _rules(query, file, describe),
        "precedents": _precedents(signals, file, describe),
        "naming": _naming(query, file),
        "habits": _habits(query, file),
        "mentions": [],
    }
    credit = dict(credit)
    if clue:
        found["mentions"] = [Reason(Evidence(clue.kind, clue.text, (clue.source.path,)), clue.source, clue.source_line)]
    # Of two true reasons, prefer the one that a reader can check at a glance.
    if clue and clue.weight >= _TELLING_CLUE:
        credit["mentions"] = 2 * max(credit.get("mentions", 0), 0) + 1
    elif clue and clue.weight < _FAINT_CLUE:
        credit["mentions"] = 0
    credit["precedents"] = credit.get("precedents", 0) / 2
    ordered = [reason for family in sorted(found, key=lambda name: -credit.get(name, 0)) for reason in found[family]]
    return ordered or [Reason(Evidence("path", "resembles the changed files in its path or its words"), query.edits[0])]


def rule_text(antecedent: str, together: int, total: int, lately: bool) -> str:
    return f"changed together with {antecedent} in {together} of {'the last ' * lately}{counted(total, 'commit')}"


def _rules(query: Query, file: int, describe: Describe) -> list[Reason]:
    transactions = query.index.history.transactions
    own = transactions.holding(file)
    rules = []
    for edit, changed in zip(query.edits, query.files.tolist(), strict=True) if len(own) else ():
        commits = transactions.holding(changed) if changed >= 0 else own[:0]
        hit = own[np.minimum(own.searchsorted(commits), len(own) - 1)] == commits
        if hit.any():
            # The recent count, unless the whole past says more.
            total = _LATELY if hit[-_LATELY:].mean() >= hit.mean() / 2 else len(commits)
            rules.append((commits[-total:][hit[-total:]], min(total, len(commits)), total < len(commits), edit))
    rules.sort(key=lambda rule: -len(rule[0]) / (rule[1] + 2))
    return [
        Reason(
            Evidence(
                "rule",
                rule_text(edit.path, len(shared), total, lately),
                (edit.path,),
                len(shared),
                total,
                describe(shared),
            ),
            edit,
        )
        for shared, total, lately, edit in rules[:_MOST_RULES]
    ]


def _precedents(signals: Signals, file: int, describe: Describe) -> list[Reason]:
    ballot = signals.precedents.ballot
    voters = ballot.voter[ballot.file == file]
    if not len(voters):
        return []
    total = min(max(int(voters[0]) + 1, 10), len(ballot.commits))
    commits = ballot.commits[voters[voters < total]]
    text = f"changed in {len(commits)} of the {counted(total, 'past commit')} most like this diff"
    evidence = Evidence("similar-change", text, (), len(commits), total, describe(commits[::-1]))
    return [Reason(evidence, _nearest(signals.query, file))]


def _naming(query: Query, file: int) -> list[Reason]:
    own = traits(query.index.history.paths[file])
    for edit, row in zip(query.edits, query.traits, strict=True):
        if row.stem == own.stem:
            return [Reason(Evidence("path", f"is named like {edit.path}", (edit.path,)), edit)]
    return []


def _habits(query: Query, file: int) -> list[Reason]:
    index = query.index
    own = index.history.transactions.holding(file)
    yours = index.recent[index.history.author[index.recent] == query.author]
    counts = [
        (len(np.intersect1d(commits[:_LATELY], own, assume_unique=True)), len(commits[:_LATELY]), whose)
        for commits, whose in ((index.recent, "the"), (yours, "your"))
    ]
    together, total, whose = max(counts, key=lambda count: count[0] / (count[1] + 2))
    evidence = Evidence(
        "habit", f"changed in {together} of {whose} last {counted(total, 'commit')}", (), together, total
    )
    return [Reason(evidence, _nearest(query, file))] if together else []


def _nearest(query: Query, file: int) -> FileChange:
    """For a reason that comes from the whole change: the edit whose path is most like the file's."""
    own = traits(query.index.history.paths[file])
    likeness = [
        2 * len(own.name_words & row.name_words) + len(own.folder_words & row.folder_words) for row in query.traits
    ]
    return query.edits[likeness.index(max(likeness))]
