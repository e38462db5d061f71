"""`tacit evaluate`"""

from __future__ import annotations

import argparse
from dataclasses import asdict
from typing import TYPE_CHECKING

from tacit.cli.options import add_json, count, open_workspace
from tacit.cli.output import console, print_json, print_line, progress_bar
from tacit.common.wording import counted

if TYPE_CHECKING:
    from tacit.evaluation.accuracy import Evaluation

_LINE_ROWS = {
    "first": "A withheld hunk is named first, within three lines",
    "top_3": "... or among the first three",
    "catch_at_budget": "... first, and above all but 5% of complete commits",
    "alert_catch": "... first, and with an alert",
    "edit_exact": "... first, and with the very edit",
    "edit_right": "An alert's edit is the very edit",
    "alert_false": "A complete commit raises an alert",
}
_FILE_ROWS = {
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
    parser.add_argument("--files-only", action="store_true", help="withhold only whole files")
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from tacit.evaluation.accuracy import evaluate

    workspace = open_workspace()
    with progress_bar() as progress:
        result = evaluate(workspace, arguments.commits, progress, arguments.files_only)
    if arguments.json:
        print_json(asdict(result))
    else:
        _print(result)
    return 0


def _print(result: Evaluation) -> None:
    from rich import box
    from rich.table import Column, Table

    def table(*titles: str) -> Table:
        return Table(titles[0], *(Column(title, justify="right") for title in titles[1:]), box=box.SIMPLE_HEAD)

    def share(value: float | None) -> str:
        return "-" if value is None else f"{value:.0%}"

    print_line(f"Replayed {counted(result.commits, 'commit')}, whole and with parts withheld, each on its own past.")
    for title, rows, columns, bands in (
        ("Lines", _LINE_ROWS, {"Tacit": result.lines}, result.line_reliability),
        ("Files", _FILE_ROWS, {"Tacit": result.tacit, "TARMAQ": result.tarmaq}, result.reliability),
    ):
        if columns["Tacit"]:
            figures, curve = table(title, *columns), table("Tacit said", title, "On average", "Were right")
            for name, label in rows.items():
                figures.add_row(label, *(share(getattr(scores, name)) for scores in columns.values()))
            for band in bands:
                said = f"{band.lowest:.0%} to {band.lowest + 0.1:.0%}"
                curve.add_row(said, f"{band.suggestions:,}", share(band.predicted), share(band.observed))
            console().print(figures, curve)
