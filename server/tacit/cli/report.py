"""`tacit report`"""

import argparse
import os
import stat
from pathlib import Path

from tacit.cli.options import open_workspace
from tacit.cli.output import print_line, progress_bar
from tacit.common.atomic import replace_file
from tacit.common.errors import TacitError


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

    file: Path = arguments.output
    workspace = open_workspace({"base": "HEAD"})
    if not file.parent.is_dir():
        raise TacitError(f"{file.parent} is not a folder")
    if os.path.lexists(file) and not stat.S_ISREG(file.lstat().st_mode):
        raise TacitError(f"{file} is not a plain file; choose another with --output")
    with progress_bar() as progress:
        page = render(workspace.root.name, gather(workspace, progress))
    replace_file(file, page.encode())
    print_line(str(file.resolve()))
    return 0
