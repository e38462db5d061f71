"""How long work reports to a front end."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with a stage's title, the steps done and their total. It may raise `Cancelled`."""


def silent(stage: str, done: int, total: int) -> None:
    """For callers with nobody to tell."""
