import shutil

import pytest

from command import couple
from scripted import ScriptedRepository


@pytest.fixture(scope="session")
def template(tmp_path_factory, private_environment):
    return couple(ScriptedRepository(tmp_path_factory.mktemp("template")))


@pytest.fixture
def coupled(template, tmp_path):
    """A repository of twelve commits, in six of which parser.py and grammar.txt changed together."""
    repo = ScriptedRepository(shutil.copytree(template.root, tmp_path / "project"), init=False)
    repo.edits = template.edits
    repo.git("update-index", "--refresh")
    return repo


@pytest.fixture
def clone(coupled, tmp_path):
    def make(*options):
        coupled.git("config", "uploadpack.allowFilter", "true")
        coupled.git("clone", "-q", *options, coupled.root.as_uri(), str(tmp_path / "clone"))
        return ScriptedRepository(tmp_path / "clone", init=False)

    return make
