"""Sends the editor whatever differs between a project's state and what it was last sent."""

import asyncio
from collections.abc import Mapping

from lsprotocol import types

from tacit.lsp.diagnostics import diagnostics, gist
from tacit.lsp.documents import Document
from tacit.lsp.editor import Editor
from tacit.lsp.fixes import unfixed
from tacit.lsp.lenses import lenses
from tacit.lsp.progress import show_progress
from tacit.lsp.project import Project
from tacit.workspace.live.state import State

PROBLEM_SECONDS = 1.0
"""A problem that passes sooner, as when a repository is half deleted, is not worth a message."""


class Publisher:
    def __init__(self, editor: Editor, project: Project, documents: Mapping[str, Document]) -> None:
        self._documents = documents
        self._editor = editor
        self._project = project
        self._state = State()
        self._unfixed = self._state.answer
        self._diagnostics: dict[str, object] = {}
        self._lenses: dict[str, object] = {}
        self._progress: asyncio.Future[None] | None = None

    def publish(self) -> None:
        before, state = self._state, self._project.state
        self._state = state
        new_answer = state.answer is not before.answer or state.answer_revision != before.answer_revision
        new_concerns = state.concerns is not before.concerns or state.concerns_revision != before.concerns_revision
        if new_answer or new_concerns:
            # A file that another program wrote, as in a checkout, is likely the cause.
            for buffer in self._project.documents.values():
                if buffer.note_write(taken_in=True):
                    self._project.live.saved(buffer.path, buffer.autosaving)
        if new_answer:
            self.publish_diagnostics()
        if new_answer or new_concerns or state.settings != before.settings:
            self.refresh_lenses()
        for problem in state.problems:
            if problem not in before.problems:
                asyncio.get_running_loop().call_later(PROBLEM_SECONDS, self._tell, problem)
        idle = self._progress is None or self._progress.done()
        if state.activity and idle and self._editor.can("window.work_done_progress"):
            following = show_progress(self._editor.server, lambda: self._state.activity, self._project.live.cancel)
            self._progress = self._editor.spawn(following)

    def publish_diagnostics(self) -> None:
        self._unfixed = unfixed(self._project, self._state.answer)
        found = diagnostics(self._project, self._unfixed)
        before, self._diagnostics = self._diagnostics, {uri: gist(each) for uri, each in found.items()}
        # Clearing goes first, since a client may take two spellings of a URI for one file.
        for uri in (*before.keys() - found.keys(), *found):
            if before.get(uri) != self._diagnostics.get(uri):
                message = types.PublishDiagnosticsParams(uri=uri, diagnostics=found.get(uri, []))
                self._editor.server.text_document_publish_diagnostics(message)

    def lags_a_fix(self, path: str) -> bool:
        """Whether typing there has made or unmade an edit. Diagnostics that it merely moves, editors move too."""
        if not any(place.edit and place.path == path for place in self._state.answer.suggestions):
            return False
        return unfixed(self._project, self._state.answer) != self._unfixed

    def opened(self, uri: str) -> None:
        """Now we know the file's text, and some editors drop the diagnostics of a file that is not open."""
        if uri in self._diagnostics:
            self._diagnostics[uri] = None
        self.publish_diagnostics()

    def withdraw(self) -> None:
        self._state = State()
        self.publish_diagnostics()
        self._editor.refresh_lenses()

    def served(self, uri: str, found: list[types.CodeLens]) -> None:
        self._lenses[uri] = found

    def refresh_lenses(self) -> None:
        own = (each for each in self._documents.values() if each.project is self._project)
        current: dict[str, object] = {each.uri: lenses(each) for each in own}
        if any(found != self._lenses.get(uri, []) for uri, found in current.items()):
            self._editor.refresh_lenses()
        self._lenses = current

    def _tell(self, problem: str) -> None:
        if problem in self._project.state.problems:
            self._editor.tell(f"Tacit: {problem}", types.MessageType.Warning)
