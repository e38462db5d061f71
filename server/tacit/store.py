"""The cache: bytes under a kind and a key, in SQLite. It may forget, but never fails and never lies."""

from __future__ import annotations

import io
import logging
import os
import sqlite3
import threading
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

LARGEST_STORE = 2 << 30
_LARGE_VALUE = 1 << 20
_KEYS_A_QUERY = 500
_FILES = ("index.sqlite", "index.sqlite-wal", "index.sqlite-shm", "index.sqlite-journal")
_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT}
_TABLE = "entry (kind TEXT, key TEXT, checksum INTEGER, value BLOB, UNIQUE (kind, key))"

Result = TypeVar("Result")
log = logging.getLogger(__name__)


def user_cache(owner: Path) -> Path:
    """Where the store of a folder goes when it has no git directory that we can write to."""
    import hashlib

    import platformdirs

    return platformdirs.user_cache_path("tacit") / hashlib.sha256(os.fsencode(owner)).hexdigest()[:16]


def cache_folder(git_directory: Path) -> Path:
    """Where the store of a repository goes."""
    own = git_directory / "tacit"
    usable = own.is_dir() and not own.is_symlink() if os.path.lexists(own) else True
    return own if usable and os.access(own if own.exists() else git_directory, os.W_OK) else user_cache(git_directory)


class Store:
    """For threads and processes to share. A kind names its format, as in "commit/1": a new format is a new kind."""

    def __init__(self, folder: Path, limit: int = LARGEST_STORE) -> None:
        self.folder = folder
        self.limit = limit
        self.problem: str | None = None
        """Why the last write was not kept, for telling the user."""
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
            self.problem = None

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

    def size(self) -> int:
        return self._attempt(_bytes_used) or 0

    def clear(self) -> None:
        self._attempt(lambda database: database.executescript("DELETE FROM entry; VACUUM"))

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _attempt(self, work: Callable[[sqlite3.Connection], Result]) -> Result | None:
        """Damage costs the file and earns a second try. A full, locked or read-only disk costs only this call."""
        with self._lock:
            for last_try in (False, True):
                try:
                    self._database = self._database or self._connect()
                    return work(self._database)
                except (sqlite3.Error, OSError, UnicodeDecodeError) as error:
                    log.info("cache in %s: %s", self.folder, error)
                    self._disconnect()
                    if last_try or not _is_damage(error):
                        self.problem = str(error)
                        break
                    for name in _FILES:
                        with suppress(OSError):
                            (self.folder / name).unlink()
        return None

    def _connect(self) -> sqlite3.Connection:
        if any(path.is_symlink() for path in (self.folder, *(self.folder / name for name in _FILES))):
            raise OSError(f"{self.folder} is or holds a link")
        self.folder.mkdir(parents=True, exist_ok=True)
        database = sqlite3.connect(self.folder / _FILES[0], timeout=5, check_same_thread=False)
        try:
            # A stranger's archive can bring a cache whose views or triggers never end.
            if {sql for (sql,) in database.execute("SELECT sql FROM sqlite_master")} - {f"CREATE TABLE {_TABLE}", None}:
                raise sqlite3.DatabaseError("the cache has another layout")
            database.executescript(
                f"""
                PRAGMA page_size = 16384;
                PRAGMA journal_mode = WAL;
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
    """SQLite checks the shape of its pages, but not the values in them."""
    return zlib.crc32(value, zlib.crc32(f"{kind} {key}".encode()))


def _bytes_used(database: sqlite3.Connection) -> int:
    pages, free, size = (
        int(database.execute(f"PRAGMA {name}").fetchone()[0]) for name in ("page_count", "freelist_count", "page_size")
    )
    return (pages - free) * size


def _drop_oldest(database: sqlite3.Connection) -> int:
    oldest = "SELECT rowid FROM entry ORDER BY rowid LIMIT (SELECT count(*) / 4 + 1 FROM entry)"
    return database.execute(f"DELETE FROM entry WHERE rowid IN ({oldest})").rowcount
