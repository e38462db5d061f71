import asyncio

import pytest

from tacit.common.errors import TacitError
from tacit.workspace.live.jobs import Job


def job_of(work):
    return Job("testing", work, lambda: None)


async def test_requests_during_a_run_make_one_more_run():
    runs, release = [], asyncio.Event()

    async def work(progress):
        runs.append(1)
        await release.wait()

    job = job_of(work)
    for _ in range(500):
        job.request()
        await asyncio.sleep(0)
    release.set()
    await job.finished()
    assert len(runs) == 2


async def test_a_stream_of_requests_cannot_put_a_run_off():
    ran = asyncio.Event()

    async def work(progress):
        ran.set()

    job = job_of(work)
    async with asyncio.timeout(60):
        while not ran.is_set():
            job.request(0.2)
            await asyncio.sleep(0)


async def test_a_job_that_raises_has_a_problem_until_it_next_succeeds():
    outcomes = [KeyError(), TacitError("git is missing"), None]

    async def work(progress):
        if error := outcomes.pop(0):
            raise error

    job, problems = job_of(work), []
    while outcomes:
        await job.run()
        problems.append(job.problem)
    assert problems == ["testing failed with KeyError; the server's log has the details", "git is missing", None]


async def test_a_cancelled_run_ends_quietly_at_its_next_step():
    steps = []

    async def work(progress):
        for step in range(3):
            progress("Fitting", step, 3)
            steps.append(step)
            job.cancel()

    job = job_of(work)
    await job.run()
    assert (steps, job.problem, job.activity) == ([0], None, None)


async def test_closing_ends_the_wait_for_a_run():
    job = job_of(lambda progress: asyncio.Event().wait())
    waiting = asyncio.create_task(job.run())
    await asyncio.sleep(0.01)
    job.close()
    for wait in (waiting, job.run()):
        with pytest.raises(TacitError, match="closed"):
            await asyncio.wait_for(wait, 60)
