"""Lets an answer that someone waits for have the interpreter to itself.

NumPy gives up the interpreter lock in most calls, and must queue for it again. Beside one busy thread, an answer made
of a thousand small calls takes many times longer, so background work stops at `give_way` until it is out.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

LONGEST_PAUSE_SECONDS = 0.1
_urgent: set[threading.Thread] = set()
_calm = threading.Condition()


@contextmanager
def urgently() -> Iterator[None]:
    _urgent.add(threading.current_thread())
    try:
        yield
    finally:
        with _calm:
            _urgent.discard(threading.current_thread())
            _calm.notify_all()


def give_way() -> None:
    """For the loops of long work. The main thread, which answers requests, never waits."""
    if _urgent and threading.current_thread() not in (threading.main_thread(), *_urgent):
        with _calm:
            _calm.wait_for(lambda: not _urgent, LONGEST_PAUSE_SECONDS)
