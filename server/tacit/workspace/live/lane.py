"""A thread that runs jobs one at a time, where asking twice for the same job runs it once."""

import os
import sys
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

Result = TypeVar("Result")
Job = Callable[[], object]


class Lane:
    def __init__(self, name: str, niceness: int = 0) -> None:
        self._niceness = niceness
        self._jobs: dict[Hashable, tuple[float, Job]] = {}
        self._wake = threading.Condition()
        self._closed = False
        threading.Thread(target=self._run, name=name, daemon=True).start()

    def schedule(self, key: Hashable, job: Job, delay: float = 0) -> None:
        """Replaces a waiting job of the same key, and starts its delay again. The job must not raise."""
        with self._wake:
            self._jobs[key] = (time.monotonic() + delay, job)
            self._wake.notify()

    def ask(self, question: Callable[[], Result]) -> Future[Result]:
        """Runs after the jobs that are already due."""
        future: Future[Result] = Future()

        def answer() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(question())
                except Exception as error:
                    future.set_exception(error)

        self.schedule(future, answer)
        return future

    def close(self) -> None:
        """The thread ends once no job is due."""
        with self._wake:
            self._closed = True
            self._wake.notify()

    def _run(self) -> None:
        # Only on Linux is a thread's priority its own. The git processes that it starts inherit it.
        if self._niceness and sys.platform == "linux":
            with suppress(OSError):
                os.nice(self._niceness)
        while job := self._next():
            job()

    def _next(self) -> Job | None:
        with self._wake:
            while True:
                key = min(self._jobs, key=lambda key: self._jobs[key][0], default=None)
                wait = None if key is None else self._jobs[key][0] - time.monotonic()
                if wait is not None and wait <= 0:
                    return self._jobs.pop(key)[1]
                if self._closed:
                    return None
                self._wake.wait(wait)
