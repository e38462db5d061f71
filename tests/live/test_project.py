"""The live project against real repositories, with what users and their other programs do to those."""

import asyncio
import gc
import shutil
import threading
import weakref

import psutil
import pytest
from watchdog.events import FileModifiedEvent

from coupled import HALF_DONE, KINDS, OTHER_HALF, PARSER, PRINTER, parser
from planted import OPENING, PLANTED, planted_project
from scripted import ScriptedRepository
from tacit.common.errors import TacitError
from tacit.git.runner import Runner
from tacit.workspace.live import project as live_project
from tacit.workspace.live import suggestions, watch
from tacit.workspace.workspace import Workspace


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(live_project, "CHECK_SECONDS", 0.1)


@pytest.fixture
def git_calls(monkeypatch):
    calls, stream = [], Runner.stream
    monkeypatch.setattr(
        Runner, "stream", lambda self, *words, **more: calls.append(words) or stream(self, *words, **more)
    )
    return calls


async def test_a_cold_start_answers_from_the_newest_commits_and_then_as_the_command_does(start, project, monkeypatch):
    monkeypatch.setattr(suggestions, "LONG_READING", 10)
    monkeypatch.setattr(suggestions, "QUICK_DEPTH", 20)
    project.write({PARSER: HALF_DONE})
    cold = start(project.root)
    await cold.until(lambda: cold.state.ready and not cold.state.answer.notes)
    first = next(state.answer for state in cold.states if state.ready)
    assert first.suggestions[0].path == PRINTER and "not read" in first.notes[0]

    warm = start(project.root)
    await warm.fresh_answer()
    workspace = Workspace.open(project.root)
    workspace.store.clear()
    whole = workspace.suggest(workspace.change())
    assert cold.state.answer == whole
    assert {state.answer for state in warm.states if state.ready} == {whole}


async def test_writes_to_ignored_or_stray_files_start_no_git(start, project, git_calls):
    project.commit({".gitignore": "*.log\nnode_modules/\n", "src/a.log": "", "node_modules/a/b.js": ""})
    project.write({"out/bundle.js": ""})
    live = start(project.root)
    await live.fresh_answer()
    live.written(["src/a.log"])
    await live.until(lambda: live._writes.ignored)
    await live.fresh_answer()

    git_calls.clear()
    for number in range(50):
        live.written(["src/a.log", "out/bundle.js", f"node_modules/{number}/index.js"])
        await asyncio.sleep(0.01)
    await live._writes.job.run()
    await live._scan.finished()
    assert git_calls == []

    project.write({"src/rotate.py": "keep = 7\n"})
    live.written(["src/rotate.py"])
    await live.until(lambda: "src/rotate.py" in live.state.answer.changed)


async def test_a_program_that_never_stops_writing_does_not_hold_up_the_answer(start, project):
    live = start(project.root)
    await live.alert()
    project.write({PRINTER: OTHER_HALF})

    def write_and_look():
        project.edit("server.log")
        live.written(["server.log"])
        return PRINTER in live.state.answer.changed

    await live.until(write_and_look)


def test_reading_gits_files_is_no_news(tmp_path):
    """Windows reports a new time of access as a modification."""
    file, heard = tmp_path / "HEAD", []
    handler = watch._Handler(lambda file: True, heard.append)
    for text in ("one", "another"):
        file.write_text(text)
        for _ in range(3):
            handler.dispatch(FileModifiedEvent(str(file)))
    assert heard == ["HEAD", "HEAD"]


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude"])
async def test_a_new_ignore_rule_applies_unprompted(start, project, rules):
    project.write({"src/scratch.py": "secret = 1\n", PARSER: HALF_DONE, ".git/info/exclude": ""})
    live = start(project.root)
    assert "src/scratch.py" in (await live.fresh_answer()).changed
    project.write({rules: "scratch.py\n"})
    await live.until(lambda: "src/scratch.py" not in live.state.answer.changed)


@pytest.mark.parametrize("remove", [shutil.rmtree, lambda root: root.rename(root.with_name("old"))])
async def test_a_folder_that_is_cloned_again_is_followed_again(start, project, original, remove):
    live = start(project.root)
    await live.alert()
    remove(project.root)
    await live.until(lambda: "no longer a git repository" in "".join(live.state.answer.notes))
    live.saved(PARSER, automatic=False)
    await live.fresh_answer()
    assert live.state.problems == () and not project.root.exists()

    original.git("clone", "-q", ".", str(project.root))
    await live.until(lambda: live.state.base)
    await live.alert()
    head = project.commit()
    await live.until(lambda: live.state.base == head and not live.alerts())


