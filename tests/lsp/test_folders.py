import os
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from coupled import EDITED_ROW, HALF_DONE, PARSER, PRINTER, write_history
from scripted import ScriptedRepository


async def test_a_folder_opened_through_a_link_is_answered_in_its_spelling(start, project, tmp_path):
    (tmp_path / "link").symlink_to(project.root / "src")
    editor = await start(tmp_path / "link")

    diagnostic = await editor.alert("parser.py")
    assert diagnostic.related_information[0].location.uri == (tmp_path / "link/printer.py").as_uri()


@pytest.mark.skipif(os.name == "nt", reason="two slashes start a share's name there")
async def test_a_folder_under_another_name_for_the_root_is_answered_in_its_spelling(start, project):
    """As on a mapped network drive, where the two spellings differ only in their roots."""
    editor = await start(Path(f"/{project.root}"))

    diagnostic = await editor.alert()
    assert diagnostic.related_information[0].location.uri == editor.uri(PRINTER)


async def test_each_folder_has_its_own_history_and_goes_when_removed(start, project, repo):
    repo.commit_edits(PARSER)
    editor = await start(project.root, repo.root)
    repo.write({PARSER: HALF_DONE})
    await editor.alert()
    assert (await editor.run("tacit.listSuggestions", repo.root.as_uri()))["suggestions"] == []

    event = types.WorkspaceFoldersChangeEvent(added=[], removed=[types.WorkspaceFolder(editor.uri(), "coupled")])
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))
    await editor.silence()


async def test_a_repository_below_the_folder_is_found_from_its_files(start, project):
    editor = await start(project.root.parent)
    await editor.alert(f"coupled/{PARSER}")


async def test_a_linked_worktree_notices_its_own_commits(start, project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = ScriptedRepository(tmp_path / "linked", init=False)
    editor = await start(linked.root)
    await editor.alert()
    linked.commit()
    await editor.silence()


async def test_outside_git_nothing_happens_until_asked(start, tmp_path):
    (tmp_path / "notes.py").write_text("def read():\n    pass\n")
    editor = await start(tmp_path)
    editor.save("notes.py", "def write():\n    pass\n")

    assert not await editor.lenses("notes.py")
    assert await editor.hover("notes.py", 0, 5) is None
    assert (editor.client.messages, editor.client.progress_reports) == ([], {})
    assert "not a git repository" in (await editor.run("tacit.listSuggestions", editor.uri()))["notes"][0].lower()
    assert (await editor.run("tacit.listConcerns", editor.uri()))["notes"]
    assert [file.name for file in tmp_path.iterdir()] == ["notes.py"]


async def test_a_repository_without_commits_says_so_only_when_asked(start, repo):
    repo.write({PARSER: ""})
    editor = await start(repo.root)
    editor.save(PARSER, HALF_DONE)

    report = await editor.run("tacit.listSuggestions", editor.uri())
    assert report["suggestions"] == []
    assert report["notes"]
    assert editor.client.messages == []


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
async def test_odd_names_and_subjects_stay_text(start, repo):
    source, target = "é 😀/a#b?.py", os.fsdecode(b"[x](command:quit) $(bug)\x1b\xff.py")
    write_history(repo, source, target, "![x](http://example.com/{}) <b>\x1b[2J")
    editor = await start(repo.root)

    why = await editor.run("tacit.explanation", editor.uri(source), editor.uri(target))
    diagnostic = await editor.alert(source)
    (lens,) = await editor.lenses(source)
    assert diagnostic.related_information[0].location.uri == editor.uri(target)
    assert "\\x1b\\xff.py" in diagnostic.message
    assert "](" not in lens.command.title
    assert "$(" not in lens.command.title
    assert "`![x](http://example.com/empty) <b>\\x1b[2J`" in why
    await editor.choose(source, EDITED_ROW, "Dismiss")
    await editor.silence(source)


@pytest.mark.parametrize(("encoding", "end"), [("utf-8", 37), ("utf-16", 35)])
async def test_ranges_are_in_the_clients_units(start, project, encoding, end):
    editor = await start(project.root, encoding=encoding)
    editor.save(PARSER, HALF_DONE.replace('"money":', '"money":  # 😀').replace("\n", "\r\n"))

    (diagnostic,) = await editor.until(editor.diagnostics)
    assert diagnostic.range.end == types.Position(EDITED_ROW, end)
    assert PRINTER in diagnostic.message
