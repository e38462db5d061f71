"""What is kept about each commit, under its hash."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tacit.common.progress import Progress, silent
from tacit.git.log import Commit, read_changes
from tacit.git.repository import Repository
from tacit.history.cached import read_through
from tacit.store import Store

_LONGEST_SUBJECT = 200
_LAYOUT = re.compile(
    r"\b(?:white.?sp|spac|blank|empty line|(?:re|de|un)?tab(?:s|if|\b)|(?:re)?indent|reformat|formatt|rewrap|align"
    r"|(?:code)?styl|(?:es)?lint|(?:rust|go)?fmt|pep.?8|black|ruff|prettier|rubocop|cs\b|tidy|cosmetic|newline|line.end"
    r"|trailing|eol|crlf|dos2unix|chmod|permission|executable)|(?:^|: |clang.|auto.?)format\b|format$"
)


class Record(NamedTuple):
    author: str
    name: str
    time: int
    subject: str
    statuses: str
    """One letter a changed file."""
    blobs: str
    """Eight digits of the hash of each added or deleted file."""
    paths: list[str]
    """Each changed file's path, and then the old path of each renamed one."""

    @property
    def mechanical(self) -> bool:
        """A bot's commit is not how people work, and a revert would count its original twice."""
        return "[bot]" in self.author or "[bot]" in self.name or self.subject.startswith(('Revert "', 'Reapply "'))

    @property
    def only_edits(self) -> bool:
        """Whether it changed several files, and added, deleted and renamed none."""
        return len(self.statuses) > 1 and not self.statuses.strip("M")

    @property
    def about_layout(self) -> bool:
        return bool(_LAYOUT.search(self.subject.lower()))


def read_records(
    repository: Repository, store: Store, shas: Iterable[str], progress: Progress = silent
) -> Iterator[tuple[str, Record]]:
    def compute(missing: Sequence[str]) -> dict[str, bytes]:
        return {commit.sha: _encode(commit) for commit in read_changes(repository, missing)}

    for sha, value in read_through(store, "commit/2", shas, compute, "Reading history", progress, 4000).items():
        author, name, time, subject, statuses, blobs, *paths = value.decode(errors="surrogateescape").split("\0")
        yield sha, Record(author, name, int(time), subject, statuses, blobs, paths)


def _encode(commit: Commit) -> bytes:
    statuses = "".join([change.status for change in commit.changes])
    blobs = "".join([max(one.old_blob, one.new_blob)[:8] for one in commit.changes if one.status in "AD"])
    fields = [commit.author, commit.name, str(commit.time), commit.subject[:_LONGEST_SUBJECT], statuses, blobs]
    fields += [change.path for change in commit.changes]
    fields += [change.old_path for change in commit.changes if change.status == "R"]
    return "\0".join(fields).encode(errors="surrogateescape")
