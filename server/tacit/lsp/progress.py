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
    """Follows `current` until it is None."""
    token = str(uuid.uuid4())
    progress = server.work_done_progress
    try:
        await progress.create_async(token)
    except JsonRpcException:
        return
    progress.tokens[token].add_done_callback(lambda _: cancel())
    shown = current()
    begin = types.WorkDoneProgressBegin(
        title="Tacit", message=shown.stage if shown else None, percentage=0, cancellable=True
    )
    progress.begin(token, begin)
    while activity := current():
        if activity != shown:
            shown = activity
            report = types.WorkDoneProgressReport(message=activity.stage, percentage=activity.percentage)
            progress.report(token, report)
        await asyncio.sleep(_SECONDS_BETWEEN_REPORTS)
    progress.end(token, types.WorkDoneProgressEnd())
