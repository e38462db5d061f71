"""Tacit needs nothing from its checkout once it is installed."""

import json
import os
import subprocess
import sys
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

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
    assert list(installed.glob("tacit/ranking/__pycache__/model.*")), "the checkout ran instead"
