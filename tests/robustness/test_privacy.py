"""Text that git does not hold reaches neither a cache, nor the report, nor what CI publishes."""

import os
from pathlib import Path

import pytest

from command import tacit
from planted import PLANTED, planted_project
from scripted import ScriptedRepository

USES = [("index",), ("concerns", "--all"), ("suggest",), ("suggest", "--level", "symbol"), ("status",)]


def secret_source(word):
    body = f'    {PLANTED}\n    register_{word}("sk_live_{word}", {word}_token)\n'
    return "".join(f"def use_{word}_{number}({word}_token):\n{body}\n\n" for number in range(8))


@pytest.mark.parametrize("layout", ["clone", "dotfiles"])
def test_private_text_is_neither_kept_nor_published(tmp_path, monkeypatch, layout):
    repo = ScriptedRepository(tmp_path / "home")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    repo.git("config", "filter.crypt.clean", "gzip -n")
    repo.commit({".gitattributes": "src/keys.py filter=crypt\n", "src/keys.py": secret_source("swordfish")})
    repo.commit(planted_project() | {"src/limits.py": "def retry_budget():\n    return 3\n"})
    repo.commit({"src/client.py": "tries = retry_budget()\n"})
    for _ in range(14):
        repo.commit_edits("src/part_1.py")
        repo.commit_edits("src/keys.py", "src/part_0.py")
    # The rename leaves uses behind in the private files, which a finding would quote.
    use = "{}_token = retry_budget()\n".format
    repo.write(
        {
            "src/keys.py": secret_source("swordfish") + use("swordfish"),
            "src/scratch.py": secret_source("marzipan") + use("marzipan"),
            "notes/diary.md": "The zeppelin lands at the zeppelin mast, says the zeppelin pilot.\n\n" * 20,
            "src/limits.py": "def retry_allowance():\n    return 3\n",
        }
    )
    git_dir = repo.root / ".git"
    if layout == "dotfiles":
        git_dir = git_dir.rename(repo.root / ".dotfiles")
        monkeypatch.setenv("GIT_DIR", str(git_dir))
        monkeypatch.setenv("GIT_WORK_TREE", str(repo.root))
        monkeypatch.setattr("tacit.git.inherited._places", {})

    for arguments in [*USES, ("report",)]:
        assert tacit(repo.root, *arguments).status == 0
    kept = [
        *(git_dir / "tacit").iterdir(),
        *Path(os.environ["XDG_CACHE_HOME"]).rglob("*"),
        repo.root / "tacit-report.html",
    ]
    found = {str(file): file.read_bytes().lower() for file in kept if file.is_file()}
    for shape in ("github", "markdown"):
        found[shape] = tacit(repo.root, "suggest", "--format", shape).out.encode()

    assert b"tries = retry_budget()" in found["markdown"]
    assert all(any(b"checksum" in text for name, text in found.items() if end in name) for end in (".sqlite", ".html"))
    leaks = [(name, word) for name in found for word in (b"swordfish", b"marzipan", b"zeppelin") if word in found[name]]
    assert not leaks, leaks
