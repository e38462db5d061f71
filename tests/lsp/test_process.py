import json
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from coupled import OTHER_HALF, PARSER, PRINTER
from scripted import TACIT


def send(server, header=b"Content-Length", **message):
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    server.stdin.write(b"%s: %d\r\n\r\n%s" % (header, len(body), body))
    server.stdin.flush()


def receive(server):
    headers = dict(line.strip().split(b": ") for line in iter(server.stdout.readline, b"\r\n"))
    return json.loads(server.stdout.read(int(headers[b"Content-Length"])))


@pytest.fixture
def server(project):
    with subprocess.Popen([TACIT, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=project.root) as process:
        yield process
        process.kill()


def initialize(server, project, editor=None):
    send(
        server,
        id=1,
        method="initialize",
        params={"capabilities": {}, "processId": editor, "rootUri": project.root.as_uri()},
    )
    assert receive(server)["result"]["serverInfo"]["name"] == "tacit"
    send(server, method="initialized", params={})


def test_nothing_heavy_is_imported_before_initialize():
    script = "import sys, tacit.cli.serve, tacit.lsp.main, tacit.lsp.features; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()

    assert "pygls" in loaded
    assert not {"numpy", "numba", "scipy", "git", "tree_sitter", "watchdog", "psutil", "rich"} & set(loaded)


def test_the_server_ends_with_its_input(server, project):
    initialize(server, project)
    server.stdin.close()
    assert server.wait(60) == 1


def test_the_server_ends_with_its_editor_though_the_pipe_stays_open(server, project):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        initialize(server, project, editor.pid)
        send(
            server,
            id=2,
            method="workspace/executeCommand",
            params={"command": "tacit.listSuggestions", "arguments": [project.root.as_uri()]},
        )
        assert receive(server)["id"] == 2
        children = psutil.Process(server.pid).children(recursive=True)
        editor.communicate(b"\n")

    assert server.wait(60) == 1
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in psutil.wait_procs(children, 5)[1])


def test_the_worker_alone_loads_numba_and_ends_when_the_server_is_killed(server, project):
    initialize(server, project)
    command = {"command": "tacit.listConcerns", "arguments": [project.root.as_uri()]}
    send(server, id=2, method="workspace/executeCommand", params=command)
    assert "result" in receive(server)
    process = psutil.Process(server.pid)
    (worker,) = [child for child in process.children() if "worker" in "".join(child.cmdline())]
    if sys.platform == "linux":
        assert not [each.path for each in process.memory_maps() if "llvmlite" in each.path]

    server.kill()
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):
        while worker.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)


def test_a_headers_case_and_company_do_not_matter(server):
    header = b"content-type: application/vscode-jsonrpc\r\ncontent-length"
    send(server, header, id=1, method="initialize", params={"capabilities": {}})
    assert receive(server)["id"] == 1


def test_the_log_level_can_be_raised(project):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([TACIT, "serve", "--log-level", "debug"], **pipes) as server:
        initialize(server, project)
        assert any(b"DEBUG" in line and b"reading the change" in line for line in server.stderr)


async def test_an_edit_in_a_flood_of_written_files_counts(editor, project):
    await editor.alert()
    project.write({PRINTER: OTHER_HALF})
    paths = [*(f"node_modules/{number // 9}/{number}.js" for number in range(5000)), PRINTER]
    events = [types.FileEvent(editor.uri(path), types.FileChangeType.Created) for path in paths]
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams(events))
    await editor.silence()


def test_an_early_or_malformed_request_gets_an_error(server, project):
    send(server, id=0, method="textDocument/codeLens", params={"textDocument": {"uri": "file:///a.py"}})
    assert receive(server)["error"]["code"] == types.ErrorCodes.ServerNotInitialized

    initialize(server, project)
    send(server, id=2, method="textDocument/hover", params={"position": "here"})
    assert receive(server)["error"]["code"] == types.ErrorCodes.InvalidParams


async def test_failing_requests_name_the_cause_and_end_nothing(editor):
    for arguments, cause in (
        (("tacit.dismiss", editor.uri(PARSER), editor.uri("gone.py")), "gone.py is no longer suggested"),
        (("tacit.listSuggestions", "untitled:Untitled-1"), "not a file on disk"),
        (("tacit.listPlaces", editor.uri(), 10**6), "no longer in the code"),
        (("tacit.commitFiles", editor.uri(), "--output=x"), "no such commit"),
        (("tacit.goTo",), "missing"),
    ):
        with pytest.raises(JsonRpcException, match=cause):
            await editor.run(*arguments)
    await editor.alert()


async def test_buffers_that_are_no_files_get_empty_answers(editor):
    for uri in (
        "untitled:Untitled-1",
        "file:///c%3A/Users/x.py",
        "file://host/share/x.py",
        "file://[x/a.py",
        editor.uri(".git/COMMIT_EDITMSG"),
    ):
        document = types.TextDocumentIdentifier(uri)
        editor.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "python", 0, "x"))
        )
        editor.client.text_document_did_save(types.DidSaveTextDocumentParams(document))
        assert not await editor.client.text_document_code_lens_async(types.CodeLensParams(document))
    assert editor.client.messages == []


async def test_a_missing_git_is_told_once(start, project, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    editor = await start(project.root)
    editor.save(PARSER, "")

    with pytest.raises(JsonRpcException, match="git is not installed"):
        await editor.suggested()
    await editor.until(lambda: editor.client.messages)
    assert [message.message for message in editor.client.messages] == ["Tacit: git is not installed, or not on PATH"]


async def test_a_rebuild_gives_the_same_answer(editor):
    await editor.alert()
    before = await editor.suggested()
    await editor.run("tacit.reindex", editor.uri())
    assert await editor.suggested() == before
