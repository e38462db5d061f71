"""The page's data on features and conventions, and the map of the files that they run through."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from tacit.common import escape
from tacit.common.errors import TacitError
from tacit.common.progress import Progress
from tacit.common.wording import counted
from tacit.concerns.records import Location
from tacit.concerns.snapshot import Snapshot
from tacit.git.files import read_blobs
from tacit.report import layout
from tacit.settings.load import merge, parse_file
from tacit.settings.schema import FILE_NAME, Settings
from tacit.source.authored import reader_of
from tacit.source.statements import PROSE
from tacit.source.text import decode, is_text
from tacit.workspace.concerns import Concerns
from tacit.workspace.workspace import Workspace

_MOST_BOXES = 4000
_LONGEST_STATEMENT = 160
_NONE_FOUND = {
    "feature": "no named part of the code is served clearly enough from other files",
    "convention": "no call of the project's own goes with another regularly enough across files",
}


def concern_map(
    workspace: Workspace, tree: Mapping[str, str], paths: Sequence[str], progress: Progress
) -> dict[str, Any]:
    source = Concerns(workspace.root, workspace.store, _with_committed_names(workspace, tree))
    snapshot = source.committed(progress)
    concerns = snapshot.worth_a_lens()
    places = {concern.id: snapshot.locations(concern.id) for concern in concerns}
    sources = {path for path in paths if reader_of(path) not in (None, PROSE)}
    lines, texts = _read(workspace, tree, sources, (place for some in places.values() for place in some))
    lit = {place.path for place in texts}
    mapped = sorted(lines, key=lambda path: (path not in lit, -lines[path], path))[:_MOST_BOXES]
    boxes, folders = layout.file_map({path: lines[path] for path in mapped})
    numbers = {path: number for number, path in enumerate(paths)}
    left_out = {
        "The map leaves out the smallest {}.": len(lines) - len(mapped),
        "The limit on text leaves {} unread.": source.left_out,
    }
    return {
        "notes": [note.format(counted(number, "file")) for note, number in left_out.items() if number],
        "silence": {kind: _silence(snapshot, kind) if tree else "nothing is committed yet" for kind in _NONE_FOUND},
        "files": [(numbers[path], lines[path], layout.rounded(boxes[path])) for path in mapped],
        "folders": [(escape.plain(name), layout.rounded(box)) for name, box in folders],
        "concerns": [
            {
                **{field: escape.plain(getattr(concern, field)) for field in ("kind", "key", "name", "summary", "doc")},
                "words": [escape.plain(word) for word in concern.words],
                "places": [
                    # A home is whole files and functions, which would double a page's weight if quoted.
                    (
                        numbers[at.path],
                        at.role,
                        at.line,
                        at.end_line,
                        *(() if at.role == "home" else (at.focus, texts[at])),
                    )
                    for at in places[concern.id]
                    if at in texts
                ],
            }
            for concern in concerns
        ],
    }


def _silence(snapshot: Snapshot, kind: str) -> str:
    """The reason, should there be none of this kind."""
    unhidden = Snapshot(snapshot.contents)
    if any(concern.kind == kind for concern in unhidden.worth_a_lens()):
        return f"{FILE_NAME} hides them all"
    return unhidden.silence or _NONE_FOUND[kind]


def _read(
    workspace: Workspace, tree: Mapping[str, str], sources: Iterable[str], places: Iterable[Location]
) -> tuple[dict[str, int], dict[Location, str]]:
    """The length of each file, and the line to show of each place."""
    wanted: dict[str, dict[str, list[Location]]] = defaultdict(lambda: defaultdict(list))
    for path in sources:
        wanted[tree[path]][path] = []
    for place in places:
        wanted[tree[place.path]][place.path].append(place)
    lengths: dict[str, int] = {}
    texts = {}
    for blob, data in read_blobs(workspace.repository, wanted):
        if data and is_text(data):
            lines = decode(data).removesuffix("\n").split("\n")
            lengths |= dict.fromkeys(wanted[blob], len(lines))
            for place in (place for some in wanted[blob].values() for place in some):
                text = " ".join("".join(lines[place.focus - 1 : place.focus]).split())
                texts[place] = escape.plain(text[:_LONGEST_STATEMENT] + "…" * (len(text) > _LONGEST_STATEMENT))
    return lengths, texts


def _with_committed_names(workspace: Workspace, tree: Mapping[str, str]) -> Settings:
    """A name that is only in the saved tacit.toml is uncommitted text like any other."""
    values: dict[str, Any] = {}
    for _, data in read_blobs(workspace.repository, [tree[FILE_NAME]] if FILE_NAME in tree else []):
        with suppress(TacitError):
            merge(values, parse_file(data))
    names = {choice.name for choice in values.get("concerns", ())}
    choices = (one if one.name in names else replace(one, name=None) for one in workspace.settings.concerns)
    return replace(workspace.settings, concerns=tuple(choices))
