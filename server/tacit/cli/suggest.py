"""`tacit suggest`"""

from __future__ import annotations

import argparse
import os
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tacit.cli.answers import FORMATS, PUBLISHED
from tacit.cli.options import count, open_workspace, repository_path
from tacit.cli.output import describe, notice, progress_bar
from tacit.settings.schema import AGGREGATES, ALGORITHMS, EAGERNESS

if TYPE_CHECKING:
    from tacit.findings.records import Answer

ALERTED = 1
_SETTINGS = ("base", "eagerness", "algorithm", "measure", "aggregate")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="the changed files (default: all uncommitted changes)")
    query = parser.add_mutually_exclusive_group()
    query.add_argument("--staged", action="store_true", help="judge only what is staged")
    query.add_argument("--base", metavar="REF", help="judge everything since the branch left REF")
    parser.add_argument(
        "--level", choices=("line", "symbol", "file"), default="line", help="what to name (default: line)"
    )
    parser.add_argument("--top", type=count, default=10, metavar="N", help="list at most N findings (default: 10)")

    shape = parser.add_argument_group("output")
    formats = shape.add_mutually_exclusive_group()
    formats.add_argument("--format", choices=list(FORMATS), default="text", help="how to print (default: text)")
    formats.add_argument("--json", dest="format", action="store_const", const="json", help="short for --format json")
    shape.add_argument("--eagerness", metavar=_any_of(EAGERNESS), help="how readily to alert (default: normal)")
    shape.add_argument("--fail-on-alert", action="store_true", help="exit with status 1 if there is an alert")
    shape.add_argument("--hook", action="store_true", help="print only alerts, and exit with status 0 on an error")

    rules = parser.add_argument_group("association rules, in place of the default ranker")
    rules.add_argument("--algorithm", metavar=_any_of(ALGORITHMS), help="the rule miner")
    rules.add_argument("--measure", metavar="NAME", help="what scores a rule (default: confidence)")
    rules.add_argument("--aggregate", metavar=_any_of(AGGREGATES), help="what combines rules (default: hcg)")


def _any_of(names: tuple[str, ...]) -> str:
    """The settings check these names, and their message gives the nearest one."""
    return "|".join(names)


def run(arguments: argparse.Namespace) -> int:
    try:
        root, answer = _ask(arguments)
    except Exception as error:
        if not arguments.hook:
            raise
        notice(describe(error))
        return 0
    alerts = tuple(suggestion for suggestion in answer.suggestions if suggestion.alert)
    if arguments.hook:
        answer = replace(answer, suggestions=alerts, notes=())
    if alerts or not arguments.hook or arguments.format == "json":
        FORMATS[arguments.format](answer, root)
    for note in answer.notes:
        notice(note)
    return ALERTED if alerts and arguments.fail_on_alert else 0


def _ask(arguments: argparse.Namespace) -> tuple[Path, Answer]:
    from tacit.workspace.change import read_commits

    workspace = open_workspace({name: getattr(arguments, name) for name in _SETTINGS})
    if (arguments.measure or arguments.aggregate) and not workspace.settings.algorithm:
        notice("--measure and --aggregate have no effect without --algorithm")
    paths = [repository_path(workspace.root, path) for path in arguments.paths]
    # Closing folds SQLite's log into the cache, or else the next run would have to replay it.
    with closing(workspace.store), progress_bar() as progress:
        # pre-commit names two commits under `run --from-ref`, and before a push.
        start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
        if start and end and arguments.staged and not paths:
            change = read_commits(workspace.repository, workspace.settings, start, end)
        else:
            change = workspace.change(paths, staged=arguments.staged, base=arguments.base)
        published = arguments.format in PUBLISHED
        # Files outside a change are read from disk only for named paths, and what is on disk may be decrypted.
        change = replace(change, named=change.named and not published)
        answer = workspace.suggest(change, level=arguments.level, top=arguments.top, progress=progress)
    shown = tuple(one for one in answer.suggestions if not (published and {one.path, one.source} & change.private))
    left_out = ["what comes from untracked or filtered files is left out"] if shown != answer.suggestions else []
    return workspace.root, replace(answer, suggestions=shown, notes=(*answer.notes, *left_out))
