"""Settings from tacit.toml, then from the editor or the command line."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tacit.common.errors import TacitError
from tacit.common.spelling import unknown
from tacit.settings.schema import FILE_NAME, Settings
from tacit.settings.values import LIST_ENTRIES, SINGLE_VALUES, BadValue, Reader
from tacit.source.text import is_text, read_inside


def load_settings(root: Path, overrides: Mapping[str, object] | None = None) -> tuple[Settings, list[str]]:
    """The settings, and one line for each thing that was wrong and so left out. Never raises.

    An override replaces the file's value, but a list adds to the file's list. None and "" mean "not set".
    Keys may be spelled largest-commit, largest_commit or largestCommit.
    """
    problems = []
    try:
        written = parse_file(read_file(root))
    except TacitError as error:
        written = {}
        problems.append(str(error))
    values: dict[str, Any] = {}
    for origin, entries in ((FILE_NAME, written), ("editor settings", overrides or {})):
        problems += [f"{origin}: {problem}" for problem in merge(values, entries)]
    return Settings(**values), problems


def merge(values: dict[str, Any], entries: Mapping[str, object]) -> list[str]:
    """Put the valid entries into `values`, under the names of `Settings`, and say what is wrong with the rest."""
    problems = []

    def read(reader: Reader, key: str, value: object) -> tuple[object, ...]:
        try:
            return (reader(key, value),)
        except BadValue as error:
            problems.append(str(error))
            return ()

    for spelling, value in entries.items():
        key = re.sub(r"_|(?<=[a-z])(?=[A-Z])", "-", spelling).lower()
        if value is None or value == "":
            continue
        if key in SINGLE_VALUES:
            for valid in read(SINGLE_VALUES[key], key, value):
                values[key.replace("-", "_")] = valid
        elif key not in LIST_ENTRIES:
            problems.append(unknown("setting", spelling, [*SINGLE_VALUES, *LIST_ENTRIES]))
        elif isinstance(value, list | tuple):
            added = (valid for entry in value for valid in read(LIST_ENTRIES[key], key, entry))
            values[key] = (*values.get(key, ()), *added)
        elif value != {}:  # Lua has one empty table for both.
            problems.append(f"{key} must be a list in [brackets], not {value!r:.60}")
    return problems


def read_file(root: Path) -> bytes:
    """Empty if there is no tacit.toml."""
    if not os.path.lexists(root / FILE_NAME):
        return b""
    data = read_inside(root.resolve(), FILE_NAME)
    if data is None:
        raise TacitError(f"{FILE_NAME}: not read, since it is a link, a folder or unreadable")
    if not is_text(data):
        raise TacitError(f"{FILE_NAME}: not read, since it is too large or not UTF-8 text")
    return data


def parse_file(data: bytes) -> dict[str, Any]:
    if not data:
        return {}
    import tomllib

    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise TacitError(f"{FILE_NAME}: not read, since it is not UTF-8 text") from None
    except (ValueError, RecursionError) as error:
        raise TacitError(f"{FILE_NAME}: not valid TOML: {error}") from None
