"""Steps: new code that starts a convention and does not finish it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from tacit.conventions.change import Changed
from tacit.conventions.codebase import Codebase
from tacit.conventions.functions import Function, functions, is_readable
from tacit.conventions.missing import Missing, missing_steps
from tacit.conventions.usage import table_of
from tacit.findings.records import Edit, Evidence, Suggestion
from tacit.findings.search import Read
from tacit.ranking import tokens
from tacit.ranking.edits import FileChange
from tacit.ranking.forest import Forest, logistic
from tacit.ranking.postings import Postings
from tacit.ranking.query import Query
from tacit.ranking.tokens import Role
from tacit.store import Store

SHIPPED = Path(__file__).with_name("steps.npz")
_MOST_FUNCTIONS = 12
"""Of one change: those with the most new lines."""
_LONGEST_FUNCTION, _MOST_WRITTEN = 3000, 500
"""Lines. Past these it is a table or a tool's output."""
_MOST_HOLDERS = 250
_LEAST_SCORE = 0.05

_functions = lru_cache(16)(functions)


def find_steps(query: Query, read: Read, store: Store | None = None) -> list[Suggestion]:
    """Best first. `read` gives committed texts, and what is learned of them is kept in `store`."""
    history, edits = query.index.history, {edit.path: edit for edit in query.edits}
    codebase = codebase_of(query.index.contents, history.paths.__getitem__, history.tree, read, store)
    found = [(one, step) for one in changed_functions(query.edits) for step in missing_steps(codebase, one)]
    scored = zip(found, chances(_forest(), [step for _, step in found]) if found else [], strict=True)
    likely = [_suggestion(edits[one.path], one, step, score) for (one, step), score in scored if score >= _LEAST_SCORE]
    return sorted(likely, key=lambda suggestion: -suggestion.score)


def chances(forest: Forest, steps: Sequence[Missing]) -> list[float]:
    rows = np.array([[*step.signals.values()] for step in steps])
    return [float(chance) for chance in logistic(forest.odds(list(steps[0].signals), rows))]


def codebase_of(
    contents: Postings[tuple[int, str]],
    path_of: Callable[[int], str],
    blobs: Mapping[str, str],
    read: Read,
    store: Store | None,
) -> Codebase:
    def files(names: Sequence[str], role: Role = Role.NAME) -> list[list[str]]:
        hits = contents.lookup(tokens.hashed([tokens.fold(name.encode()) for name in names], role), _MOST_HOLDERS)
        found: list[list[str]] = [[] for _ in names]
        for name, file in zip(hits.token.tolist(), contents.label[hits.document].tolist(), strict=True):
            found[name].append(path_of(file))
        return found

    return Codebase(blobs, files, lambda names: files(names, Role.DEFINITION), read, store)


def changed_functions(edits: Sequence[FileChange]) -> list[Changed]:
    edits = [edit for edit in edits if is_readable(edit.path)]
    moved = {line.strip() for edit in edits for hunk in edit.hunks for line in edit.before.lines[hunk[0] : hunk[1]]}
    found = [(edit, *each) for edit in edits for each in _changed_in(edit, moved)]
    helpers = table_of([function for _, function, _, _ in found])
    found = [each for each in found if len(each[1].rows) <= _LONGEST_FUNCTION and len(each[2]) <= _MOST_WRITTEN]
    return [
        Changed(
            edit.path, edit.old_path, function, rows, table_of([before], edit.old or "") if before else None, helpers
        )
        for edit, function, rows, before in sorted(found, key=lambda each: -len(each[2]))[:_MOST_FUNCTIONS]
    ]


def _changed_in(edit: FileChange, moved: set[bytes]) -> Iterator[tuple[Function, frozenset[int], Function | None]]:
    """Each function that differs, with its new rows and its earlier version."""
    lines, now, earlier = edit.after.lines, _functions(edit.path, edit.new or ""), dict[bytes, list[Function]]()
    written = {row for hunk in edit.hunks for row in range(hunk[2], hunk[3]) if lines[row].strip() not in moved}
    unchanged = {(function.name, *function.rows) for function in now}
    for function in _functions(edit.path, edit.old or ""):
        if (key := (function.name, *function.rows)) in unchanged:
            unchanged.remove(key)
        else:
            earlier.setdefault(function.name, []).append(function)
    for function in now:
        if (function.name, *function.rows) in unchanged:
            rows = frozenset(
                row for row, code in enumerate(function.rows, function.first) if row in written and code.strip()
            )
            namesakes = earlier.get(function.name, [])
            yield function, rows, max(namesakes, key=lambda each: len({*each.rows} & {*function.rows}), default=None)


def _suggestion(file: FileChange, changed: Changed, step: Missing, score: float) -> Suggestion:
    lines, function, line = (file.new or "").split("\n"), changed.function.name.decode(), step.row + 1
    edit = None
    if step.usual:
        row, text = step.usual
        indent = lines[step.row].removesuffix(lines[step.row].lstrip())
        edit = Edit(row + 1, 0, (indent + text,), (lines[row - 1],))
    reason = f"`{step.step}` is gone from `{function}`, but {step.rule}" if step.was_removed else step.rule
    example = f"`{step.step}` is called that way at {step.example[0]}:{step.example[1] + 1}"
    return Suggestion(
        path=file.path,
        symbol=function,
        line=line,
        score=score,
        alert=False,
        reason=reason,
        evidence=(Evidence("rule", step.rule, together=step.together, total=step.total), Evidence("line", example)),
        source=file.path,
        source_lines=(line, line),
        kind="step",
        scope="line",
        text=lines[step.row],
        edit=edit,
        key=f"step {file.path} {function} {step.step}",
    )


@cache
def _forest() -> Forest:
    with np.load(SHIPPED) as arrays:
        return Forest.from_arrays(arrays, "steps")
