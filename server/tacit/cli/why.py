"""`tacit why`"""

from __future__ import annotations

import argparse
import os
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.cli.options import add_json, open_workspace, repository_path
from tacit.cli.output import print_json, print_line, progress_bar
from tacit.common.errors import TacitError
from tacit.common.wording import counted, day

if TYPE_CHECKING:
    from tacit.findings.records import Coupling


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", metavar="PATH", help="a file, or a symbol written PATH::NAME")
    parser.add_argument("second", metavar="PATH", help="another")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    workspace = open_workspace()
    first, second = (_artifact(workspace.root, typed) for typed in (arguments.first, arguments.second))
    if first == second:
        raise TacitError(f"{first} is named twice; name two files or symbols")
    with progress_bar() as progress:
        workspace.read_history(progress)
    coupling = workspace.why(first, second)
    if arguments.json:
        print_json(asdict(coupling))
        return 0
    _print_coupling(coupling)
    if workspace.settings.mutes(coupling.first, coupling.second):
        print_line("This pair is muted in tacit.toml.")
    return 0


def _artifact(root: Path, typed: str) -> str:
    path, separator, symbol = (typed, "", "") if os.path.lexists(typed) else typed.partition("::")
    path = repository_path(root, path)
    if (root / path).is_dir() and not (root / path).is_symlink():
        raise TacitError(f"{typed} is a folder; name a file")
    return path + separator + symbol


def _print_coupling(coupling: Coupling) -> None:
    often = (
        f" changed together in {counted(coupling.together, 'commit')}."
        if coupling.together
        else " never changed together."
    )
    print_line((coupling.first, "cyan"), " and ", (coupling.second, "cyan"), often)
    for name, total in ((coupling.first, coupling.first_total), (coupling.second, coupling.second_total)):
        share = f"{coupling.together / max(total, 1):.0%}"
        print_line((f"  {share:>4}", "bold"), f" of the {counted(total, 'commit')} that changed {name}")
    if not coupling.together:
        return
    lift = coupling.together * coupling.transactions / (coupling.first_total * coupling.second_total)
    print_line(f"  {lift:.1f} times what chance would give, in {counted(coupling.transactions, 'commit')}")
    print()
    for commit in coupling.commits:
        print_line(
            (f"  {commit.sha[:10]} ", "yellow"),
            (f"{day(commit.time)} ", "dim"),
            commit.subject,
            (f" ({commit.author})", "dim"),
        )
    if unlisted := coupling.together - len(coupling.commits):
        print_line((f"  and {unlisted:,} older", "dim"))
