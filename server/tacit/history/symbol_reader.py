"""The symbol edits of past commits, parsed on demand and kept under commit and blob hashes."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from tacit.common.progress import Progress, silent
from tacit.git.files import read_blobs
from tacit.git.log import read_changes
from tacit.git.repository import Repository
from tacit.history.cached import read_through
from tacit.history.symbol_edits import OPAQUE, ParsedFile, SymbolDiff, compare
from tacit.source.languages import grammar_of
from tacit.source.text import decode, is_text
from tacit.store import Store

Value = TypeVar("Value")
_KEPT_IN_MEMORY = 30_000
_KEPT_TEXTS = 100
_STAGE = "Reading symbol history"


class _Cache(Generic[Value]):
    """JSON values in memory, else in the store, else computed."""

    def __init__(
        self,
        store: Store,
        kind: str,
        compute: Callable[[Sequence[str]], dict[str, Any]],
        build: Callable[[Any], Value],
        unreadable: Value,
        batch: int,
    ) -> None:
        self._store, self._kind, self._compute, self._build, self._batch = store, kind, compute, build, batch
        self._unreadable = unreadable
        self._known: dict[str, Value] = {}

    def get(self, keys: Sequence[str], progress: Progress) -> list[Value]:
        if len(self._known) > _KEPT_IN_MEMORY:
            self._known = {key: self._known[key] for key in keys if key in self._known}
        known = self._known
        missing = [key for key in dict.fromkeys(keys) if key not in known]
        found = read_through(self._store, self._kind, missing, self._encoded, _STAGE, progress, self._batch)
        for key in missing:
            known[key] = self._build(json.loads(found[key])) if key in found else self._unreadable
        return [known[key] for key in keys]

    def _encoded(self, keys: Sequence[str]) -> dict[str, bytes]:
        return {key: json.dumps(value, separators=(",", ":")).encode() for key, value in self._compute(keys).items()}


class SymbolReader:
    def __init__(self, repository: Repository, store: Store) -> None:
        self._repository = repository
        self._blobs: _Cache[dict[str, str]] = _Cache(store, "commit-blobs/1", self._list_blobs, dict, {}, 2000)
        self._edits: _Cache[SymbolDiff] = _Cache(store, "symbol-edit/2", self._compare, SymbolDiff._make, OPAQUE, 100)
        self._texts: dict[str, str] = {}

    def edits(self, changes: Sequence[tuple[str, str]], progress: Progress = silent) -> list[SymbolDiff]:
        """For each commit and path in it. Versions of one file are parsed together, as they share most pieces."""
        by_file = sorted(changes, key=lambda change: change[1])
        keys = {
            (sha, path): f"{grammar_of(path) or ''} {blobs[path]}"
            for (sha, path), blobs in zip(by_file, self._blobs.get([sha for sha, _ in by_file], progress), strict=True)
            if path in blobs
        }
        edits = dict(zip(keys, self._edits.get(list(keys.values()), progress), strict=True))
        return [edits.get(change, OPAQUE) for change in changes]

    def texts(self, blobs: Iterable[str]) -> dict[str, str]:
        """Those that are at hand and are text. The all-zero hash of an absent file gives an empty one."""
        wanted = dict.fromkeys(blobs)
        found = {sha: "" for sha in wanted if not sha.strip("0")}
        read = read_blobs(self._repository, [sha for sha in wanted if sha not in found])
        return found | {sha: decode(data) for sha, data in read if is_text(data)}

    def recent_texts(self, blobs: Sequence[str]) -> dict[str, str]:
        """`texts`, for the files that one query after another asks for."""
        known = self._texts if len(self._texts) < _KEPT_TEXTS else {}
        self._texts = known = known | self.texts(blob for blob in blobs if blob not in known)
        return known

    def _list_blobs(self, shas: Sequence[str]) -> dict[str, dict[str, str]]:
        return {
            commit.sha: {change.path: f"{change.old_blob} {change.new_blob}" for change in commit.changes}
            for commit in read_changes(self._repository, shas)
        }

    def _compare(self, keys: Sequence[str]) -> dict[str, SymbolDiff]:
        parts = [key.split(" ") for key in keys]
        texts = self.texts(sha for _, old, new in parts for sha in (old, new))
        versions: dict[tuple[str, str], ParsedFile] = {}
        edits = {}
        for key, (grammar, old, new) in zip(keys, parts, strict=True):
            if old in texts and new in texts:
                for sha in (old, new):
                    if (grammar, sha) not in versions:
                        versions[grammar, sha] = ParsedFile(grammar or None, texts[sha])
                edits[key] = compare(versions[grammar, old], versions[grammar, new])
        return edits
