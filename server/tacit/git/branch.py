"""What the branch's own latest commits have changed."""

from __future__ import annotations

import os
from collections.abc import Collection

from tacit.git.log import Commit, read_changes
from tacit.git.repository import Repository
from tacit.git.runner import GitFailed

_FEW_COMMITS = 20
_TRUNKS = ("main", "master", "trunk", "develop")


def already_changed(
    repository: Repository, head: str, author: str, changing: Collection[str]
) -> tuple[frozenset[str], frozenset[str]]:
    """The paths of the branch's own commits and of one being amended; and that of the author's last commit, if one."""
    own = set(_own_commits(repository))
    commits = {one.sha: one for one in read_changes(repository, sorted({head, *own}), renames=False)}
    last = commits.get(head)
    if last and _is_amended(repository, last, changing):
        own.add(head)
    paths = frozenset(change.path for sha in own & commits.keys() for change in commits[sha].changes)
    lone = [last.changes[0].path] if last and last.author == author and len(last.changes) == 1 else []
    return paths, frozenset(lone)


def _own_commits(repository: Repository) -> list[str]:
    """Those beyond the upstream, or else on no remote and no trunk. None if they are many, or the whole history."""
    walk = ("rev-list", "--no-merges", "--parents", f"-n{_FEW_COMMITS + 1}", "HEAD", "--not")
    try:
        listed = repository.git.output(*walk, "@{upstream}", "--")
    except GitFailed:
        # A pattern may match nothing, where a plain name must exist.
        listed = repository.git.output(*walk, "--remotes", *(f"--glob=refs/head[s]/{name}" for name in _TRUNKS), "--")
    commits = [line.split() for line in listed.decode().splitlines()]
    few = len(commits) <= _FEW_COMMITS and all(len(commit) > 1 for commit in commits)
    return [commit[0] for commit in commits] if few else []


def _is_amended(repository: Repository, last: Commit, changing: Collection[str]) -> bool:
    """Git tells a hook of `--amend` only by the author's date, which an amendment keeps."""
    if not os.environ.get("GIT_AUTHOR_DATE", "").startswith(f"@{last.time} "):
        return False
    parent = repository.resolve(f"{last.sha}^")
    before = read_changes(repository, [parent] if parent else [], renames=False)
    # A script gives many commits one date.
    scripted = any(commit.time == last.time for commit in before)
    return not scripted or not any(change.path in changing for change in last.changes)
