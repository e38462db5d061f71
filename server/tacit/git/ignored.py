"""Which untracked paths git ignores."""

from tacit.git.repository import Repository
from tacit.git.runner import as_text


def ignored_paths(repository: Repository) -> frozenset[str]:
    """The files and folders that a rule matches. Git does not look inside those folders."""
    status = repository.git.output(
        *("status", "--porcelain=v1", "-z", "--ignored=matching", "--untracked-files=normal"),
        *("--no-renames", "--ignore-submodules=all"),
        config=repository.config().disarmed,
    )
    return frozenset(entry[3:].removesuffix("/") for entry in as_text(status).split("\0") if entry.startswith("!! "))


def is_under(path: str, paths: frozenset[str]) -> bool:
    """Whether the path, or a folder above it, is one of these."""
    while path and path not in paths:
        path = path.rpartition("/")[0]
    return bool(path)
