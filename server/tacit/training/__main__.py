"""Retrains the shipped judge from the recent commits of some repositories."""

import argparse
from pathlib import Path

from tacit.findings.judge import SHIPPED
from tacit.training import fitting
from tacit.training.samples import file_samples, line_samples


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tacit.training", description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path, help="work trees with their whole history")
    parser.add_argument("--commits", type=int, default=1200, help="of each repository, for files (default: 1200)")
    parser.add_argument("--line-commits", type=int, default=800, help="the same for lines (default: 800)")
    arguments = parser.parse_args()
    files = [file_samples(folder, arguments.commits) for folder in arguments.repositories]
    pairs = zip(arguments.repositories, fitting.file_orders(files), strict=True)
    lines = [line_samples(folder, arguments.line_commits, order) for folder, order in pairs]
    fitting.judge(fitting.file_order(files), lines).save(SHIPPED)


if __name__ == "__main__":
    main()
