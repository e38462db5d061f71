"""The figures by which a ranker is judged."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, repeat
from statistics import fmean

from tacit.evaluation.replay import COMPLETE, FORGOTTEN, HUNK, SPLIT

TOP = 20
FALSE_ALARM_BUDGET = 0.05


@dataclass(frozen=True)
class Trial:
    scenario: str
    withheld: int
    hits: Sequence[bool]
    """For each suggestion, best first, whether it was withheld."""
    scores: Sequence[float]
    alert: bool = False
    exact: bool | None = None
    """Whether the first suggestion's edit is what was withheld, if it has one."""
    counted: Sequence[bool] | None = None
    """Which scores are the probability of what `hits` records, if not all."""

    @property
    def top_score(self) -> float:
        return self.scores[0] if self.scores else 0.0

    @property
    def right(self) -> bool:
        return any(self.hits[:1])

    @property
    def average_precision(self) -> float:
        ranks = [rank for rank, hit in enumerate(self.hits[:TOP], 1) if hit]
        return sum(found / rank for found, rank in enumerate(ranks, 1)) / self.withheld


@dataclass(frozen=True)
class Scores:
    mean_average_precision: float
    hit_at_1: float
    catch_at_budget: float
    """Forgotten files named first, at the threshold where 5% of complete commits raise an alarm."""
    alert_catch: float
    alert_false: float
    alert_right: float | None
    """Of the alerts on unfinished work, those that name a withheld file first. None if there were none."""


@dataclass(frozen=True)
class LineScores:
    first: float
    top_3: float
    catch_at_budget: float
    alert_catch: float
    alert_false: float
    edit_exact: float
    edit_right: float | None
    """Of the first suggestions that alert and have an edit, those that are exact. None if there were none."""


@dataclass(frozen=True)
class Bin:
    lowest: float
    suggestions: int
    predicted: float
    observed: float


def score(trials: Sequence[Trial]) -> Scores:
    """There must be a trial of each scenario."""
    split, forgotten, complete = (
        [one for one in trials if one.scenario == name] for name in (SPLIT, FORGOTTEN, COMPLETE)
    )
    budget = _budget(complete)
    alerts = [one.right for one in split + forgotten if one.alert]
    return Scores(
        mean_average_precision=fmean(one.average_precision for one in split),
        hit_at_1=fmean(one.right for one in forgotten),
        catch_at_budget=fmean(one.right and one.top_score > budget for one in forgotten),
        alert_catch=fmean(one.right and one.alert for one in forgotten),
        alert_false=fmean(one.alert for one in complete),
        alert_right=fmean(alerts) if alerts else None,
    )


def score_lines(trials: Sequence[Trial]) -> LineScores:
    hunks, complete = ([one for one in trials if one.scenario == name] for name in (HUNK, COMPLETE))
    offered = [one.exact for one in hunks if one.alert and one.exact is not None]
    budget = _budget(complete)
    return LineScores(
        first=fmean(one.right for one in hunks),
        top_3=fmean(any(one.hits[:3]) for one in hunks),
        catch_at_budget=fmean(one.right and one.top_score > budget for one in hunks),
        alert_catch=fmean(one.right and one.alert for one in hunks),
        alert_false=fmean(one.alert for one in complete),
        edit_exact=fmean(bool(one.exact) for one in hunks),
        edit_right=fmean(offered) if offered else None,
    )


def _budget(complete: Sequence[Trial]) -> float:
    return sorted((one.top_score for one in complete), reverse=True)[int(len(complete) * FALSE_ALARM_BUDGET)]


def reliability(trials: Sequence[Trial], bins: int = 10) -> list[Bin]:
    """How often the suggestions in each band of probability were right."""
    bands: dict[int, list[tuple[float, bool]]] = {}
    for trial in trials:
        for chance, hit in compress(zip(trial.scores, trial.hits, strict=True), trial.counted or repeat(True)):
            bands.setdefault(min(int(chance * bins), bins - 1), []).append((chance, hit))
    return [
        Bin(band / bins, len(pairs), fmean(chance for chance, _ in pairs), fmean(hit for _, hit in pairs))
        for band, pairs in sorted(bands.items())
    ]
