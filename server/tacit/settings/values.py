"""Turns what a user wrote for one setting into its value, or says what is wrong with it."""

import re
from collections.abc import Callable, Collection, Mapping
from pathlib import PurePosixPath

from tacit.common.errors import TacitError
from tacit.common.spelling import unknown
from tacit.settings.schema import AGGREGATES, ALGORITHMS, EAGERNESS, ConcernChoice

MOST_WILDCARDS = 5
"""In one pattern. Matching takes time exponential in their number, and a stranger may have written it."""


class BadValue(TacitError):
    pass


def _require(holds: object, key: str, expected: str, value: object) -> None:
    if not holds:
        raise BadValue(f"{key} must be {expected}, not {value!r:.60}")


def _texts(value: object) -> tuple[str, ...]:
    """Empty unless it is a list of strings."""
    if isinstance(value, list | tuple) and all(isinstance(item, str) and item for item in value):
        return tuple(value)
    return ()


def _choice(key: str, value: object, names: Collection[str]) -> object:
    if not isinstance(value, str) or value not in names:
        raise BadValue(unknown(key, str(value), names))
    return value


def _measure(key: str, value: object) -> object:
    from tacit.rules.measures import MEASURES

    return _choice(key, value, MEASURES)


def _switch(key: str, value: object) -> object:
    _require(isinstance(value, bool), key, "true or false", value)
    return value


def _file_count(key: str, value: object) -> object:
    _require(isinstance(value, int) and 2 <= value <= 1000, key, "a whole number from 2 to 1000", value)
    return value


def _revision(key: str, value: object) -> object:
    is_revision = isinstance(value, str) and value.isprintable() and not value.startswith("-")
    _require(is_revision, key, "a branch, tag or commit", value)
    return value


def _pattern(key: str, value: object) -> str:
    from pathspec import GitIgnoreSpec

    _require(isinstance(value, str), f"each entry of {key}", "a pattern in quotes", value)
    pattern = str(value)
    if len(re.findall(r"\*+", pattern)) > MOST_WILDCARDS:
        raise BadValue(f"the {key} pattern {pattern!r:.60} has more than {MOST_WILDCARDS} wildcards")
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        raise BadValue(f"the {key} pattern {pattern!r:.60} is not in gitignore syntax") from None
    return pattern


def _pair(key: str, value: object) -> tuple[str, ...]:
    paths = _texts(value)
    _require(len(paths) == 2, f"each entry of {key}", 'two paths, as in ["a.py", "b.py"]', value)
    return tuple(str(PurePosixPath(path)) for path in paths)


def _concern(key: str, value: object) -> ConcernChoice:
    entry = value if isinstance(value, Mapping) else {}
    for name in entry:
        _choice(f"key of {key}", name, ("words", "name", "hide"))
    words, name = _texts(entry.get("words")), entry.get("name")
    _require(words, f"each entry of {key}", "a table with a list of words", value)
    _require(name is None or isinstance(name, str), "a concern's name", "text", name)
    return ConcernChoice(words, name, bool(_switch("hide", entry.get("hide", False))))


Reader = Callable[[str, object], object]

SINGLE_VALUES: dict[str, Reader] = {
    "eagerness": lambda key, value: _choice(key, value, EAGERNESS),
    "base": _revision,
    "algorithm": lambda key, value: _choice(key, value, ALGORITHMS),
    "measure": _measure,
    "aggregate": lambda key, value: _choice(key, value, AGGREGATES),
    "largest-commit": _file_count,
    "lenses": _switch,
    "hovers": _switch,
}
LIST_ENTRIES: dict[str, Reader] = {"ignore": _pattern, "muted": _pair, "concerns": _concern}
