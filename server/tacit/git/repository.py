"""Finds a repository, and answers questions about its refs and configuration."""

from __future__ import annotations

import zlib
from dataclasses import dataclass, field
from pathlib import Path

from tacit.common.errors import TacitError
from tacit.git import inherited
from tacit.git.runner import GitFailed, Runner, as_text


class NotARepository(TacitError):
    """The folder lies in no work tree."""


@dataclass(frozen=True)
class Config:
    email: str
    partial: bool
    """Whether this is a partial clone, where any blob may be absent."""
    disarmed: dict[str, str]
    """Overrides that switch off the filters which the repository's own configuration names."""
    filters: frozenset[str]
    """The names of all clean filters, the user's own too."""
    hides_untracked: bool
    """Whether the repository itself says so, as one of dotfiles does about the rest of a home folder."""


@dataclass(frozen=True)
class Repository:
    root: Path
    git_dir: Path
    common_dir: Path
    git: Runner
    _last_config: list[Config] = field(default_factory=list, compare=False)

    @classmethod
    def discover(cls, folder: Path) -> Repository:
        if not folder.is_dir():
            raise NotARepository(f"{folder} is not a folder")
        folder = folder.absolute()
        inherited.take_from_environment()
        named = inherited.naming_work_tree(folder)
        runner = Runner(folder, named)
        try:
            root, git_dir, common_dir = _locate(runner, "--show-toplevel", "--git-dir", "--git-common-dir")
        except GitFailed as error:
            if "not a git repository" in str(error):
                raise NotARepository(f"not a git repository: {folder}") from error
            if "must be run in a work tree" in str(error):
                raise NotARepository(f"not in a git work tree: {folder}") from error
            if "dubious ownership" in str(error):
                raise TacitError(f"git refuses {folder}, which another user owns; see git's safe.directory") from error
            raise
        if not named and not _leads_to(root / ".git", git_dir):
            raise TacitError(f"core.worktree in {git_dir / 'config'} names a folder outside this repository: {root}")
        places = {"GIT_DIR": str(git_dir), "GIT_WORK_TREE": str(root), **inherited.naming_index(root, git_dir)}
        return cls(root, git_dir, common_dir, Runner(root, places))

    def head(self) -> str | None:
        """None before the first commit."""
        commit = self.resolve("HEAD")
        if commit is None and (missing := self._object("HEAD")):
            raise TacitError(f"HEAD is {missing:.10}, which git cannot read; try `git fsck`")
        return commit

    def resolve(self, ref: str) -> str | None:
        return self._object(f"{ref}^{{commit}}")

    def fork_point(self, ref: str, commit: str | None) -> str:
        """Where `commit` left `ref`."""
        other = self.resolve(ref)
        if other is None:
            raise TacitError(f"the base '{ref}' is not a branch, tag or commit here")
        try:
            return self.git.output("merge-base", other, commit or "HEAD").decode().strip()
        except GitFailed as error:
            advice = "; this clone is shallow, so fetch more history" if self.shallow_boundary() else ""
            raise TacitError(f"the base '{ref}' shares no commit with HEAD{advice}") from error

    def merge_head(self) -> str | None:
        """The commit being merged; of several, the first."""
        return self.resolve("MERGE_HEAD") if (self.git_dir / "MERGE_HEAD").exists() else None

    def shallow_boundary(self) -> set[str]:
        """The commits whose parents a shallow clone lacks. Git shows them as adding every file."""
        return set(self._read("shallow").decode(errors="replace").split())

    def graph_digest(self) -> str:
        """Changes when a commit that we have seen may have got other parents."""
        replaced = self.git.output("for-each-ref", "--format=%(refname) %(objectname)", "refs/replace")
        return f"{zlib.crc32(replaced + self._read('shallow') + self._read('info/grafts')):08x}"

    def config(self) -> Config:
        fields = as_text(self.git.output("config", "--list", "--show-scope", "-z")).split("\0")
        email, partial, extended, hides_untracked = "", False, False, False
        trusted: dict[str, str] = {}
        disarmed: dict[str, str] = {}
        filters = set()
        for scope, entry in zip(fields[0::2], fields[1::2], strict=False):
            key, _, value = entry.partition("\n")
            if key.startswith("filter.") and key.endswith((".clean", ".process")) and value:
                filters.add(key.removeprefix("filter.").rpartition(".")[0])
            if key == "user.email":
                email = value
            elif key == "status.showuntrackedfiles" and scope in ("local", "worktree"):
                hides_untracked = value in ("no", "false")
            elif key == "extensions.partialclone" or (key.startswith("remote.") and key.endswith(".promisor")):
                partial = True
            elif key.startswith("filter.") and scope in ("system", "global"):
                trusted[key] = value
            elif key.startswith("filter.") and trusted.get(key) != value:
                disarmed[key] = trusted.get(key, "")
                disarmed[f"{key.rpartition('.')[0]}.required"] = "false"
            elif key.startswith("lfs.extension.") and scope not in ("system", "global"):
                # The user's own Git LFS would run these programs of the repository's.
                extended = True
        if extended:
            disarmed |= {"filter.lfs.clean": "", "filter.lfs.process": "", "filter.lfs.required": "false"}
        config = Config(email.lower(), partial, disarmed, frozenset(filters), hides_untracked)
        self._last_config[:] = [config]
        return config

    def is_partial(self) -> bool:
        """As of the last time that the configuration was read."""
        return (self._last_config or [self.config()])[0].partial

    def _object(self, name: str) -> str | None:
        try:
            found = self.git.output("rev-parse", "--verify", "--quiet", "--end-of-options", name).decode().strip()
        except GitFailed:
            return None
        return found if found.isalnum() else None  # Git echoes the ^ of `^main`.

    def _read(self, name: str) -> bytes:
        file = self.common_dir / name
        return file.read_bytes() if file.is_file() else b""


def _locate(runner: Runner, *options: str) -> list[Path]:
    """In git's spelling, which on macOS has the letter case on disk, as events of the file system do."""
    output = as_text(runner.output("rev-parse", "--path-format=absolute", *options))[:-1]
    lines = output.split("\n") if len(options) > 1 else [output]
    if len(lines) > len(options):  # A path holds a newline.
        return [_locate(runner, option)[0] for option in options]
    return [Path(line).resolve() for line in lines]


def _leads_to(entry: Path, git_dir: Path) -> bool:
    """A work tree's .git is its git directory, or a file that names it."""
    if entry.is_file():
        entry = entry.parent / as_text(entry.read_bytes()).removeprefix("gitdir: ").rstrip("\r\n")
    return entry.is_dir() and entry.samefile(git_dir)
