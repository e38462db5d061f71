"""One folder, kept up to date in the background. Only the event loop calls it, and no method blocks."""

from __future__ import annotations

import asyncio
import logging
import os
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tacit.common.errors import TacitError
from tacit.common.progress import Progress
from tacit.findings.records import Answer, Coupling
from tacit.git.repository import NotARepository
from tacit.settings.load import load_settings
from tacit.settings.schema import FILE_NAME
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.memory import release_cycles, release_freed_memory
from tacit.workspace.live.opening import Opening, git_entry, open_folder
from tacit.workspace.live.state import Inputs, State
from tacit.workspace.live.suggestions import LiveSuggestions
from tacit.workspace.live.worker import Worker
from tacit.workspace.live.writes import Writes

if TYPE_CHECKING:
    from tacit.concerns.snapshot import Snapshot

SOON_SECONDS = 0.02
"""One git command writes several files, and one keystroke can save several."""
LATER_SECONDS = 1.0
"""For what nobody waits for, such as asking git what else changed around a save."""
CHECK_SECONDS = 3
"""No system says when a repository's folder is moved away or comes back."""
_IGNORE_RULES = (".gitignore", "exclude")
log = logging.getLogger(__name__)


class LiveProject:
    """`on_change` is called when `state` is replaced. Work starts with the first `configure`."""

    def __init__(self, root: Path, in_git: bool, worker: Worker, on_change: Callable[[], object]) -> None:
        self.root = root
        self.in_git = in_git
        self.inputs = Inputs()
        self.state = State()
        self._worker, self._on_change = worker, on_change
        self._configured = asyncio.Event()
        self._setting_problems: list[str] = []
        self._scan = Job("reading the change", self._read, self._post)
        self._check = Job("looking for the repository", self._check_repository, lambda: None)
        self._trim = Job("releasing memory", lambda _: asyncio.to_thread(release_freed_memory), lambda: None)
        self._writes = Writes(self._scan, lambda: self._suggestions)
        self._opening: Opening | None = None
        self._git_entry: os.stat_result | None = None
        self._wants_reopening = self._wants_emptying = False
        self._wants_concerns = in_git
        if not in_git:
            self._say("this folder is not a git repository, so it has no history")

    def configure(self, overrides: Mapping[str, object]) -> None:
        self.inputs.overrides = overrides
        self._configured.set()
        self._scan.request()

    def opened(self, path: str) -> None:
        self.closed(path)
        self.inputs.open_paths[path] = None
        self._reread(path)

    def closed(self, path: str) -> None:
        self.inputs.open_paths.pop(path, None)

    def typed(self, path: str) -> None:
        if self._suggestions:
            self._suggestions.typed(path)

    def saved(self, path: str, automatic: bool = False) -> None:
        if self._suggestions:
            self._suggestions.hold(automatic)
        self._reread(path)
        if self._opening:
            self._opening.concerns.edited([path])
        self._note_rules([path])

    def written(self, paths: Collection[str] | None) -> None:
        """By another program. A path may be a folder's, and None stands for too many to list."""
        if self._opening and not self.in_git:
            self._opening.concerns.refresh()
        self._note_rules(paths or ())
        self._writes.add(paths)

    def dismiss(self, key: str) -> None:
        """Hides the finding with this key for as long as its cause lasts."""
        self._repository().dismiss(key)

    def restore(self, key: str) -> None:
        self._repository().restore(key)

    def partners(self, path: str, symbol: str) -> list[Coupling]:
        return self._opening.partners.of(path, symbol) if self._opening and self._opening.partners else []

    def rebuild(self) -> None:
        self._wants_emptying = True
        self._reopen()

    def cancel(self) -> None:
        """What was learned so far is kept, and the work goes on when it is next needed."""
        for job in self._opening.jobs if self._opening else ():
            job.cancel()

    def close(self) -> None:
        self._on_change = lambda: None
        for job in (self._scan, self._check, self._trim, self._writes.job):
            job.close()
        self._release()
        self._configured.set()
        self.state = State()
        asyncio.get_running_loop().call_later(LATER_SECONDS, release_cycles)

    async def reload_settings(self) -> None:
        """Returns once `state` follows tacit.toml as it is now."""
        await self._scanned()
        if self._suggestions:
            await self._suggestions.settled()

    async def fresh_answer(self) -> Answer:
        await self.reload_settings()
        for job in (self._scan, *([self._suggestions.index, self._suggestions.answer] if self._suggestions else [])):
            if job.problem:
                raise TacitError(job.problem)
        return self.state.answer

    async def fitted_concerns(self) -> Snapshot | None:
        """For someone who asks on purpose, and so will wait for the first fit."""
        self._wants_concerns = True
        await self._scanned()
        if opening := self._opening:
            await opening.concerns.job.finished()
            if self.state.concerns is None:
                opening.concerns.refresh()
                await opening.concerns.job.finished()
        return self.state.concerns

    async def why(self, first: str, second: str) -> Coupling:
        await self.fresh_answer()
        if (snapshot := self._repository().snapshot) is None:
            raise TacitError("the history has not been read")
        return await asyncio.to_thread(snapshot.why, first, second)

    async def commit_files(self, sha: str) -> list[tuple[str, str, str]]:
        if not self._opening:
            await self._scanned()
        return await asyncio.to_thread(self._repository().workspace.commit_files, sha)

    async def blob_text(self, blob: str) -> str:
        if not self._opening:
            await self._scanned()
        return await asyncio.to_thread(self._repository().workspace.blob_text, blob)

    @property
    def _suggestions(self) -> LiveSuggestions | None:
        return self._opening.suggestions if self._opening else None

    def _repository(self) -> LiveSuggestions:
        if self._suggestions is None:
            raise TacitError(next(iter(self.state.answer.notes), "the history has not been read"))
        return self._suggestions

    async def _scanned(self) -> None:
        await self._configured.wait()
        await self._scan.run()

    def _post(self, **fields: Any) -> None:
        """The one place where `state` is replaced."""
        before, opening = self.state, self._opening
        jobs = [self._scan, *(opening.jobs if opening else ())]
        problems = [*self._setting_problems, *(job.problem for job in jobs if job.problem)]
        if opening:
            problems += [*opening.concerns.problems, *opening.store.warnings()]
        fields["problems"] = tuple(dict.fromkeys(problems))
        fields["activity"] = next((job.activity for job in jobs if job.activity), None)
        concerns = fields.pop("concerns", before.concerns)
        changed = {name: value for name, value in fields.items() if getattr(before, name) != value}
        if concerns is not before.concerns:
            changed |= {"concerns": concerns, "concerns_version": before.concerns_version + 1}
        if changed:
            self.state = replace(before, **changed)
            for problem in set(self.state.problems) - set(before.problems):
                log.warning("%s: %s", self.root, problem)
            self._on_change()
        if changed.keys() & {"concerns", "base", "activity"}:
            self._trim.request(LATER_SECONDS)

    def _say(self, reason: str) -> None:
        self._post(answer=Answer((), (), (reason,)), dismissed=(), ready=True, base=None)

    def _reread(self, path: str) -> None:
        self.inputs.revision += 1
        answered = self._suggestions and self._suggestions.reread(path)
        self._scan.request(LATER_SECONDS if answered else SOON_SECONDS)

    def _note_rules(self, written: Collection[str]) -> None:
        names = {path.rpartition("/")[2] for path in written}
        if self._opening and names.intersection(_IGNORE_RULES):
            self._writes.ignored = frozenset()
            self._opening.concerns.refresh()
        if names.intersection((*_IGNORE_RULES, FILE_NAME)):
            self._scan.request(SOON_SECONDS)

    def _git_changed(self, name: str) -> None:
        self._writes.ignored = frozenset()  # An ignored file may have been added by force.
        self._note_rules([name])
        git_dir = self._suggestions.workspace.repository.git_dir if self._suggestions else self.root
        rebasing = any((git_dir / each).exists() for each in ("rebase-merge", "rebase-apply"))
        self._scan.request(LATER_SECONDS if rebasing else SOON_SECONDS)

    async def _read(self, progress: Progress) -> None:
        """Reads the settings and asks git what has changed. All other work follows from this."""
        if not self._configured.is_set():
            return
        settings, self._setting_problems = await asyncio.to_thread(load_settings, self.root, self.inputs.overrides)
        self._post(settings=settings)
        try:
            if self._wants_reopening or self._replaced() or not self._opening:
                await self._open()
            if self._suggestions:
                started = time.monotonic()
                await self._suggestions.scan(self.state.settings)
                self._writes.git_ran(started)
        except TacitError as error:
            if not (isinstance(error, NotARepository) or self._replaced()):
                self._say(str(error))
                raise
            self._release()
            self._post(concerns=None)
            self._say(str(error) if git_entry(self.root) else "this folder is no longer a git repository")
        finally:
            if self._opening and self._wants_concerns:
                self._opening.follow(self.state.settings)

    async def _open(self) -> None:
        self._release()
        self._git_entry, self._wants_reopening = git_entry(self.root), False
        self._check.request(CHECK_SECONDS)
        store, workspace = await asyncio.to_thread(open_folder, self.root, self.in_git)
        if self._wants_emptying:
            self._wants_emptying = False
            await asyncio.to_thread(store.clear)
        self._opening = Opening(self.root, store, workspace, self.inputs, self._worker, self._post)
        self._opening.watch(self._git_changed, self._reopen)

    def _replaced(self) -> bool:
        """Whether .git is not the one that we opened, or has changed since we failed to."""
        was, now = self._git_entry, git_entry(self.root)
        if was is None or now is None:
            return was is not now
        return was.st_ino != now.st_ino or (not self._opening and was.st_mtime_ns != now.st_mtime_ns)

    async def _check_repository(self, progress: Progress) -> None:
        if self.in_git:
            self._check.request(CHECK_SECONDS)
            if self._replaced():
                self._scan.request()

    def _reopen(self) -> None:
        self._wants_reopening = True
        self._scan.request(SOON_SECONDS)

    def _release(self) -> None:
        if self._opening:
            self._opening.close()
        self._opening = None
