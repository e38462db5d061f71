"""An open file together with its project, which is what a request is about."""

from pygls.workspace import PositionCodec

from tacit.lsp.project import Project
from tacit.lsp.text import Buffer


class Document(Buffer):
    def __init__(self, uri: str, project: Project, path: str, source: str, version: int, codec: PositionCodec) -> None:
        super().__init__(uri, project.live, path, source, version, codec)
        self.project = project
