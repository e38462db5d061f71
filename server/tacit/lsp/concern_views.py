"""How concerns are worded and drawn: lenses, actions, hovers, and the lists that clients show."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from lsprotocol import types

from tacit.common import escape
from tacit.common.errors import TacitError
from tacit.common.wording import counted
from tacit.concerns.records import Concern, Location
from tacit.lsp import records, wording
from tacit.lsp.documents import Document
from tacit.lsp.markdown import Writer
from tacit.lsp.project import Project
from tacit.lsp.records import Record
from tacit.source.text import decode, read_inside

if TYPE_CHECKING:
    from tacit.concerns.snapshot import Snapshot

FILES_IN_A_HOVER = 5
LONGEST_STATEMENT = 200


def concern_title(concern: Concern) -> str:
    return concern.name if concern.name != concern.key else " · ".join(concern.key.split())


def spread(concern: Concern) -> str:
    return f"{counted(concern.statements, 'place')} in {counted(concern.files, 'file')}"


def lenses(document: Document) -> Iterator[tuple[int, types.Command]]:
    concerns = document.project.state.concerns
    for lens in concerns.lenses(document.path) if concerns else ():
        row = document.concern_alignment.row(lens.line)
        if row is not None:
            title = f"{concern_title(lens.concern)}: {counted(lens.other_places, 'other place')}"
            arguments = [document.uri, lens.concern.id, document.concern_alignment.nearest_row(lens.here.line)]
            yield row, types.Command(title=escape.editor_label(title), command="tacit.showPlaces", arguments=arguments)


def actions(document: Document, rows: range) -> Iterator[tuple[str, str, *tuple[object, ...]]]:
    """Each title with its command and arguments."""
    project, concerns = document.project, document.project.state.concerns
    if concerns is None:
        return
    for lens in concerns.lenses(document.path):
        top, first, last = (
            project.row(document.path, line) for line in (lens.line, lens.here.line, lens.here.end_line)
        )
        if rows.start in (top, *range(first, last + 1)):
            title, places = concern_title(lens.concern), concerns.locations(lens.concern.id)
            following = next((place for place in places if place > lens.here), places[0])
            where = project.uri(following.path), project.row(following.path, following.line)
            yield (
                f"Go to the next place of {title} ({wording.short_path(following.path)}:{following.line})",
                "tacit.goTo",
                *where,
            )
            others = counted(lens.other_places, "other place")
            yield (f"List {others} of {title}", "tacit.showPlaces", document.uri, lens.concern.id, first)
            yield (f"Never show {title}", "tacit.hideConcern", document.uri, lens.concern.id)


def summary(concerns: Iterable[Concern]) -> str:
    items = [f"- {escape.markdown(concern_title(each))}: {spread(each)}" for each in concerns]
    return "\n".join(["**Concerns**", "", *items])


def explanation(writer: Writer, concern: Concern, elsewhere: dict[str, int]) -> str:
    """`elsewhere` has a line for each of the other files."""
    items = [f"- {writer.place(path, line)}" for path, line in list(elsewhere.items())[:FILES_IN_A_HOVER]]
    if len(elsewhere) > FILES_IN_A_HOVER:
        items.append(f"- and {counted(len(elsewhere) - FILES_IN_A_HOVER, 'more file')}")
    return "\n\n".join(
        [
            f"**{escape.markdown(concern_title(concern))}**: a concern with {spread(concern)}",
            f"Keywords: {escape.markdown(', '.join(concern.words))}",
            f"Subtlety: {concern.subtlety:.2f} (at 1, its words never lead a file)",
            "\n".join(items),
        ]
    )


def _record(project: Project, concern: Concern, first: Location) -> Record:
    return {
        "id": concern.id,
        "title": escape.plain(concern_title(concern)),
        "words": [escape.plain(word) for word in concern.words],
        "spread": spread(concern),
        "location": project.location(first.path, first.line),
    }


def _statements(project: Project, places: Sequence[Location]) -> list[str]:
    """Reads files, so not on the thread that answers requests."""
    files = {path: decode(read_inside(project.root, path) or b"").split("\n") for path in {p.path for p in places}}
    texts = (" ".join(files[place.path][place.line - 1 : place.end_line]) for place in places)
    return [" ".join(text.split())[:LONGEST_STATEMENT] for text in texts]


def _place(project: Project, place: Location, statement: str) -> Record:
    location = project.location(place.path, place.line, place.end_line)
    return {"path": escape.plain(place.path), "text": escape.plain(statement), "location": location}


async def listing(project: Project, words: str | None) -> Record:
    snapshot = await _snapshot(project)
    found = snapshot.like(words) if words else snapshot.worth_a_lens()
    silence = "no concern has those words" if words else snapshot.silence or ""
    return {
        "concerns": [_record(project, concern, snapshot.locations(concern.id)[0]) for concern in found],
        "notes": [] if found else records.notes([silence]),
    }


async def places(project: Project, path: str, concern: int, except_row: int | None) -> Record:
    title, found = await _places(project, path, concern, except_row)
    return {"title": escape.plain(title), "places": [_place(project, *place) for place in found]}


async def places_page(project: Project, path: str, concern: int, except_row: int | None) -> str:
    title, found = await _places(project, path, concern, except_row)
    items = [f"- {escape.markdown_code(f'{at.path}:{at.line}')} {escape.markdown_code(text)}" for at, text in found]
    return "\n".join([f"# {escape.markdown(title)}", "", *items])


async def find(project: Project, id: int) -> Concern:
    concern = (await _snapshot(project)).concern(id)
    if concern is None:
        raise TacitError("that concern is no longer in the code")
    return concern


async def _snapshot(project: Project) -> Snapshot:
    snapshot = project.state.concerns or await project.live.fitted_concerns()
    if snapshot is None:
        raise TacitError(next(iter(project.state.problems), "finding the concerns was cancelled"))
    return snapshot


async def _places(
    project: Project, path: str, id: int, except_row: int | None
) -> tuple[str, list[tuple[Location, str]]]:
    title = concern_title(await find(project, id))
    found = (await _snapshot(project)).locations(id)
    here = next((at for at in found if at.path == path and project.row(path, at.line) == except_row), None)
    found = [place for place in found if place != here]
    return title, list(zip(found, await asyncio.to_thread(_statements, project, found), strict=True))
