"""The cache: bytes under a kind and a key, in SQLite. It may forget, but never fails and never lies."""

from __future__ import annotations

import errno
import io
import logging
import os
import sqlite3
import threading
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

LARGEST_STORE = 2 << 30
HASTY, PATIENT = 0.25, 10.0
"""Seconds to wait for another process's lock: where somebody waits for an answer, and where the aim is to store."""
_LARGE_VALUE = 1 << 20
_KEYS_A_QUERY = 500
_IN_GIT = "tacit"
_FILES = ("cache.sqlite", "cache.sqlite-wal", "cache.sqlite-shm", "cache.sqlite-journal")
_UNSAFE_FILES = "index.sqlite*"
"""Version 0.1 kept uncommitted text in them."""
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT}
_TABLE = "entry (kind TEXT, key TEXT, checksum INTEGER, value BLOB, UNIQUE (kind, key))"

Result = TypeVar("Result")
log = logging.getLogger(__name__)


def user_cache(owner: Path) -> Path:
    """Where the store of a folder goes when it has no git directory that we can write to."""
    import hashlib

    return _purged_user_caches() / hashlib.sha256(os.fsencode(owner)).hexdigest()[:16]


def cache_folder(git_directory: Path) -> Path:
    """Where the store of a repository goes."""
    own = git_directory / _IN_GIT
    try:
        if not own.is_symlink():
            own.mkdir(0o700, exist_ok=True)
            if unsafe := list(own.glob(_UNSAFE_FILES)):
                _delete(unsafe)
                _purged_user_caches()
            # Only a write can tell: on Windows, `os.access` calls every folder writable.
            probe = own / f"probe-{os.urandom(8).hex()}"
            probe.touch(exist_ok=False)
            probe.unlink()
            return own
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # What is there can still be read.
            return own
    return user_cache(git_directory)


def _purged_user_caches() -> Path:
    import platformdirs

    top = platformdirs.user_cache_path("tacit")
    _delete(top.glob(f"*/{_UNSAFE_FILES}"))
    return top


def _delete(files: Iterable[Path]) -> None:
    for file in files:
        with suppress(OSError):
            file.unlink()


