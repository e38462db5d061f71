"""The study as a picture: a panel for each history and miner, a row for each measure."""

from pathlib import Path

from matplotlib.figure import Figure

from tacit.evaluation.study import MINERS, Cell
from tacit.rules.measures import MEASURES

_MARKS = {"max": ("#444444", "|"), "cg": ("#0072b2", "o"), "dcg": ("#009e73", "s"), "hcg": ("#d55e00", "^")}


def plot(cells: list[Cell], file: Path) -> None:
    histories = list(dict.fromkeys(cell.history for cell in cells))
    measures = sorted(MEASURES, key=lambda name: sum(cell.map for cell in cells if cell.measure == name))
    figure = Figure(figsize=(3 + 3 * len(histories), 14), layout="constrained")
    panels = figure.subplots(len(MINERS), len(histories), sharex="col", sharey=True, squeeze=False)
    for miner, row in zip(MINERS, panels, strict=True):
        for history, panel in zip(histories, row, strict=True):
            found = {(c.measure, c.aggregator): c.map for c in cells if (c.history, c.miner) == (history, miner)}
            for aggregator, (colour, marker) in _MARKS.items():
                values = [found[measure, aggregator] for measure in measures]
                size = 9 if aggregator == "max" else 4
                panel.plot(values, measures, marker, color=colour, markersize=size, alpha=0.8, label=aggregator)
            panel.set(title=f"{miner}, {history}", xlabel="MAP")
            panel.tick_params(labelsize=8, labelbottom=True)
            panel.margins(y=0.02)
            panel.grid(color="#eeeeee")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=len(_MARKS))
    figure.savefig(file, dpi=110)
