"""The one process that does a server's heavy work, at low priority. Both ends of its pipes are here.

It holds nothing that it could not load again, so it starts when needed and ends when idle, or with its input.
"""

from __future__ import annotations

import asyncio
import itertools
import logging
import os
import pickle
import struct
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from tacit.common.errors import Cancelled, TacitError
from tacit.common.pipes import take_pipes
from tacit.common.progress import Progress, silent
from tacit.workspace.live.memory import release_freed_memory

IDLE_SECONDS = 60
HEAVY_SECONDS = 5
"""Of CPU time. After such a task the process ends at once, since nothing else gives back all of its memory."""
_SECONDS_BETWEEN_REPORTS = 0.1
_LENGTH = struct.Struct("<Q")
log = logging.getLogger(__name__)

Send = Callable[[Any], object]
Task = Callable[..., None]
"""A module's function. It takes a `Progress`, a `Send` for its results, and then the caller's arguments."""


class Worker:
    """The server's end, used on its event loop."""

    def __init__(self) -> None:
        # Opening a repository takes git's variables out of our own environment.
        self._environment = dict(os.environ)
        self._process: asyncio.subprocess.Process | None = None
        self._starting = asyncio.Lock()
        self._listeners: set[asyncio.Task[None]] = set()
        self._calls: dict[int, asyncio.Queue[tuple[str, Any]]] = {}
        self._numbers = itertools.count()
        self._idle: asyncio.TimerHandle | None = None
        self._spent = False

    async def call(self, task: Task, *arguments: object, progress: Progress = silent, receive: Send = id) -> None:
        """Runs the task beside any others, and once more if the process dies under it."""
        for _ in range(2):
            kind, value = await self._exchange(task, arguments, progress, receive)
            if kind == "raised":
                raise value
            if kind == "returned":
                self._spent |= value > HEAVY_SECONDS
                return self.stop() if self._spent else None
            log.warning("the worker process ended with status %s", value)
        raise TacitError(f"the worker process keeps ending with status {value}; it may be short of memory")

    def notify(self, task: Task, *arguments: object) -> None:
        """Runs the task if there is a process, and waits for nothing."""
        self._send(next(self._numbers), task, arguments)

    async def _exchange(self, task: Task, arguments: object, progress: Progress, receive: Send) -> tuple[str, Any]:
        if self._idle:
            self._idle.cancel()
        async with self._starting:
            self._process = self._process or await self._start()
        number = next(self._numbers)
        messages = self._calls[number] = asyncio.Queue()
        self._send(number, task, arguments)
        try:
            while True:
                kind, value = await messages.get()
                if kind == "result":
                    receive(value)
                elif kind != "progress":
                    return kind, value
                else:
                    try:
                        progress(*value)
                    except Cancelled:
                        self._send(number, None, ())
        finally:
            self._send(number, None, ())
            del self._calls[number]
            if not self._calls:
                self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, self.stop)

    def stop(self) -> None:
        """Unless it has work."""
        if self._process and self._process.stdin and not self._calls:
            self._process.stdin.close()
            self._process, self._spent = None, False

    def _send(self, number: int, task: Task | None, arguments: object) -> None:
        """No task cancels the call of that number."""
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(pickle.dumps((number, task, arguments)))

    async def _start(self) -> asyncio.subprocess.Process:
        # Without -P, Python would import from the working directory, which is the user's project.
        command = [sys.executable, "-P", "-X", "utf8", "-c", f"import {__name__} as worker; worker.serve()"]
        pipe = asyncio.subprocess.PIPE
        process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, env=self._environment)
        log.info("the worker process is %d", process.pid)
        self._listeners.add(listener := asyncio.create_task(self._listen(process)))
        listener.add_done_callback(self._listeners.discard)
        return process

    async def _listen(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdout
        try:
            while True:
                (length,) = _LENGTH.unpack(await process.stdout.readexactly(_LENGTH.size))
                number, kind, value = await asyncio.to_thread(pickle.loads, await process.stdout.readexactly(length))
                if number in self._calls:
                    self._calls[number].put_nowait((kind, value))
                del value
        except asyncio.IncompleteReadError:
            pass
        except Exception:
            log.exception("the worker's message could not be read")
            process.kill()
        status = await process.wait()
        if process is self._process:
            self._process = None
            for messages in self._calls.values():
                messages.put_nowait(("died", status))


def serve() -> None:
    """The worker's end. Each task has a thread, so that one folder's long fit does not hold up another's history."""
    requests, replies = take_pipes()
    _lower_priority()
    logging.basicConfig(format="worker: %(message)s")
    running: set[int] = set()
    writing = threading.Lock()
    try:
        while True:
            number, task, arguments = pickle.load(requests)
            running.discard(number)
            if task:
                running.add(number)
                call = (number, task, arguments, running, replies, writing)
                threading.Thread(target=_run, args=call, daemon=True).start()
    except (EOFError, KeyboardInterrupt):
        os._exit(0)  # The store is safe against a sudden end, and git ends when its pipes close.


def _run(number: int, task: Task, arguments: Any, running: set[int], replies: BinaryIO, writing: Any) -> None:
    started, reported = time.process_time(), 0.0

    def tell(kind: str, value: object) -> None:
        message = pickle.dumps((number, kind, value), pickle.HIGHEST_PROTOCOL)
        with writing, suppress(OSError):
            replies.writelines([_LENGTH.pack(len(message)), message])
            replies.flush()

    def progress(stage: str, done: int, total: int) -> None:
        nonlocal reported
        if number not in running:
            raise Cancelled
        if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
            reported = time.monotonic()
            tell("progress", (stage, done, total))

    try:
        task(progress, lambda result: tell("result", result), *arguments)
        tell("returned", time.process_time() - started)
    except (Cancelled, TacitError) as error:
        tell("raised", error)
    except BaseException as error:
        log.exception("%s failed", task.__name__)
        tell("raised", TacitError(f"the worker failed with {type(error).__name__}; the server's log has the details"))
    running.discard(number)
    release_freed_memory()


def _lower_priority() -> None:
    """The threads and git processes that start later inherit it."""
    with suppress(OSError):
        if sys.platform == "win32":
            import psutil

            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        else:
            os.nice(5)
