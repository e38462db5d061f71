"""Real git repositories, written by a test."""

import subprocess
import sysconfig
from pathlib import Path

TACIT = str(Path(sysconfig.get_path("scripts")) / "tacit")


class ScriptedRepository:
    def __init__(self, root, init=True):
        root.mkdir(parents=True, exist_ok=True)
        self.root = root.resolve()
        self.edits = 0
        if init:
            self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        done = subprocess.run(["git", *arguments], cwd=self.root, capture_output=True, check=True)
        return done.stdout.decode(errors="surrogateescape").strip()

    def write(self, files):
        """Each value is text, bytes, or None to delete the file."""
        for path, content in files.items():
            file = self.root / path
            if content is None:
                file.unlink()
                continue
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)

    def edit(self, *paths):
        """Append a line that no other edit has."""
        for path in paths:
            self.edits += 1
            file = self.root / path
            before = file.read_bytes() if file.exists() else b""
            self.write({path: before + f"value_{self.edits} = {self.edits}\n".encode()})

    def commit(self, files=None, message="Change", author=None):
        self.write(files or {})
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message, *(["--author", author] if author else []))
        return self.git("rev-parse", "HEAD")

    def commit_edits(self, *paths, times=1, **options):
        for _ in range(times):
            self.edit(*paths)
            sha = self.commit(**options)
        return sha

    def tacit(self, *arguments, **options):
        options = {"cwd": self.root, "timeout": 120, **options}
        return subprocess.run([TACIT, *arguments], capture_output=True, encoding="utf-8", **options)
