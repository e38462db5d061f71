"""Changes to tacit.toml that keep the user's comments, layout, line endings and BOM.

Each raises TacitError, and leaves the file as it was, if the file is broken or cannot be written.
"""

import codecs
import os
import re
import stat
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import tomlkit
from filelock import FileLock

from tacit.common.atomic import replace_file
from tacit.common.errors import TacitError
from tacit.settings.load import parse_file, read_file
from tacit.settings.schema import FILE_NAME
from tacit.store import user_cache


def mute_pair(root: Path, first: str, second: str) -> None:
    with _editing(root) as document:
        muted = _list(document, "muted", tomlkit.array().multiline(True))
        if [first, second] not in muted and [second, first] not in muted:
            muted.append([first, second])


def unmute_pair(root: Path, first: str, second: str) -> None:
    with _editing(root) as document:
        muted = _list(document, "muted", tomlkit.array())
        pair = {PurePosixPath(first), PurePosixPath(second)}
        found = [each for each in muted if isinstance(each, list) and set(map(PurePosixPath, map(str, each))) == pair]
        _remove(document, "muted", found, bool)


def decide_concern(root: Path, words: Sequence[str], key: str, value: object) -> None:
    """Sets a concern's "name" or "hide", or with None takes it away."""
    with _editing(root) as document:
        concerns = _list(document, "concerns", tomlkit.aot())
        entries = [entry for entry in concerns if isinstance(entry, dict) and entry.get("words") == list(words)]
        if value is None:
            entries = [entry for entry in entries if entry.pop(key, None) is not None]
            _remove(document, "concerns", entries, lambda entry: len(entry) == 1)
        elif entries:
            entries[0][key] = value
        else:
            concerns.append({"words": list(words), key: value})


def _remove(document: tomlkit.TOMLDocument, key: str, entries: list[Any], is_spent: Callable[[Any], bool]) -> None:
    if not entries:
        raise TacitError(f"{FILE_NAME} does not say that, so look in the editor's settings")
    kept = _list(document, key, None)
    for entry in filter(is_spent, entries):
        del kept[kept.index(entry)]
    if not kept:
        del document[key]


def _list(document: tomlkit.TOMLDocument, key: str, empty: object) -> list[Any]:
    if key not in document:
        document[key] = empty
    entries = document[key]
    if not isinstance(entries, list):
        raise TacitError(f"{FILE_NAME} was not changed: {key} must be a list in [brackets]")
    return entries


@contextmanager
def _editing(root: Path) -> Iterator[tomlkit.TOMLDocument]:
    try:
        # Two editors may edit at once. The lock lies outside the work tree, where we write only tacit.toml.
        with FileLock(user_cache(root.resolve()) / "settings.lock", timeout=10):
            before = read_file(root)
            parse_file(before)
            document = tomlkit.parse(before.decode("utf-8-sig"))
            yield document
            text = tomlkit.dumps(document)
            if b"\r\n" in before and before.count(b"\r\n") == before.count(b"\n"):
                text = re.sub(r"\r?\n", "\r\n", text)
            after = text.encode("utf-8-sig" if before.startswith(codecs.BOM_UTF8) else "utf-8")
            parse_file(after)
            if after == before:
                return
            # Replacing a file needs only its folder's consent, and Windows cannot delete a read-only draft.
            if os.path.lexists(file := root / FILE_NAME) and not file.stat().st_mode & stat.S_IWUSR:
                raise TacitError(f"{FILE_NAME} was not changed: it is read-only")
            if text.strip():
                replace_file(file, after)
            else:
                file.unlink()
    except UnicodeError:
        raise TacitError(f"{FILE_NAME} was not changed: TOML cannot hold a name that is not UTF-8") from None
    except (OSError, tomlkit.exceptions.TOMLKitError) as error:
        raise TacitError(f"{FILE_NAME} was not changed: {error}") from None
