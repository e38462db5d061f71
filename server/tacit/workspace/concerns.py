"""The concerns of one folder, kept up to date. One thread calls the methods; any thread reads `snapshot`."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path

import filelock

from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent
from tacit.concerns import model as models
from tacit.concerns import revision, storage
from tacit.concerns.corpus import Corpus
from tacit.concerns.document import read_document
from tacit.concerns.folder import Folder, Version
from tacit.concerns.lexicon import Lexicon
from tacit.concerns.snapshot import Snapshot
from tacit.git import files
from tacit.git.repository import NotARepository, Repository
from tacit.settings.load import load_settings
from tacit.settings.schema import Settings
from tacit.source.text import decode, is_text
from tacit.store import Store, user_cache


class Concerns:
    """`folder` is a git work tree, a folder inside one, or a plain folder. Making one does no work."""

    def __init__(self, folder: Path, store: Store, settings: Settings) -> None:
        self.root = folder.resolve()
        self.snapshot = Snapshot.unready()
        """Replaced whole, as soon as there is a better one: the stored model is published before files are checked."""
        self.problems: list[str] = []
        """What `open` found wrong with the settings."""
        self.on_listing: Callable[[int], object] = lambda left_out: None
        """Hears how many files are past the limit on size, before the others are read."""
        self._store = store
        self._settings = settings
        self._shelf = storage.Shelf(store, self.root)
        self._model: models.Model | None = None
        self._versions: dict[str, Version] = {}
        self._unsaved = False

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

    def refresh(self, progress: Progress = silent) -> bool:
        """Load the stored model or fit one, then take in every file that changed. True if `snapshot` was replaced.

        Call it at the start, and after HEAD moves. It refits once much has changed. If another process is fitting
        this folder, it waits, calling `progress`, and reads that result. After `Cancelled` it can be called again.
        """
        before = self.snapshot
        self._catch_up(progress)
        if self._model is None or self._model.wants_refit:
            with self._sole_fitter(progress):
                if self._shelf.has_another_fit():
                    self._catch_up(progress)
                if self._model is None or self._model.wants_refit:
                    corpus, versions = (self._model.corpus, self._versions) if self._model else self._read(progress)
                    model = models.fit(corpus, progress, before=self._model)
                    self._adopt(model, versions)
                    self._shelf.save_fit(model, versions)
        self.save()
        return self.snapshot is not before

    def update(self, paths: Iterable[str], progress: Progress = silent) -> bool:
        """Take in these saved, new or deleted files; a rename is both paths. True if `snapshot` was replaced.

        It never fits, and does nothing before the first `refresh`.
        """
        if self._model is None:
            return False
        named = set(paths)
        new = self._folder.admits(named - self._versions.keys(), self._settings)
        return self._take_in(self._model, sorted(named & self._versions.keys()) + new, (), progress)

    def afresh(self, seed: int, topics: int | None, progress: Progress = silent) -> Snapshot:
        """A fit of its own, which neither reads nor changes the stored model."""
        return self._snapshot_of(models.fit(self.read(progress), progress, seed, topics))

    def committed(self, progress: Progress = silent) -> Snapshot:
        """The concerns of HEAD's blobs alone, with their lines: for whatever leaves this machine."""
        lexicon, repository = Lexicon(), self._folder.repository
        assert repository, "only a repository has committed text"
        tree = files.tree(repository, repository.head())
        wanted = {path: tree[path] for path in self._folder.listing(self._settings) if path in tree}
        texts = {blob: decode(data) for blob, data in files.read_blobs(repository, wanted.values()) if is_text(data)}
        documents = {path: read_document(path, texts.get(blob, ""), lexicon) for path, blob in wanted.items()}
        return self._snapshot_of(models.fit(Corpus(documents, lexicon), progress))

    def read(self, progress: Progress = silent) -> Corpus:
        """The statements of the folder as it is now."""
        return self._read(progress)[0]

    @property
    def left_out(self) -> int:
        """How many files were past the limit on size when the folder was last listed."""
        return self._folder.left_out

    @property
    def wants_refit(self) -> bool:
        """So much has changed that the next `refresh` will refit."""
        return self._model is not None and self._model.wants_refit

    def configure(self, settings: Settings) -> None:
        """Names and hiding show in `snapshot` at once; a change to the ignored paths shows at the next `refresh`."""
        changed, self._settings = settings.concerns != self._settings.concerns, settings
        if changed and self._model:
            self.snapshot = self._snapshot_of(self._model)

    def save(self) -> None:
        """Store what `update` learned. Call it when idle or closing; if it is missed, `refresh` learns that again."""
        if self._model and self._unsaved:
            self._shelf.save_revision(self._model, self._versions)
            self._unsaved = False

    @cached_property
    def _folder(self) -> Folder:
        return Folder(self.root, _repository(self.root), lambda left_out: self.on_listing(left_out))

    def _read(self, progress: Progress) -> tuple[Corpus, dict[str, Version]]:
        lexicon = Lexicon()
        changes = self._folder.changes({}, self._folder.listing(self._settings), (), lexicon, progress)
        return Corpus({path: each for path, each in changes.documents.items() if each}, lexicon), changes.versions

    def _catch_up(self, progress: Progress) -> None:
        if self._shelf.has_another_fit() and (stored := self._shelf.load()):
            self._adopt(*stored)
        if self._model:
            progress("Reading files", 0, len(self._versions))
            present = self._folder.listing(self._settings)
            self._take_in(self._model, present, self._versions.keys() - set(present), progress)

    def _take_in(self, model: models.Model, present: list[str], gone: Iterable[str], progress: Progress) -> bool:
        changes = self._folder.changes(self._versions, present, gone, model.corpus.lexicon, progress)
        if changes.documents:
            self._adopt(revision.revised(model, changes.documents, changes.moved, progress), changes.versions)
            self._unsaved = True
        self._versions = changes.versions
        return bool(changes.documents)

    def _adopt(self, model: models.Model, versions: dict[str, Version]) -> None:
        self._model, self._versions, self._unsaved = model, versions, False
        self.snapshot = self._snapshot_of(model)

    def _snapshot_of(self, model: models.Model) -> Snapshot:
        return Snapshot(model.corpus, model.entries, model.found, self._settings.concerns)

    @contextmanager
    def _sole_fitter(self, progress: Progress) -> Iterator[None]:
        """Where no lock can be made, as on a read-only disk, each process fits for itself."""
        lock = filelock.FileLock(self._store.folder / f"concerns-{self._shelf.key}.lock")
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
