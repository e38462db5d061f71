"""What a request reads. It never changes, so no request waits for work or sees it half done."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tacit.findings.records import Answer, Finding
from tacit.settings.schema import Settings

if TYPE_CHECKING:
    from tacit.concerns.snapshot import Snapshot

UNREAD = Answer((), (), ("the history has not been read yet",))


@dataclass(frozen=True)
class Activity:
    stage: str
    percentage: int


@dataclass(frozen=True)
class State:
    answer: Answer = UNREAD
    """Without the dismissed findings."""
    dismissed: tuple[Finding, ...] = ()
    ready: bool = False
    """Whether `answer` is an answer, or says for good why there is none."""
    base: str | None = None
    """The commit that the answer's change is measured from."""
    concerns: Snapshot | None = None
    concerns_version: int = 0
    settings: Settings = Settings()  # noqa: RUF009
    activity: Activity | None = None
    problems: tuple[str, ...] = ()
    """What is wrong at present, each fit to show as it is."""
