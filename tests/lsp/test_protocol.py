"""What editors other than VS Code and Neovim send and expect."""

import asyncio
from types import SimpleNamespace

import pytest
from lsprotocol import types
from pygls.progress import Progress

from coupled import PARSER
from planted import planted_project
from tacit.lsp import progress
from tacit.lsp.editor import Editor
from tacit.workspace.live.state import Activity


@pytest.mark.parametrize(
    ("sent", "added"),
    [
        (None, {}),
        ({}, {}),
        ({"pylsp": {"plugins": {}}, "gopls": {}}, {}),
        ({"python.analysis.typeCheckingMode": "off"}, {}),
        ({"tacit": {}}, {}),
        ({"tacit": {"lenses": False}, "pylsp": {}}, {"lenses": False}),
        ({"eagerness": "eager", "pylsp": {}}, {"eagerness": "eager"}),
    ],
)
async def test_later_settings_override_only_what_they_name(sent, added):
    editor = Editor(SimpleNamespace(client_capabilities=None))
    editor.take_options({"eagerness": "quiet"})
    editor.take_settings(sent)
    assert await editor.settings_for("file:///") == {"eagerness": "quiet", **added}


async def test_no_percentage_goes_backwards(monkeypatch):
    async def created(method, params):
        pass

    monkeypatch.setattr(progress, "_SECONDS_BETWEEN_REPORTS", 0)
    steps = [("Reading", 10), ("Reading", 90), ("Reading", 20), ("Fitting", 5), ("Fitting", 5), ("Fitting", 50)]
    activities, sent = (Activity(*step) for step in steps), {}
    wire = SimpleNamespace(
        send_request_async=created,
        notify=lambda method, params: sent.setdefault(params.token, []).append(
            getattr(params.value, "percentage", "end")
        ),
    )
    server = SimpleNamespace(work_done_progress=Progress(wire))
    await asyncio.wait_for(progress.show_progress(server, lambda: next(activities, None), lambda: None), 60)
    assert list(sent.values()) == [[10, 90, "end"], [5, 50, "end"]]


async def test_a_client_that_asks_for_plain_text_gets_no_markdown(start, project):
    def plain(capabilities):
        capabilities.text_document.hover.content_format = [types.MarkupKind.PlainText]

    editor = await start(project.root, adapt=plain)
    editor.open(PARSER)
    contents = (await editor.until(lambda: editor.hover(PARSER, 3, 6))).contents
    assert contents.kind == types.MarkupKind.PlainText
    assert "src/printer.py" in contents.value and not set(contents.value) & set("*`[")


async def test_lenses_keep_their_lines_while_the_concerns_catch_up(start, repo):
    async def rows():
        return [each.range.start.line for each in await editor.lenses(path) if "Places" in each.command.command]

    async def stay_moved_by(lines):
        await editor.suggested()
        for _ in range(25):
            assert await rows() == [row + lines for row in before]
            await asyncio.sleep(0.04)

    path = "src/part_0.py"
    text = planted_project()[path]
    repo.commit(planted_project())
    editor = await start(repo.root, profile="neovim")
    editor.open(path)
    before = await editor.until(rows)

    editor.save(path, "\n\n" + text)
    await stay_moved_by(2)
    repo.write({path: "\n" * 5 + text})
    editor.type(path, "\n" * 5 + text)  # As Neovim reloads a file.
    await stay_moved_by(5)
