"""Steps through an answer's places, best finding first."""

from weakref import WeakKeyDictionary

from tacit.findings.records import Answer, Suggestion
from tacit.lsp.project import Project

_passed: WeakKeyDictionary[Project, list[Suggestion]] = WeakKeyDictionary()
"""The places up to the one last visited."""


def stops(answer: Answer) -> list[Suggestion]:
    found: dict[tuple[str, int], Suggestion] = {}
    for finding in answer.findings:
        for place in finding.places:
            found.setdefault((place.path, place.line), place)
    return list(found.values())


def step(project: Project, places: list[Suggestion], path: str, row: int, backwards: bool) -> int:
    """Goes on from the place under the cursor, or else from the last visited if it is in this file, or else starts."""
    here = next(
        (at for at, each in enumerate(places) if each.path == path and project.row(path, each.line) == row), None
    )
    passed = _passed.get(project, [])
    if here is not None:
        index = here - 1 if backwards else here + 1
    elif passed and passed[-1].path == path:
        # Places that were dealt with have gone, and the lines of others may have moved.
        seen = {(each.key, each.path, each.text) for each in passed}
        index = (
            next((at for at, each in enumerate(places) if (each.key, each.path, each.text) not in seen), 0) - backwards
        )
    else:
        index = -backwards
    index %= len(places)
    _passed[project] = places[: index + 1]
    return index
