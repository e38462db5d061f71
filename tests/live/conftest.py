import asyncio
import shutil

import psutil
import pytest

from coupled import HALF_DONE, PARSER, write_history
from scripted import ScriptedRepository
from tacit.workspace.live.project import LiveProject
from tacit.workspace.live.worker import Worker


class Live(LiveProject):
    """A real project with a real worker, and what a test does to it."""

    def __init__(self, root, worker, in_git=True, **settings):
        self.states = []
        super().__init__(root, in_git, worker, lambda: self.states.append(self.state))
        self.configure(settings)

    async def until(self, look):
        async with asyncio.timeout(90):
            while not (found := look()):
                await asyncio.sleep(0.01)
        return found

    def alerts(self):
        return [each for each in self.state.answer.suggestions if each.alert]

    def save(self, path, text):
        (self.root / path).write_text(text)
        self.saved(path)

    async def alert(self):
        self.save(PARSER, HALF_DONE)
        return (await self.until(self.alerts))[0]


class NoConcerns(Worker):
    """Most of these tests are not about concerns, and a fit would take most of their time."""

    async def call(self, task, *arguments, **options):
        if task.__name__ != "update_concerns":
            await super().call(task, *arguments, **options)


@pytest.fixture
async def start():
    projects, workers = [], {True: Worker(), False: NoConcerns()}
    before = set(psutil.Process().children())

    def start(root, concerns=False, **options):
        projects.append(Live(root, workers[concerns], **options))
        return projects[-1]

    yield start
    for project in projects:
        project.close()
    async with asyncio.timeout(90):
        while set(psutil.Process().children()) - before:
            await asyncio.sleep(0.01)
            for worker in workers.values():
                worker.stop()
    await asyncio.sleep(0.05)


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    return write_history(ScriptedRepository(tmp_path_factory.mktemp("coupled")))


@pytest.fixture
def project(original, tmp_path):
    return ScriptedRepository(shutil.copytree(original.root, tmp_path / "coupled"), init=False)
