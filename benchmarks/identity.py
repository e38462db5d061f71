"""Compares each file's commits with `git log --follow`: ./run python benchmarks/identity.py FILES REPOSITORY..."""

import random
import sys
import tempfile
from pathlib import Path

import numpy as np

from tacit.git.repository import Repository
from tacit.history.reader import HistoryReader
from tacit.store import Store


def followed(repository: Repository, path: str) -> tuple[set[str], set[str]]:
    """The commits back to the file's creation, and those that git lists past it: of a copy's source, or a namesake."""
    listed = repository.git.output("log", "--follow", "--no-merges", "--name-status", "--format=%x00%H", "--", path)
    commits = [(words[0].decode(), words[1][:1]) for words in map(bytes.split, listed.split(b"\0")[1:])]
    born = next((at for at, (_, status) in enumerate(commits, 1) if status in b"AC"), len(commits))
    return {sha for sha, _ in commits[:born]}, {sha for sha, _ in commits[born:]}


def compare(folder: Path, sample: int) -> str:
    repository = Repository.discover(folder)
    with tempfile.TemporaryDirectory() as cache:
        history = HistoryReader(repository, Store(Path(cache))).at(repository.head(), 30)
    place, path_then, file = history.changes
    # A file whose paths no other file ever had is no test.
    shared = np.unique(path_then[file != path_then])
    moved = set(file[np.isin(path_then, shared)].tolist())
    paths = [path for path in history.tree if history.file_of(path) in moved]
    paths = random.Random(0).sample(paths, min(sample, len(paths)))
    theirs = missed = extra = 0
    for path in paths:
        ours = set(history.shas(place[file == history.file_of(path)]))
        own, older = followed(repository, path)
        theirs, missed, extra = theirs + len(own), missed + len(own - ours), extra + len(ours - own - older)
        if own - ours:
            print(f"  {path} lacks {len(own - ours)} of {len(own)}, such as {min(own - ours):.10}")
    return f"{folder.name}: {len(paths)} files, {theirs} commits by git, {missed} of them missed, {extra} more found"


if __name__ == "__main__":
    for name in sys.argv[2:]:
        print(compare(Path(name), int(sys.argv[1])))
