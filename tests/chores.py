"""Tasks for the worker's tests, in a module that its process can import."""

import os
import time

from tacit.common.errors import TacitError


def identify(progress, send):
    print("not for the pipe")
    send((os.getpid(), os.nice(0)))


def die_while_absent(progress, send, file):
    if not file.exists():
        if file.parent.exists():
            file.touch()
        os._exit(3)
    send("done")


def refuse(progress, send):
    raise TacitError("no such thing")


def run_for_ever(progress, send):
    while True:
        progress("Working", 0, 1)
        time.sleep(0.01)
