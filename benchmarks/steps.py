"""How often a withheld call is asked for, and how often a complete commit gets a step, on unseen repositories.

python benchmarks/steps.py REPOSITORY...

The repositories are dealt into three folds, and each is judged by trees that were grown on the other two.
"""

import argparse
from pathlib import Path

import numpy as np

from tacit.findings.steps import chances
from tacit.training.steps import cases_of, fit


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path)
    cases = [cases_of(folder) for folder in sorted(parser.parse_args().repositories)]
    complete, withheld = [], []
    for fold in range(3):
        forest = fit([case for number, some in enumerate(cases) if number % 3 != fold for case in some])
        for case in (case for some in cases[fold::3] for case in some if case.commit):
            steps = [step for step in case.steps if case.withheld in (None, step.step)]
            (withheld if case.withheld else complete).append(max(chances(forest, steps)) if steps else 0)
    print(f"score  {len(withheld)} withheld calls  {len(complete)} complete commits")
    for least in (0.1, 0.35, 0.6):
        print(f"{least:5.2f}  {np.mean(np.array(withheld) > least):18.1%}  {np.mean(np.array(complete) > least):21.1%}")


if __name__ == "__main__":
    main()
