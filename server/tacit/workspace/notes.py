"""What an answer should say about its own limits."""

from collections.abc import Iterator
from pathlib import Path

from tacit.common.wording import counted
from tacit.history.history import History
from tacit.ranking.query import MOST_EDITS
from tacit.settings.schema import Settings
from tacit.source.text import LARGEST_FILE, is_oversized
from tacit.workspace.change import Change


def obstacle(change: Change) -> str | None:
    """Why there is nothing to ask."""
    if change.base is None:
        return "this repository has no commits yet"
    if change.merging:
        return "a merge is in progress, and the changes in it are not yours to finish"
    if change.edits:
        return None
    if change.strays:
        return f"nothing has changed but {counted(len(change.strays), 'untracked file')}; `git add` any that count"
    return "nothing has changed"


def caveats(
    root: Path, change: Change, history: History, settings: Settings, shallow: bool, empty: bool
) -> Iterator[str]:
    if shallow:
        yield f"this clone is shallow, with {counted(len(history), 'commit')}; `git fetch --unshallow` gets the rest"
    elif history.unread:
        yield f"{counted(history.unread, 'commit')} of {len(history):,} not read"
    if change.merging:
        yield "a merge is in progress, so only what one side broke for the other is looked for"
        return
    if change.bulk:
        studied = f", and only {MOST_EDITS} of them were studied" if len(change.edits) > MOST_EDITS else ""
        changed = counted(len(change.edits), "file")
        yield f"{changed} changed: above {settings.largest_commit} only leftovers alert{studied}"
    else:
        for edit in change.edits:
            if edit.new == "" and is_oversized(root, edit.path):
                yield f"{edit.path} is over {LARGEST_FILE >> 20} MiB, so only its name and history count"
    if empty and all(edit.old is None for edit in change.edits):
        yield "the changed files are new, so they have no history"
    elif empty:
        yield f"nothing in {counted(len(history), 'commit')} points to another place"
