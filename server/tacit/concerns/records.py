"""What front ends are told about concerns. Paths are relative to the folder, with "/"; lines count from 1."""

import zlib
from typing import Literal, NamedTuple, get_args

import numpy as np

Kind = Literal["feature", "convention", "topic"]
Role = Literal["home", "outpost", "follows", "exception"]
ROLES: tuple[Role, ...] = get_args(Role)
HOME, OUTPOST, FOLLOWS, EXCEPTION = range(4)

PLACE = np.dtype(
    [
        ("concern", "i2"),
        ("role", "u1"),
        ("lens", "u1"),  # How well it would bear a lens, from 0 for not at all.
        ("statements", "i4"),
        ("line", "i4"),
        ("end_line", "i4"),
        ("focus", "i4"),
        ("function", "i4"),  # The line of its name, or 0.
    ]
)
"""A run of statements within one function."""
NEARBY = np.dtype([("line", "i4"), ("end_line", "i4"), ("concerns", "i2", 2)])
"""A run of statements, and the features that are strongest at and around them; -1 for none."""


class Location(NamedTuple):
    """In the text as it was last saved."""

    path: str
    line: int
    end_line: int
    role: Role
    focus: int
    """The line to show of it."""
    clarity: int
    """How good an example it is, from 0 to 255."""


class Description(NamedTuple):
    """What is settled about a concern until the next fit."""

    kind: Kind
    key: str
    words: str
    comment_words: str
    """Both are best first, with spaces between."""
    worth: float
    """From 1 up, it is worth a lens."""
    subtlety: float
    coherence: float
    doc: str = ""
    example: str = ""
    condition: str = ""
    """As `conventions.wording` takes it."""

    @property
    def id(self) -> int:
        return zlib.crc32(f"{self.kind} {self.key}".encode()) >> 1


class Concern(NamedTuple):
    id: int
    """Follows from its kind and key."""
    kind: Kind
    name: str
    """The name given in the settings, or else one made from `key`."""
    key: str
    """A feature's word, a convention's two calls, or a topic's leading words. The settings name or hide it by this."""
    summary: str
    """A clause: where a feature lives, or a convention's rule. Code is in backticks."""
    words: tuple[str, ...]
    """Best first, and up to ten."""
    home: str | None
    """Of a feature: a file, or a folder with a "/" at its end."""
    doc: str
    """The start of the doc comment of a convention's step, or of the class that has a feature's name."""
    example: str
    """A convention's step, as it is usually written."""
    statements: int
    places: int
    files: int
    exceptions: int
    subtlety: float
    """The degree of subtlety of its key, from 0 to 1: the higher, the less any file has to do with it."""
    coherence: float
    """How much its five best words keep to the same files: 0 at best, and lower for less."""
    worth_a_lens: bool

    def lives_in(self, path: str) -> bool:
        return self.home is not None and path.startswith(self.home)


class Lens(NamedTuple):
    line: int
    """The focus of an outpost, or that of the name of a function that follows a convention."""
    concern: Concern
    here: Location

    def covers(self, line: int) -> bool:
        return line == self.line or self.here.line <= line <= self.here.end_line
