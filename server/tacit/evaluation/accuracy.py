"""Scores what Tacit shows, and TARMAQ beside it, on a repository's own recent commits."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from tacit.common.errors import TacitError
from tacit.common.progress import Progress
from tacit.evaluation.replay import COMPLETE, HUNK, SPLIT, Case, Replayed, replay
from tacit.evaluation.scores import TOP, Bin, LineScores, Scores, Trial, reliability, score, score_lines
from tacit.findings.records import Suggestion
from tacit.rules.recommend import recommend
from tacit.workspace.advice import Adviser
from tacit.workspace.change import Change
from tacit.workspace.workspace import Workspace

_TARMAQ_ALERT = 0.75


@dataclass(frozen=True)
class Evaluation:
    commits: int
    tacit: Scores | None
    tarmaq: Scores | None
    lines: LineScores | None
    reliability: list[Bin]
    """Of the files."""
    line_reliability: list[Bin]


def evaluate(workspace: Workspace, commits: int, progress: Progress, files_only: bool = False) -> Evaluation:
    settings = workspace.settings
    files: list[Trial] = []
    lines: list[Trial] = []
    theirs: list[Trial] = []
    for step in replay(workspace.repository, workspace.store, commits, settings.largest_commit, progress):
        answers: dict[str, list[list[Suggestion]]] = {}
        for case in filter(None, (*step.file_cases(), None if files_only else step.hunk_case(), step.complete_case())):
            if (key := repr(case.gaps)) not in answers:
                answers[key] = ask(workspace, step, case)
            by_line, by_file = answers[key]
            if case.scenario in (HUNK, COMPLETE):
                lines.append(line_trial(step, case, by_line))
            if case.scenario != HUNK:
                alert = any(one.alert for one in by_file)
                files.append(file_trial(case, [(one.path, one.score) for one in by_file], alert))
                theirs.append(file_trial(case, *tarmaq(step, case)))
    has_files, has_lines = any(one.scenario == SPLIT for one in files), any(one.scenario == HUNK for one in lines)
    if not has_files and not has_lines:
        raise TacitError("nothing to replay: no recent commit modifies a file and changes something else")
    return Evaluation(
        commits=sum(trial.scenario == COMPLETE for trial in files),
        tacit=score(files) if has_files else None,
        tarmaq=score(theirs) if has_files else None,
        lines=score_lines(lines) if has_lines else None,
        reliability=reliability(files),
        line_reliability=reliability(lines) if has_lines else [],
    )


def ask(workspace: Workspace, step: Replayed, case: Case) -> list[list[Suggestion]]:
    """By line and by file."""
    base = step.index.history.commit
    change = Change(base, base, step.commit.author, {edit.path: edit for edit in case.edits}, case.edits)
    findings = Adviser(workspace.settings, change, step.read, lambda _: (), workspace.store).findings(step.index)
    lines = findings.by_line(TOP)
    return [lines, findings.by_file(lines, TOP)]


def line_trial(step: Replayed, case: Case, found: list[Suggestion]) -> Trial:
    gaps = [case.gap_at(one.path, one.line - 1) for one in found[:TOP]]
    exact = None
    if found and (edit := found[0].edit):
        path = found[0].path
        text = next((each.new for each in case.edits if each.path == path), None) or step.read([path])[path]
        exact = any(gap.is_filled_by(edit, text.split("\n")) for gap in case.gaps.get(path, ()))
    hits, scores = [gap is not None for gap in gaps], [one.score for one in found[:TOP]]
    # A finding shows its best place's probability. A step's is of a withheld call, which no case here has.
    best = {one.key: one for one in reversed(found)}
    about_lines = [one is best[one.key] and one.scope == "line" and one.kind != "step" for one in found[:TOP]]
    return Trial(case.scenario, 1, hits, scores, any(one.alert for one in found), exact, about_lines)


def tarmaq(step: Replayed, case: Case) -> tuple[list[tuple[str, float]], bool]:
    """Its files, and whether it alerts."""
    history = step.index.history
    query = [history.file_of(edit.old_path) for edit in case.edits]
    found = recommend(history.transactions, query, "tarmaq", "confidence", "max", history.paths.__getitem__)
    present = ((history.paths[one.artifact], one.score) for one in found if history.present[one.artifact])
    ranked = list(islice(present, TOP))
    return ranked, any(confidence >= _TARMAQ_ALERT for _, confidence in ranked)


def file_trial(case: Case, ranked: list[tuple[str, float]], alert: bool) -> Trial:
    return Trial(
        case.scenario, len(case.gaps), [path in case.gaps for path, _ in ranked], [each for _, each in ranked], alert
    )
