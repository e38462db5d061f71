"""Decides whether files that other programs write are worth asking git about."""

import asyncio
import time
from collections.abc import Callable, Collection
from contextlib import suppress

from tacit.common.errors import TacitError
from tacit.common.progress import Progress
from tacit.git.ignored import ignored_paths, is_under
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.suggestions import LiveSuggestions

REST_FACTOR, LONGEST_REST_SECONDS = 20, 3
"""However much is written, git then rests this many times as long as it ran."""


class Writes:
    def __init__(self, scan: Job, suggestions: Callable[[], LiveSuggestions | None]) -> None:
        self.job = Job("reading ignore rules", self._sort, lambda: None)
        self.ignored: frozenset[str] = frozenset()
        """As git last listed them. Empty it when they may have changed."""
        self._scan, self._suggestions = scan, suggestions
        self._paths: set[str] = set()
        self._rested_at = 0.0

    def add(self, paths: Collection[str] | None) -> None:
        """None stands for too many to list."""
        rest, live = self._rested_at - time.monotonic(), self._suggestions()
        if paths is None:
            return self._scan.request(rest)
        strays = live.change.strays if live and live.change else ()
        self._paths.update(path for path in paths if path not in strays and not is_under(path, self.ignored))
        return self.job.request(rest) if self._paths else None

    def git_ran(self, since: float) -> None:
        now = time.monotonic()
        self._rested_at = now + min(REST_FACTOR * (now - since), LONGEST_REST_SECONDS)

    async def _sort(self, progress: Progress) -> None:
        """Git is asked what it ignores only when an unknown path appears, so an ignored log costs nothing."""
        paths, self._paths, live = self._paths, set(), self._suggestions()
        tree = live.snapshot.history.tree if live and live.snapshot else {}
        if live and live.change and any(path not in tree and path not in live.change.files for path in paths):
            started = time.monotonic()
            with suppress(TacitError):  # The scan will tell.
                self.ignored = await asyncio.to_thread(ignored_paths, live.workspace.repository)
            self.git_ran(started)
        if not all(is_under(path, self.ignored) for path in paths):
            self._scan.request()
