"""What families of signals add, alone and together: small forests are grown without them, and tried elsewhere."""

import argparse
from pathlib import Path
from statistics import fmean

import numpy as np

from tacit.evaluation.replay import HUNK, SPLIT
from tacit.evaluation.scores import TOP, Trial
from tacit.training import fitting
from tacit.training.samples import file_samples, line_samples

AGGREGATED = tuple(f"rules.{age}_{way}" for age in ("quick", "slow", "plain", "accompanied") for way in ("hcg", "dcg"))
HISTORY = ("rules.", "habits.", "precedents.", "forms.")
FILES = {
    "nothing": (),
    "rules": ("rules.",),
    "habits": ("habits.",),
    "precedents and forms": ("precedents.", "forms."),
    "all history": HISTORY,
    "mentions": ("mentions.",),
    "all but rules": (*HISTORY[1:], "mentions.", "naming.", "shape."),
    "all but rules, and their aggregation": (*HISTORY[1:], "mentions.", "naming.", "shape.", *AGGREGATED),
}
PAST_LINES = tuple(f"partner.{name}" for name in ("lately", "recent", "yours", "alike", "together", "same_row"))
LINES = {
    "nothing": (),
    "leftovers": ("leftover.",),
    "twins": ("twin.",),
    "siblings": ("sibling.",),
    "rules between functions": ("function.rule",),
    "those, and where past commits put their lines": ("function.rule", "function.commits", *PAST_LINES),
    "the file's odds": ("file.odds", "file.lead", "file.best", "file.rules", "file.precedents", "file.naming"),
}


def hits(forest, rows):
    return rows.withheld[np.argsort(-forest.odds(rows.names, rows.matrix), kind="stable")[:TOP]].tolist()


def mean_average_precision(forest, samples):
    split = (one for one in samples if one.scenario == SPLIT)
    return fmean(Trial(SPLIT, round(one.weight**-2), hits(forest, one.files), []).average_precision for one in split)


def first(forest, samples):
    return fmean(any(hits(forest, one.lines)[:1]) for one in samples if one.scenario == HUNK)


def ablate(title, left_out, grow, figure, training, testing):
    print(f"| Left out | {title} |\n| --- | --- |")
    for name, prefixes in left_out.items():
        forest = grow(training, fitting.ROUGH, prefixes)
        print(f"| {name} | {fmean(figure(forest, samples) for samples in testing):.3f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", nargs="+", type=Path, required=True)
    parser.add_argument("--test", nargs="+", type=Path, required=True)
    arguments = parser.parse_args()
    files = [file_samples(folder, 1200) for folder in arguments.train]
    testing = [file_samples(folder, 300) for folder in arguments.test]
    ablate("MAP", FILES, fitting.file_order, mean_average_precision, files, testing)
    orders = zip(arguments.train, fitting.file_orders(files), strict=True)
    lines, order = [line_samples(folder, 400, each) for folder, each in orders], fitting.file_order(files)
    testing = [line_samples(folder, 200, order) for folder in arguments.test]
    ablate("First", LINES, fitting.line_order, first, lines, testing)


if __name__ == "__main__":
    main()
