"""The server's commands. Each takes the URI of a project, or of a file in it, first.

A `target` is a finding's id, or the URI of a file that it suggests.
"""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from tacit.common import escape
from tacit.common.errors import TacitError
from tacit.findings.records import Finding
from tacit.lsp import concern_views, decisions, records, steps, wording
from tacit.lsp.diagnostics import location
from tacit.lsp.fixes import unfixed
from tacit.lsp.markdown import Writer
from tacit.lsp.project import Project
from tacit.lsp.records import Record
from tacit.lsp.session import Session

Command = Callable[..., Awaitable[Any]]
COMMANDS: dict[str, Command] = {}


def _command(name: str) -> Callable[[Command], Command]:
    return lambda function: COMMANDS.setdefault(f"tacit.{name}", function)


@_command("goTo")
async def go_to(session: Session, uri: str, row: int) -> None:
    session.editor.spawn(session.editor.show(uri, row))


@_command("nextPlace")
async def next_place(session: Session, uri: str, row: int, direction: int = 1) -> Record:
    project, path = session.demand(uri)
    answer = unfixed(project, await project.live.fresh_answer())
    if not (places := steps.stops(answer)):
        return {"message": " ".join(records.notes(answer.notes))}
    index = steps.step(project, places, path, row, backwards=direction < 0)
    message = (
        f"{index + 1} of {len(places)} ({wording.strength(answer, places[index])}): {wording.reason(places[index])}"
    )
    return {"message": escape.editor_label(message), "location": location(project, places[index])}


@_command("showNextPlace")
async def show_next_place(session: Session, uri: str, row: int, direction: int = 1) -> None:
    found = await next_place(session, uri, row, direction)
    if at := found.get("location"):
        await session.editor.show(at.uri, at.range.start.line)
    session.editor.tell(found["message"])


@_command("fix")
async def fix(session: Session, uri: str, target: str, line: int | None = None) -> None:
    """At all of its places, or at that line of the file `uri` as it was saved."""
    project, path = session.demand(uri)
    places = [
        each for each in _finding(session, project, target).places if not line or (each.path, each.line) == (path, line)
    ]
    if not any(place.edit for place in places):
        raise TacitError("there is no edit to make there any more")
    await decisions.fix(session.editor, project, places)


@_command("dismiss")
async def dismiss(session: Session, uri: str, target: str, symbol: str | None = None) -> None:
    project, _ = session.demand(uri)
    decisions.dismiss(session.editor, project, _finding(session, project, target, symbol))


@_command("mute")
async def mute(session: Session, uri: str, target: str, symbol: str | None = None) -> None:
    project, path = session.demand(uri)
    places = _finding(session, project, target, symbol).places
    meant = _path_in(session, project, target) if _is_uri(target) else path
    elsewhere = [place for place in places if place.path != place.source] or places
    await decisions.mute(
        session.editor, project, next((each for each in elsewhere if each.path == meant), elsewhere[0])
    )


@_command("hideConcern")
async def hide_concern(session: Session, uri: str, concern: int) -> None:
    project, path = session.demand(uri)
    await decisions.hide(session.editor, project, (await concern_views.find(project, concern)).key, path)


@_command("renameConcern")
async def rename_concern(session: Session, uri: str, concern: int, name: str) -> None:
    project, _ = session.demand(uri)
    await decisions.rename(session.editor, project, (await concern_views.find(project, concern)).key, name.strip())


@_command("listUndo")
async def list_undo(session: Session, uri: str) -> list[str]:
    project, _ = session.demand(uri)
    await project.live.fresh_answer()
    return list(decisions.undoable(project))


@_command("undo")
async def undo(session: Session, uri: str, title: str | None = None) -> None:
    await decisions.undo(session.editor, session.demand(uri)[0], title)


@_command("reindex")
async def reindex(session: Session, uri: str) -> None:
    session.demand(uri)[0].live.rebuild()


@_command("listSuggestions")
async def list_suggestions(session: Session, uri: str) -> Record:
    project, _ = session.demand(uri)
    return records.report(project, await project.live.fresh_answer())


@_command("listConcerns")
async def list_concerns(session: Session, uri: str, words: str | None = None) -> Record:
    return await concern_views.listing(session.demand(uri)[0], words)


@_command("listPlaces")
async def list_places(session: Session, uri: str, concern: int, except_row: int | None = None) -> Record:
    return await concern_views.places(*session.demand(uri), concern, except_row)


@_command("explanation")
async def explanation(session: Session, uri: str, target: str | None = None, symbol: str | None = None) -> str:
    project, path = session.demand(uri)
    writer = Writer(project, links=False)
    answer = await project.live.fresh_answer()
    if target is None:
        return writer.answer(answer)
    if _is_uri(target) and path != ".":
        other = _path_in(session, project, target)
        if all(place.path != other for place in answer.suggestions):
            return writer.coupling(await project.live.why(path, other))
    return writer.finding(answer, _finding(session, project, target, symbol))


@_command("showWhy")
async def show_why(session: Session, uri: str, target: str | None = None, symbol: str | None = None) -> None:
    session.editor.spawn(session.editor.show_page("why", await explanation(session, uri, target, symbol)))


@_command("showSuggestions")
async def show_suggestions(session: Session, uri: str) -> None:
    page = f"# You may also need to change\n\n{await explanation(session, uri)}"
    session.editor.spawn(session.editor.show_page("suggestions", page))


@_command("showPlaces")
async def show_places(session: Session, uri: str, concern: int, except_row: int | None = None) -> None:
    page = await concern_views.places_page(*session.demand(uri), concern, except_row)
    session.editor.spawn(session.editor.show_page("places", page))


@_command("commitFiles")
async def commit_files(session: Session, uri: str, sha: str) -> list[Record]:
    changes = await session.demand(uri)[0].live.commit_files(sha)
    return [{"path": escape.plain(path), "before": before, "after": after} for path, before, after in changes]


@_command("blobText")
async def blob_text(session: Session, uri: str, blob: str) -> str:
    return await session.demand(uri)[0].live.blob_text(blob)


def _path_in(session: Session, project: Project, uri: str) -> str:
    owner, path = session.demand(uri)
    if owner is not project:
        raise TacitError("the two files are in different repositories")
    return path


def _is_uri(target: str) -> bool:
    return ":" in target


def _finding(session: Session, project: Project, target: str, symbol: str | None = None) -> Finding:
    """The symbol only tells apart several findings in one file."""
    path = _path_in(session, project, target) if _is_uri(target) else None
    found = [
        (escape.plain(place.symbol or "") == symbol, finding)
        for finding in project.state.answer.findings
        for place in finding.places
        if place.path == path or wording.finding_id(place) == target
    ]
    if not found:
        raise TacitError(f"{path} is no longer suggested" if path else "that finding has gone")
    return max(found, key=lambda pair: pair[0])[1]
