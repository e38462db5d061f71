"""Where we depart from pygls's handling of messages."""

import asyncio
import json
import logging
import threading
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.io_ import StdoutWriter
from pygls.lsp.server import LanguageServer
from pygls.protocol import LanguageServerProtocol


def _is_a_fault(record: logging.LogRecord) -> bool:
    """pygls warns of each late cancellation, and logs a traceback for each error that we answer with on purpose."""
    return record.levelno >= logging.ERROR and not (
        record.exc_info and isinstance(record.exc_info[1], JsonRpcException)
    )


logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_a_fault)


class Protocol(LanguageServerProtocol):
    def structure_message(self, data: dict[str, Any]) -> Any:
        """A request with malformed parameters gets an error, where pygls would leave the client waiting."""
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                self._send_response(data["id"], error=error.to_response_error())
            raise

    def handle_message(self, message: Any) -> None:
        method = getattr(message, "method", None)
        too_early = self._workspace is None and method != types.INITIALIZE
        if method not in (None, types.EXIT) and (too_early or self._shutdown):
            if hasattr(message, "id"):
                code = types.ErrorCodes.ServerNotInitialized if too_early else types.ErrorCodes.InvalidRequest
                self._send_response(
                    message.id, error=types.ResponseError(code=code, message="the server is not running")
                )
            return
        super().handle_message(message)
        # pygls keeps the future of every notification, so memory would grow with each keystroke.
        for finished in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[finished]


class Server(LanguageServer):
    def report_server_error(self, error: Exception, source: object) -> None:
        """To the log, where pygls would raise a message box for each."""
        logging.getLogger(__name__).error("%s", error)

    async def converse(self, requests: BinaryIO, replies: BinaryIO) -> None:
        """Until the input ends. pygls's own reader crosses threads six times a message, and minds a header's case."""
        loop, ended = asyncio.get_running_loop(), asyncio.Event()

        def read() -> None:
            try:
                length = 0
                for header in requests:
                    name, _, value = header.lower().partition(b":")
                    if name == b"content-length":
                        length = int(value)
                    elif length and header.isspace():
                        loop.call_soon_threadsafe(self._handle, requests.read(length))
                        length = 0
            except (OSError, ValueError, MemoryError) as error:
                logging.getLogger(__name__).error("the editor's message cannot be read: %r", error)
            finally:
                loop.call_soon_threadsafe(ended.set)

        self.protocol.set_writer(StdoutWriter(replies))
        threading.Thread(target=read, name="input", daemon=True).start()
        await ended.wait()

    def _handle(self, body: bytes) -> None:
        try:
            self.protocol.handle_message(self.protocol.structure_message(json.loads(body)))
        except Exception as error:
            self.report_server_error(error, JsonRpcException)
