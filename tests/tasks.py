"""Half-done tasks on small repositories, and what the default answer says of them."""

import subprocess

from scripted import TACIT
from tacit.workspace.workspace import Workspace


def answer(repo, settings=None, level="line", **query):
    workspace = Workspace.open(repo.root, settings)
    return workspace.suggest(workspace.change(**query), level)


def alerts(repo, **options):
    return [one for one in answer(repo, **options).suggestions if one.alert]


def places(suggestions):
    return {f"{one.path}:{one.line}" for one in suggestions}


def replace(repo, path, old, new, count=1):
    data = (repo.root / path).read_bytes()
    assert old.encode() in data
    repo.write({path: data.replace(old.encode(), new.encode(), count)})


def apply_patch(repo):
    patch = subprocess.run([TACIT, "suggest", "--format", "diff"], cwd=repo.root, capture_output=True, check=True)
    subprocess.run(["git", "apply"], cwd=repo.root, input=patch.stdout, capture_output=True, check=True)
