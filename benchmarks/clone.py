"""A scratch clone of a real repository, and the edits that the benchmarks of speed make in it."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

EDITS = 30


def git(root, *arguments, **options):
    command = ["git", "--literal-pathspecs", *arguments]
    return subprocess.run(command, cwd=root, check=True, capture_output=True, **options).stdout


def _listed(paths):
    return os.fsencode("\0".join(paths))


class Clone:
    def __init__(self, root):
        self.root = root
        self.changes = list(self._recent_changes())
        """Each is a list of (path, its text now, its text with that commit undone)."""
        if not self.changes:
            sys.exit("none of the latest commits can be undone")

    def _recent_changes(self):
        edits = 0
        for sha in git(self.root, "rev-list", "--no-merges", "-n300", "HEAD").decode().split():
            listed = git(self.root, "diff-tree", "-r", "-z", "--no-commit-id", "--name-only", "--diff-filter=M", sha)
            paths = os.fsdecode(listed).split("\0")[:-1]
            if 2 <= len(paths) <= 6 and (change := self._undone(sha, paths)):
                yield change
                if (edits := edits + len(change)) >= EDITS:
                    return

    def _undone(self, sha, paths):
        try:
            now = [(self.root / path).read_bytes() for path in paths]
            git(self.root, "apply", "-R", input=git(self.root, "diff-tree", "-p", sha, "--", *paths))
        except (OSError, subprocess.CalledProcessError):
            return []
        change = [(path, text, (self.root / path).read_bytes()) for path, text in zip(paths, now, strict=True)]
        for path, text, _ in change:
            (self.root / path).write_bytes(text)
        return [edit for edit in change if edit[1].split() != edit[2].split()]

    @contextmanager
    def half_done(self):
        """With one file of a change staged."""
        path, now, undone = self.changes[0][0]
        (self.root / path).write_bytes(undone)
        git(self.root, "add", "--", path)
        yield path
        (self.root / path).write_bytes(now)
        git(self.root, "add", "--", path)

    def commit(self):
        """Of one other file, which leaves what is staged as it is. Returns the commit and when git finished."""
        with (self.root / "benchmark-notes.txt").open("a") as notes:
            notes.write(f"note {time.time_ns()}\n")
        git(self.root, "add", "benchmark-notes.txt")
        git(self.root, "commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Add a note", "benchmark-notes.txt")
        finished = time.perf_counter()
        return git(self.root, "rev-parse", "HEAD").decode().strip(), finished

    def commit_files(self, texts):
        self.write(texts)
        git(self.root, "add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul", input=_listed(texts))
        git(self.root, "commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Add files")

    def write(self, texts):
        for path, text in texts.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(text)

    def texts(self):
        paths = os.fsdecode(git(self.root, "ls-files", "-z")).split("\0")[:-1]
        files = {path: self.root / path for path in paths}
        contents = {path: file.read_bytes() for path, file in files.items() if file.is_file() and not file.is_symlink()}
        return {path: text for path, text in contents.items() if b"\0" not in text}

    def latest_edits_undone(self, count):
        """The text of each of the files that changed last, as it was before that change."""
        present, blobs = self.texts(), {}
        log = git(
            self.root, "log", "-n2000", "--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--diff-filter=M"
        )
        for blob, path in re.findall(r":\d+ \d+ (\w+) \w+ M\0([^\0]+)", os.fsdecode(log)):
            if path in present and len(blobs) < count:
                blobs.setdefault(path, blob)
        return {path: git(self.root, "cat-file", "blob", blob) for path, blob in blobs.items()}

    def forget(self):
        shutil.rmtree(self.root / ".git" / "tacit", ignore_errors=True)


@contextmanager
def cloned(repository):
    with tempfile.TemporaryDirectory(prefix="tacit-benchmark-") as scratch:
        root = Path(scratch).resolve() / "clone"
        git(scratch, "clone", "-q", "--shared", repository.resolve(), root)
        git(root, "remote", "remove", "origin")
        for key, value in (("user.name", "Benchmark"), ("user.email", "benchmark@example.com"), ("gc.auto", "0")):
            git(root, "config", key, value)
        yield Clone(root)
