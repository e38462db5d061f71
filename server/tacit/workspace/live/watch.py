"""Notices commits, checkouts, rebases and edits to tacit.toml. It sleeps until the operating system wakes it."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

from watchdog.events import (
    EventsLostEvent,
    FileCreatedEvent,
    FileDeletedEvent,
    FileModifiedEvent,
    FileMovedEvent,
    FileSystemEvent,
    FileSystemEventHandler,
)
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver
from watchdog.observers.polling import PollingObserver

from tacit.git.repository import Repository
from tacit.settings.schema import FILE_NAME

_GIT_STATE = {"HEAD", "index", "packed-refs", "shallow", "config"}
_WRITES: list[type[FileSystemEvent]] = [FileCreatedEvent, FileDeletedEvent, FileModifiedEvent, FileMovedEvent]
log = logging.getLogger(__name__)


class _Handler(FileSystemEventHandler):
    def __init__(self, matters: Callable[[str], bool], tell: Callable[[], None]) -> None:
        self._matters = matters
        self._tell = tell

    def on_any_event(self, event: FileSystemEvent) -> None:
        names = (Path(os.fsdecode(path)).name for path in (event.src_path, event.dest_path) if path)
        if isinstance(event, EventsLostEvent) or any(map(self._matters, names)):
            self._tell()


def watch(repository: Repository, git_moved: Callable[[], None], settings_edited: Callable[[], None]) -> BaseObserver:
    """Calls back on another thread until the result's `stop()`."""
    git_folders = {repository.git_dir, repository.common_dir}
    state = _Handler(_GIT_STATE.__contains__, git_moved)
    refs = _Handler(lambda name: not name.endswith(".lock"), git_moved)
    wanted = [
        (_Handler(FILE_NAME.__eq__, settings_edited), repository.root, False),
        (refs, repository.common_dir / "refs", True),
        *((state, folder, False) for folder in git_folders),
        *((refs, folder / "reftable", False) for folder in git_folders),
    ]

    def start(observer: BaseObserver) -> BaseObserver:
        for handler, folder, recursive in wanted:
            if folder.is_dir():
                observer.schedule(handler, str(folder), recursive=recursive, event_filter=[*_WRITES, EventsLostEvent])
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
