import asyncio
import re

import pytest
from lsprotocol import types

from coupled import EDITED_ROW, HALF_DONE, KINDS, LONER, OTHER_HALF, PARSER, PRINTER, parser, printer
from tacit.lsp.session import GATHER_SECONDS
from tacit.lsp.uris import to_path


async def test_a_save_raises_one_diagnostic_that_leads_to_the_omission(editor):
    diagnostic = await editor.alert()

    assert re.fullmatch(r".+ src/printer.py(:\d+)?( and \d+ more)? \(\d+%\).*", diagnostic.message)
    assert (diagnostic.source, diagnostic.severity) == ("tacit", types.DiagnosticSeverity.Information)
    assert diagnostic.range == types.Range(types.Position(EDITED_ROW, 4), types.Position(EDITED_ROW, 29))
    assert diagnostic.related_information[0].location.uri == editor.uri(PRINTER)

    await editor.choose(PARSER, EDITED_ROW + 1, "Go to `print_node`")
    assert (await editor.shown()).uri == editor.uri(PRINTER)


async def test_it_goes_when_the_target_is_edited_or_the_edit_undone_or_committed(editor, project):
    await editor.alert()
    editor.save(PARSER, parser(KINDS))
    await editor.silence()

    await editor.alert()
    editor.save(PRINTER, OTHER_HALF)
    await editor.silence()

    editor.save(PRINTER, printer(KINDS))
    await editor.until(editor.diagnostics)
    project.commit()
    await editor.silence()


async def test_changes_made_before_the_editor_opened_count(start, project):
    project.write({PARSER: HALF_DONE})
    editor = await start(project.root)

    (diagnostic,) = await editor.until(editor.diagnostics)
    assert diagnostic.range.start.line == EDITED_ROW


async def test_a_file_that_another_program_writes_counts(editor, project):
    await editor.alert()
    project.write({PRINTER: OTHER_HALF})
    event = types.FileEvent(editor.uri(PRINTER), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
    await editor.silence()


async def test_a_checkout_is_noticed_unprompted(start, project):
    tip = project.git("rev-parse", "HEAD")
    project.git("reset", "-q", "--hard", project.git("rev-list", "--max-parents=0", "HEAD"))
    project.write({PARSER: HALF_DONE})
    editor = await start(project.root)
    assert PRINTER not in await editor.suggested()

    project.git("reset", "-q", tip)
    project.git("checkout", "-q", "--", ".", f":!{PARSER}")
    await editor.until(editor.diagnostics)


async def test_diagnostics_hold_still_while_typing_and_follow_unsaved_lines(editor):
    async def settled():
        await editor.suggested()
        await asyncio.sleep(2 * GATHER_SECONDS)
        await editor.suggested()

    await editor.alert()
    await editor.until(lambda: editor.diagnostics(PRINTER))
    published = len(editor.published)

    editor.save(PARSER, HALF_DONE.replace("NODE_MONEY)", "NODE_MONEY) "))
    await settled()
    editor.type(PARSER, "\n\n\n" + HALF_DONE)
    await settled()

    assert len(editor.published) == published
    titles = [action.title for action in await editor.actions(PARSER, EDITED_ROW + 3)]
    assert any(title.startswith("Why src/printer.py") for title in titles)
    assert not await editor.actions(PARSER, EDITED_ROW, trigger_kind=types.CodeActionTriggerKind.Automatic)


async def test_an_autosave_counts_in_the_end(editor):
    await editor.alert()
    autosave = types.WillSaveTextDocumentParams(editor.document(PRINTER), types.TextDocumentSaveReason.AfterDelay)
    editor.save(PRINTER, OTHER_HALF, lambda: editor.client.text_document_will_save(autosave))
    await editor.silence()


async def test_a_burst_of_saves_ends_in_the_right_answer(editor, project):
    await editor.alert()
    paths = [f"notes/{number}.txt" for number in range(300)]
    project.write({**dict.fromkeys(paths, "note\n"), PRINTER: OTHER_HALF})
    for path in [*paths, PRINTER]:
        editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document(path)))

    await editor.silence()
    assert not await editor.alerts()


