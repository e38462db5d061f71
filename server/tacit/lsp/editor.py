"""What we say to the editor, as far as it can take it."""

import asyncio
import logging
from collections.abc import Awaitable, Mapping
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from tacit.common import escape
from tacit.lsp.pages import write_page

log = logging.getLogger(__name__)


class Editor:
    def __init__(self, server: LanguageServer) -> None:
        self.server = server
        self._initial: Mapping[str, object] = {}
        self._pushed: Mapping[str, object] = {}
        self._tasks: set[asyncio.Future[Any]] = set()

    def can(self, capability: str) -> Any:
        """The value at a dotted path, such as "window.work_done_progress", or None."""
        found: Any = self.server.client_capabilities
        for name in capability.split("."):
            found = found.get(name) if isinstance(found, dict) else getattr(found, name, None)
        return found

    def spawn(self, work: Awaitable[Any]) -> asyncio.Future[Any]:
        """For what nobody awaits, which asyncio would otherwise be free to collect."""
        task = asyncio.ensure_future(work)
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.server.window_show_message(types.ShowMessageParams(type=kind, message=escape.editor_label(message)))

    async def show(self, uri: str, row: int) -> None:
        # Helix can do this without saying so, so we ask regardless.
        position = types.Position(line=row, character=0)
        request = types.ShowDocumentParams(
            uri=uri, take_focus=True, selection=types.Range(start=position, end=position)
        )
        try:
            shown = (await self.server.window_show_document_async(request)).success
        except JsonRpcException:
            shown = False
        if not shown:
            self.tell(f"See {uri}, line {row + 1}")

    async def show_page(self, name: str, markdown: str) -> None:
        await self.show(write_page(name, markdown + "\n").as_uri(), 0)

    def refresh_lenses(self) -> None:
        if self.can("workspace.code_lens.refresh_support"):
            self.spawn(self.server.workspace_code_lens_refresh_async(None))
        elif self.can("workspace.inlay_hint.refresh_support") and not self.can("text_document.code_lens"):
            self.spawn(self.server.workspace_inlay_hint_refresh_async(None))

    def watch_files(self) -> None:
        """Where the editor offers it, we hear of files that other programs write."""
        if self.can("workspace.did_change_watched_files.dynamic_registration"):
            options = types.DidChangeWatchedFilesRegistrationOptions(
                watchers=[types.FileSystemWatcher(glob_pattern="**/*")]
            )
            self._register(types.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)

    def watch_settings(self) -> None:
        """An editor that is asked for its settings need only say that they changed to a server that registered."""
        if self.can("workspace.did_change_configuration.dynamic_registration"):
            self._register(types.WORKSPACE_DID_CHANGE_CONFIGURATION)

    def take_options(self, sent: object) -> None:
        """Those of `initialize`, which later settings override one by one."""
        self._initial = _own_section(sent) or {}

    def take_settings(self, sent: object) -> None:
        if (own := _own_section(sent)) is not None:
            self._pushed = own

    async def settings_for(self, folder: str) -> Mapping[str, object]:
        if self.can("workspace.configuration"):
            request = types.ConfigurationParams(items=[types.ConfigurationItem(scope_uri=folder, section="tacit")])
            try:
                answers = await self.server.workspace_configuration_async(request)
            except JsonRpcException as error:
                log.info("the editor gave no settings: %s", error)
            else:
                if answers and isinstance(answers[0], dict):
                    return {**self._initial, **answers[0]}
        return {**self._initial, **self._pushed}

    def _register(self, method: str, options: object = None) -> None:
        registration = types.Registration(id=method, method=method, register_options=options)
        self.spawn(self.server.client_register_capability_async(types.RegistrationParams(registrations=[registration])))

    def _finished(self, task: asyncio.Future[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and task.exception():
            log.warning("a background exchange with the editor failed", exc_info=task.exception())


def _own_section(sent: object) -> Mapping[str, object] | None:
    """Some editors nest each server's settings under its name, and some send ours bare. None of ours is a table."""
    if not isinstance(sent, dict):
        return None
    if "tacit" in sent:
        return sent["tacit"] if isinstance(sent["tacit"], dict) else {}
    return {key: value for key, value in sent.items() if not isinstance(value, dict) and "." not in key} or None
