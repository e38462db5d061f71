"""What a project holds from opening its folder until that is closed, deleted or indexed anew."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.git.repository import NotARepository, Repository
from tacit.settings.schema import Settings
from tacit.workspace.live.concerns import LiveConcerns
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.partners import LivePartners
from tacit.workspace.live.state import Inputs
from tacit.workspace.live.suggestions import LiveSuggestions
from tacit.workspace.live.worker import Worker

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

    from tacit.store import Store
    from tacit.workspace.workspace import Workspace


def open_folder(root: Path, in_git: bool) -> tuple[Store, Workspace | None]:
    """For a thread, which then also pays for the imports."""
    import tacit.workspace.live.watch  # noqa: F401
    from tacit.store import Store, user_cache
    from tacit.workspace.workspace import Workspace

    if not in_git:
        return Store(user_cache(root)), None
    repository = Repository.discover(root)
    if not repository.root.samefile(root):  # Git passes over a broken .git, to the repository around it.
        raise NotARepository(f"not a git repository: {root}")
    workspace = Workspace(repository)
    return workspace.store, workspace


def git_entry(root: Path) -> os.stat_result | None:
    try:
        return (root / ".git").stat()
    except OSError:
        return None


class Opening:
    def __init__(
        self,
        root: Path,
        store: Store,
        workspace: Workspace | None,
        inputs: Inputs,
        worker: Worker,
        post: Callable[..., None],
    ) -> None:
        self.store = store
        self.concerns = LiveConcerns(root, store.folder, inputs, worker, post)
        self.suggestions: LiveSuggestions | None = None
        self.partners: LivePartners | None = None
        self.jobs: list[Job] = [self.concerns.job]
        self._watcher: BaseObserver | None = None
        if workspace:
            self.suggestions = live = LiveSuggestions(workspace, inputs, worker, post, self.concerns.edited)
            self.partners = LivePartners(live, inputs, worker, post)
            self.concerns.after = live.index
            self.jobs = [live.index, live.answer, live.prepare, self.concerns.job, self.partners.job]

    def watch(self, changed: Callable[[str], None], deleted: Callable[[], None]) -> None:
        """Calls back on the event loop."""
        from tacit.workspace.live.watch import watch

        if self.suggestions:
            tell = asyncio.get_running_loop().call_soon_threadsafe
            repository = self.suggestions.workspace.repository
            self._watcher = watch(repository, lambda name: tell(changed, name), lambda: tell(deleted))

    def follow(self, settings: Settings) -> None:
        """After each look at git, even one that failed: concerns need no base."""
        change = self.suggestions.change if self.suggestions else None
        self.concerns.follow(settings, change.head if change else None)
        if self.partners:
            self.partners.job.request()

    def close(self) -> None:
        for part in (*self.jobs, self.concerns, self.suggestions):
            if part:
                part.close()
        loop = asyncio.get_running_loop()
        loop.run_in_executor(None, self.store.close)
        if self._watcher:
            loop.run_in_executor(None, self._watcher.stop)
