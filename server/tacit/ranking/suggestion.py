"""What an answer is made of. All text in it is the user's, and a front end must escape it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PastCommit:
    sha: str
    subject: str
    author: str
    time: int
    """Seconds since the epoch."""


@dataclass(frozen=True)
class Evidence:
    kind: str
    """"rule", "identifier", "line", "similar-change", "path" or "habit"."""
    text: str
    """A clause that reads on from the suggested file's name."""
    antecedent: tuple[str, ...] = ()
    """The changed artifacts that it starts from, as `path` or `path::symbol`."""
    together: int | None = None
    total: int | None = None
    commits: tuple[PastCommit, ...] = ()


@dataclass(frozen=True)
class Suggestion:
    path: str
    symbol: str | None
    line: int
    score: float
    """A probability from the default ranker; the measure's value, always finite, from a miner."""
    alert: bool
    reason: str
    evidence: tuple[Evidence, ...]
    source: str
    """The changed file that points here most strongly: where a diagnostic goes, and the other half of the pair."""
    source_lines: tuple[int, int]
    """The first and last edited line there that the suggestion is about."""


@dataclass(frozen=True)
class Answer:
    changed: tuple[str, ...]
    suggestions: tuple[Suggestion, ...]
    notes: tuple[str, ...]
    """Why it is empty, or what was left out."""
    calibrated: bool = True
    """Whether the scores are probabilities."""


@dataclass(frozen=True)
class Coupling:
    """How often two artifacts changed together, each written `path` or `path::symbol`."""

    first: str
    second: str
    together: int
    first_total: int
    second_total: int
    transactions: int
    commits: tuple[PastCommit, ...]
    """The newest of the shared commits."""
