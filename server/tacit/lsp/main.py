"""Starts the server on standard input and output."""

import asyncio
import faulthandler
import gc
import logging
import os
import sys
from typing import BinaryIO, NoReturn


def serve() -> NoReturn:
    pipes = _take_pipes()
    faulthandler.enable()
    logging.basicConfig(level=logging.WARNING, format="%(name)s: %(message)s")
    # After each system call, a request waits this long for a busy background thread to give way.
    sys.setswitchinterval(0.0003)

    # The protocol's types are many objects that live for ever, so looking among them for garbage is wasted time.
    gc.disable()
    from tacit.lsp.ending import end
    from tacit.lsp.features import create_server

    server = create_server()
    gc.freeze()
    # A full collection walks both models and stalls every thread, and next to nothing here forms cycles.
    gc.set_threshold(10_000, 20, 50)
    gc.enable()
    try:
        asyncio.new_event_loop().run_until_complete(server.converse(*pipes))
    except Exception as error:
        logging.error("the connection broke: %r", error)
    finally:
        end(1)


def _take_pipes() -> tuple[int, BinaryIO]:
    """So that a stray print cannot enter the protocol, and a child cannot read from it."""
    pipes = os.dup(0), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes
