"""Compares symbols with Universal Ctags' definitions: ./run python benchmarks/ctags.py [--list] REPOSITORY..."""

import argparse
import random
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from tacit.git.files import tree
from tacit.git.repository import Repository
from tacit.source.languages import grammar_of
from tacit.source.symbols import symbols
from tacit.source.text import decode, is_text, read_inside

FILES = 80
"""Of each language, in each repository."""
KINDS = {"function", "func", "method", "singletonMethod", "generator", "class", "struct", "union", "enum", "interface"}
KINDS |= {"trait", "object", "annotation"}


def tags(file: Path, grammar: str) -> Iterator[tuple[str, int]]:
    command = ["ctags", "--options=NONE", "--extras=-{anonymous}", "-x", "--_xformat=%K %n %N", str(file)]
    for line in subprocess.run(
        command, capture_output=True, text=True, errors="replace", check=True
    ).stdout.splitlines():
        kind, number, name = line.split(" ", 2)
        if kind in KINDS or (kind, grammar) == ("member", "python"):
            yield name, int(number)


def compare(root: Path, counts: dict[str, Counter[str]]) -> Iterator[str]:
    repository = Repository.discover(root)
    by_grammar = defaultdict(list)
    for path in tree(repository, repository.head()):
        by_grammar[grammar_of(path)].append(path)
    by_grammar.pop(None, None)
    for grammar, paths in by_grammar.items():
        for path in random.Random(0).sample(paths, min(FILES, len(paths))):
            data = read_inside(repository.root, path) or b""
            lines = decode(data).split("\n")
            found = symbols(path, decode(data)) if is_text(data) else []
            # The two may take a definition's line from its name or from its start.
            heads = {line for one in found for line in range(one.first_line, one.line + 2)}
            theirs = list(tags(root / path, grammar))
            missed = [line for _, line in theirs if line not in heads]
            first = {one.name: one for one in reversed(found)}
            joined = [one for one in found if one.kind == "function" and first[one.name] is not one]
            counts[grammar].update(symbols=len(found), tags=len(theirs), missed=len(missed), joined=len(joined))
            yield from (f"missed {grammar} {path}:{line} {lines[line - 1].strip():.110}" for line in missed)
            yield from (f"joined {grammar} {path}:{one.line} {lines[one.line - 1].strip():.110}" for one in joined)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", action="store_true", help="print each missed definition and each shared name")
    parser.add_argument("repositories", nargs="+", type=Path)
    arguments = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for folder in arguments.repositories:
        for difference in compare(folder, totals):
            if arguments.list:
                print(difference)
    print("| language | symbols | Ctags' definitions | missed | functions that share a name |\n" + "| --- " * 5 + "|")
    for name, count in sorted(totals.items()):
        print(f"| {name} | {count['symbols']} | {count['tags']} | {count['missed']} | {count['joined']} |")
