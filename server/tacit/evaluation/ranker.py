"""Scores the default ranker, and TARMAQ beside it, on a repository's own recent commits."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice

from tacit.common.errors import TacitError
from tacit.common.progress import Progress
from tacit.evaluation.replay import COMPLETE, SPLIT, Case, Replayed, replay
from tacit.evaluation.scores import TOP, Bin, Scores, Trial, reliability, score
from tacit.ranking import alerts, model
from tacit.ranking.query import Query
from tacit.ranking.ranker import rank
from tacit.rules.recommend import recommend
from tacit.workspace.workspace import Workspace

_TARMAQ_ALERT = 0.75


@dataclass(frozen=True)
class Evaluation:
    commits: int
    tacit: Scores
    tarmaq: Scores
    reliability: list[Bin]


def evaluate(workspace: Workspace, commits: int, progress: Progress) -> Evaluation:
    repository, store, settings = workspace.repository, workspace.store, workspace.settings
    ranker = model.load()
    ours: list[Trial] = []
    theirs: list[Trial] = []
    for step in replay(repository, store, commits, settings.largest_commit, progress):
        threshold = alerts.THRESHOLDS[settings.eagerness]
        for case in step.cases():
            _, ranked = rank(Query(step.index, case.edits, step.commit.author), ranker)
            ours.append(_trial(case, [(one.path, round(one.score, 6)) for one in ranked[:TOP]], threshold))
            theirs.append(_trial(case, _tarmaq(step, case), _TARMAQ_ALERT))
    if not any(trial.scenario == SPLIT for trial in ours):
        raise TacitError("nothing to replay: no recent commit modifies a file and changes another")
    return Evaluation(sum(trial.scenario == COMPLETE for trial in ours), score(ours), score(theirs), reliability(ours))


def _tarmaq(step: Replayed, case: Case) -> list[tuple[str, float]]:
    history = step.index.history
    query = [history.file_of(edit.old_path) for edit in case.edits]
    found = recommend(history.transactions, query, "tarmaq", "confidence", "max", history.paths.__getitem__)
    return list(
        islice(((history.paths[one.artifact], one.score) for one in found if history.present[one.artifact]), TOP)
    )


def _trial(case: Case, ranked: list[tuple[str, float]], threshold: float) -> Trial:
    hits, scores = [path in case.withheld for path, _ in ranked], [value for _, value in ranked]
    return Trial(case.scenario, len(case.withheld), hits, scores, alert=max(scores, default=0) > threshold)
