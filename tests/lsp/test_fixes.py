import asyncio

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from coupled import LIBRARY, NEW, OLD, RENAMED, USERS, on_disk, renamed

EVERYWHERE = f"Replace `{OLD}` with `{NEW}` in all"


@pytest.fixture
async def editor(start, project):
    """With the function renamed where it is defined."""
    project.commit(RENAMED)
    editor = await start(project.root)
    editor.save(LIBRARY, renamed(LIBRARY)[LIBRARY])
    await editor.until(lambda: all(map(editor.diagnostics, RENAMED)))
    return editor


async def test_the_cause_has_the_reason_and_each_place_a_mark(editor):
    (diagnostic,) = editor.diagnostics(LIBRARY)
    assert diagnostic.severity == types.DiagnosticSeverity.Information
    assert f"`{OLD}`" in diagnostic.message
    places = {(editor.uri(path), row) for path in USERS for row in (0, 4)}
    assert {(to.location.uri, to.location.range.start.line) for to in diagnostic.related_information} == places

    editor.open(USERS[0])
    word = types.Range(types.Position(4, 18), types.Position(4, 18 + len(OLD)))
    await editor.until(lambda: word in [mark.range for mark in editor.diagnostics(USERS[0])])
    marks = [mark for path in USERS for mark in editor.diagnostics(path)]
    assert [mark.severity for mark in marks] == [types.DiagnosticSeverity.Hint] * 6
    assert {mark.related_information[0].location.uri for mark in marks} == {editor.uri(LIBRARY)}
    assert not editor.applied


async def test_one_edit_fixes_all_places_and_one_command_takes_it_back(editor, project):
    editor.open(USERS[0])
    editor.type(USERS[0], RENAMED[USERS[0]])
    version = editor.version
    await editor.choose(LIBRARY, 0, EVERYWHERE)

    (edit,) = editor.applied
    versions = {change.text_document.uri: change.text_document.version for change in edit.document_changes}
    assert versions == {editor.uri(path): version if path == USERS[0] else None for path in USERS}
    await editor.until(lambda: not any(map(editor.diagnostics, RENAMED)))
    editor.save_all()
    assert on_disk(project) == renamed(*RENAMED)

    await editor.choose(LIBRARY, 0, "Undo: edit 6 places in 3 files")
    editor.save_all()
    assert on_disk(project) == renamed(LIBRARY)


async def test_a_fix_at_a_place_follows_unsaved_lines_and_leaves_the_rest(editor):
    editor.open(USERS[0])
    editor.type(USERS[0], "# typed\n" + RENAMED[USERS[0]])
    await editor.choose(USERS[0], 5, f"Replace `{OLD}` with `{NEW}` here")

    assert editor.buffers[USERS[0]] == "# typed\n" + RENAMED[USERS[0]].replace(f"{OLD}(", f"{NEW}(")
    await editor.until(lambda: len(editor.diagnostics(LIBRARY)[0].related_information) == 5)


async def test_text_that_changed_while_the_menu_was_open_is_left_alone(editor, project):
    (action,) = [each for each in await editor.actions(LIBRARY, 0) if each.title.startswith(EVERYWHERE)]
    rewritten = {path: RENAMED[path].replace(OLD, "other") for path in USERS[:2]}
    editor.open(USERS[0], rewritten[USERS[0]])
    project.write({USERS[1]: rewritten[USERS[1]]})
    await editor.run(action.command.command, *action.command.arguments)

    editor.save_all()
    assert on_disk(project) == renamed(*RENAMED) | rewritten
    assert any(f"{USERS[0]} has changed since" in told.message for told in editor.client.messages)
    await editor.until(lambda: not editor.diagnostics(LIBRARY))
    with pytest.raises(JsonRpcException, match=r"has gone|nothing was edited"):
        await editor.run(action.command.command, *action.command.arguments)


async def test_a_double_click_edits_once(editor):
    (action,) = [each for each in await editor.actions(LIBRARY, 0) if each.title.startswith(EVERYWHERE)]
    clicks = (editor.run(action.command.command, *action.command.arguments) for _ in range(2))
    await asyncio.gather(*clicks, return_exceptions=True)
    assert len(editor.applied) == 1


async def test_steps_go_on_after_a_place_is_fixed(editor):
    async def step(path, row, direction=1):
        at = (await editor.run("tacit.nextPlace", editor.uri(path), row, direction))["location"]
        return next(path for path in USERS if editor.uri(path) == at["uri"]), at["range"]["start"]["line"]

    visited = [await step(LIBRARY, 0)]
    for count in range(5):
        if count == 2:
            editor.open(visited[-1][0])
            await editor.choose(*visited[-1], f"Replace `{OLD}` with `{NEW}` here")
        visited.append(await step(*visited[-1]))
    assert len(set(visited)) == 6
    assert await step(*visited[-1], -1) == visited[-2]


async def test_five_hundred_places_are_all_marked_and_all_fixed(start, project):
    calls = {f"src/job_{n}.py": "".join(f"x{k} = {OLD}({n})\n" for k in range(10)) for n in range(50)}
    project.commit({LIBRARY: RENAMED[LIBRARY], **calls})
    editor = await start(project.root)
    editor.save(LIBRARY, renamed(LIBRARY)[LIBRARY])
    await editor.until(lambda: sum(len(editor.diagnostics(path)) for path in calls) == 500)

    await editor.choose(LIBRARY, 0, f"{EVERYWHERE} 500 places")
    assert {path: editor.buffers[path] for path in calls} == {path: calls[path].replace(OLD, NEW) for path in calls}
    await editor.silence(LIBRARY)


async def test_a_deleted_files_finding_is_shown_at_its_first_place(start, project):
    project.commit(RENAMED)
    project.write({LIBRARY: None})
    editor = await start(project.root)

    def alerts():
        found = (each for path in USERS for each in editor.diagnostics(path))
        return [each for each in found if each.severity == types.DiagnosticSeverity.Information]

    await editor.until(alerts)
    assert not editor.diagnostics(LIBRARY)
