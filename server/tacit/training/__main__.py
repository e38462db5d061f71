"""Retrains the shipped models from the recent commits of some repositories."""

import argparse
from pathlib import Path

from tacit.ranking.model import SHIPPED
from tacit.training import files, symbols
from tacit.training.samples import collect


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tacit.training", description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="work trees with their whole history")
    parser.add_argument("--level", choices=("file", "symbol"), help="train only this model")
    parser.add_argument("--commits", type=int, default=1400, help="of each repository, for files (default: 1400)")
    parser.add_argument("--symbol-commits", type=int, default=400, help="the same for symbols (default: 400)")
    arguments = parser.parse_args()
    if arguments.level != "symbol":
        files.fit([collect(folder, arguments.commits) for folder in arguments.repositories]).save(SHIPPED)
    if arguments.level != "file":
        symbols.train(arguments.repositories, arguments.symbol_commits)


if __name__ == "__main__":
    main()
