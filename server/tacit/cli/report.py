"""`tacit report`"""

import argparse
from pathlib import Path

from tacit.cli.options import open_workspace
from tacit.cli.output import print_line, progress_bar
from tacit.errors import TacitError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("tacit-report.html"),
        metavar="FILE",
        help="where to write (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> int:
    from tacit.report.contents import gather
    from tacit.report.page import render
    from tacit.workspace.concerns import Concerns

    file: Path = arguments.output
    workspace = open_workspace()
    if not file.parent.is_dir():
        raise TacitError(f"{file.parent} is not a folder")
    # A stranger's repository can hold a link of this name, to any file of the user's.
    if file.is_symlink() and file.parent.resolve().is_relative_to(workspace.root):
        raise TacitError(f"{file} is a link; choose another file with --output")
    concerns = Concerns(workspace.root, workspace.store, workspace.settings)
    with progress_bar() as progress:
        history = workspace.read_history(progress)
        concerns.refresh(progress)
        progress("Drawing", 0, 0)
        page = render(workspace.root.name, gather(workspace, history, concerns.snapshot))
    file.write_bytes(page.encode())
    print_line(str(file.absolute()))
    return 0
