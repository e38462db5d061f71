"""What front ends are told about concerns. Paths are relative to the folder, with "/"; lines count from 1."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["idiom", "topic", "theme"]


@dataclass(frozen=True, order=True)
class Location:
    """One statement, in the text as it was last saved."""

    path: str
    line: int
    end_line: int


@dataclass(frozen=True)
class Concern:
    id: int
    """Survives saves, restarts and refits, but only in this cache. `key` is what belongs in tacit.toml."""
    kind: Kind
    """An idiom is one statement that recurs, a topic is a looser group, and a theme is the parent of several."""
    name: str
    """The name given in the settings, or else `key`."""
    key: str
    """Its characteristic identifier, or failing that its leading words. The settings rename or hide it by this."""
    words: tuple[str, ...]
    """Best first, and up to ten. Three make a label."""
    statements: int
    files: int
    subtlety: float
    """The degree of subtlety of its key, from 0 to 1: the higher, the less any file has to do with it."""
    coherence: float
    """How much its five best words keep to the same files: 0 at best, and lower for less."""
    worth_a_lens: bool
    parent: int | None
    """The id of the theme that it is part of."""


@dataclass(frozen=True)
class Lens:
    line: int
    """The line of the function's name, or of the statement itself where no function holds it."""
    symbol: str | None
    concern: Concern
    here: Location
    """The first of the concern's statements in this function."""
    other_places: int
    """Its statements anywhere but `here`."""
