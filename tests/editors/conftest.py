"""Real editors. .ci/editors installs them; a test skips without its editor, except in CI."""

import os
import shutil
from pathlib import Path

import pytest

from coupled import write_history
from planted import planted_project
from scripted import TACIT, ScriptedRepository

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def checkout():
    return CHECKOUT


@pytest.fixture(scope="session")
def program():
    def find(name):
        folders = [*map(str, CHECKOUT.glob(".tools/*/bin")), os.environ["PATH"]]
        found = shutil.which(name, path=os.pathsep.join(folders))
        if not found:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is absent; run .ci/editors")
        return found

    return find


@pytest.fixture(scope="module")
def browser(program):
    """Not for the whole session, since Playwright's event loop would block the asynchronous tests."""
    chromium = program("chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture
def home(tmp_path):
    """An environment with `tacit` on PATH, and none of the developer's editor configuration."""
    folders = {f"XDG_{name.upper()}_HOME": str(tmp_path / name) for name in ("config", "data", "state", "cache")}
    return {**os.environ, **folders, "PATH": os.pathsep.join([str(Path(TACIT).parent), os.environ["PATH"]])}


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    repo = ScriptedRepository(tmp_path_factory.mktemp("original"))
    repo.commit(planted_project())
    return write_history(repo)


@pytest.fixture
def project(original, tmp_path):
    shutil.copytree(original.root, tmp_path / "project")
    return ScriptedRepository(tmp_path / "project", init=False)