async def test_a_clone_that_takes_the_place_at_once_is_followed(start, project, original):
    live = start(project.root)
    await live.alert()
    shutil.rmtree(project.root)
    original.git("clone", "-q", ".", str(project.root))
    await live.until(lambda: live.state.base and not live.state.answer.changed)
    head = project.commit_edits(PARSER)
    await live.until(lambda: live.state.base == head)


async def test_a_deepened_clone_answers_as_a_cold_one_does(start, original, tmp_path):
    original.git("clone", "-q", "--depth=6", original.root.as_uri(), str(tmp_path / "shallow"))
    clone = ScriptedRepository(tmp_path / "shallow", init=False)
    clone.write({PARSER: HALF_DONE})
    live = start(clone.root)
    before = await live.fresh_answer()
    clone.git("fetch", "-q", "--deepen=12")
    await live.until(lambda: live.state.answer.notes != before.notes)

    workspace = Workspace.open(clone.root)
    workspace.store.clear()
    assert live.state.answer == workspace.suggest(workspace.change())


async def test_a_merge_that_is_given_up_is_over(start, project):
    project.git("switch", "-qc", "side")
    project.commit({PARSER: HALF_DONE})
    project.git("switch", "-q", "main")
    project.git("merge", "--no-ff", "--no-commit", "side")
    live = start(project.root)
    await live.fresh_answer()
    assert not live.alerts()
    project.git("merge", "--quit")
    await live.until(live.alerts)


async def test_files_saved_together_raise_no_alert_for_each_other(start, project):
    live = start(project.root)
    await live.fresh_answer()
    live.save(PARSER, HALF_DONE)
    await asyncio.sleep(0)
    live.save(PRINTER, OTHER_HALF)
    await live.until(lambda: live.state.answer.changed)
    assert {state.answer.changed for state in live.states} == {(), (PARSER, PRINTER)}


async def test_requests_to_a_closed_project_return(start, project):
    live = start(project.root)
    waiting = asyncio.create_task(live.fresh_answer())
    await asyncio.sleep(0)
    live.close()
    for request in (waiting, live.fresh_answer(), live.fitted_concerns(), live.why("a", "b"), live.blob_text("")):
        with pytest.raises(TacitError, match="closed"):
            await asyncio.wait_for(request, 60)


async def test_a_closed_project_leaves_no_index_thread_or_open_file(start, project, request):
    gc.disable()  # The server seldom looks for cycles.
    request.addfinalizer(gc.enable)

    def held():
        threads = [each for each in threading.enumerate() if not each.name.startswith("asyncio")]
        return len(threads), psutil.Process().num_fds()

    async def cycle():
        live = start(project.root)
        await live.alert()
        live.save(PARSER, parser(KINDS))
        index = weakref.ref(live._suggestions.snapshot.history)
        live.close()
        await live.until(lambda: index() is None)
        return live

    await cycle()
    await asyncio.sleep(0.1)
    threads, files = held()
    for _ in range(3):
        live = await cycle()
    await live.until(lambda: held()[0] <= threads and held()[1] <= files)


async def test_a_cache_that_cannot_be_written_is_a_problem_but_no_obstacle(start, project, caplog):
    (project.root / ".git/tacit/cache.sqlite").mkdir(parents=True)
    live = start(project.root)
    await live.alert()
    (problem,) = live.state.problems
    assert "cannot be written" in problem and problem in caplog.text


async def test_concerns_need_no_base_and_follow_ignore_rules(start, tmp_path):
    repo = ScriptedRepository(tmp_path / "planted")
    repo.commit(planted_project())
    live = start(repo.root, concerns=True, base="nowhere")

    def paths():
        concerns = live.state.concerns
        return concerns and {at.path for each in concerns.worth_a_lens() for at in concerns.locations(each.id)}

    await live.until(paths)
    assert ["nowhere" in problem for problem in live.state.problems] == [True]
    live.save("src/new.py", f"def fresh(entry):\n    {OPENING}\n    {PLANTED}\n")
    await live.until(lambda: "src/new.py" in paths())
    repo.write({".gitignore": "new.py\n"})
    await live.until(lambda: "src/new.py" not in paths())
