"""Git's variables in the environment that we were started with.

A hook has them from git, and they are about its repository. An editor that `git commit` started has them too,
and may open any folder.
"""

import os
from pathlib import Path

_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")
_places: dict[str, Path] = {}


def take_from_environment() -> None:
    """GitPython can add a variable to a call, but not leave one out."""
    for name in list(os.environ):
        # A trace can go to standard output. GIT_CONFIG hides a repository's filters from `git config` alone.
        if name in _PLACES or name == "GIT_CONFIG" or name.startswith("GIT_TRACE"):
            value = os.environ.pop(name, "")
            if value and name in _PLACES:
                _places[name] = Path(value) if name == "GIT_INDEX_FILE" else Path(value).resolve()


def naming_work_tree(folder: Path) -> dict[str, str]:
    """The variables that make a work tree of this folder or of one above it, as people keep their dotfiles."""
    work_tree = _places.get("GIT_WORK_TREE")
    if work_tree and "GIT_DIR" in _places and folder.resolve().is_relative_to(work_tree):
        return {name: str(_places[name]) for name in ("GIT_DIR", "GIT_WORK_TREE")}
    return {}


def naming_index(root: Path, git_dir: Path) -> dict[str, str]:
    """`git commit -a` gives its hooks a temporary index. One in another git directory is not this repository's."""
    index = (root / _places.get("GIT_INDEX_FILE", "")).resolve()
    if index.is_file() and (index.parent == git_dir or not (index.parent / "HEAD").exists()):
        return {"GIT_INDEX_FILE": str(index)}
    return {}
