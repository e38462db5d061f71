from lsprotocol import types

from coupled import HALF_DONE, PARSER, PRINTER


async def test_editor_settings_apply_without_a_restart(editor):
    await editor.alert()
    editor.configure(ignore=[PRINTER])
    await editor.silence()

    editor.configure(lenses=False, hovers=False)
    await editor.until(editor.diagnostics)
    assert not await editor.lenses(PARSER)
    assert await editor.hover(PARSER, 3, 6) is None


async def test_an_edit_to_the_file_applies_unprompted(editor, project):
    await editor.alert()
    project.write({"tacit.toml": f'muted = [["{PRINTER}", "{PARSER}"]]\n'})
    await editor.silence()


async def test_moving_the_file_away_applies_unprompted(start, project):
    project.write({"tacit.toml": f'muted = [["{PRINTER}", "{PARSER}"]]\n', PARSER: HALF_DONE})
    editor = await start(project.root)
    assert PRINTER not in await editor.suggested()

    (project.root / "tacit.toml").rename(project.root / "tacit.toml.off")
    await editor.until(editor.diagnostics)


async def test_the_server_asks_to_hear_of_changed_settings(editor):
    await editor.until(lambda: types.WORKSPACE_DID_CHANGE_CONFIGURATION in editor.registered)


async def test_a_base_keeps_the_branchs_commits_in_the_change(editor, project):
    project.git("switch", "-q", "-c", "feature")
    await editor.alert()
    project.commit()
    await editor.silence()

    editor.configure(base="main")
    await editor.until(editor.diagnostics)


async def test_a_wrong_key_gets_one_message_and_the_rest_works(start, project):
    project.commit({"tacit.toml": 'eagernes = "quiet"\n'})
    editor = await start(project.root)
    await editor.alert()
    editor.configure(hovers=False)
    await editor.suggested()

    (message,) = await editor.until(lambda: editor.client.messages)
    assert "tacit.toml" in message.message
    assert "eagerness" in message.message


async def test_a_miners_score_is_not_shown_as_a_percentage(editor):
    await editor.alert()
    editor.configure(algorithm="tarmaq", measure="lift")

    async def titles():
        return [lens.command.title for lens in await editor.lenses(PARSER) if "%" not in lens.command.title]

    assert "score" in (await editor.until(titles))[0]
