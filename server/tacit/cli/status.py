"""`tacit status`"""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING

from tacit.cli.options import add_json, open_workspace
from tacit.cli.output import print_json, print_line, progress_bar
from tacit.common.wording import counted
from tacit.settings.schema import Settings

if TYPE_CHECKING:
    from tacit.workspace.workspace import Status


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    workspace = open_workspace()
    with progress_bar() as progress:
        workspace.read_history(progress)
    status = workspace.status()
    if arguments.json:
        print_json({**asdict(status), "settings": asdict(workspace.settings), "problems": workspace.problems})
        return 0
    for label, text in _rows(status, workspace.settings):
        print_line((f"{label:12}", "bold"), text)
    return 0


def _rows(status: Status, settings: Settings) -> Iterator[tuple[str, str]]:
    from rich.filesize import decimal

    yield "Repository", status.root
    if status.head:
        yield (
            "History",
            f"{counted(status.commits, 'commit')} up to {status.head[:10]}, {counted(status.files, 'file')}",
        )
        yield "", f"{status.transactions:,} used; the rest are merges, reverts, bots' commits and bulk changes"
    else:
        yield "History", "no commits yet"
    if status.bulk:
        yield "", f"{status.bulk:,} changed more than {settings.largest_commit} files (the setting largest-commit)"
    if status.shallow:
        yield "", "this clone is shallow: `git fetch --unshallow` gives Tacit more to go on"
    elif status.unread:
        yield "", f"{status.unread:,} could not be read"
    if status.partial:
        yield "", "this clone is partial, and Tacit fetches nothing that it lacks"
    yield "Cache", f"{decimal(status.cache_bytes)} of at most {decimal(status.cache_limit)}, in {status.cache}"
    if status.cache_problem:
        yield "", f"nothing is being kept: {status.cache_problem}"
    defaults = asdict(Settings())
    chosen = [
        f"{name.replace('_', '-')} = {json.dumps(value, ensure_ascii=False)}"
        for name, value in asdict(settings).items()
        if value != defaults[name]
    ]
    for number, line in enumerate(chosen or ["the defaults"]):
        yield "" if number else "Settings", line
