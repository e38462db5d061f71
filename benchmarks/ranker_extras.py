"""What symbol-level rules and shared concerns would add to the file ranker, which does not use them.

python benchmarks/ranker_extras.py WORK_TREE WORK_TREE... [--commits 200]

Each repository's best 20 files are reordered by a few trees that were grown on the other repositories, and that see
the ranker's odds with or without the extra signal. Concerns are fitted once, before the first replayed commit.
"""

import argparse
import subprocess
import tempfile
from collections import Counter
from itertools import islice
from pathlib import Path
from statistics import fmean

import numpy as np

from tacit.evaluation.replay import SPLIT, replay
from tacit.evaluation.scores import TOP, Trial
from tacit.history.symbol_history import SymbolHistory
from tacit.history.symbol_reader import SymbolReader
from tacit.ranking import model, tokens
from tacit.ranking.query import Query
from tacit.ranking.ranker import rank
from tacit.ranking.symbols.change import SymbolChange
from tacit.ranking.symbols.mined import MinedSymbols
from tacit.training.trees import grow
from tacit.workspace.concerns import Concerns
from tacit.workspace.workspace import Workspace

COLUMNS = ("odds", "symbol rules", "concerns of the file", "concerns of the diff")
TRIED = {"nothing": [0], "symbol-level rules": [0, 1], "shared concerns": [0, 2, 3]}


def concerns_at(root, commit):
    """Each concern's leading words and files."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", commit], cwd=root, check=True, capture_output=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        snapshot = Concerns.open(Path(folder)).afresh(0, None)
    return [
        (tokens.words(" ".join(concern.words[:3]).encode()), {at.path for at in snapshot.locations(concern.id)})
        for concern in snapshot.all()
    ]


def shared_concerns(concerns, edits):
    by_file, by_diff = Counter(), Counter()
    for words, files in concerns:
        touched = [edit for edit in edits if edit.old_path in files]
        if touched:
            by_file.update(dict.fromkeys(files, 1 / len(files)))
        if any(len(words & edit.diff.words) >= 2 for edit in touched):
            by_diff.update(dict.fromkeys(files, 1 / len(files)))
    return by_file, by_diff


def queries(root, commits):
    workspace = Workspace.open(root)
    reader, concerns = SymbolReader(workspace.repository, workspace.store), None
    for step in replay(workspace.repository, workspace.store, commits, workspace.settings.largest_commit):
        history, case = step.index.history, next(step.cases())
        concerns = concerns or concerns_at(root, history.commit)
        ranked = rank(Query(step.index, case.edits, step.commit.author), model.load())[1][:TOP]
        if case.scenario != SPLIT or not ranked:
            continue
        symbols, rules = SymbolHistory(history, reader), Counter()
        mined = MinedSymbols(symbols, SymbolChange(history, case.edits), "co-change", "laplace", "hcg")
        for path, _, _, found in islice(mined.present(symbols.texts), TOP):
            rules[path] = max(rules[path], found.score)
        extras = rules, *shared_concerns(concerns, case.edits)
        rows = [(np.log(one.score / (1 - one.score)), *(extra[one.path] for extra in extras)) for one in ranked]
        yield np.array(rows, np.float32), np.array([one.path in case.withheld for one in ranked]), len(case.withheld)


def precision(seen, unseen, columns):
    names = [COLUMNS[column] for column in columns]
    rows, labels = (np.concatenate([query[part] for query in seen]) for part in (0, 1))
    options = {"num_leaves": 6, "feature_fraction": 1, "num_threads": 1}
    forest = grow(names, rows[:, columns], labels, np.ones(len(rows)), 60, rows[:, 0], options)
    return fmean(
        Trial(
            SPLIT, wanted, hits[np.argsort(-own[:, 0] - forest.predict(forest.select(COLUMNS, own)))], ()
        ).average_precision
        for own, hits, wanted in unseen
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    arguments = parser.parse_args()
    found = [list(queries(root, arguments.commits)) for root in arguments.repositories]
    print("| added | MAP |\n| --- | --- |")
    for title, columns in TRIED.items():
        folds = ([query for other in found if other is not own for query in other] for own in found)
        print(f"| {title} | {fmean(precision(*fold, columns) for fold in zip(folds, found, strict=True)):.3f} |")


if __name__ == "__main__":
    main()
