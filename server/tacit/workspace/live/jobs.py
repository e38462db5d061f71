"""Background work on the event loop: it runs when asked, reports progress, and survives its own failures."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from tacit.common.errors import Cancelled, TacitError
from tacit.common.progress import Progress
from tacit.workspace.live.state import Activity

UNNOTICED_SECONDS = 0.3
"""Work that ends sooner shows no progress."""
log = logging.getLogger(__name__)


class Job:
    """Never runs twice at once, and requests that wait together are one run.

    `work` gets a progress callback that any thread may call. `on_change` hears of a new `activity` or `problem`.
    """

    def __init__(self, name: str, work: Callable[[Progress], Awaitable[None]], on_change: Callable[[], None]) -> None:
        self.activity: Activity | None = None
        self.problem: str | None = None
        """Why the last run failed."""
        self._name, self._work, self._on_change = name, work, on_change
        self._loop = asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._due = asyncio.Event()
        self._running: object = None
        """Stands for the present run, until that ends or is cancelled."""
        self._run_ended = asyncio.Event()
        self._started = self._ended = 0
        self._task = self._loop.create_task(self._serve())

    def request(self, delay: float = 0) -> None:
        """To start within `delay`, or after the present run. A later request never puts off an earlier one."""
        if delay <= 0:
            self._due.set()
        elif not self._timer or self._loop.time() + delay < self._timer.when():
            self._stop_timer()
            self._timer = self._loop.call_later(delay, self._due.set)

    async def finished(self) -> None:
        """Waits for the present run, and for the next if that is due already."""
        last = self._started + self._due.is_set()
        while self._ended < last and not self._task.done():
            await self._run_ended.wait()
        if self._task.done() or self._task.cancelling():
            raise TacitError("this folder has been closed")

    async def run(self) -> None:
        self.request()
        await self.finished()

    def cancel(self) -> None:
        """The present run ends at its next report of progress."""
        self._running = None

    def close(self) -> None:
        self.cancel()
        self._stop_timer()
        self._task.add_done_callback(lambda _: self._wake_waiting())
        self._task.cancel()

    async def _serve(self) -> None:
        while await self._due.wait():
            self._due.clear()
            self._stop_timer()
            self._started += 1
            await self._attempt()
            self._ended, self._running, self.activity = self._started, None, None
            self._on_change()
            self._wake_waiting()

    async def _attempt(self) -> None:
        started, shown = time.monotonic(), None
        self._running = run = object()

        def progress(stage: str, done: int, total: int) -> None:
            nonlocal shown
            if self._running is not run:
                raise Cancelled
            activity = Activity(stage, min(100 * done // max(total, 1), 100))
            if activity != shown and time.monotonic() - started > UNNOTICED_SECONDS:
                shown = activity
                self._loop.call_soon_threadsafe(self._show, run, activity)

        try:
            await self._work(progress)
            self.problem = None
        except Cancelled:
            log.info("%s was cancelled", self._name)
        except TacitError as error:
            self.problem = str(error)
        except Exception as error:
            log.exception("%s failed", self._name)
            self.problem = f"{self._name} failed with {type(error).__name__}; the server's log has the details"
        log.debug("%s took %.0f ms", self._name, 1000 * (time.monotonic() - started))

    def _show(self, run: object, activity: Activity) -> None:
        if self._running is run:
            self.activity = activity
            self._on_change()

    def _stop_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = None

    def _wake_waiting(self) -> None:
        self._run_ended.set()
        self._run_ended.clear()
