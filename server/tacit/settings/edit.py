"""Changes to tacit.toml that keep the user's comments, layout, line endings and BOM.

Each raises TacitError, and leaves the file as it was, if the file is broken or cannot be written.
"""

import codecs
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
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


def name_concern(root: Path, words: Sequence[str], name: str) -> None:
    _decide_concern(root, words, "name", name)


def hide_concern(root: Path, words: Sequence[str]) -> None:
    _decide_concern(root, words, "hide", True)


def _decide_concern(root: Path, words: Sequence[str], key: str, value: object) -> None:
    with _editing(root) as document:
        concerns = _list(document, "concerns", tomlkit.aot())
        for entry in concerns:
            if isinstance(entry, dict) and entry.get("words") == list(words):
                entry[key] = value
                return
        concerns.append({"words": list(words), key: value})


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
            if after != before:
                replace_file(root / FILE_NAME, after)
    except UnicodeError:
        raise TacitError(f"{FILE_NAME} was not changed: TOML cannot hold a name that is not UTF-8") from None
    except (OSError, tomlkit.exceptions.TOMLKitError) as error:
        raise TacitError(f"{FILE_NAME} was not changed: {error}") from None
