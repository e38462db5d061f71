"""Starts the server on standard input and output."""

import logging
import os
import sys
from typing import BinaryIO, NoReturn

from pygls.exceptions import JsonRpcException

from tacit.lsp.ending import end
from tacit.lsp.features import create_server


def serve() -> NoReturn:
    pipes = _take_pipes()
    logging.basicConfig(level=logging.WARNING, format="%(name)s: %(message)s")
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)
    # A request crosses threads several times, and each crossing waits this long for a busy background thread.
    sys.setswitchinterval(0.0005)
    create_server().start_io(*pipes)
    end(1)


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls warns of each late cancellation, and logs a traceback for each error that we answer with on purpose."""
    return record.levelno >= logging.ERROR and not (
        record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    )


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """So that a stray print cannot enter the protocol, and a child cannot read from it."""
    pipes = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return pipes
