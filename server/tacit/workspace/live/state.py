"""What the editor has told a project, and what requests read of it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from tacit.findings.records import Answer, Finding
from tacit.settings.schema import Settings

if TYPE_CHECKING:
    from tacit.concerns.snapshot import Snapshot

UNREAD = Answer((), (), ("the history has not been read yet",))


@dataclass
class Inputs:
    """Only `LiveProject` writes them, on the event loop."""

    revision: int = 0
    """Counts the saves, and the other times that a file was to be read again."""
    overrides: Mapping[str, object] = field(default_factory=dict)
    open_paths: dict[str, None] = field(default_factory=dict)
    """In order of opening."""


@dataclass(frozen=True)
class Activity:
    stage: str
    percentage: int


@dataclass(frozen=True)
class State:
    """It is replaced whole, so no request waits for work or sees it half done."""

    answer: Answer = UNREAD
    """Without the dismissed findings."""
    dismissed: tuple[Finding, ...] = ()
    ready: bool = False
    """Whether `answer` is an answer, or says for good why there is none."""
    base: str | None = None
    """The commit that the answer's change is measured from."""
    concerns: Snapshot | None = None
    concerns_version: int = 0
    answer_revision: int = 0
    concerns_revision: int = 0
    """Each model's lines are those of the files as saved at its revision."""
    settings: Settings = Settings()  # noqa: RUF009
    activity: Activity | None = None
    problems: tuple[str, ...] = ()
    """What is wrong at present, each fit to show as it is."""
