"""The aggregation study over several repositories, as the figures of rules.md."""

import argparse
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path
from statistics import fmean

from tacit.evaluation.study import SIGNIFICANT
from tacit.rules.aggregators import AGGREGATORS


def study(tree: Path, options: list[str]) -> list[dict]:
    command = ["tacit", "evaluate", "rules", "--json", *options]
    return json.loads(subprocess.run(command, cwd=tree, stdout=subprocess.PIPE, check=True).stdout)["cells"]


def mean_map(cells: list[dict], *keys: str) -> dict[tuple[str, ...], float]:
    groups = defaultdict(list)
    for cell in cells:
        groups[tuple(cell[key] for key in keys)].append(cell["map"])
    return {key: fmean(values) for key, values in groups.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `tacit evaluate rules`.")
    parser.add_argument("trees", nargs="+", type=Path, metavar="WORK_TREE")
    arguments, options = parser.parse_known_args()
    cells = [cell for tree in arguments.trees for cell in study(tree, options)]

    print(f"| miner | history | affected (range) | {' | '.join(AGGREGATORS)} | effect | up | down | MAP rose |")
    print("| --- " * (len(AGGREGATORS) + 7) + "|")
    maps, losses = mean_map(cells, "miner", "history", "aggregator"), Counter()
    for row in sorted({key[:2] for key in maps}):
        some = [cell for cell in cells if (cell["miner"], cell["history"]) == row and cell["aggregator"] != "max"]
        affected = [cell["affected"] for cell in some]
        up, down = ([c for c in some if c["adjusted_p"] < SIGNIFICANT and c["effect"] * sign > 0] for sign in (1, -1))
        losses.update(cell["measure"] for cell in down)
        columns = [
            *row,
            f"{fmean(affected):.0%} ({min(affected):.0%}–{max(affected):.0%})",
            *(f"{maps[*row, name]:.3f} ({maps[*row, name] / maps[*row, 'max'] - 1:+.0%})" for name in AGGREGATORS),
            f"{fmean(cell['effect'] for cell in some):+.2f}",
            f"{len(up) / len(some):.0%}",
            f"{len(down) / len(some):.1%}",
            f"{fmean(cell['gain'] > 0 for cell in some):.0%}",
        ]
        print(f"| {' | '.join(columns)} |")
    print(f"\nSignificant losses: {dict(losses)}\n")

    maps = mean_map(cells, "history", "miner", "measure", "aggregator")
    for history in dict.fromkeys(cell["history"] for cell in cells):
        ranked = sorted((key for key in maps if key[:2] == (history, "co-change")), key=maps.get)
        for key in (ranked[0], ranked[-1], (history, "tarmaq", "confidence", "max")):
            print(f"{maps[key]:.3f}", *key)


if __name__ == "__main__":
    main()
