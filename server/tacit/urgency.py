"""Lets an answer that someone waits for have the interpreter to itself.

NumPy gives up the interpreter lock in most calls, and must queue for it again. Beside one busy thread, an answer made
of a thousand small calls takes many times longer, so background work stops at `give_way` until it is out.
"""

import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
LONGEST_PAUSE_SECONDS = 0.1
LINGER_SECONDS = 0.008
"""A save passes from thread to thread. Work that resumed in a gap could hold the lock for a whole parse."""
_urgent: set[threading.Thread] = set()
_calm = threading.Condition()
_calm_from = 0.0


@contextmanager
def urgently() -> Iterator[None]:
    global _calm_from
    _urgent.add(threading.current_thread())
    try:
        yield
    finally:
        with _calm:
            _calm_from = time.monotonic() + LINGER_SECONDS
            _urgent.discard(threading.current_thread())
            _calm.notify_all()


def give_way() -> None:
    """For the loops of long work. The main thread, which answers requests, never waits."""
    now = time.monotonic()
    if (_urgent or now < _calm_from) and threading.current_thread() not in (threading.main_thread(), *_urgent):
        latest = now + LONGEST_PAUSE_SECONDS
        with _calm:
            while (left := (latest if _urgent else min(latest, _calm_from)) - time.monotonic()) > 0:
                _calm.wait(left)


def politely(items: Iterable[Item]) -> Iterator[Item]:
    """For a loop over every file, whose steps are too small to give way one by one."""
    remaining = iter(items)
    while some := list(islice(remaining, 500)):
        give_way()
        yield from some
