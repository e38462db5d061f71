"""The editor's folders and open files, and the projects that they belong to."""

import asyncio
from collections import defaultdict
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.common.progress import Progress
from tacit.lsp import records
from tacit.lsp.documents import Document
from tacit.lsp.editor import Editor
from tacit.lsp.project import Project
from tacit.lsp.publisher import Publisher
from tacit.lsp.uris import Spelling, real_path, to_path
from tacit.workspace.live.jobs import Job
from tacit.workspace.live.worker import Worker

GATHER_SECONDS = 0.2
"""Keystrokes, and other programs' writes, are gathered for this long."""
MOST_WRITTEN = 500
"""Past this many at once, asking git what has changed is quicker than looking at each."""


def work_tree(path: Path) -> Path | None:
    """A quick guess that needs no git. Opening the project has the last word."""
    if ".git" in path.parts:
        return None
    return next((folder for folder in (path, *path.parents) if _holds_git(folder)), None)


def _holds_git(folder: Path) -> bool:
    try:
        return (folder / ".git").exists()
    except OSError:
        return False


class Session:
    """Used only on the event loop's thread."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.projects: dict[Path, Project] = {}
        self.publishers: dict[Project, Publisher] = {}
        self._folders: dict[Path, str] = {}
        self._spelling = Spelling()
        self._sources: dict[str, tuple[str, int]] = {}
        self._documents: dict[str, Document] = {}
        self._status: object = None
        self._worker = Worker()
        self._written: set[str] = set()
        self._deliver = Job("noting written files", self._deliver_written, lambda: None)
        self._redraw = Job("following the buffers", self._follow_buffers, lambda: None)
        self._edited: set[Project] = set()

    def set_folders(self, uris: list[str]) -> None:
        self._folders = {}
        for uri in uris:
            if (spelled := to_path(uri)) and (folder := real_path(uri)):
                self._folders[folder] = uri
                self._spelling.learn(spelled)
        for project in list(self.projects.values()):
            if not self._folder_of(project.root):
                self._close_project(project)
        for root in filter(None, map(work_tree, self._folders)):
            self._open_project(root, in_git=True)
        self._send_status()

    def configure(self) -> None:
        for project in self.projects.values():
            self.editor.spawn(self._configure(project))

    def open(self, uri: str, source: str, version: int) -> None:
        self._sources[uri] = source, version
        file = real_path(uri)
        # A library that someone jumped into is not worth indexing, until they save there.
        if file and (root := work_tree(file)) and (self._folder_of(root) or not self._folders):
            self._open_project(root, in_git=True)
        self._attach(uri)

    def edit(self, uri: str, source: str, version: int) -> None:
        self._sources[uri] = source, version
        if document := self.document(uri):
            document.edit(source, version)
            document.project.live.typed(document.path)
            if document.note_write():  # Some editors reload a file without a word of that.
                document.project.live.saved(document.path)
                self._buffer_changed(document)
            elif (publisher := self.publishers.get(document.project)) and publisher.lags_a_fix(document.path):
                self._buffer_changed(document)

    def close(self, uri: str) -> None:
        self._sources.pop(uri, None)
        if document := self._documents.pop(uri, None):
            document.project.documents.pop(document.path, None)
            document.project.live.closed(document.path)
            self._buffer_changed(document)

    def save(self, uri: str) -> None:
        file = real_path(uri)
        if file and (root := work_tree(file)):
            self._open_project(root, in_git=True)
        if file and (project := self.project_of(file)):
            if document := self.document(uri):
                document.note_write()
            project.live.saved(project.path(file), bool(document and document.autosaving))

    def written(self, uris: list[str]) -> None:
        self._written.update(uris)
        self._deliver.request(GATHER_SECONDS)

    def close_projects(self) -> None:
        for project in self.projects.values():
            project.live.close()
        self.publishers.clear()
        self._worker.stop()

    def document(self, uri: str) -> Document | None:
        return self._documents.get(uri)

    def project_of(self, file: Path) -> Project | None:
        if ".git" in file.parts:
            return None
        root = work_tree(file) or next((folder for folder in (file, *file.parents) if folder in self.projects), None)
        return self.projects.get(root) if root else None

    def demand(self, uri: str) -> tuple[Project, str]:
        """The project and the path in it, for someone who asks on purpose: only that wakes us outside git."""
        file = real_path(uri)
        if file is None:
            raise TacitError("this is not a file on disk")
        root = work_tree(file)
        folder = root or next((folder for folder in (file, *file.parents) if folder in self._folders), None)
        if folder is None:
            raise TacitError("this file is in no git repository and no open folder")
        project = self._open_project(folder, in_git=root is not None)
        return project, project.path(file)

    def _folder_of(self, root: Path) -> str | None:
        """The editor's folder that holds a project, or else one that lies in it."""
        around = (self._folders[folder] for folder in (root, *root.parents) if folder in self._folders)
        inside = (uri for folder, uri in self._folders.items() if folder.is_relative_to(root))
        return next(around, None) or next(inside, None)

    def _open_project(self, root: Path, in_git: bool) -> Project:
        if known := self.projects.get(root):
            if known.live.in_git == in_git:
                return known
            self._close_project(known)
        soon = asyncio.get_running_loop().call_soon
        project = Project(root, in_git, self._spelling, self._worker, lambda changed: soon(self._publish, changed))
        self.projects[root] = project
        self.publishers[project] = Publisher(self.editor, project, self._documents)
        self.editor.spawn(self._configure(project))
        for uri in self._sources:
            self._attach(uri)
        return project

    def _close_project(self, project: Project) -> None:
        project.live.close()
        del self.projects[project.root]
        self.publishers.pop(project).withdraw()
        for uri in [uri for uri, each in self._documents.items() if each.project is project]:
            del self._documents[uri]
        project.documents.clear()

    async def _configure(self, project: Project) -> None:
        project.live.configure(await self.editor.settings_for(self._folder_of(project.root) or project.uri()))

    def _attach(self, uri: str) -> None:
        file = real_path(uri)
        if file and (project := self.project_of(file)):
            path = project.path(file)
            document = Document(uri, project, path, *self._sources[uri], self.editor.server.workspace.position_codec)
            self._documents[uri] = project.documents[path] = document
            project.live.opened(path)
            self.publishers[project].opened(uri)
            self._buffer_changed(document)

    def _buffer_changed(self, document: Document) -> None:
        """A place counts as dealt with once its edit is in the buffer."""
        if any(place.path == document.path for place in document.project.state.answer.suggestions):
            self._edited.add(document.project)
            self._redraw.request(GATHER_SECONDS)

    async def _follow_buffers(self, progress: Progress) -> None:
        while self._edited:
            if publisher := self.publishers.get(self._edited.pop()):
                publisher.publish_diagnostics()
                publisher.refresh_lenses()
        self._send_status()

    async def _deliver_written(self, progress: Progress) -> None:
        uris, self._written = self._written, set()

        def by_project() -> dict[Project, list[str]]:
            paths = defaultdict(list)
            for file in filter(None, map(real_path, uris)):
                if project := self.project_of(file):
                    paths[project].append(project.path(file))
            return paths

        found = await asyncio.to_thread(by_project) if len(uris) <= MOST_WRITTEN else dict.fromkeys(self.publishers)
        for project, paths in found.items():
            project.live.written(paths)

    def _publish(self, project: Project) -> None:
        if project in self.publishers:
            self.publishers[project].publish()
            self._send_status()

    def _send_status(self) -> None:
        if self.editor.can("experimental.tacitStatus"):
            status = {"projects": [records.status(project) for project in self.projects.values()]}
            if status != self._status:
                self._status = status
                self.editor.server.protocol.notify("tacit/status", status)
