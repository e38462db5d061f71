"""One folder, kept up to date in the background. Only the event loop calls it, and no method blocks."""

from __future__ import annotations

import asyncio
import logging
import os
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tacit.common.errors import TacitError
from tacit.common.progress import Progress
from tacit.findings.records import Answer, Coupling
from tacit.git.ignored import ignored_paths, is_under
from tacit.git.repository import NotARepository
from tacit.settings.load import load_settings
from tacit.settings.schema import FILE_NAME
from tacit.workspace.live.background import LiveConcerns, LivePartners
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.memory import release_freed_memory
from tacit.workspace.live.state import State
from tacit.workspace.live.suggestions import TYPING_SECONDS, LiveSuggestions
from tacit.workspace.live.worker import Worker

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

    from tacit.concerns.snapshot import Snapshot
    from tacit.store import Store
    from tacit.workspace.workspace import Workspace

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
        self.state = State()
        self._worker, self._on_change = worker, on_change
        self._loop = asyncio.get_running_loop()
        self._overrides: Mapping[str, object] | None = None
        self._configured = asyncio.Event()
        self._open_paths: list[str] = []
        self._written: set[str] = set()
        self._ignored: frozenset[str] = frozenset()
        self._setting_problems: list[str] = []
        self._scan = Job("reading the change", self._read, self._post)
        self._sort = Job("reading ignore rules", self._sort_written, self._post)
        self._check = Job("looking for the repository", self._check_repository, self._post)
        self._trim = Job("releasing memory", lambda progress: asyncio.to_thread(release_freed_memory), lambda: None)
        self._rested_at = 0.0
        self._stale = self._emptying = self._concerns_asked = False
        # What follows belongs to one opening of the repository.
        self._git_entry: os.stat_result | None = None
        self._store: Store | None = None
        self._watcher: BaseObserver | None = None
        self._suggestions: LiveSuggestions | None = None
        self._partners: LivePartners | None = None
        self._concerns: LiveConcerns | None = None
        if not in_git:
            self._say("this folder is not a git repository, so it has no history")

    def configure(self, overrides: Mapping[str, object]) -> None:
        self._overrides = overrides
        self._configured.set()
        self._scan.request()

    def opened(self, path: str) -> None:
        self.closed(path)
        self._open_paths.append(path)
        self.reread(path)
        if self._partners:
            self._partners.job.request(LATER_SECONDS)

    def closed(self, path: str) -> None:
        with suppress(ValueError):
            self._open_paths.remove(path)

    def typed(self, path: str) -> None:
        if self._suggestions:
            self._suggestions.typed(path)

    def saved(self, path: str, automatic: bool) -> None:
        if self._suggestions:
            self._suggestions.hold(TYPING_SECONDS if automatic else 0)
        self.reread(path)
        self._edited([path])
        self._note_rules(path.rpartition("/")[2])

    def reread(self, path: str) -> None:
        """The file may have changed on disk."""
        if self._suggestions and self._suggestions.saved(path):
            self._scan.request(LATER_SECONDS)
        else:
            self._scan.request(SOON_SECONDS)
        if not self.in_git:
            self._edited([path])

    def written(self, paths: Collection[str] | None) -> None:
        """By another program. A path may be a folder's, and None stands for too many to list."""
        if not self.in_git and self._concerns:
            self._concerns.refresh()
        for name in {path.rpartition("/")[2] for path in paths or ()}:
            self._note_rules(name)
        if paths is None:
            self._scan.request(self._rested_at - time.monotonic())
        else:
            change = self._suggestions.change if self._suggestions else None
            unknown = (path for path in paths if not (change and path in change.strays))
            self._written.update(path for path in unknown if not is_under(path, self._ignored))
        if self._written:
            self._sort.request(self._rested_at - time.monotonic())

    def dismiss(self, key: str) -> None:
        """Hides the finding with this key for as long as its cause lasts."""
        self._opened().dismiss(key)

    def restore(self, key: str) -> None:
        self._opened().restore(key)

    def partners(self, path: str, symbol: str) -> list[Coupling]:
        return self._partners.of(path, symbol) if self._partners else []

    def rebuild(self) -> None:
        self._emptying = True
        self._reopen()

    def cancel(self) -> None:
        """What was learned so far is kept, and the work goes on when it is next needed."""
        for job in self._jobs():
            job.cancel()

    def close(self) -> None:
        self._on_change = lambda: None
        for job in (self._scan, self._sort, self._check, self._trim):
            job.close()
        self._release()
        self._configured.set()
        self.state = State()
        self._loop.call_later(LATER_SECONDS, release_freed_memory)

    async def reload_settings(self) -> None:
        """Returns once `state` follows tacit.toml as it is now."""
        await self._configured.wait()
        await self._scan.run()
        if suggestions := self._suggestions:
            suggestions.hold(0)
            if not suggestions.quick:
                await suggestions.index.finished()
            await suggestions.answer.run()

    async def fresh_answer(self) -> Answer:
        await self.reload_settings()
        for job in (self._scan, *([self._suggestions.index, self._suggestions.answer] if self._suggestions else [])):
            if job.problem:
                raise TacitError(job.problem)
        return self.state.answer

    async def fitted_concerns(self) -> Snapshot | None:
        """For someone who asks on purpose, and so will wait for the first fit."""
        self._concerns_asked = True
        await self._configured.wait()
        await self._scan.run()
        if concerns := self._concerns:
            await concerns.job.finished()
            if not self.state.concerns:
                concerns.refresh()
                await concerns.job.finished()
        return self.state.concerns

    async def why(self, first: str, second: str) -> Coupling:
        answer = await self.fresh_answer()
        if (snapshot := self._opened().snapshot) is None:
            raise TacitError(answer.notes[0])
        return await asyncio.to_thread(snapshot.why, first, second)

    async def commit_files(self, sha: str) -> list[tuple[str, str, str]]:
        return await asyncio.to_thread((await self._workspace()).commit_files, sha)

    async def blob_text(self, blob: str) -> str:
        return await asyncio.to_thread((await self._workspace()).blob_text, blob)

    async def _workspace(self) -> Workspace:
        if not self._suggestions:
            await self._configured.wait()
            await self._scan.run()
        return self._opened().workspace

    def _opened(self) -> LiveSuggestions:
        if self._suggestions is None:
            raise TacitError(self.state.answer.notes[0] if self.state.answer.notes else "the history is being read")
        return self._suggestions

    def _jobs(self) -> list[Job]:
        """Those of the present opening."""
        live = self._suggestions
        others = [part.job for part in (self._concerns, self._partners) if part]
        return [live.index, live.answer, live.prepare, *others] if live else others

    def _post(self, **fields: Any) -> None:
        """The one place where `state` is replaced."""
        before, store, jobs = self.state, self._store, [self._scan, self._sort, *self._jobs()]
        problems = [*self._setting_problems, *(job.problem for job in jobs if job.problem)]
        problems += self._concerns.problems if self._concerns else []
        if store and store.problem and not store.locked:
            problems.append(f"the cache in {store.folder} cannot be written, so each start is slow: {store.problem}")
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

    def _edited(self, paths: list[str]) -> None:
        if self._concerns:
            self._concerns.edited(paths, LATER_SECONDS / 4)

    def _note_rules(self, name: str) -> None:
        """Of a file that was written."""
        if name in _IGNORE_RULES:
            self._ignored = frozenset()
            if self._concerns:
                self._concerns.refresh()
        if name in (*_IGNORE_RULES, FILE_NAME):
            self._scan.request(SOON_SECONDS)

    def _git_changed(self, name: str) -> None:
        self._ignored = frozenset()  # An ignored file may have been added by force.
        self._note_rules(name)
        git_dir = self._suggestions.workspace.repository.git_dir if self._suggestions else self.root
        rebasing = any((git_dir / each).exists() for each in ("rebase-merge", "rebase-apply"))
        self._scan.request(LATER_SECONDS if rebasing else SOON_SECONDS)

    async def _sort_written(self, progress: Progress) -> None:
        """Git is asked which paths it ignores only when a new one appears, so an ignored log costs nothing."""
        paths, self._written, live = self._written, set(), self._suggestions
        known = live.snapshot.history.tree if live and live.snapshot else {}
        if live and live.change and any(path not in known and path not in live.change.files for path in paths):
            started = time.monotonic()
            with suppress(TacitError):  # The scan will tell.
                self._ignored = await asyncio.to_thread(ignored_paths, live.workspace.repository)
            self._rest(started)
        if not all(is_under(path, self._ignored) for path in paths):
            self._scan.request()

    def _rest(self, started: float) -> None:
        """A program that writes without end gets git to run for only a small share of the time."""
        now = time.monotonic()
        self._rested_at = now + min(20 * (now - started), CHECK_SECONDS)

    async def _read(self, progress: Progress) -> None:
        if self._overrides is None:
            return
        settings, self._setting_problems = await asyncio.to_thread(load_settings, self.root, self._overrides)
        self._post(settings=settings)
        try:
            if self._stale or self._replaced():
                self._release()
            if self._store is None:
                await self._open()
            if live := self._suggestions:
                live.workspace.settings, started = self.state.settings, time.monotonic()
                await live.scan()
                self._rest(started)
        except TacitError as error:
            gone = isinstance(error, NotARepository) or self._replaced()
            if gone:
                self._release()
                self._post(concerns=None)
            self._say("this folder is no longer a git repository" if gone and not self._entry() else str(error))
            if not gone:
                raise
        finally:
            if self._concerns and (self.in_git or self._concerns_asked):
                change = self._suggestions and self._suggestions.change
                self._concerns.follow(self.state.settings, change.head if change else None)
            if self._partners:
                self._partners.job.request(LATER_SECONDS)

    async def _open(self) -> None:
        self._git_entry = self._entry()
        self._check.request(CHECK_SECONDS)
        emptying, self._emptying, self._stale = self._emptying, False, False
        store, workspace = await asyncio.to_thread(_open_folder, self.root, self.in_git, emptying)
        if workspace:
            from tacit.workspace.live.watch import watch

            tell = self._loop.call_soon_threadsafe
            self._watcher = watch(
                workspace.repository, lambda name: tell(self._git_changed, name), lambda: tell(self._reopen)
            )
            self._suggestions = LiveSuggestions(workspace, self._worker, self._post, self._edited)
            self._partners = LivePartners(self._suggestions, self._open_paths, self._worker, self._post)
        first = self._suggestions.index if self._suggestions else None
        self._store, self._concerns = store, LiveConcerns(self.root, store.folder, self._worker, self._post, first)

    def _entry(self) -> os.stat_result | None:
        try:
            return (self.root / ".git").stat() if self.in_git else None
        except OSError:
            return None

    def _replaced(self) -> bool:
        """Whether .git is not the one that we opened, or has changed since we failed to."""
        was, now = self._git_entry, self._entry()
        if was is None or now is None:
            return was is not now
        return was.st_ino != now.st_ino or (not self._store and was.st_mtime_ns != now.st_mtime_ns)

    async def _check_repository(self, progress: Progress) -> None:
        if self.in_git:
            self._check.request(CHECK_SECONDS)
            if self._replaced():
                self._scan.request()

    def _reopen(self) -> None:
        self._stale = True
        self._scan.request(SOON_SECONDS)

    def _release(self) -> None:
        for job in self._jobs():
            job.close()
        for part in (self._suggestions, self._concerns):
            if part:
                part.close()
        if self._watcher:
            self._loop.run_in_executor(None, self._watcher.stop)
        if self._store:
            self._loop.run_in_executor(None, self._store.close)
        self._store = self._watcher = self._suggestions = self._partners = self._concerns = None


def _open_folder(root: Path, in_git: bool, emptying: bool) -> tuple[Store, Workspace | None]:
    """On a thread, which also pays for the imports."""
    import tacit.workspace.live.watch  # noqa: F401
    from tacit.git.repository import Repository
    from tacit.store import Store, user_cache
    from tacit.workspace.workspace import Workspace

    workspace = Workspace(Repository.discover(root)) if in_git else None
    if workspace and workspace.root != root and not workspace.root.samefile(root):
        raise NotARepository(f"not a git repository: {root}")
    store = workspace.store if workspace else Store(user_cache(root))
    if emptying:
        store.clear()
    return store, workspace
