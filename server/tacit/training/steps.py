"""Retrains the probability of a missing step, on code with one of its calls withheld.

python -m tacit.training.steps REPOSITORY...
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tacit.common.progress import silent
from tacit.conventions.change import Changed
from tacit.conventions.codebase import Codebase
from tacit.conventions.functions import functions, is_readable
from tacit.conventions.missing import Missing, missing_steps
from tacit.conventions.usage import Usage, spellings, table_of
from tacit.conventions.wording import bare
from tacit.findings.steps import SHIPPED, changed_functions, codebase_of
from tacit.git.files import read_blobs, tree
from tacit.git.log import read_changes
from tacit.git.repository import Repository
from tacit.ranking.documents import blob_tokens
from tacit.ranking.edits import FileChange, as_text, with_renames
from tacit.ranking.forest import Forest
from tacit.ranking.postings import Entry, Postings
from tacit.store import Store, cache_folder
from tacit.training.trees import grow

_COMMITS_A_BASE = 100
_STAND_IN = 0.2
"""The weight of whole functions that stand in for complete commits. Among them are the old exceptions."""
_RISING = "single single.all pair pair.all near near.all wide wide.all alike in_file share files fitting usual"
_FALLING = "behind like_exceptions others_removed"


class Case(NamedTuple):
    commit: str | None
    """None for a stretch of today's code that stands in for new lines."""
    withheld: str | None
    steps: list[Missing]


def cases_of(folder: Path) -> list[Case]:
    repository = Repository.discover(folder)
    store = Store(cache_folder(repository.common_dir))
    return [*past_cases(repository, store, 400), *invented_cases(repository, store, 600)]


def past_cases(repository: Repository, store: Store, commits: int) -> Iterator[Case]:
    """A run of commits is judged by the code before the first of them, which saves reading every version."""
    shas = repository.git.output("rev-list", "--no-merges", f"-n{commits}", "HEAD").decode().split()[::-1]
    for start in range(0, len(shas), _COMMITS_A_BASE):
        codebase = codebase_at(repository, store, shas[start])
        run = list(read_changes(repository, shas[start + 1 : start + _COMMITS_A_BASE], renames=False))
        for commit in (each for each in run if len(each.changes) <= 30):
            changes = [change for change in commit.changes if is_readable(change.path)]
            blobs = (blob for change in changes for blob in change[-2:] if blob.strip("0"))
            texts = {sha: as_text(data) for sha, data in read_blobs(repository, blobs)}
            edits = (
                FileChange(one.path, one.path, texts.get(one.old_blob), texts.get(one.new_blob)) for one in changes
            )
            changed, generator = changed_functions(with_renames(edits)), random.Random(commit.sha)
            yield Case(commit.sha, None, [step for each in changed for step in missing_steps(codebase, each)])
            for each in changed:
                yield from (Case(commit.sha, *case) for case in _withheld(codebase, each, generator))


def invented_cases(repository: Repository, store: Store, count: int) -> Iterator[Case]:
    """Commits have few calls to withhold. Up to a tenth of today's functions give more."""
    codebase, generator = codebase_at(repository, store, repository.head()), random.Random(0)
    texts = codebase.read(list(codebase.blobs))
    found = [(path, one) for path, text in texts.items() for one in functions(path, text) if 6 <= len(one.rows) <= 300]
    count = min(count, len(found) // 10)
    for path, function in generator.sample(found, len(found)):
        rows, before = range(len(function.rows)), None
        if len(rows) > generator.randint(15, 60):
            start = generator.randrange(1, len(rows) - 5)
            rows = rows[start : start + generator.randint(5, 25)]
            old = [b"" if row in rows else code for row, code in enumerate(function.rows)]
            before = table_of([function._replace(rows=old)], texts[path])
        written = frozenset(function.first + row for row in rows if function.rows[row].strip())
        whole = Changed(path, path, function, written, before, table_of([]))
        if count and (case := next(_withheld(codebase, whole, generator), None)):
            yield from (Case(None, None, missing_steps(codebase, whole)), Case(None, *case))
            count -= 1


def _withheld(codebase: Codebase, whole: Changed, generator: random.Random) -> Iterator[tuple[str, list[Missing]]]:
    """Mostly a call among new lines, and now and then an old one, as if it had been deleted."""
    function, usage = whole.function, Usage.of([table_of([whole.function])])
    steps = list(zip(usage.item[usage.role >= 0].tolist(), usage.row[usage.role >= 0].tolist(), strict=True))
    new = [item for item, row in steps if row in whole.written and len(whole.written) > 3]
    chosen = [(item, row) for item, row in steps if row in whole.written and new.count(item) == 1]
    chosen = generator.sample(chosen, min(len(chosen), 2))
    if whole.before and steps and generator.random() < 0.03:
        chosen.append(generator.choice(steps))
    for item, row in chosen:
        rows = list(function.rows)
        line = rows.pop(row - function.first)
        name = bare(spellings(line)[item])
        if line.count(b"(") == line.count(b")") and len(codebase.holding([name.rstrip("!")])[0]) > 1:
            written = frozenset(each - (each > row) for each in whole.written - {row})
            yield name, missing_steps(codebase, whole._replace(function=function._replace(rows=rows), written=written))


def codebase_at(repository: Repository, store: Store, commit: str | None) -> Codebase:
    blobs = {path: blob for path, blob in tree(repository, commit).items() if is_readable(path)}
    found = blob_tokens(repository, store, blobs.values(), silent)
    contents = Postings[tuple[int, str]]().select(
        list(enumerate(blobs.values())), lambda keys: ((key, [Entry(key[0], found.get(key[1], b""))]) for key in keys)
    )

    def read(paths: Sequence[str]) -> dict[str, str]:
        texts = dict(read_blobs(repository, (blobs[path] for path in paths)))
        return {path: as_text(texts.get(blobs[path], b"")) for path in paths}

    return codebase_of(contents, list(blobs).__getitem__, blobs, read, store)


def fit(cases: Sequence[Case]) -> Forest:
    """Complete commits weigh as much in all as those with a call withheld."""
    past = [case for case in cases if case.commit]
    odds = sum(case.withheld is not None for case in past) / sum(case.withheld is None for case in past)
    found = [(case, step) for case in cases for step in case.steps]
    names = list(found[0][1].signals)
    rows = np.array([[*step.signals.values()] for _, step in found], np.float32)
    labels = np.array([step.step == case.withheld for case, step in found])
    weights = np.array([1 if case.withheld else odds if case.commit else _STAND_IN for case, _ in found], float)
    directions = [(name in _RISING.split()) - (name in _FALLING.split()) for name in names]
    options = {
        "trees": 250,
        "num_leaves": 8,
        "min_sum_hessian_in_leaf": 1,
        "feature_fraction": 0.5,
        "monotone_constraints": directions,
    }
    return grow(names, rows, labels, weights, None, options)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tacit.training.steps", description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    cases = [case for folder in parser.parse_args().repositories for case in cases_of(folder)]
    np.savez_compressed(SHIPPED, allow_pickle=False, **fit(cases).to_arrays("steps"))


if __name__ == "__main__":
    main()
