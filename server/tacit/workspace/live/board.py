"""Where background threads post their results, their progress and their failures."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from tacit.common.errors import Cancelled, TacitError
from tacit.common.progress import Progress
from tacit.workspace.live.memory import map_large_blocks, release_freed_memory
from tacit.workspace.live.state import Activity, State

UNNOTICED_SECONDS = 0.3
"""Work that ends sooner shows no progress."""
log = logging.getLogger(__name__)


class Board:
    def __init__(self, on_change: Callable[[], object]) -> None:
        map_large_blocks()
        self.state = State()
        self.closed = False
        self._on_change = on_change
        self._lock = threading.RLock()
        self._activities: dict[str, Activity] = {}
        self._problems: dict[str, Sequence[str]] = {}
        self._cancellations = 0

    def post(self, **fields: Any) -> None:
        with self._lock:
            if any(getattr(self.state, name) != value for name, value in fields.items()):
                self.state = replace(self.state, **fields)
                self._on_change()

    def complain(self, task: str, problems: Sequence[str]) -> None:
        """Replaces what this task last complained of."""
        with self._lock:
            self._problems[task] = problems
            self.post(problems=tuple(dict.fromkeys(each for found in self._problems.values() for each in found)))

    def problems_of(self, task: str) -> Sequence[str]:
        return self._problems.get(task, ())

    def cancel(self) -> None:
        """Ends each running task at its next step."""
        self._cancellations += 1

    @contextmanager
    def task(self, name: str, shown: bool = True) -> Iterator[Progress]:
        """Whatever the block raises ends here, as a problem that stands until the task next succeeds."""
        started, cancellations = time.monotonic(), self._cancellations

        def progress(stage: str, done: int, total: int) -> None:
            if self.closed or cancellations != self._cancellations:
                raise Cancelled
            if shown and time.monotonic() - started > UNNOTICED_SECONDS:
                self._show(name, Activity(stage, min(100 * done // max(total, 1), 100)))

        try:
            yield progress
            self.complain(name, ())
        except Cancelled:
            log.info("%s was cancelled", name)
        except TacitError as error:
            self.complain(name, [str(error)])
        except Exception as error:
            log.exception("%s failed", name)
            self.complain(name, [f"{name} failed with {type(error).__name__}; the server's log has the details"])
        finally:
            if time.monotonic() - started > UNNOTICED_SECONDS:
                release_freed_memory()
            self._show(name, None)

    def _show(self, task: str, activity: Activity | None) -> None:
        with self._lock:
            if activity:
                self._activities[task] = activity
            else:
                self._activities.pop(task, None)
            self.post(activity=next(iter(self._activities.values()), None))
