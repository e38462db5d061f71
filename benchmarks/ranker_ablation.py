"""What each family of signals adds: a quick first forest is grown without it, and scored on other repositories.

python benchmarks/ranker_ablation.py --train WORK_TREE... --test WORK_TREE...
"""

import argparse
from pathlib import Path
from statistics import fmean

import numpy as np

from tacit.evaluation.replay import SCENARIOS
from tacit.evaluation.scores import TOP, Trial, score
from tacit.ranking.model import logistic
from tacit.training.files import predict, rough_forest
from tacit.training.samples import collect

# A family's signals, with those that other families derive from it.
LEFT_OUT = {
    "nothing": (),
    "rules": ("rules.",),
    "habits": ("habits.",),
    "precedents and forms": ("precedents.", "forms.", "company.history", "company.alike"),
    "mentions": ("mentions.", "company.text"),
    "naming": ("naming.", "company.naming"),
    "company": ("company.",),
    "all but rules": ("habits.", "precedents.", "forms.", "mentions.", "naming.", "shape.", "company."),
}


def trials(samples, chances):
    ends = samples.candidates.cumsum()
    for query in np.flatnonzero(~samples.handicapped):
        rows = np.arange(ends[query] - samples.candidates[query], ends[query])
        best = rows[np.argsort(-chances[rows], kind="stable")[:TOP]]
        scenario = SCENARIOS[samples.scenario[query]]
        yield Trial(scenario, samples.wanted[query], samples.withheld[best].tolist(), chances[best].tolist())


def ablate(training, testing):
    print("| left out | MAP | catch@5% |\n| --- | --- | --- |")
    for title, prefixes in LEFT_OUT.items():
        forest = rough_forest(training, {name for name in training[0].names if name.startswith(prefixes)})
        scores = [score(list(trials(samples, logistic(predict(forest, samples))))) for samples in testing]
        precision = fmean(one.mean_average_precision for one in scores)
        print(f"| {title} | {precision:.3f} | {fmean(one.catch_at_budget for one in scores):.3f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--train", nargs="+", type=Path, required=True)
    parser.add_argument("--test", nargs="+", type=Path, required=True)
    arguments = parser.parse_args()
    ablate([collect(folder, 1400) for folder in arguments.train], [collect(folder, 600) for folder in arguments.test])


if __name__ == "__main__":
    main()
