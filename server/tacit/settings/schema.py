"""Every setting, with its default. One schema serves tacit.toml, editors and the command line."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

FILE_NAME = "tacit.toml"
EAGERNESS = ("quiet", "normal", "eager")
ALGORITHMS = ("tarmaq", "co-change", "rose")
AGGREGATES = ("max", "cg", "dcg", "hcg")


@dataclass(frozen=True)
class ConcernChoice:
    """What the user decided about the concern with these keywords. Topic numbers differ from one fit to the next."""

    words: tuple[str, ...]
    name: str | None = None
    hide: bool = False


@dataclass(frozen=True)
class Settings:
    ignore: tuple[str, ...] = ()
    muted: tuple[tuple[str, str], ...] = ()
    concerns: tuple[ConcernChoice, ...] = ()
    eagerness: str = "normal"
    base: str | None = None
    algorithm: str | None = None
    measure: str = "confidence"
    aggregate: str = "hcg"
    largest_commit: int = 30
    lenses: bool = True
    hovers: bool = True

    def ignores(self, path: str) -> bool:
        """Whether `ignore`, in gitignore syntax, covers a path that is relative to the root."""
        return bool(self.ignore) and self._matches_ignore(path)

    def mutes(self, first: str, second: str) -> bool:
        return (first, second) in self.muted or (second, first) in self.muted

    @cached_property
    def _matches_ignore(self) -> Callable[[str], bool]:
        from pathspec import GitIgnoreSpec

        return cache(GitIgnoreSpec.from_lines(self.ignore).match_file)
