"""Notices commits, checkouts, merges, and edits to tacit.toml and ignore rules. The operating system wakes it."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from tacit.git.repository import Repository
from tacit.settings.schema import FILE_NAME

_GIT_STATE = {"HEAD", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "index", "packed-refs", "shallow", "config"}
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileDeletedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
log = logging.getLogger(__name__)


class _Handler(events.FileSystemEventHandler):
    def __init__(self, matters: Callable[[Path], bool], tell: Callable[[str], object]) -> None:
        self._matters = matters
        self._tell = tell
        self._stamps: dict[Path, object] = {}

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._tell("")
        for file in (Path(os.fsdecode(path)) for path in (event.src_path, event.dest_path) if path):
            if self._matters(file) and not self._only_read(file, event):
                self._tell(file.name)

    def _only_read(self, file: Path, event: events.FileSystemEvent) -> bool:
        """Windows reports a read as a modification, so our own git commands would wake us without end."""
        before = self._stamps.pop(file, None)
        try:
            status = file.stat()
        except OSError:
            return False
        self._stamps[file] = status.st_ino, status.st_mtime_ns, status.st_size
        return isinstance(event, events.FileModifiedEvent) and self._stamps[file] == before


def watch(repository: Repository, changed: Callable[[str], object], deleted: Callable[[], object]) -> BaseObserver:
    """Calls back on another thread, until the result's `stop()`: with a file's name, or when the repository goes."""
    common, git_folders = repository.common_dir, {repository.git_dir, repository.common_dir}
    refs = _Handler(lambda file: file.suffix != ".lock", changed)
    wanted = [
        (_Handler(lambda file: file.name in (FILE_NAME, ".gitignore"), changed), repository.root, False),
        (_Handler(lambda file: file.name == "exclude", changed), common / "info", False),
        (refs, common / "refs", True),
        *((_Handler(lambda file: file.name in _GIT_STATE, changed), folder, False) for folder in git_folders),
        *((_Handler(git_folders.__contains__, lambda _: deleted()), folder, False) for folder in git_folders),
        *((refs, folder / "reftable", False) for folder in git_folders),
    ]

    def start(observer: BaseObserver) -> BaseObserver:
        for handler, folder, recursive in wanted:
            if folder.is_dir():
                observer.schedule(handler, str(folder), recursive=recursive, event_filter=_EVENTS)
        observer.start()
        return observer

    native = Observer()
    try:
        return start(native)
    except OSError as error:
        # Editors are known to use up a machine's inotify watches.
        log.warning("polling %s, since it cannot be watched: %s", repository.git_dir, error)
        native.stop()
        return start(PollingObserver(timeout=1))
