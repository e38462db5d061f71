"""The concerns of one folder, kept up to date. One thread calls the methods; any thread reads `snapshot`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from tacit.concerns.snapshot import Snapshot
from tacit.progress import Progress, silent
from tacit.settings.schema import Settings
from tacit.store import Store


class Concerns:
    """`folder` is a git work tree, a folder inside one, or a plain folder. Making one does no work."""

    def __init__(self, folder: Path, store: Store, settings: Settings) -> None:
        self.snapshot = Snapshot()
        """Replaced whole, as soon as there is a better one: the stored model is published before files are checked."""

    @classmethod
    def open(cls, folder: Path) -> Concerns:
        """With the store and the settings that belong to the folder, in git or outside it."""
        raise NotImplementedError

    def refresh(self, progress: Progress = silent) -> bool:
        """Load the stored model or fit one, then take in every file that changed. True if `snapshot` was replaced.

        Call it at the start, and after HEAD moves. It refits once much has changed. If another process is fitting
        this folder, it waits, calling `progress`, and reads that result. After `Cancelled` it can be called again.
        """
        return False

    def update(self, paths: Iterable[str], progress: Progress = silent) -> bool:
        """Take in these saved, new or deleted files; a rename is both paths. True if `snapshot` was replaced.

        It never fits, and does nothing before the first `refresh`.
        """
        return False

    @property
    def wants_refit(self) -> bool:
        """So much has changed that the next `refresh` will refit."""
        return False

    def configure(self, settings: Settings) -> None:
        """Names and hiding show in `snapshot` at once; a change to the ignored paths shows at the next `refresh`."""

    def save(self) -> None:
        """Store what `update` learned. Call it when idle or closing; if it is missed, `refresh` learns that again."""
