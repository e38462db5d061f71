"""Every setting, with its default."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    ignore: tuple[str, ...] = ()
    muted: tuple[tuple[str, str], ...] = ()
    eagerness: str = "normal"
    base: str | None = None
    algorithm: str | None = None
    measure: str = "confidence"
    aggregate: str = "hcg"
    largest_commit: int = 30
    lenses: bool = True
    hovers: bool = True
