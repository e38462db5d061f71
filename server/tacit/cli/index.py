"""`tacit index`"""

import argparse

from tacit.cli.concerns import tell_left_out
from tacit.cli.options import add_json, open_workspace
from tacit.cli.output import print_json, print_line, progress_bar
from tacit.common.errors import TacitError
from tacit.common.wording import counted


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rebuild", action="store_true", help="empty the cache first")
    parser.add_argument("--no-concerns", action="store_true", help="index only what suggestions need")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from tacit.store import PATIENT

    workspace = open_workspace()
    workspace.store.timeout = PATIENT
    if arguments.rebuild:
        workspace.store.clear()
        if problem := workspace.store.problem:
            raise TacitError(f"the cache in {workspace.store.folder} cannot be emptied: {problem}")
    with progress_bar() as progress:
        workspace.index(progress)
        status = workspace.status()
        if status.cache_problem:
            raise TacitError(f"the index cannot be kept in {status.cache}: {status.cache_problem}")
        indexed = {"commit": status.commits - status.unread, "file": status.files}
        if not arguments.no_concerns:
            from tacit.workspace.concerns import Concerns

            concerns = Concerns(workspace.root, workspace.store, workspace.settings)
            concerns.on_listing = tell_left_out
            concerns.refresh(progress)
            indexed["concern"] = len(concerns.snapshot.worth_a_lens())
    if arguments.json:
        print_json({f"{noun}s": number for noun, number in indexed.items()})
    else:
        print_line(f"Up to date: {', '.join(counted(number, noun) for noun, number in indexed.items())}.")
    return 0
