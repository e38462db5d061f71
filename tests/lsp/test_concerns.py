import pytest
from filelock import FileLock
from lsprotocol import types

from command import tacit
from planted import PLANTED, featured_project, planted_project
from tacit.concerns.storage import StoredModel
from tacit.lsp.uris import to_path
from tacit.store import Store

FILE = "src/part_0.py"


@pytest.fixture
async def editor(start, repo):
    repo.commit(planted_project())
    editor = await start(repo.root)
    editor.open(FILE)
    return editor


async def concern_lens(editor):
    async def look():
        return [lens for lens in await editor.lenses(FILE) if lens.command.command == "tacit.showPlaces"]

    (lens,) = await editor.until(look)
    return lens


async def test_a_lens_names_the_concern_and_lists_its_other_places(editor):
    lens = await concern_lens(editor)

    assert lens.range.start.line == 0
    assert lens.command.title == "begin_checksum → validate_checksum: 8 of 8 functions"
    assert editor.refreshes
    places = (await editor.run("tacit.listPlaces", *lens.command.arguments))["places"]
    assert [(place["path"], place["text"]) for place in places] == [(f"src/part_{n}.py", PLANTED) for n in range(1, 8)]
    assert {place["location"]["range"]["start"]["line"] for place in places} == {2}


async def test_code_actions_reach_what_the_lens_does(editor):
    await concern_lens(editor)
    assert not await editor.actions(FILE, 0, trigger_kind=types.CodeActionTriggerKind.Automatic)

    await editor.choose(FILE, 2, "Go to the next place")
    shown = await editor.shown()
    assert (shown.uri, shown.selection.start.line) == (editor.uri("src/part_1.py"), 2)

    await editor.choose(FILE, 0, "List 7 other places")
    assert to_path((await editor.shown()).uri).read_text().count(PLANTED) == 7


async def test_hovers_explain_the_concern_and_are_silent_elsewhere(editor):
    await concern_lens(editor)

    word = (await editor.hover(FILE, 2, 6)).contents.value
    assert all(
        part in word for part in ("All 8 functions that call `begin_checksum`", "Raises if damaged", PLANTED, ".py:3")
    )
    assert "all 8 functions" in (await editor.hover(FILE, 0, 6)).contents.value
    assert await editor.hover(FILE, 2, 1) is None


async def test_lenses_and_hovers_follow_unsaved_edits(editor):
    await concern_lens(editor)
    editor.type(FILE, "# one\f\n# two\n" + planted_project()[FILE].replace(PLANTED, f"'😀😀😀😀😀'; {PLANTED}"))

    assert (await concern_lens(editor)).range.start.line == 2
    assert (await editor.hover(FILE, 4, 18)).range == types.Range(types.Position(4, 18), types.Position(4, 35))
    assert await editor.hover(FILE, 4, 17) is None


async def test_a_features_lens_names_its_home_and_opens_that_first(start, repo):
    repo.commit(featured_project())
    editor = await start(repo.root)
    editor.open(FILE)
    lens = await concern_lens(editor)

    assert lens.command.title == "Part of eviction (src/eviction.py), which runs through 9 files"
    places = (await editor.run("tacit.listPlaces", *lens.command.arguments))["places"]
    assert [place["role"] for place in places] == ["home"] * 3 + ["outpost"] * 7
    assert "lives in [`src/eviction.py`]" in (await editor.hover(FILE, 4, 6)).contents.value
    offered = [action.command.arguments[1] for action in await editor.actions(FILE, 5) if "List" in action.title]
    assert offered == tacit(repo.root, "concerns", "--json", "--at", f"{FILE}:6").json["at"][0]["concerns"] != []


async def test_a_save_updates_the_concerns(editor):
    await concern_lens(editor)
    editor.save("src/part_1.py", planted_project()["src/part_1.py"].replace(PLANTED, "pass"))

    async def fewer():
        return (await concern_lens(editor)).command.title.endswith(": 7 of 8 functions")

    await editor.until(fewer)


async def test_a_hidden_concern_loses_its_lens(editor):
    await concern_lens(editor)
    await editor.choose(FILE, 0, "Never show")

    async def gone():
        return all(lens.command.command != "tacit.showPlaces" for lens in await editor.lenses(FILE))

    await editor.until(gone)
    assert "hide = true" in (editor.root / "tacit.toml").read_text()


async def test_a_client_without_lenses_gets_inlay_hints_and_no_refresh(start, repo):
    def without_lenses(capabilities):
        capabilities.text_document.code_lens = capabilities.workspace.code_lens = None
        capabilities.workspace.inlay_hint = None

    repo.commit(planted_project())
    editor = await start(repo.root, profile="neovim", adapt=without_lenses)
    editor.open(FILE)
    request = types.InlayHintParams(editor.document(FILE), types.Range(types.Position(0, 0), types.Position(99, 0)))

    (hint,) = await editor.until(lambda: editor.client.text_document_inlay_hint_async(request))
    assert hint.label.endswith(": 8 of 8 functions")
    assert editor.refreshes == 0


async def test_long_work_shows_progress_can_be_cancelled_and_resumes_when_needed(start, repo):
    repo.commit(planted_project())
    store = Store(repo.root / ".git" / "tacit")

    def waiting():
        reports = editor.client.progress_reports.items()
        return [token for token, steps in reports if steps and "Waiting" in (steps[-1].message or "")]

    with FileLock(store.folder / f"concerns-{StoredModel(store, repo.root).key}.lock"):
        editor = await start(repo.root)
        (token,) = await editor.until(waiting)
        editor.client.window_work_done_progress_cancel(types.WorkDoneProgressCancelParams(token))
        await editor.until(lambda: editor.client.progress_reports[token][-1].kind == "end")

    assert (await editor.run("tacit.listConcerns", editor.uri()))["concerns"]
    assert editor.client.messages == []