async def test_a_changed_file_has_one_lens_at_the_top(editor):
    editor.open(LONER)
    await editor.alert()
    await editor.until(lambda: editor.refreshes)

    (lens,) = await editor.lenses(PARSER)
    assert lens.range.start.line == 0
    assert lens.command.title.startswith("Also change? src/printer.py")
    assert not await editor.lenses(LONER)

    await editor.run(lens.command.command, *lens.command.arguments)
    assert PRINTER in to_path((await editor.shown()).uri).read_text()


async def test_why_shows_real_commits(editor, project):
    await editor.alert()
    await editor.choose(PARSER, EDITED_ROW, "Why")

    assert PRINTER in to_path((await editor.shown()).uri).read_text()
    page = await editor.run("tacit.explanation", editor.uri())
    assert project.git("rev-parse", "HEAD~")[:8] in page
    assert "Support empty" in page


async def test_a_commit_can_be_read_as_a_diff(editor, project):
    files = await editor.run("tacit.commitFiles", editor.uri(), project.git("rev-parse", "HEAD~"))

    assert [file["path"] for file in files] == [PARSER, PRINTER]
    assert await editor.run("tacit.blobText", editor.uri(), files[1]["before"]) == printer(KINDS[:-1])


async def test_a_dismissal_holds_for_one_finding_while_its_cause_lasts(editor):
    await editor.alert()
    (dismissed,) = await editor.alerts()
    await editor.choose(PARSER, EDITED_ROW, "Dismiss")
    await editor.silence()

    editor.save(PARSER, HALF_DONE.replace("NODE_MONEY)", "NODE_MONEY) "))
    assert not await editor.alerts()
    editor.save(PARSER, parser([*KINDS, "colour"]))
    (another,) = await editor.alerts()
    assert another != dismissed

    editor.save(PARSER, parser(KINDS))
    assert await editor.suggested() == []
    await editor.alert()


async def test_never_suggest_writes_the_pair_beside_the_users_comments(editor, project):
    project.commit({"tacit.toml": "# ours\nlenses = true\n"})
    await editor.alert()
    await editor.choose(PARSER, EDITED_ROW, "Never suggest")

    await editor.silence()
    written = (project.root / "tacit.toml").read_text()
    assert written.startswith("# ours\n")
    assert f'["{PARSER}", "{PRINTER}"]' in written


@pytest.mark.parametrize(("decision", "told"), [("Dismiss", "Dismissed"), ("Never suggest", "in tacit.toml")])
async def test_code_actions_undo_a_decision_at_once_or_in_a_later_session(start, editor, project, decision, told):
    await editor.alert()
    await editor.choose(PARSER, EDITED_ROW, decision)
    await editor.silence()
    assert told in editor.client.messages[-1].message
    await editor.choose(PARSER, EDITED_ROW, f"Undo: {decision.lower()}")
    await editor.until(editor.diagnostics)
    assert await editor.run("tacit.listUndo", editor.uri()) == []

    await editor.choose(PARSER, EDITED_ROW, decision)
    later = await start(project.root)
    later.open(PARSER)
    assert not await later.alerts()
    await later.choose(PARSER, 0, f"Undo: {decision.lower()}")
    await later.until(later.diagnostics)
    assert not (project.root / "tacit.toml").exists()


async def test_a_hover_on_a_definition_says_what_it_changes_with(editor):
    editor.open(PARSER, parser(KINDS).replace("tokens.", "tokens.\f\u2028").replace("\n", "\r\n"))

    async def by_symbol():
        hover = await editor.hover(PARSER, 3, 6)
        return hover if hover and "This file" not in hover.contents.value else None

    hover = await editor.until(by_symbol)

    assert f"**This function usually changes with**\n\n- `print_node` in [`{PRINTER}`]" in hover.contents.value
    assert hover.range == types.Range(types.Position(3, 4), types.Position(3, 15))
    assert await editor.hover(PARSER, 3, 17) is None
    assert await editor.hover(PARSER, 999, 999) is None


async def test_an_empty_answer_says_why(editor):
    report = await editor.run("tacit.listSuggestions", editor.uri())

    assert report["suggestions"] == []
    assert "changed" in " ".join(report["notes"])
