"""Tacit needs nothing from its checkout once it is installed."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

CHECKOUT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_of_the_package_and_runs(repo, tmp_path):
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(tmp_path), versions=["standard"])
    installed = tmp_path / "installed"
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, installed], check=True)

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*") if "__pycache__" not in path.parts}

    assert files(installed / "tacit") == files(CHECKOUT / "server" / "tacit")
    repo.commit_edits("a.py", "b.py", times=5)
    repo.edit("a.py")
    done = repo.tacit(
        "suggest",
        "--json",
        "--level",
        "symbol",
        env={**os.environ, "PYTHONPATH": str(installed), "PYTHONDONTWRITEBYTECODE": ""},
    )
    assert json.loads(done.stdout)["suggestions"][0]["path"] == "b.py"
    assert list(installed.glob("tacit/findings/__pycache__/judge.*")), "the checkout ran instead"


def test_every_dependency_is_pinned_by_name_and_version_alone():
    """If it fails, run .ci/pin."""
    lines = (CHECKOUT / "constraints.txt").read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    assert all([clause.operator for clause in pin.specifier] == ["=="] for pin in pins)
    declared = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    project = declared["project"]
    lists = project["dependencies"], *project["optional-dependencies"].values(), *declared["dependency-groups"].values()
    for wanted in (Requirement(line) for each in lists for line in each):
        versions = [clause.version for pin in pins if pin.name == wanted.name for clause in pin.specifier]
        assert any(version in wanted.specifier for version in versions), wanted
