"""`tacit evaluate rules`: the aggregation study on this repository."""

from __future__ import annotations

import argparse
import csv
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from tacit.cli.options import add_json, count, open_workspace
from tacit.cli.output import console, print_json, progress_bar
from tacit.common.errors import TacitError

if TYPE_CHECKING:
    from tacit.evaluation.study import Cell

_PICTURES = (".png", ".svg", ".pdf")
_BEST_SHOWN = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--queries", type=count, default=1000, metavar="N", help="for each history (default 1000)")
    parser.add_argument("--commits", type=count, default=4000, metavar="N", help="the newest to read (default 4000)")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="decides what each query withholds")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write every cell of the grid")
    parser.add_argument(
        "--plot", type=Path, metavar="FILE", help=f"draw the grid ({', '.join(_PICTURES)}); needs the plot extra"
    )
    add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from tacit.evaluation.study import run_study
    from tacit.history.symbol_history import SymbolHistory
    from tacit.history.symbol_reader import SymbolReader

    if arguments.plot and arguments.plot.suffix.lower() not in _PICTURES:
        raise TacitError(f"--plot takes a file that ends in one of {', '.join(_PICTURES)}")
    if arguments.plot and not find_spec("matplotlib"):
        raise TacitError(
            "--plot needs matplotlib; in Tacit's clone, run `./run uv tool install --force '.[plot]'` "
            "or `pipx install --force '.[plot]'`"
        )
    for file in filter(None, (arguments.csv, arguments.plot)):
        if file.is_dir() or not file.parent.is_dir():
            raise TacitError(f"cannot write {file}: it is a folder, or its folder does not exist")
    workspace = open_workspace()
    with progress_bar() as progress:
        reader = SymbolReader(workspace.repository, workspace.store)
        symbols = SymbolHistory(workspace.read_history(progress), reader)
        cells = run_study(workspace.repository, symbols, arguments.commits, arguments.queries, arguments.seed, progress)
    rows = [asdict(cell) for cell in cells]
    if arguments.csv:
        with arguments.csv.open("w", encoding="utf-8", newline="") as stream:
            writer = csv.DictWriter(stream, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
    if arguments.plot:
        from tacit.evaluation.study_plot import plot

        plot(cells, arguments.plot)
    if arguments.json:
        print_json({"cells": rows})
    else:
        _print_summary(cells)
    return 0


def _print_summary(cells: list[Cell]) -> None:
    from tacit.evaluation.study import SIGNIFICANT
    from tacit.rules.aggregators import AGGREGATORS

    means = []
    for (history, miner), group in groupby(cells, key=lambda cell: (cell.history, cell.miner)):
        panel = list(group)
        label = [history, miner, str(panel[0].queries), f"{panel[0].affected:.0%}"]
        for aggregator in AGGREGATORS:
            some = [cell for cell in panel if cell.aggregator == aggregator]
            effects = [cell.effect for cell in some if cell.adjusted_p < SIGNIFICANT]
            tally = f"{sum(effect > 0 for effect in effects)}/{sum(effect < 0 for effect in effects)}"
            tests = [f"{fmean(cell.effect for cell in some):+.2f}", tally] if aggregator != "max" else ["", ""]
            means.append([*label, aggregator, f"{fmean(cell.map for cell in some):.3f}", *tests])
            label = [""] * len(label)
    _print_table(
        "Means over the measures",
        ("history", "miner", "queries", "affected", "with", "MAP", "effect", "up/down"),
        means,
        "affected: queries in which a withheld artifact has several rules. effect: rank-biserial, against max. "
        f"up/down: measures that gain/lose (Wilcoxon, false discovery rate {SIGNIFICANT}).",
    )
    best = (
        [
            history,
            cell.miner,
            cell.measure,
            cell.aggregator,
            f"{cell.map:.3f}",
            f"{cell.gain:+.3f}",
            f"{cell.adjusted_p:.1g}",
        ]
        for history, group in groupby(cells, key=lambda cell: cell.history)
        for cell in sorted(group, key=lambda cell: -cell.map)[:_BEST_SHOWN]
    )
    _print_table("Best of each history", ("history", "miner", "measure", "with", "MAP", "gain", "p"), best)


def _print_table(title: str, columns: Sequence[str], rows: Iterable[Sequence[str]], caption: str | None = None) -> None:
    from rich.table import Table

    table = Table(*columns, title=title, caption=caption, box=None, title_justify="left", caption_justify="left")
    for row in rows:
        table.add_row(*row)
    console().print(table, "")
