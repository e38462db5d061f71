"""How concerns are worded and drawn: lenses, actions, hovers, and the lists that clients show."""

from __future__ import annotations

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from lsprotocol import types

from tacit.common import escape
from tacit.common.errors import TacitError
from tacit.common.wording import counted
from tacit.lsp import records, wording
from tacit.lsp.documents import Document
from tacit.lsp.markdown import Writer
from tacit.lsp.project import Project
from tacit.lsp.records import Record
from tacit.source.text import decode, read_inside

if TYPE_CHECKING:
    from tacit.concerns.records import Concern, Location, Role
    from tacit.concerns.snapshot import Snapshot

FILES_IN_A_HOVER = 4
LONGEST_STATEMENT = 200
_HEADINGS = {"home": "At home", "outpost": "Outposts", "follows": "Followed", "exception": "Exceptions"}


def lenses(document: Document) -> Iterator[tuple[int, types.Command]]:
    concerns = document.project.state.concerns
    for lens in concerns.lenses(document.path) if concerns else ():
        row = document.concern_alignment.row(lens.line)
        if row is not None:
            arguments = [document.uri, lens.concern.id, document.concern_alignment.nearest_row(lens.here.line)]
            title = escape.editor_label(_lens_title(lens.concern))
            yield row, types.Command(title=title, command="tacit.showPlaces", arguments=arguments)


def actions(document: Document, rows: range) -> Iterator[tuple[str, str, *tuple[object, ...]]]:
    """Each title with its command and arguments. All that a line belongs to can be listed, and a lens offers more."""
    project, concerns, line = (
        document.project,
        document.project.state.concerns,
        document.concern_alignment.line(rows.start),
    )
    if concerns is None or line is None:
        return
    lensed = {lens.concern: lens.here for lens in concerns.lenses(document.path) if lens.covers(line)}
    for concern in concerns.at(document.path, line):
        here = lensed.get(concern)
        row = document.concern_alignment.nearest_row(here.line) if here else None
        title = f"List {counted(concern.places - bool(here), 'other place' if here else 'place')} of {concern.name}"
        yield title, "tacit.showPlaces", document.uri, concern.id, row
        if here:
            alike = sorted(place for place in concerns.locations(concern.id) if place.role == here.role)
            path, *_, next_line, _ = next((place for place in alike if place > here), alike[0])
            title = f"Go to the next place of {concern.name} ({wording.short_path(path)}:{next_line})"
            yield title, "tacit.goTo", project.uri(path), project.row(path, next_line)
            yield f"Never show {concern.name}", "tacit.hideConcern", document.uri, concern.id


def summary(concerns: Iterable[Concern]) -> str:
    return "\n".join(
        [
            "**Concerns**",
            "",
            *(f"- {escape.markdown(each.name)}: {escape.markdown_with_code(each.summary)}" for each in concerns),
        ]
    )


def explanation(writer: Writer, concern: Concern, places: Sequence[Location], path: str) -> str:
    """For a hover in the file `path`."""

    def listed(label: str, role: Role) -> str:
        some = [place for place in places if place.role == role and (place.path != path or role == "exception")]
        if role != "exception":
            clearest = {place.path: place for place in sorted(some, key=lambda place: place.clarity)}
            some = sorted(clearest.values(), key=lambda place: -place.clarity)
        most = 1 if role == "follows" else FILES_IN_A_HOVER
        more = f" and {len(some) - most:,} more" if len(some) > most > 1 else ""
        return (
            f"{label}: {', '.join(writer.place(place.path, place.focus) for place in some[:most])}{more}"
            if some
            else ""
        )

    doc = f"> {escape.markdown(concern.doc)}" if concern.doc else ""
    if concern.kind == "convention":
        example = listed(f"As in {escape.markdown_code(concern.example)}" if concern.example else "Example", "follows")
        parts = (
            escape.markdown_with_code(wording.sentence(concern.summary)),
            doc,
            example,
            listed("Exceptions", "exception"),
        )
    else:
        home = f"A feature that lives in {writer.place(concern.home)}." if concern.home else ""
        parts = home, doc, f"Words: {escape.markdown(', '.join(concern.words))}", listed("Also served in", "outpost")
    return "\n\n".join(filter(None, (f"**{escape.markdown(concern.name)}**", *parts)))


def _lens_title(concern: Concern) -> str:
    if concern.kind == "convention":
        return f"{concern.name}: {concern.places - concern.exceptions:,} of {counted(concern.places, 'function')}"
    if concern.home:
        return (
            f"Part of {concern.name} ({wording.short_path(concern.home)}), which runs through {concern.files:,} files"
        )
    return f"{concern.name}: {counted(concern.places - 1, 'other place')}"


def _record(project: Project, concern: Concern, first: Location) -> Record:
    return {
        "id": concern.id,
        "kind": concern.kind,
        "title": escape.plain(concern.name),
        "summary": escape.plain(concern.summary.replace("`", "")),
        "words": [escape.plain(word) for word in concern.words],
        "spread": f"{counted(concern.places, 'place')} in {counted(concern.files, 'file')}",
        "location": project.location(first.path, first.line),
    }


def _statements(project: Project, places: Sequence[Location]) -> list[str]:
    """Reads files, so not on the thread that answers requests."""
    files = {path: decode(read_inside(project.root, path) or b"").split("\n") for path in {p.path for p in places}}
    texts = (" ".join(files[place.path][place.focus - 1 : min(place.end_line, place.focus + 3)]) for place in places)
    return [" ".join(text.split())[:LONGEST_STATEMENT] for text in texts]


def _place(project: Project, place: Location, statement: str) -> Record:
    location = project.location(place.path, place.line, place.end_line)
    return {"path": escape.plain(place.path), "text": escape.plain(statement), "location": location, "role": place.role}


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
    lines = [f"# {escape.markdown(title)}"]
    for role, some in groupby(found, lambda each: each[0].role):
        items = (f"- {escape.markdown_code(f'{at.path}:{at.focus}')} {escape.markdown_code(text)}" for at, text in some)
        lines += "", f"## {_HEADINGS[role]}", "", *items
    return "\n".join(lines)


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
    title = (await find(project, id)).name
    found = (await _snapshot(project)).locations(id)
    here = next((at for at in found if at.path == path and project.row(path, at.line) == except_row), None)
    found = [place for place in found if place != here]
    return title, list(zip(found, await asyncio.to_thread(_statements, project, found), strict=True))
