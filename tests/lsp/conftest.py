import asyncio
import codecs
import copy
import shutil

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities, make_test_lsp_client

from coupled import HALF_DONE, PARSER, write_history
from scripted import TACIT, ScriptedRepository
from tacit.lsp.uris import to_path
from textedits import edited

PATIENCE = 90


class Editor:
    """Plays a user in front of the real server process."""

    def __init__(self, client, root):
        self.client = client
        self.root = root
        self.published = []
        self.registered = []
        self.refreshes = 0
        self.applied = []
        self.version = 0
        self.buffers = {}

    def uri(self, path=""):
        return (self.root / path).as_uri()

    def document(self, path):
        return types.TextDocumentIdentifier(self.uri(path))

    def open(self, path, text=None):
        text = self.buffers[path] = (self.root / path).read_bytes().decode("utf-8-sig") if text is None else text
        item = types.TextDocumentItem(uri=self.uri(path), language_id="plaintext", version=0, text=text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def type(self, path, text):
        self.version += 1
        self.buffers[path] = text
        identifier = types.VersionedTextDocumentIdentifier(uri=self.uri(path), version=self.version)
        change = types.TextDocumentContentChangeWholeDocument(text)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(identifier, [change]))

    def save(self, path, text, announce=lambda: None):
        if path not in self.buffers:
            self.open(path)
        self.type(path, text)
        announce()
        (self.root / path).write_bytes(text.encode())
        self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(path)))

    def save_all(self):
        for path, text in self.buffers.items():
            had_bom = (self.root / path).read_bytes().startswith(codecs.BOM_UTF8)
            (self.root / path).write_bytes(text.encode("utf-8-sig" if had_bom else "utf-8"))
            self.client.text_document_did_save(types.DidSaveTextDocumentParams(self.document(path)))

    def apply(self, edit):
        self.applied.append(edit)
        for change in edit.document_changes:
            path = to_path(change.text_document.uri).relative_to(self.root).as_posix()
            if path not in self.buffers:
                self.open(path)
            self.type(path, edited(self.buffers[path], change.edits))
        return types.ApplyWorkspaceEditResult(applied=True)

    def configure(self, **settings):
        self.client.set_configuration(settings, section="tacit")
        self.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))

    async def until(self, look):
        async with asyncio.timeout(PATIENCE):
            while not (found := await seen if asyncio.iscoroutine(seen := look()) else seen):
                await asyncio.sleep(0.02)
        return found

    def diagnostics(self, path=PARSER):
        return self.client.diagnostics.get(self.uri(path), ())

    async def alert(self, path=PARSER):
        """Make half of the usual change, and wait to be told."""
        self.save(path, HALF_DONE)
        (diagnostic,) = await self.until(lambda: self.diagnostics(path))
        return diagnostic

    async def silence(self, path=PARSER):
        await self.until(lambda: not self.diagnostics(path))

    async def lenses(self, path):
        return await _soon(self.client.text_document_code_lens_async(types.CodeLensParams(self.document(path))))

    async def hover(self, path, row, column):
        request = types.HoverParams(self.document(path), types.Position(row, column))
        return await _soon(self.client.text_document_hover_async(request))

    async def actions(self, path, row, **context):
        position = types.Position(row, 0)
        request = types.CodeActionParams(
            self.document(path), types.Range(position, position), types.CodeActionContext([], **context)
        )
        return await _soon(self.client.text_document_code_action_async(request))

    async def choose(self, path, row, title):
        (action,) = [action for action in await self.actions(path, row) if action.title.startswith(title)]
        await self.run(action.command.command, *action.command.arguments)

    async def run(self, command, *arguments):
        request = types.ExecuteCommandParams(command=command, arguments=list(arguments))
        return await _soon(self.client.workspace_execute_command_async(request))

    async def suggested(self):
        return [each["path"] for each in (await self.run("tacit.listSuggestions", self.uri()))["suggestions"]]

    async def alerts(self):
        """The ids of the findings that alert."""
        findings = (await self.run("tacit.listSuggestions", self.uri()))["findings"]
        return [each["id"] for each in findings if each["alert"]]

    async def shown(self):
        await self.until(lambda: self.client.shown_documents)
        return self.client.shown_documents.pop()


async def _soon(answer):
    return await asyncio.wait_for(answer, PATIENCE)


@pytest.fixture
async def start():
    """Starts a server on some folders, and checks at the end that it exits in good order."""
    clients = []

    async def start(root, *others, profile="visual_studio_code", encoding="utf-16", adapt=lambda capabilities: None):
        client = make_test_lsp_client()
        editor = Editor(client, root)
        record = client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS]

        def published(params):
            editor.published.append(params)
            record(params)

        def register(params):
            editor.registered += [each.method for each in params.registrations]

        def refresh(params):
            editor.refreshes += 1

        client.protocol.fm.features[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = published
        # lsprotocol takes any code action that has a command for a bare Command.
        client.protocol._converter.register_structure_hook(
            types.Command | types.CodeAction,
            lambda action, _: client.protocol._converter.structure(action, types.CodeAction),
        )
        client.feature(types.WORKSPACE_CODE_LENS_REFRESH)(refresh)
        client.feature(types.WORKSPACE_APPLY_EDIT)(lambda params: editor.apply(params.edit))
        client.feature(types.CLIENT_REGISTER_CAPABILITY)(register)
        await ClientServerConfig([TACIT, "serve", "--stdio"], lambda: client).start()
        clients.append(client)
        capabilities = copy.deepcopy(client_capabilities(profile))
        capabilities.general = capabilities.general or types.GeneralClientCapabilities()
        capabilities.general.position_encodings = [encoding]
        adapt(capabilities)
        folders = [types.WorkspaceFolder(folder.as_uri(), folder.name) for folder in (root, *others)]
        request = types.InitializeParams(capabilities=capabilities, workspace_folders=folders)
        editor.capabilities = (await _soon(client.initialize_session(request))).capabilities
        return editor

    yield start
    for client in clients:
        await _soon(client.shutdown_session())
        await client.stop()
        assert client._server.returncode == 0


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    return write_history(ScriptedRepository(tmp_path_factory.mktemp("coupled")))


@pytest.fixture
def project(original, tmp_path):
    shutil.copytree(original.root, tmp_path / "coupled")
    return ScriptedRepository(tmp_path / "coupled", init=False)


@pytest.fixture
async def editor(start, project):
    return await start(project.root)
