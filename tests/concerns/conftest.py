import pytest

from planted import planted_project
from scripted import ScriptedRepository


@pytest.fixture
def project(tmp_path):
    """A plain folder, outside git, with one convention in it."""
    folder = ScriptedRepository(tmp_path / "plain", init=False)
    folder.write(planted_project())
    return folder
