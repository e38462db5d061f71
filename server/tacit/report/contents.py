"""Gathers what the page shows, as plain data. People share the page, so all of it comes from HEAD and its ancestors."""

from typing import Any

from tacit.common import escape
from tacit.common.progress import Progress
from tacit.common.wording import counted
from tacit.report.cochange import co_change
from tacit.report.concerns import concern_map
from tacit.report.layout import CANVAS
from tacit.workspace.workspace import Workspace


def gather(workspace: Workspace, progress: Progress) -> dict[str, Any]:
    """A file is named by its position in `paths`."""
    history = workspace.read_history(progress)
    paths = sorted(path for path in history.tree if not workspace.settings.ignores(path))
    return {
        "summary": f"{counted(len(history), 'commit')} up to {history.commit:.10}" if history.commit else "no commits",
        "canvas": CANVAS[2:],
        "paths": [escape.plain(path) for path in paths],
        "ignored": len(history.tree) - len(paths),
        "map": concern_map(workspace, history.tree, paths, progress),
        "graph": co_change(workspace, history, paths, progress),
    }
