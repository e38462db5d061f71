"""Starts the server on standard input and output."""

import asyncio
import faulthandler
import gc
import logging
from typing import NoReturn

from tacit.common.pipes import take_pipes


def serve(log_level: str) -> NoReturn:
    pipes = take_pipes()
    faulthandler.enable()
    # Only our own level is raised, since pygls would log the text of every open file.
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    logging.getLogger("tacit").setLevel(log_level.upper())

    # The protocol's types are many objects that live for ever, so looking among them for garbage is wasted time.
    gc.disable()
    from tacit.lsp.ending import end
    from tacit.lsp.features import create_server

    async def run() -> None:
        server = create_server()
        gc.freeze()
        # A full collection walks both models and stalls requests, and next to nothing here forms cycles.
        gc.set_threshold(10_000, 20, 50)
        gc.enable()
        await server.converse(*pipes)

    try:
        asyncio.new_event_loop().run_until_complete(run())
    except Exception as error:
        logging.error("the connection broke: %r", error)
    finally:
        end(1)
