"""The server's commands. Each takes the URI of a project, or of a file in it, first."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

from tacit.common import escape
from tacit.common.errors import TacitError
from tacit.findings.records import Answer, Suggestion
from tacit.lsp import concern_views, records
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


@_command("dismiss")
async def dismiss(session: Session, uri: str, target: str, symbol: str | None = None) -> None:
    project, suggestion = _suggestion(session, uri, target, symbol)
    project.live.dismiss(suggestion.key)


@_command("mute")
async def mute(session: Session, uri: str, target: str, symbol: str | None = None) -> None:
    from tacit.settings.edit import mute_pair

    project, suggestion = _suggestion(session, uri, target, symbol)
    await asyncio.to_thread(mute_pair, project.root, suggestion.source, suggestion.path)
    await project.live.reload_settings()


@_command("hideConcern")
async def hide_concern(session: Session, uri: str, concern: int) -> None:
    from tacit.settings.edit import hide_concern as hide

    project, _ = session.demand(uri)
    await asyncio.to_thread(hide, project.root, (await concern_views.find(project, concern)).key.split())
    await project.live.reload_settings()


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
async def explanation(session: Session, uri: str, other: str | None = None, symbol: str | None = None) -> str:
    project, path = session.demand(uri)
    writer = Writer(project, links=False)
    answer = await project.live.fresh_answer()
    if other is None:
        return writer.answer(answer)
    second = _path_in(session, project, other)
    if suggestion := _find(answer, second, symbol):
        return writer.suggestion(answer, suggestion)
    if path == ".":
        raise TacitError(f"{second} is not suggested")
    return writer.coupling(await project.live.why(path, second))


@_command("showWhy")
async def show_why(session: Session, uri: str, other: str | None = None, symbol: str | None = None) -> None:
    session.editor.spawn(session.editor.show_page("why", await explanation(session, uri, other, symbol)))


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


def _find(answer: Answer, path: str, symbol: str | None) -> Suggestion | None:
    """The symbol only tells apart several suggestions in one changed file."""
    found = [each for each in answer.suggestions if each.path == path]
    named = [each for each in found if each.symbol and escape.plain(each.symbol) == symbol]
    return next(iter(named or found), None)


def _suggestion(session: Session, uri: str, target: str, symbol: str | None) -> tuple[Project, Suggestion]:
    project, _ = session.demand(uri)
    path = _path_in(session, project, target)
    if suggestion := _find(project.state.answer, path, symbol):
        return project, suggestion
    raise TacitError(f"{path} is no longer suggested")
