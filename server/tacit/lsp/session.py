"""The editor's folders and open files, and the projects that they belong to."""

import asyncio
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.lsp import records
from tacit.lsp.documents import Document
from tacit.lsp.editor import Editor
from tacit.lsp.project import Project
from tacit.lsp.publisher import Publisher
from tacit.lsp.uris import Spelling, real_path, to_path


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
        self._sources: dict[str, str] = {}
        self._documents: dict[str, Document] = {}
        self._status: object = None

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

    def open(self, uri: str, source: str) -> None:
        self._sources[uri] = source
        file = real_path(uri)
        # A library that someone jumped into is not worth indexing, until they save there.
        if file and (root := work_tree(file)) and (self._folder_of(root) or not self._folders):
            self._open_project(root, in_git=True)
        self._attach(uri)

    def edit(self, uri: str, source: str) -> None:
        self._sources[uri] = source
        if document := self.document(uri):
            document.edit(source)
            document.project.live.typed(document.path)

    def close(self, uri: str) -> None:
        self._sources.pop(uri, None)
        if document := self._documents.pop(uri, None):
            document.project.documents.pop(document.path, None)
            document.project.live.symbols.closed(document.path)

    def save(self, uri: str) -> None:
        file = real_path(uri)
        if file and (root := work_tree(file)):
            self._open_project(root, in_git=True)
        if file and (project := self.project_of(file)):
            document = self.document(uri)
            project.live.saved(project.path(file), bool(document and document.autosaving))

    def written(self, uris: list[str]) -> None:
        for file in filter(None, map(real_path, uris)):
            if project := self.project_of(file):
                project.live.written(project.path(file))

    def close_projects(self) -> None:
        for project in self.projects.values():
            project.live.close()
        self.publishers.clear()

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
        loop = asyncio.get_running_loop()
        project = Project(
            root, in_git, self._spelling, lambda changed: loop.call_soon_threadsafe(self._publish, changed)
        )
        self.projects[root] = project
        self.publishers[project] = Publisher(self.editor, project)
        self.editor.spawn(self._configure(project))
        for uri in self._sources:
            self._attach(uri)
        return project

    def _close_project(self, project: Project) -> None:
        project.live.close()
        del self.projects[project.root]
        self.publishers.pop(project).withdraw()
        self._documents = {uri: each for uri, each in self._documents.items() if each.project is not project}

    async def _configure(self, project: Project) -> None:
        project.live.configure(await self.editor.settings_for(self._folder_of(project.root) or project.uri()))

    def _attach(self, uri: str) -> None:
        file = real_path(uri)
        if file and (project := self.project_of(file)):
            path = project.path(file)
            document = Document(uri, project, path, self._sources[uri], self.editor.server.workspace.position_codec)
            self._documents[uri] = project.documents[path] = document
            project.live.opened(path)
            self.publishers[project].opened(uri)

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
