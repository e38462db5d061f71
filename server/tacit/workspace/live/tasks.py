"""What the worker process is asked to do. The server imports this module too, so heavy imports wait for a call."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.common.progress import Progress
from tacit.common.wording import counted
from tacit.settings.schema import Settings
from tacit.workspace.live.memory import release_cycles
from tacit.workspace.live.worker import Send

if TYPE_CHECKING:
    from tacit.store import Store
    from tacit.workspace.concerns import Concerns
    from tacit.workspace.workspace import Workspace

_models: dict[str, tuple[Concerns, Store]] = {}


def fill_store(progress: Progress, send: Send, root: Path, settings: Settings, commit: str | None) -> None:
    """Afterwards the server builds the commit's snapshot from the store alone."""
    workspace = _open(root, settings)
    with closing(workspace.store):
        workspace.snapshot(commit, progress)


def find_partners(progress: Progress, send: Send, root: Path, settings: Settings, paths: list[str]) -> None:
    """Sends each path with its symbols' partners."""
    workspace = _open(root, settings)
    with closing(workspace.store):
        snapshot = workspace.history_snapshot()
        for path in paths:
            send((path, snapshot.symbol_partners(path, progress)))


def update_concerns(
    progress: Progress, send: Send, name: str, root: Path, cache: Path, settings: Settings, paths: list[str] | None
) -> None:
    """Takes in these files, or with None all that have changed. Sends each new snapshot, or None, with the problems."""
    from tacit.store import PATIENT, Store
    from tacit.workspace.concerns import Concerns

    if new := name not in _models:
        store = Store(cache, timeout=PATIENT)
        _models[name] = Concerns(root, store, settings), store
    model, store = _models[name]
    sent = model.snapshot

    def report(left_out: int) -> None:
        nonlocal sent
        problems = [f"concerns leave out {counted(left_out, 'file')}, past the limit on size"] if left_out else []
        send((None if model.snapshot is sent else model.snapshot, problems + store.warnings()))
        sent = model.snapshot

    model.on_listing = report
    model.configure(settings)
    if new or paths is None:
        model.refresh(progress)
    if paths:
        model.update(paths, progress)
    report(model.left_out)


def drop_concerns(progress: Progress, send: Send, name: str) -> None:
    _models.pop(name, None)
    release_cycles()


def _open(root: Path, settings: Settings) -> Workspace:
    from tacit.store import PATIENT
    from tacit.workspace.workspace import Workspace

    workspace = Workspace.open(root)
    workspace.settings, workspace.store.timeout = settings, PATIENT
    return workspace
