"""Starts the server on standard input and output."""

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
    # A request crosses threads several times, and each crossing waits this long for a busy background thread.
    sys.setswitchinterval(0.0005)

    # The protocol's types are many objects that live for ever, so looking among them for garbage is wasted time.
    gc.disable()
    from tacit.lsp.ending import end
    from tacit.lsp.features import create_server

    server = create_server()
    gc.freeze()
    gc.enable()
    server.start_io(*pipes)
    end(1)


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """So that a stray print cannot enter the protocol, and a child cannot read from it."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes
