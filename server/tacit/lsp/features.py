"""Connects each LSP message to the code that handles it."""

import inspect
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams

from tacit import __version__
from tacit.common import escape
from tacit.common.errors import TacitError
from tacit.lsp.actions import actions
from tacit.lsp.commands import COMMANDS, Command
from tacit.lsp.editor import Editor
from tacit.lsp.ending import end, end_with_editor
from tacit.lsp.hovers import hover
from tacit.lsp.lenses import hints, lenses
from tacit.lsp.pages import remove_pages
from tacit.lsp.plain import plain_text
from tacit.lsp.protocol import Protocol, Server
from tacit.lsp.session import Session


def create_server() -> Server:
    # Whole texts, because pygls counts lines wrongly when it applies an edit.
    server = Server("tacit", __version__, types.TextDocumentSyncKind.Full, protocol_cls=Protocol)
    session = Session(Editor(server))
    _handle_life_cycle(server, session)
    _handle_documents(server, session)
    _handle_requests(server, session)
    for name, command in COMMANDS.items():
        server.command(name)(_as_handler(session, command))
    return server


def _handle_life_cycle(server: Server, session: Session) -> None:
    editor = session.editor
    exit_status = 1

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        editor.take_options(params.initialization_options)
        if editor.can("text_document.inlay_hint") and not editor.can("text_document.code_lens"):
            _handle_hints(server, session)

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        root = server.workspace.root_uri
        session.set_folders([folder.uri for folder in server.workspace.folders.values()] or ([root] if root else []))
        editor.watch_files()
        editor.watch_settings()
        end_with_editor(server.process_id)

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        session.set_folders([folder.uri for folder in server.workspace.folders.values()])

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def settings_changed(params: types.DidChangeConfigurationParams) -> None:
        editor.take_settings(params.settings)
        session.configure()

    @server.feature(types.SHUTDOWN)
    def shutdown(params: None) -> None:
        nonlocal exit_status
        exit_status = 0
        session.close_projects()
        remove_pages()  # Helix kills us soon after this.

    @server.feature(types.EXIT)
    def exit(params: None) -> None:
        end(exit_status)


def _handle_documents(server: Server, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        session.open(params.text_document.uri, params.text_document.text, params.text_document.version)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def edited(params: types.DidChangeTextDocumentParams) -> None:
        if params.content_changes:
            session.edit(params.text_document.uri, params.content_changes[-1].text, params.text_document.version)

    @server.feature(types.TEXT_DOCUMENT_WILL_SAVE)
    def saving(params: types.WillSaveTextDocumentParams) -> None:
        if document := session.document(params.text_document.uri):
            document.autosaving = params.reason == types.TextDocumentSaveReason.AfterDelay

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        session.save(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        session.close(params.text_document.uri)

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def written(params: types.DidChangeWatchedFilesParams) -> None:
        session.written([change.uri for change in params.changes])


def _handle_requests(server: Server, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    def code_lens(params: types.CodeLensParams) -> list[types.CodeLens]:
        document = session.document(params.text_document.uri)
        if document is None:
            return []
        found = lenses(document)
        session.publishers[document.project].served(document.uri, found)
        return found

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hovered(params: types.HoverParams) -> types.Hover | None:
        document = session.document(params.text_document.uri)
        found = hover(document, params.position, session.editor) if document else None
        contents = found and found.contents
        if isinstance(contents, types.MarkupContent) and contents.kind == types.MarkupKind.PlainText:
            contents.value = plain_text(contents.value)
        return found

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=[types.CodeActionKind.QuickFix])
    )
    def code_action(params: types.CodeActionParams) -> list[types.CodeAction] | list[types.Command]:
        document = session.document(params.text_document.uri)
        found = actions(document, params.range, params.context) if document else []
        if session.editor.can("text_document.code_action.code_action_literal_support"):
            return found
        return [action.command for action in found if action.command]


def _handle_hints(server: Server, session: Session) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    def inlay_hint(params: types.InlayHintParams) -> list[types.InlayHint]:
        document = session.document(params.text_document.uri)
        return hints(document, params.range) if document else []


def _as_handler(session: Session, command: Command) -> Command:
    async def handler(*arguments: Any) -> Any:
        try:
            inspect.signature(command).bind(session, *arguments)
        except TypeError as error:
            raise JsonRpcInvalidParams(str(error)) from None
        try:
            return await command(session, *arguments)
        except TacitError as error:
            raise JsonRpcException(escape.editor_label(str(error)), types.LSPErrorCodes.RequestFailed) from None

    return handler
