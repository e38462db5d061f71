"""Arguments that several subcommands share."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.cli.output import notice
from tacit.common.errors import TacitError
from tacit.git.paths import git_path

if TYPE_CHECKING:
    from tacit.workspace.workspace import Workspace


def count(text: str) -> int:
    """An argparse type."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return min(int(text), sys.maxsize)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def open_workspace(overrides: Mapping[str, object] | None = None) -> Workspace:
    """The repository around the working directory. A wrong option is an error; a wrong tacit.toml, a notice."""
    from tacit.settings.load import merge
    from tacit.workspace.workspace import Workspace

    for problem in merge({}, overrides or {}):
        raise TacitError(problem)
    workspace = Workspace.open(working_directory(), overrides)
    for problem in workspace.problems:
        notice(problem)
    return workspace


def working_directory() -> Path:
    try:
        return Path.cwd()
    except FileNotFoundError:
        raise TacitError("the working directory no longer exists") from None


def repository_path(root: Path, typed: str) -> str:
    """A path as typed in the working directory, or as Tacit prints it, made relative to the root."""
    for start in (working_directory(), root):
        if os.path.lexists(file := start / typed):
            break
    else:
        file = working_directory() / typed
    # Links that lead to the file are followed. One that is the file is what git tracks.
    file = Path(os.path.normpath(file))
    file = Path(os.path.realpath(file.parent)) / file.name
    if not file.is_relative_to(root):
        raise TacitError(f"{typed} is outside the repository {root}")
    return git_path(file, root)
