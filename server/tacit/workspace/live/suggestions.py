"""Keeps the answer to the present change up to date. The event loop writes; threads compute from frozen values."""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tacit.common.errors import Cancelled, TacitError
from tacit.common.progress import Progress, silent
from tacit.findings.records import Answer
from tacit.settings.schema import Settings
from tacit.workspace.live import tasks
from tacit.workspace.live.display import Dismissals, steadied
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.state import UNREAD, Inputs
from tacit.workspace.live.worker import Worker

if TYPE_CHECKING:
    from tacit.workspace.change import Change
    from tacit.workspace.snapshot import IndexSnapshot
    from tacit.workspace.workspace import Workspace

LONG_READING = 500
"""Commits or files. More than this are read by the worker."""
QUICK_DEPTH = 1000
"""The newest commits, which give the first answers meanwhile."""
TYPING_SECONDS = 2.0
"""After an autosave, what is on show stays until the keyboard has been quiet for this long."""
MOST_SAVES = 12
"""Files that are read again one by one. For more, asking git what has changed is quicker."""


class _LongReading(Cancelled):
    pass


class LiveSuggestions:
    """Of one opened repository. `post` takes new fields of the state, and `edited` the paths whose text moved."""

    def __init__(
        self,
        workspace: Workspace,
        inputs: Inputs,
        worker: Worker,
        post: Callable[..., None],
        edited: Callable[[list[str]], None],
    ) -> None:
        self.workspace = workspace
        self.snapshot: IndexSnapshot | None = None
        self.quick = False
        """Whether the snapshot is of the newest commits alone."""
        self.change: Change | None = None
        self.index = Job("reading the history", self._index, post)
        self.answer = Job("suggesting", self._answer, post)
        self.prepare = Job("reading a file", self._prepare, post)
        self._inputs, self._worker, self._post, self._edited = inputs, worker, post, edited
        name = workspace.repository.git_dir.name
        self._dismissals = Dismissals(workspace.store.folder / f"dismissed{name.encode(errors='replace').hex()[:200]}")
        self._change_revision = 0
        """The last revision that `change` is sure to show."""
        self._saves: dict[str, int] = {}
        self._wanted: tuple[Any, ...] = ()
        self._indexed: tuple[Any, ...] = ()
        """The commit of the snapshot, if that is complete, and all else that it depends on."""
        self._ever_indexed = False
        self._question: tuple[IndexSnapshot | None, Settings, Change] | None = None
        self._answered = UNREAD
        self._typing_until = 0.0
        self._typed_in = ""

    async def scan(self, settings: Settings) -> None:
        """Asks git what has changed."""
        workspace, revision, before = self.workspace, self._inputs.revision, self.change
        workspace.settings = settings

        def read() -> tuple[Change, str]:
            change = workspace.change()
            if before and change == before:  # That one has its diffs worked out.
                change = replace(before, strays=change.strays)
            return change, workspace.repository.graph_digest()

        try:
            change, graph = await asyncio.to_thread(read)
        except TacitError:
            self.change = self._question = None
            raise
        self._saves = {path: saved for path, saved in self._saves.items() if saved > revision}
        self._set_change(change, revision)
        self._wanted = change.base, graph, settings.largest_commit, not settings.algorithm
        if self._wanted != self._indexed:
            self.index.request()
        self.answer.request()

    def reread(self, path: str) -> bool:
        """False if so many files wait that only a scan will answer."""
        self._saves[path] = self._inputs.revision
        self.answer.request()
        return len(self._saves) <= MOST_SAVES

    def hold(self, typing: bool) -> None:
        self._typing_until = time.monotonic() + TYPING_SECONDS if typing else 0

    async def settled(self) -> None:
        """For someone who asks on purpose, and so has stopped typing. A quick snapshot's answer will do."""
        self.hold(False)
        if not self.quick:
            await self.index.finished()
        await self.answer.run()

    def typed(self, path: str) -> None:
        if time.monotonic() < self._typing_until:
            self.hold(True)
        if path != self._typed_in:
            self._typed_in = path
            self.prepare.request()

    def dismiss(self, key: str) -> None:
        finding = next((each for each in self._answered.findings if each.best.key == key), None)
        if finding is None or self._question is None:
            raise TacitError("that is no longer suggested")
        snapshot, _, change = self._question
        self._dismissals.add(finding, change, _tree(snapshot))
        self._show(change)

    def restore(self, key: str) -> None:
        if self._question is None or all(each.key != key for each in self._answered.suggestions):
            raise TacitError("that is no longer suggested")
        self._dismissals.remove(key)
        self._show(self._question[2])

    def close(self) -> None:
        """Frees the index now. This object is in a cycle with its jobs, and the collector seldom runs."""
        self.snapshot = self.change = self._question = None
        self.workspace.unload()

    def _set_change(self, change: Change, revision: int) -> None:
        before, self.change, self._change_revision = self.change, change, revision
        if before and before is not change:
            self._edited(_edited_paths(before, change))

    async def _index(self, progress: Progress) -> None:
        workspace, wanted = self.workspace, self._wanted
        if wanted == self._indexed:
            return

        def refuse_long_reading(stage: str, done: int, total: int) -> None:
            if total - done > LONG_READING:
                raise _LongReading
            progress(stage, done, total)

        try:
            snapshot = await asyncio.to_thread(workspace.snapshot, wanted[0], refuse_long_reading)
        except _LongReading:
            snapshot = None
        if snapshot is None:
            arguments = workspace.root, replace(workspace.settings), wanted[0]
            reading = self._worker.call(tasks.fill_store, *arguments, progress=progress)
            for failure in await asyncio.gather(reading, self._bridge(wanted[0]), return_exceptions=True):
                if failure:
                    raise failure
            workspace.unload()
            snapshot = await asyncio.to_thread(workspace.snapshot, wanted[0], progress)
        self.snapshot, self.quick, self._indexed, self._ever_indexed = snapshot, False, wanted, True
        self._typed_in = ""
        self.answer.request()

    async def _bridge(self, commit: str | None) -> None:
        """While the worker reads, a first opening answers from the newest commits, and a later one says it cannot."""
        if self._ever_indexed:
            self.snapshot, self._indexed = None, ()
        else:
            self.snapshot = await asyncio.to_thread(self.workspace.snapshot, commit, silent, QUICK_DEPTH)
            self.quick = True
        self.answer.request()

    async def _answer(self, progress: Progress) -> None:
        if (wait := self._typing_until - time.monotonic()) > 0:
            return self.answer.request(wait)
        known, revision, settings = self.change, self._inputs.revision, self.workspace.settings
        unread = [path for path, saved in self._saves.items() if saved > self._change_revision]
        if known is None or len(unread) > MOST_SAVES:
            return None
        if self.snapshot and self.snapshot.settings != settings:
            self.snapshot = replace(self.snapshot, settings=settings)
        snapshot, last = self.snapshot, self._question
        if snapshot and (snapshot.history.commit != known.base or not (snapshot.index or settings.algorithm)):
            snapshot = None

        change, answer = await asyncio.to_thread(self._compute, snapshot, settings, known, unread)
        if self.change is known:
            self._set_change(change, revision)
        if self.change is None or self._inputs.revision != revision:
            return None  # Of several files saved at once, the first would be told that it lacks the others.
        if answer:
            steady = last and last[:2] == (snapshot, settings)
            self._question = snapshot, settings, change
            self._answered = steadied(self._answered, answer) if steady else answer
            if not self.quick:
                self._dismissals.expire(answer, change, _tree(snapshot))
            self._show(change, answer_revision=revision)
        elif self.snapshot is None:
            self._question = None
            self._post(answer=UNREAD, dismissed=(), ready=False)
        return None

    def _compute(
        self, snapshot: IndexSnapshot | None, settings: Settings, change: Change, unread: Collection[str]
    ) -> tuple[Change, Answer | None]:
        """On a thread. It changes nothing."""
        from tacit.workspace.snapshot import answer_without_index

        for path in unread:
            change = self.workspace.after_save(change, path)
        if self._question == (snapshot, settings, change):
            return change, self._answered
        return change, answer_without_index(change, settings) or (snapshot.suggest(change) if snapshot else None)

    def _show(self, change: Change, **more: int) -> None:
        answer, dismissed = self._dismissals.split(self._answered)
        self._post(answer=answer, dismissed=dismissed, ready=True, base=change.base, **more)

    async def _prepare(self, progress: Progress) -> None:
        if self.change:
            await asyncio.to_thread(self.workspace.expect_save, self.change, self._typed_in)


def _tree(snapshot: IndexSnapshot | None) -> Mapping[str, str]:
    return snapshot.history.tree if snapshot else {}


def _edited_paths(before: Change, after: Change) -> list[str]:
    """A flood of untracked files is a build's output, and is left out."""
    edits = {**before.files, **after.files}
    paths = [path for path in edits if before.files.get(path) != after.files.get(path)]
    return [path for path in paths if len(paths) <= MOST_SAVES or edits[path].old is not None]
