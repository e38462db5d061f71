"""Three repairs to pygls's protocol handling."""

from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol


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
        if self._shutdown and hasattr(message, "id") and hasattr(message, "method"):
            refusal = types.ResponseError(code=types.ErrorCodes.InvalidRequest, message="the server has shut down")
            self._send_response(message.id, error=refusal)
            return
        super().handle_message(message)
        # pygls keeps the future of every notification, so memory would grow with each keystroke.
        for finished in [key for key, future in self._request_futures.items() if future.done()]:
            del self._request_futures[finished]
