import os

import pytest
from hypothesis import settings

from scripted import ScriptedRepository

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    """Keep the developer's git configuration and caches out of the tests, and the tests out of them."""
    home = tmp_path_factory.mktemp("home")
    (home / "gitconfig").write_text("[user]\nname = Tester\nemail = tester@example.com\n[gc]\nauto = 0\n")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("GIT_")]:
            patch.delenv(name)
        patch.setenv("GIT_CONFIG_GLOBAL", str(home / "gitconfig"))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("XDG_CACHE_HOME", str(home / "cache"))
        yield


@pytest.fixture
def repo(tmp_path):
    return ScriptedRepository(tmp_path / "project")
