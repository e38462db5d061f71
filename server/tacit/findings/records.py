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
class Edit:
    """From `line` on, `remove` lines go and those of `insert` come. Lines count from 1 and have no line ending."""

    line: int
    remove: int
    insert: tuple[str, ...]
    expected: tuple[str, ...]
    """The text that it was made for: the line above `line` if there is one, and then the lines that go."""


@dataclass(frozen=True)
class Suggestion:
    """One place of a finding."""

    path: str
    symbol: str | None
    line: int
    score: float
    """A probability from the default ranker; the measure's value, always finite, from a miner."""
    alert: bool
    reason: str
    """The finding's. Names and code are in backticks. A partner's reads on from the place's name."""
    evidence: tuple[Evidence, ...]
    source: str
    """The changed file that holds the cause: where a diagnostic goes, and the other half of the pair."""
    source_lines: tuple[int, int]
    """The first and last line of the cause there."""
    kind: str = "partner"
    """"leftover", "twin", "sibling", "step" or "partner"."""
    scope: str = "file"
    """What the score is the probability of a change to: "line", "symbol" or "file"."""
    text: str | None = None
    """The line as it stands. None if no evidence points to a line, and then `line` starts the symbol or the file."""
    edit: Edit | None = None
    finding: int = 0
    """Counts from 1, best first, and is shared by a finding's places."""
    key: str = ""
    """Names the finding for as long as its cause lasts, from one save to the next."""


@dataclass(frozen=True)
class Finding:
    """Places with one cause, kind and reason."""

    places: tuple[Suggestion, ...]
    """Best first. The edits of one file never overlap."""

    @property
    def best(self) -> Suggestion:
        return self.places[0]

    @property
    def alert(self) -> bool:
        return any(place.alert for place in self.places)


@dataclass(frozen=True)
class Answer:
    changed: tuple[str, ...]
    suggestions: tuple[Suggestion, ...]
    """Best first."""
    notes: tuple[str, ...]
    """Why it is empty, or what was left out."""
    calibrated: bool = True
    """Whether the scores are probabilities."""

    @property
    def findings(self) -> list[Finding]:
        places: dict[str, list[Suggestion]] = {}
        for suggestion in self.suggestions:
            places.setdefault(suggestion.key, []).append(suggestion)
        return [Finding(tuple(some)) for some in places.values()]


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
