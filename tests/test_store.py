import os
import shutil
import sqlite3
import stat

import numpy as np

from tacit.store import Store, cache_folder, user_cache

SECRET = b"sk_live_0123456789"


def bytes_in(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


def test_the_caches_of_version_0_1_go_from_the_disk(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    folders = [repo.root / ".git/tacit", user_cache(tmp_path / "never opened again")]
    databases = []
    for folder in folders:
        folder.mkdir(parents=True)
        databases.append(database := sqlite3.connect(folder / "index.sqlite"))
        database.executescript(f"PRAGMA journal_mode = WAL; CREATE TABLE entry AS SELECT '{SECRET.decode()}'")
        assert SECRET in bytes_in(folder)

    assert repo.tacit("suggest").returncode == 0
    assert [SECRET in bytes_in(folder) for folder in folders] == [False, False]


def test_only_its_owner_can_read_a_cache(tmp_path):
    folder = user_cache(tmp_path)
    for _ in range(2):
        Store(folder).put("kind/1", {"key": b"value"})
        assert stat.S_IMODE(folder.stat().st_mode) == 0o700
        folder.chmod(0o755)


def test_a_replaced_or_cleared_value_leaves_no_trace(tmp_path):
    store = Store(tmp_path / "cache")
    for forget in (lambda: store.put_arrays("model/1", "key", {"text": np.zeros(1)}), store.clear):
        store.put_arrays("model/1", "key", {"text": np.frombuffer(SECRET * 9000, np.uint8)})
        assert SECRET in bytes_in(tmp_path)
        forget()
        assert SECRET not in bytes_in(tmp_path)


def test_a_held_lock_is_waited_for_once_and_does_not_stop_reading(tmp_path):
    store = Store(tmp_path / "cache")
    store.put("kind/1", {"old": b"1"})
    other = sqlite3.connect(store.folder / "cache.sqlite")
    other.execute("BEGIN IMMEDIATE")
    store.put("kind/1", {"new": b"2"})
    store.timeout = 3600
    store.put("kind/1", {"new": b"2"})
    assert store.locked and store.get("kind/1", ["old", "new"]) == {"old": b"1"}

    other.rollback()
    store.put("kind/1", {"new": b"2"})
    assert (store.locked, store.problem, store.get("kind/1", ["new"])) == (False, None, {"new": b"2"})


def test_a_folder_that_only_claims_to_be_writable_is_passed_over(tmp_path, monkeypatch):
    """As on Windows, where only trying tells."""

    def refuse(*arguments, **options):
        raise PermissionError

    assert cache_folder(tmp_path) == tmp_path / "tacit" and not any((tmp_path / "tacit").iterdir())
    monkeypatch.setattr(os, "open", refuse)
    assert cache_folder(tmp_path) == user_cache(tmp_path)


def test_a_deleted_repository_is_not_brought_back(repo):
    store = Store(cache_folder(repo.root / ".git"))
    shutil.rmtree(repo.root)
    store.put("kind/1", {"key": b"value"})
    assert not repo.root.exists()
