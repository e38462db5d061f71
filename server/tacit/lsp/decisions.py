"""What a user does about a finding or a concern. Each is confirmed, and can be undone."""

import asyncio
from collections import defaultdict, deque
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from lsprotocol import types

from tacit.common import escape
from tacit.common.errors import TacitError
from tacit.common.wording import counted
from tacit.findings.records import Edit, Finding, Suggestion
from tacit.lsp import fixes, wording
from tacit.lsp.editor import Editor
from tacit.lsp.project import Project
from tacit.settings.schema import FILE_NAME

MOST_REMEMBERED = 20


@dataclass(frozen=True)
class Undo:
    title: str
    """Clients also call it by this."""
    paths: Collection[str]
    """The files whose code actions offer it."""
    run: Callable[[Editor, Project], Awaitable[object]]
    outlasts_session: bool = True


_recent: WeakKeyDictionary[Project, deque[Undo]] = WeakKeyDictionary()


def recent(project: Project) -> list[Undo]:
    """What was decided in this session and still holds, newest first."""
    holding = {each.title for each in _standing(project)}
    return [each for each in _recent.get(project, ()) if each.title in holding or not each.outlasts_session]


def undoable(project: Project) -> dict[str, Undo]:
    """By title, the recent ones first."""
    found: dict[str, Undo] = {}
    for each in (*recent(project), *_standing(project)):
        found.setdefault(each.title, each)
    return found


async def undo(editor: Editor, project: Project, title: str | None) -> None:
    chosen = undoable(project).get(title) if title else next(iter(recent(project)), None)
    if chosen is None:
        raise TacitError("there is nothing to undo")
    # One that fails goes too, or it would stand in the way of those before it.
    if chosen in _recent.get(project, ()):
        _recent[project].remove(chosen)
    await chosen.run(editor, project)
    editor.tell(f"Undone: {chosen.title}.")


async def fix(editor: Editor, project: Project, places: Sequence[Suggestion]) -> None:
    edits: dict[str, list[Edit]] = defaultdict(list)
    for place in places:
        edits[place.path] += [place.edit] if place.edit else []
    files = {path: fixes.FileEdits(some) for path, some in edits.items() if some}
    done = await fixes.apply(editor, project, "Tacit's fix", files)
    inverse = {path: each.inverse for path, each in done.items() if each.places}
    extent = f"{counted(sum(each.places for each in done.values()), 'place')} in {counted(len(inverse), 'file')}"

    async def revert(editor: Editor, project: Project) -> None:
        _warn(editor, fixes.obstacles(await fixes.apply(editor, project, "Undo Tacit's fix", inverse)))

    reversal = Undo(f"edit {extent}", {places[0].source, *inverse}, revert, outlasts_session=False)
    _confirm(editor, project, f"Edited {extent}.", reversal, len(inverse))
    _warn(editor, fixes.obstacles(done))


def dismiss(editor: Editor, project: Project, finding: Finding) -> None:
    project.live.dismiss(finding.best.key)
    _confirm(editor, project, f"Dismissed {wording.title(finding)}.", _dismissal(finding))


async def mute(editor: Editor, project: Project, place: Suggestion) -> None:
    if place.path == place.source:
        raise TacitError("a file cannot be muted with itself; dismiss the finding instead")
    await _set_muted(project, place.source, place.path, True)
    message = f"Muted {wording.short_path(place.path)} with {wording.short_path(place.source)} in {FILE_NAME}."
    _confirm(editor, project, message, _muting(place.source, place.path))


async def hide(editor: Editor, project: Project, key: str, path: str) -> None:
    await _set_choice(project, key.split(), "hide", True)
    _confirm(editor, project, f"Hid {key} in {FILE_NAME}.", replace(_choice(key.split(), "hide"), paths={path}))


async def rename(editor: Editor, project: Project, key: str, name: str) -> None:
    """An empty name gives it back its own."""
    words = key.split()
    before = next((each.name for each in project.state.settings.concerns if list(each.words) == words), None)
    await _set_choice(project, words, "name", name or None)
    reversal = replace(_choice(words, "name", name or key, before), outlasts_session=bool(name))
    _confirm(editor, project, f"Named {key} “{name or key}” in {FILE_NAME}.", reversal)


def _standing(project: Project) -> Iterator[Undo]:
    state = project.state
    yield from map(_dismissal, state.dismissed)
    yield from (_muting(*pair) for pair in state.settings.muted)
    for choice in state.settings.concerns:
        if choice.hide:
            yield _choice(choice.words, "hide")
        if choice.name:
            yield _choice(choice.words, "name", choice.name)


def _dismissal(finding: Finding) -> Undo:
    async def restore(editor: Editor, project: Project) -> None:
        project.live.restore(finding.best.key)

    return Undo(escape.editor_label(f"dismiss {wording.title(finding)}"), {finding.best.source}, restore)


def _muting(first: str, second: str) -> Undo:
    title = escape.editor_label(f"never suggest {second} with {first}")
    return Undo(title, {first, second, FILE_NAME}, lambda _, project: _set_muted(project, first, second, False))


def _choice(words: Sequence[str], key: str, name: str = "", before: str | None = None) -> Undo:
    title = escape.editor_label(f"{key} {' '.join(words)}{name and f' “{name}”'}")
    return Undo(title, {FILE_NAME}, lambda _, project: _set_choice(project, words, key, before))


async def _set_muted(project: Project, first: str, second: str, muted: bool) -> None:
    from tacit.settings.edit import mute_pair, unmute_pair

    await asyncio.to_thread(mute_pair if muted else unmute_pair, project.root, first, second)
    await project.live.reload_settings()


async def _set_choice(project: Project, words: Sequence[str], key: str, value: object) -> None:
    from tacit.settings.edit import decide_concern

    await asyncio.to_thread(decide_concern, project.root, words, key, value)
    await project.live.reload_settings()


def _confirm(editor: Editor, project: Project, message: str, reversal: Undo, files: int = 0) -> None:
    """`files` is the number of buffers that it edited."""
    _recent.setdefault(project, deque(maxlen=MOST_REMEMBERED)).appendleft(reversal)
    if editor.can("experimental.tacitUndo"):
        done = {"root": project.uri(), "message": escape.editor_label(message), "undo": reversal.title, "files": files}
        editor.server.protocol.notify("tacit/done", done)
    else:
        editor.tell(f"{message} A code action undoes it.")


def _warn(editor: Editor, obstacles: str) -> None:
    if obstacles:
        editor.tell(f"Some places were left alone: {obstacles}.", types.MessageType.Warning)
