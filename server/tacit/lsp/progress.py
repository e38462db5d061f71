"""Background work as the editor's progress indicator."""

import asyncio
import uuid
from collections.abc import Callable

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from tacit.workspace.live.state import Activity

_SECONDS_BETWEEN_REPORTS = 0.1


async def show_progress(
    server: LanguageServer, current: Callable[[], Activity | None], cancel: Callable[[], None]
) -> None:
    """Follows `current` until it is None. Each stage has its own indicator, since a percentage may only rise."""
    progress = server.work_done_progress
    while shown := current():
        token = str(uuid.uuid4())
        try:
            await progress.create_async(token)
        except JsonRpcException:
            return
        progress.tokens[token].add_done_callback(lambda _: cancel())
        begin = types.WorkDoneProgressBegin(
            title="Tacit", message=shown.stage, percentage=shown.percentage, cancellable=True
        )
        progress.begin(token, begin)
        while (now := current()) and now.stage == shown.stage:
            if now.percentage > shown.percentage:
                shown = now
                progress.report(token, types.WorkDoneProgressReport(message=now.stage, percentage=now.percentage))
            await asyncio.sleep(_SECONDS_BETWEEN_REPORTS)
        progress.end(token, types.WorkDoneProgressEnd())
