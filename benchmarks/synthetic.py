"""Writes a large repository with git fast-import. By default it has ten times the commits and files of git/git.

python benchmarks/synthetic.py NEW_FOLDER [--commits 800000] [--files 50000]

Files come in groups that tend to change together, some groups far more often than others. Each file is about 30 lines
long, so the history is to scale but the amount of text is not.
"""

import argparse
import itertools
import random
import subprocess
from pathlib import Path

COMMITS, FILES = 800_000, 50_000
GROUP, FOLDER, FUNCTIONS = 5, 40, 6
WORDS = ["".join(parts) for parts in itertools.product("bdfgklmnprst", "aeiou", "lmnrst", "aeo")]


def function(chance, shared):
    name, first, second, callee = chance.choices(WORDS, k=4)
    return (
        f"def {name}_{first}({second}):\n    {first} = {callee}_{shared}({second})\n    return {first}.{shared}\n\n\n"
    )


def stream(commits, files):
    chance = random.Random(0)
    paths = [
        f"part{number // FOLDER**2}/unit{number // FOLDER % FOLDER}/{chance.choice(WORDS)}{number}.py"
        for number in range(files)
    ]
    texts = [
        [function(chance, WORDS[number // GROUP % len(WORDS)]) for _ in range(FUNCTIONS)] for number in range(files)
    ]
    groups = range(files // GROUP)
    weights = list(itertools.accumulate(chance.paretovariate(1.5) for _ in groups))
    for number in range(commits):
        (group,) = chance.choices(groups, cum_weights=weights)
        changed = {group * GROUP + place for place in range(GROUP) if chance.random() < 0.8 / (place + 1)}
        if not changed or chance.random() < 0.2:
            changed.add(chance.randrange(files))
        shared = chance.choice(WORDS)
        subject, author = f"Change {shared}", f"author{group % 300}"
        yield f"commit refs/heads/main\ncommitter {author} <{author}@example.com> {10**9 + 600 * number} +0000\n"
        yield f"data {len(subject)}\n{subject}\n"
        for file in sorted(changed) if number else range(files):
            texts[file][chance.randrange(FUNCTIONS)] = function(chance, shared)
            text = "".join(texts[file])
            yield f"M 100644 inline {paths[file]}\ndata {len(text)}\n{text}\n"


def generate(folder, commits=COMMITS, files=FILES):
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    command = ["git", "-c", "pack.compression=1", "fast-import", "--quiet"]
    with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, text=True) as importer:
        importer.stdin.writelines(stream(commits, files))
    subprocess.run(["git", "reset", "-q", "--hard", "main"], cwd=folder, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--commits", type=int, default=COMMITS)
    parser.add_argument("--files", type=int, default=FILES)
    arguments = parser.parse_args()
    if arguments.folder.exists():
        parser.error(f"{arguments.folder} exists already")
    generate(arguments.folder, arguments.commits, arguments.files)
