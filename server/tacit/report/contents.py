"""Gathers what the page shows, as plain data."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from tacit.common import escape
from tacit.common.wording import counted, day
from tacit.concerns.records import Location
from tacit.concerns.snapshot import Snapshot
from tacit.history.history import History
from tacit.history.records import read_records
from tacit.report import layout
from tacit.report.pairs import Pair, readable_graph, strongest_pairs
from tacit.source.languages import grammar_of
from tacit.source.text import decode, is_text, read_inside
from tacit.workspace.workspace import Workspace

MOST_BOXES = 4000
_LONGEST_STATEMENT = 160


def gather(workspace: Workspace, history: History, snapshot: Snapshot, unread: int) -> dict[str, object]:
    """`unread` counts the files that the concerns leave out."""
    concerns = snapshot.worth_a_lens()
    places = {concern.id: snapshot.locations(concern.id) for concern in concerns}
    lines, statements = _read_sources(workspace, history, [place for some in places.values() for place in some])
    lit = {place.path for place in statements}
    mapped = sorted(lines, key=lambda path: (path not in lit, -lines[path], path))[:MOST_BOXES]
    boxes, folders = layout.file_map({path: lines[path] for path in mapped})

    pairs = strongest_pairs(history, workspace.settings)
    edges = readable_graph(pairs)
    points = layout.clusters(edges)
    commits = _commits(workspace, pairs)
    commit_numbers = {sha: number for number, sha in enumerate(commits)}

    paths = sorted({*mapped, *lit, *(path for pair in pairs for path in pair.paths)})
    numbers = {path: number for number, path in enumerate(paths)}

    left_out = {
        "The map leaves out the smallest": len(lines) - len(mapped),
        "The concerns leave out": unread,
    }

    def file(path: str) -> dict[str, Any]:
        identity = history.file_of(path)
        return {
            "path": escape.plain(path),
            "lines": lines.get(path, 0),
            "commits": int(history.transactions.counts[identity]) if identity >= 0 else 0,
            "box": _rounded(boxes.get(path)),
            "at": _rounded(points.get(path)),
        }

    return {
        "summary": f"{counted(len(history), 'commit')} up to {history.commit:.10}" if history.commit else "no commits",
        "notes": [f"{what} {counted(number, 'file')}." for what, number in left_out.items() if number],
        "silence": {
            "concerns": f"No concern to show: {escape.plain(snapshot.silence or 'all are hidden')}.",
            "pairs": "No two files have changed together more than once.",
        },
        "canvas": layout.CANVAS[2:],
        "files": [file(path) for path in paths],
        "folders": [{"name": escape.plain(name), "box": _rounded(box)} for name, box in folders],
        "concerns": [
            {
                "name": escape.plain(concern.name),
                "words": [escape.plain(word) for word in concern.words],
                "subtlety": concern.subtlety,
                "statements": [
                    (numbers[at.path], at.line, statements[at]) for at in places[concern.id] if at in statements
                ],
            }
            for concern in concerns
        ],
        "pairs": [
            {
                "files": [numbers[path] for path in pair.paths],
                "together": pair.together,
                "strength": round(pair.strength, 3),
                "drawn": pair.paths in edges,
                "commits": [commit_numbers[sha] for sha in pair.shas if sha in commits],
            }
            for pair in pairs
        ],
        "commits": list(commits.values()),
    }


def _read_sources(
    workspace: Workspace, history: History, places: Sequence[Location]
) -> tuple[dict[str, int], dict[Location, str]]:
    """The length of each source file, and the text at each place."""
    wanted = defaultdict(list)
    for place in places:
        wanted[place.path].append(place)
    sources = {path for path in history.tree if grammar_of(path) and not workspace.settings.ignores(path)}
    lengths, statements = {}, {}
    for path in sources | wanted.keys():
        data = read_inside(workspace.root, path)
        if not data or not is_text(data):
            continue
        lines = decode(data).removesuffix("\n").split("\n")
        lengths[path] = len(lines)
        for place in wanted.get(path, ()):
            text = " ".join(" ".join(lines[place.line - 1 : place.end_line]).split())
            statements[place] = escape.plain(text[:_LONGEST_STATEMENT] + "…" * (len(text) > _LONGEST_STATEMENT))
    return lengths, statements


def _commits(workspace: Workspace, pairs: Sequence[Pair]) -> dict[str, tuple[str, str, str]]:
    shas = sorted({sha for pair in pairs for sha in pair.shas})
    records = sorted(read_records(workspace.repository, workspace.store, shas))
    return {sha: (sha[:10], day(record.time), escape.plain(record.subject)) for sha, record in records}


def _rounded(numbers: Iterable[float] | None) -> list[float] | None:
    return None if numbers is None else [round(number, 2) for number in numbers]
