"""What usually changes with the symbols of the open files, which the worker finds ahead of any hover."""

from collections.abc import Callable
from dataclasses import replace

from tacit.common.progress import Progress
from tacit.findings.records import Coupling
from tacit.workspace.live import tasks
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.state import Inputs
from tacit.workspace.live.suggestions import LiveSuggestions
from tacit.workspace.live.worker import Worker

MOST_PREPARED = 20
"""Of the files opened last."""


class LivePartners:
    def __init__(self, suggestions: LiveSuggestions, inputs: Inputs, worker: Worker, post: Callable[[], None]) -> None:
        self.job = Job("reading symbols", self._prepare, post)
        self._suggestions, self._inputs, self._worker = suggestions, inputs, worker
        self._found: dict[str, dict[str, list[Coupling]]] = {}
        self._found_for: dict[str, object] = {}

    def of(self, path: str, symbol: str) -> list[Coupling]:
        """The symbol's, or else its file's. It never waits."""
        snapshot = self._suggestions.snapshot
        return self._found.get(path, {}).get(symbol) or (snapshot.file_partners(path) if snapshot else [])

    async def _prepare(self, progress: Progress) -> None:
        from tacit.source.languages import grammar_of

        await self._suggestions.index.finished()
        workspace, snapshot = self._suggestions.workspace, self._suggestions.snapshot
        if snapshot is None or self._suggestions.quick or not workspace.settings.hovers:
            return
        wanted = snapshot.history.commit, workspace.settings
        paths = [path for path in reversed(self._inputs.open_paths) if grammar_of(path)][:MOST_PREPARED]
        stale = [path for path in paths if path in snapshot.history.tree and self._found_for.get(path) != wanted]
        self._found = {path: self._found[path] for path in paths if path in self._found}
        self._found_for = dict.fromkeys(paths, wanted)
        if stale:  # Nobody waits for this, so it shows no progress.
            arguments = workspace.root, replace(workspace.settings), stale
            await self._worker.call(tasks.find_partners, *arguments, receive=lambda found: self._found.update([found]))
