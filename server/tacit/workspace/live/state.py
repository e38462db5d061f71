"""What a request reads. It never changes, so no request waits for work or sees it half done."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tacit.findings.records import Answer
from tacit.settings.schema import Settings

if TYPE_CHECKING:
    from tacit.concerns.snapshot import Snapshot


@dataclass(frozen=True)
class Activity:
    stage: str
    percentage: int


@dataclass(frozen=True)
class State:
    answer: Answer = Answer((), (), ("the history has not been read yet",))  # noqa: RUF009
    base: str | None = None
    """The commit that the answer's change is measured from."""
    concerns: Snapshot | None = None
    concerns_version: int = 0
    settings: Settings = Settings()  # noqa: RUF009
    activity: Activity | None = None
    problems: tuple[str, ...] = ()
    """What is wrong at present, each fit to show as it is."""
