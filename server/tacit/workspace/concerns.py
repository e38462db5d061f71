"""The concerns of one folder, kept up to date.

In a repository the stored model is of HEAD's blobs alone. What differs on disk is laid over it, in memory.
"""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import filelock

from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent
from tacit.concerns import model as models
from tacit.concerns.assigning import Topics
from tacit.concerns.corpus import Corpus
from tacit.concerns.folder import Folder, Text
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.model import File, Model
from tacit.concerns.snapshot import Snapshot
from tacit.concerns.storage import StoredModel
from tacit.git.repository import NotARepository, Repository
from tacit.settings.load import load_settings
from tacit.settings.schema import Settings
from tacit.source.authored import reader_of
from tacit.store import Store, user_cache


class Concerns:
    """`folder` is a git work tree, a folder inside one, or a plain folder. Making one does no work."""

    def __init__(self, folder: Path, store: Store, settings: Settings) -> None:
        self.root = folder.resolve()
        self.snapshot = Snapshot.unready()
        """Replaced whole, and only when something in it differs."""
        self.problems: list[str] = []
        """What `open` found wrong with the settings."""
        self.on_listing: Callable[[int], object] = lambda left_out: None
        """Hears how many files are past the limit on size, before the others are parsed."""
        self._store = store
        self._settings = settings
        self._stored = StoredModel(store, self.root)
        self._kept: Model | None = None
        """As in the store."""
        self._current: Model | None = None
        self._saved: set[str] = set()
        self._laid_over: Topics | None = None
        """The stored fit that `_current` started from."""

    @classmethod
    def open(cls, folder: Path) -> Concerns:
        """With the store and the settings that belong to the folder, in git or outside it."""
        from tacit.workspace.workspace import Workspace

        if not folder.is_dir():
            raise TacitError(f"{folder} is not a folder")
        folder = folder.resolve()
        if repository := _repository(folder):
            store, home = Workspace(repository).store, repository.root
        else:
            store, home = Store(user_cache(folder)), folder
        settings, problems = load_settings(home)
        concerns = cls(folder, store, settings)
        concerns.problems = problems
        return concerns

    def refresh(self, progress: Progress = silent) -> None:
        """Load the stored model or fit one, then take in every file that changed.

        Call it at the start, and after HEAD moves. It refits once much has changed. If another process is fitting
        this folder, it waits, calling `progress`, and reads that result. After `Cancelled` it can be called again.
        """
        model = self._keep_up(progress)
        if self._folder.repository:
            start = self._current if self._current and self._laid_over is model.topics else model
            versions = self._folder.saved(self._settings, model.files, self._saved)
            model, self._laid_over = self._brought_to(start, versions, progress), model.topics
        self._publish(model)

    def update(self, paths: Iterable[str], progress: Progress = silent) -> None:
        """Take in these saved, new or deleted files; a rename is both paths. It waits for the first `refresh`."""
        named, model = set(paths), self._current
        if model is None:
            return None
        self._saved |= named
        versions = self._folder.versions(named & model.files.keys())
        if any(path.endswith(".gitignore") or (path in model.files and path not in versions) for path in named):
            return self.refresh(progress)  # What a file takes away with it must go from the descriptions too.
        if any(reader_of(path) for path in named - versions.keys()):
            listed = self._folder.saved(self._settings, named)
            versions = {path: listed[path] for path in named & listed.keys()}
        taken = sum(file.size for path, file in model.files.items() if path not in versions)
        self._publish(self._taking(model, self._folder.read(versions, taken, False), progress, thorough=False))
        return None

    def committed(self, progress: Progress = silent) -> Snapshot:
        """The concerns of HEAD's blobs alone, with their lines: for whatever leaves this machine."""
        return Snapshot(self._keep_up(progress).contents, self._settings.concerns)

    def afresh(self, seed: int, topics: int | None, progress: Progress = silent) -> Snapshot:
        """A fit of its own, which neither reads nor changes the stored model."""
        return Snapshot(
            models.fit(*self.read_files(progress), progress, seed, topics).contents, self._settings.concerns
        )

    def read(self, progress: Progress = silent) -> Corpus:
        """The statements of the folder as it is now."""
        files, lexicon = self.read_files(progress)
        return Corpus({path: files[path].document for path in sorted(files)}, lexicon)

    def read_files(self, progress: Progress = silent) -> tuple[dict[str, File], Lexicon]:
        texts, lexicon = self._folder.read(self._folder.saved(self._settings), 0, False), Lexicon()
        self.on_listing(self.left_out)
        return models.read_files(texts, lexicon, progress), lexicon

    @property
    def left_out(self) -> int:
        """How many files were past the limit on size when the folder was last read."""
        return self._folder.left_out

    def configure(self, settings: Settings) -> None:
        """Names and hiding show in `snapshot` at once; a change to the ignored paths shows at the next `refresh`."""
        changed, self._settings = settings.concerns != self._settings.concerns, settings
        if changed and self._current:
            self.snapshot = Snapshot(self.snapshot.contents, settings.concerns)

    @cached_property
    def _folder(self) -> Folder:
        return Folder(self.root, _repository(self.root))

    def _keep_up(self, progress: Progress) -> Model:
        """Bring the stored model up to date: with HEAD, or outside git with the disk."""
        folder, in_git = self._folder, bool(self._folder.repository)
        with self._sole_fitter(progress):
            kept = self._stored.load_if_new() or self._kept
            versions = folder.committed(self._settings) if in_git else folder.saved(self._settings)
            self._kept = self._brought_to(kept, versions, progress, in_git)
            if self._kept is not kept:
                self._stored.save(self._kept)
        return self._kept

    def _brought_to(
        self, model: Model | None, versions: dict[str, str], progress: Progress, in_git: bool = False
    ) -> Model:
        files = model.files if model else {}
        same = {path for path, file in files.items() if file.version and file.version == versions.get(path)}
        others = {path: version for path, version in versions.items() if path not in same}
        texts = self._folder.read(others, sum(files[path].size for path in same), in_git)
        return self._taking(model, {**dict.fromkeys(files.keys() - same), **texts}, progress, thorough=True)

    def _taking(
        self, model: Model | None, texts: Mapping[str, Text | None], progress: Progress, thorough: bool
    ) -> Model:
        self.on_listing(self.left_out)
        return models.updated(model, texts, progress, thorough)

    def _publish(self, model: Model) -> None:
        contents, is_first = model.contents, self._current is None
        self._current = model
        if is_first or not contents.equals(self.snapshot.contents):
            self.snapshot = Snapshot(contents, self._settings.concerns)

    @contextmanager
    def _sole_fitter(self, progress: Progress) -> Iterator[None]:
        """Where no lock can be made, as on a read-only disk, each process fits for itself."""
        lock = filelock.FileLock(self._store.folder / f"concerns-{self._stored.key}.lock")
        while not self._store.folder.is_symlink():
            try:
                lock.acquire(timeout=0.2)
                break
            except filelock.Timeout:
                progress("Waiting for another process to fit topics", 0, 0)
            except OSError:
                break
        try:
            yield
        finally:
            lock.release()


def _repository(folder: Path) -> Repository | None:
    with suppress(NotARepository):
        return Repository.discover(folder) if shutil.which("git") else None
    return None


def project_root(folder: Path) -> Path:
    """The top of the work tree around a folder, or the folder itself outside git."""
    repository = _repository(folder)
    return repository.root if repository else folder
