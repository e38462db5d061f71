"""Repairs to pygls's protocol handling."""

import logging
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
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