class Store:
    """For threads and processes to share. A kind names its format, as in "commit/1": a new format is a new kind."""

    def __init__(self, folder: Path, limit: int = LARGEST_STORE, timeout: float = HASTY) -> None:
        self.folder = folder
        self.limit = limit
        self.problem: str | None = None
        """Why the last write was not kept, for telling the user."""
        self.timeout = timeout
        self.locked = False
        """Whether that was another process's lock. Until a write succeeds, no call waits for it again."""
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None

    def get(self, kind: str, keys: Iterable[str]) -> dict[str, bytes]:
        wanted = list(keys)
        found: dict[str, bytes] = {}

        def read(database: sqlite3.Connection) -> None:
            if not database.execute("SELECT 1 FROM entry WHERE kind = ? LIMIT 1", (kind,)).fetchall():
                return
            for start in range(0, len(wanted), _KEYS_A_QUERY):
                batch = wanted[start : start + _KEYS_A_QUERY]
                query = f"SELECT key, checksum, value FROM entry WHERE kind = ? AND key IN (?{',?' * (len(batch) - 1)})"
                for key, checksum, value in database.execute(query, (kind, *batch)):
                    if isinstance(value, bytes) and checksum == _checksum(kind, key, value):
                        found[key] = value

        if wanted:
            self._attempt(read)
        return found

    def put(self, kind: str, values: Mapping[str, bytes]) -> None:
        """All of the values are kept, or none."""

        def write(database: sqlite3.Connection) -> None:
            with database:
                rows = [(kind, key, _checksum(kind, key, value), value) for key, value in values.items()]
                small = (row for row in rows if len(row[3]) < _LARGE_VALUE)
                database.executemany("INSERT OR REPLACE INTO entry VALUES (?, ?, ?, ?)", small)
                # SQLite would hold two more copies of a bound value in memory.
                for *names, value in (row for row in rows if len(row[3]) >= _LARGE_VALUE):
                    insert = "INSERT OR REPLACE INTO entry VALUES (?, ?, ?, zeroblob(?))"
                    number = database.execute(insert, (*names, len(value))).lastrowid
                    with database.blobopen("entry", "value", number or 0) as blob:
                        blob.write(value)
                while _bytes_used(database) > self.limit and _drop_oldest(database):
                    pass
            self.problem, self.locked = None, False

        if values:
            self._attempt(write)

    def get_arrays(self, kind: str, key: str) -> dict[str, NDArray[Any]] | None:
        value = self.get(kind, [key]).get(key)
        if value is None:
            return None
        stream = io.BytesIO(value)
        return {str(name): np.load(stream) for name in np.load(stream)}

    def put_arrays(self, kind: str, key: str, arrays: Mapping[str, NDArray[Any]]) -> None:
        stream = io.BytesIO()
        for array in (np.array(list(arrays)), *arrays.values()):
            np.save(stream, array, allow_pickle=False)
        self.put(kind, {key: stream.getvalue()})
        # The value that this replaced may quote a deleted file, and must not linger in the log.
        if not self.problem:
            self._attempt(lambda database: database.executescript("PRAGMA wal_checkpoint(TRUNCATE)"))

    def warnings(self) -> list[str]:
        """For an editor. Another process's lock will pass."""
        unwritable = self.problem and not self.locked
        return (
            [f"the cache in {self.folder} cannot be written, so each start is slow: {self.problem}"]
            if unwritable
            else []
        )

    def size(self) -> int:
        return self._attempt(_bytes_used) or 0

    def clear(self) -> None:
        self._attempt(
            lambda database: database.executescript("DELETE FROM entry; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        )

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _attempt(self, work: Callable[[sqlite3.Connection], Result]) -> Result | None:
        """Damage costs the file and earns a second try. A full, locked or read-only disk costs only this call."""
        with self._lock:
            for last_try in (False, True):
                try:
                    self._database = self._database or self._connect()
                    self._database.execute(f"PRAGMA busy_timeout = {0 if self.locked else 1000 * self.timeout:.0f}")
                    return work(self._database)
                except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                    log.info("cache in %s: %s", self.folder, error)
                    self._disconnect()
                    if last_try or not _is_damage(error):
                        self.problem = str(error)
                        self.locked = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
                        break
                    _delete(self.folder / name for name in _FILES)
        return None

    def _connect(self) -> sqlite3.Connection:
        if any(path.is_symlink() for path in (self.folder, *(self.folder / name for name in _FILES))):
            raise OSError(f"{self.folder} is or holds a link")
        # A deleted repository's folders must not come back, or `git clone` would refuse the place.
        self.folder.mkdir(0o700, parents=self.folder.name != _IN_GIT, exist_ok=True)
        with suppress(OSError):
            self.folder.chmod(0o700)
        timeout = 0 if self.locked else self.timeout
        database = sqlite3.connect(self.folder / _FILES[0], timeout, check_same_thread=False)
        try:
            # A stranger's archive can bring a cache whose views or triggers never end.
            if {sql for (sql,) in database.execute("SELECT sql FROM sqlite_master")} - {f"CREATE TABLE {_TABLE}", None}:
                raise sqlite3.DatabaseError("the cache has another layout")
            database.executescript(
                f"""
                PRAGMA page_size = 16384;
                PRAGMA journal_mode = WAL;
                PRAGMA secure_delete = ON;
                PRAGMA synchronous = NORMAL;
                PRAGMA journal_size_limit = 8000000;
                CREATE TABLE IF NOT EXISTS {_TABLE};
                """
            )
        except BaseException:
            database.close()
            raise
        return database

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = None


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT)
    # A file that is read-only in a folder that is not, as after `sudo tacit`, is replaced too.
    return not isinstance(error, OSError) and (code & 0xFF in _DAMAGED or code == sqlite3.SQLITE_READONLY)


def _checksum(kind: str, key: str, value: bytes) -> int:
    """SQLite checks the shape of its pages, but not the values in them. zlib's CRC would cost a hook 30 ms."""
    return xxh3_64_intdigest(value, xxh3_64_intdigest(f"{kind} {key}".encode())) >> 1


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"PRAGMA {name}").fetchone()[0]) for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _drop_oldest(database: sqlite3.Connection) -> int:
    oldest = "SELECT rowid FROM entry ORDER BY rowid LIMIT (SELECT count(*) / 4 + 1 FROM entry)"
    return database.execute(f"DELETE FROM entry WHERE rowid IN ({oldest})").rowcount
