"""When a suggestion is worth an interruption."""

from collections.abc import Sequence
from typing import NamedTuple

WINDOW = 70
"""The latest commits, taken as finished work, that set a repository's threshold."""


class Eagerness(NamedTuple):
    lowest: float
    """No repository alerts at or below this probability."""
    false_alarms: float
    """The share of the window that may lie above the threshold. Of new commits, about one in 70 more do."""


EAGERNESS = {"quiet": Eagerness(0.7, 0.0), "normal": Eagerness(0.45, 0.03), "eager": Eagerness(0.25, 0.12)}


def threshold(finished: Sequence[float], eagerness: str) -> float:
    """From the best suggestion's probability for each of the latest commits, oldest first.

    Where files are tightly coupled, even finished work often looks unfinished, and one fixed threshold would cry wolf.
    """
    lowest, false_alarms = EAGERNESS[eagerness]
    loudest = sorted(finished[-WINDOW:], reverse=True)
    return max([lowest, *loudest[int(len(loudest) * false_alarms) :]])
