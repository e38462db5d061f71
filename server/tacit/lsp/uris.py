"""URIs to real paths and back, in the spelling that the client uses."""

import os
from pathlib import Path
from urllib.parse import unquote, urlsplit


def to_path(uri: str) -> Path | None:
    """None for what is not a file. Unlike pygls's, it keeps bytes that are not UTF-8."""
    try:
        parts = urlsplit(uri)
    except ValueError:
        return None
    host, path = (unquote(part, errors="surrogateescape") for part in (parts.netloc, parts.path))
    if parts.scheme != "file" or "\0" in host + path or not path.startswith("/"):
        return None
    if host not in ("", "localhost"):
        return Path(f"//{host}{path}")
    return Path(path[1:] if os.name == "nt" and path[2:3] == ":" else path)


def real_path(uri: str) -> Path | None:
    path = to_path(uri)
    return _real(path) if path else None


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


class Spelling:
    """A client that opened a folder through a link treats the real path as another file."""

    def __init__(self) -> None:
        self._links: dict[Path, Path] = {}

    def learn(self, folder: Path) -> None:
        real = _real(folder)
        # A root is its own parent, and two can differ: a mapped drive is really a share.
        while real.name and real != folder and real.name == folder.name and _real(folder.parent) == real.parent:
            real, folder = real.parent, folder.parent
        if real != folder:
            self._links[real] = folder

    def uri(self, file: Path) -> str:
        for real in (file, *file.parents) if self._links else ():
            if real in self._links:
                return (self._links[real] / file.relative_to(real)).as_uri()
        return file.as_uri()
