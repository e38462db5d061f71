"""`tacit evaluate`"""

from __future__ import annotations

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from tacit.cli.options import add_json, count, open_workspace
from tacit.cli.output import console, print_json, print_line, progress_bar
from tacit.common.wording import counted

if TYPE_CHECKING:
    from tacit.evaluation.ranker import Evaluation

_ROWS = {
    "mean_average_precision": "Ranking of withheld files (MAP)",
    "hit_at_1": "A forgotten file is named first",
    "catch_at_budget": "... and above all but 5% of complete commits",
    "alert_catch": "... and with an alert",
    "alert_false": "A complete commit raises an alert",
    "alert_right": "An alert on unfinished work is right",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "See also 'tacit evaluate rules' and 'tacit evaluate topics'."
    parser.add_argument("--commits", type=count, default=200, metavar="N", help="replay the newest N (default: 200)")
    parser.add_argument("--files-only", action="store_true", help="skip the symbol level, which takes most of the time")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from tacit.evaluation.ranker import evaluate
    from tacit.evaluation.symbols import evaluate_symbols

    workspace = open_workspace()
    with progress_bar() as progress:
        result = evaluate(workspace, arguments.commits, progress)
    # Symbols can take minutes more, so the rest is not kept waiting.
    if not arguments.json:
        _print(result)
    with progress_bar() as progress:
        symbols = None if arguments.files_only else evaluate_symbols(workspace, arguments.commits, progress)
    if arguments.json:
        print_json(asdict(result) | {"symbols": asdict(symbols) if symbols else None})
    elif symbols:
        print_line(f"Ranking of withheld symbols (MAP): Tacit {symbols.tacit:.0%}, TARMAQ {symbols.tarmaq:.0%}.")
    return 0


def _print(result: Evaluation) -> None:
    from rich import box
    from rich.table import Column, Table

    def table(*titles: str) -> Table:
        return Table(titles[0], *(Column(title, justify="right") for title in titles[1:]), box=box.SIMPLE_HEAD)

    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.0%}"

    print_line(f"Replayed {counted(result.commits, 'commit')}, whole and with files withheld, each on its own past.")
    figures = table("", "Tacit", "TARMAQ")
    for name, title in _ROWS.items():
        figures.add_row(title, share(getattr(result.tacit, name)), share(getattr(result.tarmaq, name)))
    curve = table("Tacit said", "Suggestions", "On average", "Were right")
    for band in result.reliability:
        said = f"{band.lowest:.0%} to {band.lowest + 0.1:.0%}"
        curve.add_row(said, f"{band.suggestions:,}", share(band.predicted), share(band.observed))
    console().print(figures, curve)
