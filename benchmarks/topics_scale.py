"""Times the concerns of a tenth of a folder and of all of it: the first fit, reopening, and saving a long file.

python benchmarks/topics_scale.py FOLDER

It works on scratch copies, with each step in a fresh process. The kernels are compiled beforehand.
"""

import argparse
import multiprocessing
import random
import resource
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

SAVES, SAVED_LINES = 20, 2000


def opened(folder):
    from tacit.settings.schema import Settings
    from tacit.store import Store
    from tacit.workspace.concerns import Concerns

    concerns = Concerns(folder, Store(folder.with_suffix(".store")), Settings())
    concerns.refresh()
    return concerns


def fit(folder):
    start = time.perf_counter()
    opened(folder)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> (20 if sys.platform == "darwin" else 10)
    return time.perf_counter() - start, megabytes


def reopen_and_save(folder, path):
    """Each save copies one of the file's lines to another place, with a name that is new to the project."""
    start = time.perf_counter()
    concerns = opened(folder)
    reopening, seconds, generator = time.perf_counter() - start, [], random.Random(0)
    lines = (folder / path).read_bytes().split(b"\n")
    for save in range(SAVES + 1):
        calls = [at for at, line in enumerate(lines) if line[:1].isspace() and line.rstrip(b";").endswith(b")")]
        copied = lines[generator.choice(calls)].replace(b"(", b"(novel_%d, " % save, 1)
        lines.insert(generator.choice(calls) + 1, copied)
        (folder / path).write_bytes(b"\n".join(lines))
        start = time.perf_counter()
        concerns.update([path])
        seconds.append(time.perf_counter() - start)
    return reopening, seconds[1:], len(lines)


def measure(folder):
    from tacit.workspace.concerns import Concerns

    corpus = Concerns.open(folder).read()
    return {path: len(document.terms) for path, document in corpus.documents.items()}


def apart(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    source = parser.parse_args().folder
    tokens = apart(measure, source)
    saved = min(tokens, key=lambda path: abs((source / path).read_bytes().count(b"\n") - SAVED_LINES))
    tenth = [saved]
    for path in random.Random(0).sample(sorted(tokens.keys() - {saved}), len(tokens) - 1):
        if sum(tokens[each] for each in tenth) + tokens[path] <= sum(tokens.values()) / 10:
            tenth.append(path)
    with tempfile.TemporaryDirectory() as scratch:
        for name, paths in {"compiling": [saved], "tenth": tenth, "whole": list(tokens)}.items():
            folder = Path(scratch).resolve() / name
            for path in paths:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source / path, folder / path)
            seconds, megabytes = apart(fit, folder)
            if name != "compiling":
                reopening, saves, lines = apart(reopen_and_save, folder, saved)
                print(
                    f"{name}: {sum(tokens[path] for path in paths):,} tokens; fit {seconds:.1f} s, {megabytes} MB;"
                    f" reopen {reopening:.2f} s; saving {saved} ({lines:,} lines) median"
                    f" {statistics.median(saves) * 1e3:.0f} ms, worst {max(saves) * 1e3:.0f} ms"
                )


if __name__ == "__main__":
    main()
