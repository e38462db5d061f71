import asyncio
import os
from pathlib import Path

import psutil
import pytest

import chores
from tacit.common.errors import Cancelled, TacitError
from tacit.workspace.live import worker as workers


@pytest.fixture
async def worker(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(Path(chores.__file__).parent))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pickle.py").write_text("raise SystemExit('the project was imported')")
    worker = workers.Worker()
    yield worker
    worker.stop()
    await asyncio.gather(*worker._listeners)


async def results(worker, task, *arguments):
    found = []
    await asyncio.wait_for(worker.call(task, *arguments, receive=found.append), 90)
    return found


async def test_one_process_at_low_priority_serves_calls_side_by_side(worker):
    def progress(stage, done, total):
        if answers:
            raise Cancelled

    answers = []
    endless = asyncio.create_task(worker.call(chores.run_for_ever, progress=progress))
    answers += await asyncio.gather(results(worker, chores.identify), results(worker, chores.identify))
    with pytest.raises(Cancelled):
        await asyncio.wait_for(endless, 90)

    ((pid, niceness),) = answers[0]
    assert answers[0] == answers[1] and pid != os.getpid() and niceness == min(os.nice(0) + 5, 19)


async def test_a_failed_task_or_a_dead_process_is_not_the_end(worker, tmp_path):
    with pytest.raises(TacitError, match="no such thing"):
        await results(worker, chores.refuse)
    with pytest.raises(TacitError, match="keeps ending with status 3"):
        await results(worker, chores.die_while_absent, tmp_path / "no/folder")
    assert await results(worker, chores.die_while_absent, tmp_path / "once") == ["done"]


@pytest.mark.parametrize("limit", ["IDLE_SECONDS", "HEAVY_SECONDS"])
async def test_an_idle_or_spent_worker_ends_and_the_next_call_starts_another(worker, monkeypatch, limit):
    monkeypatch.setattr(workers, "IDLE_SECONDS", 3600)
    monkeypatch.setattr(workers, limit, -1)
    ((first, _),) = await results(worker, chores.identify)
    await asyncio.wait_for(asyncio.gather(*worker._listeners), 90)
    assert not psutil.pid_exists(first)
    assert await results(worker, chores.identify)
