"""Time symbol history beside PyDriller on the same commits, and check it against PyDriller and Python's `ast`.

python benchmarks/symbol_history.py WORK_TREE... [--commits 300]
"""

import argparse
import ast
import shutil
import subprocess
import tempfile
import time
import warnings
from collections import Counter, defaultdict
from pathlib import Path

import pydriller

from tacit.git.log import read_changes
from tacit.git.repository import Repository
from tacit.history.symbol_edits import ParsedFile
from tacit.history.symbol_reader import SymbolReader
from tacit.source.languages import grammar_of
from tacit.source.symbols import short_name
from tacit.store import Store

DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef


def pydriller_methods(repository, commits, scratch):
    """Seconds taken, and each changed file's methods. PyDriller writes to a repository's config, so it gets a clone."""
    clone = scratch / "clone"
    subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", repository.root, clone], check=True)
    found = {}
    start = time.perf_counter()
    git = pydriller.Git(str(clone))
    for commit in commits:
        for file in git.get_commit(commit.sha).modified_files:
            names = {method.name.replace("::", ".") for method in file.changed_methods}
            found[commit.sha, Path(file.new_path or file.old_path).as_posix()] = set(map(short_name, names))
    seconds = time.perf_counter() - start
    shutil.rmtree(clone)
    return seconds, found


def ast_bodies(text):
    """Each definition's syntax without the definitions inside it."""
    bodies = defaultdict(list)

    def own(node, prefix):
        if isinstance(node, DEFINITIONS):
            name = prefix + node.name
            bodies[name].append(fields(node, f"{name}."))
            return None
        if isinstance(node, list):
            return [part for child in node if (part := own(child, prefix)) is not None]
        return fields(node, prefix) if isinstance(node, ast.AST) else repr(node)

    def fields(node, prefix):
        return type(node).__name__, [own(value, prefix) for _, value in ast.iter_fields(node)]

    with warnings.catch_warnings(action="ignore"):
        own(ast.parse(text), "")
    return bodies


def against_ast(edit, old, new):
    before, after = ast_bodies(old.text), ast_bodies(new.text)
    yield "files with the same definitions" if after.keys() == new.first.keys() else "files with other definitions"
    theirs = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    for name in theirs | set(filter(None, edit.changed)):
        if name not in theirs:
            yield "only Tacit: same syntax, other comments or punctuation"
        elif name in edit.changed:
            yield "both"
        elif name in edit.renamed or name in edit.renamed.values():
            yield "only ast: a renamed symbol's other name"
        elif "".join(str(before[name]).replace("\\n", "").split()) == "".join(
            str(after[name]).replace("\\n", "").split()
        ):
            yield "only ast: white space in a string"
        else:
            yield "only ast: unexplained"


def against_pydriller(edit, old, new, theirs):
    symbols = [*old.symbols, *new.symbols]
    ours = {short_name(each.name) for each in symbols if each.kind == "function" and each.name in edit.changed}
    renamed = {short_name(name) for pair in edit.renamed.items() for name in pair}
    for name in ours | theirs:
        named = {each.name for each in symbols if short_name(each.name) == name}
        if name in ours and name in theirs:
            yield "both"
        elif name in ours:
            same = body(old, named) == body(new, named)
            yield "only Tacit: the decorator or comment above" if same else "only Tacit: the text differs"
        elif not named:
            yield "only PyDriller: no symbol of that name"
        elif name in renamed:
            yield "only PyDriller: a renamed symbol's other name"
        elif any(changed.startswith(f"{outer}.") for changed in edit.changed for outer in named):
            yield "only PyDriller: holds a changed definition"
        else:
            same = body(old, named) == body(new, named)
            yield "only PyDriller: moved, or white space" if same else "only PyDriller: unexplained"


def body(version, names):
    spans = (version.lines[each.line - 1 : each.last_line] for each in version.symbols if each.name in names)
    return sorted("".join("".join(lines).split()) for lines in spans)


def measure(folder, count, scratch):
    repository = Repository.discover(folder)
    shas = repository.git.output("rev-list", "--no-merges", f"-n{count}", "HEAD").decode().split()
    commits = [commit for commit in read_changes(repository, shas) if len(commit.changes) <= 30]
    changes = [(commit.sha, change) for commit in commits for change in commit.changes]
    start = time.perf_counter()
    reader = SymbolReader(repository, Store(scratch / "store"))
    edits = reader.edits([(sha, change.path) for sha, change in changes])
    ours = time.perf_counter() - start
    theirs, methods = pydriller_methods(repository, commits, scratch)
    print(f"{folder.name}: {len(commits)} commits; a second: Tacit {len(commits) / ours:.0f},", end=" ")
    print(f"PyDriller {len(commits) / theirs:.0f}; ratio {theirs / ours:.1f}")

    tallies = {"ast": Counter(), "PyDriller": Counter()}
    texts = reader.texts(blob for _, change in changes for blob in (change.old_blob, change.new_blob))
    for (sha, change), edit in zip(changes, edits, strict=True):
        grammar = grammar_of(change.path)
        if grammar and change.old_blob in texts and change.new_blob in texts:
            old, new = (ParsedFile(grammar, texts[blob]) for blob in (change.old_blob, change.new_blob))
            tallies["PyDriller"].update(against_pydriller(edit, old, new, methods.get((sha, change.path), set())))
            try:
                tallies["ast"].update(against_ast(edit, old, new) if grammar == "python" else ())
            except SyntaxError:
                tallies["ast"]["files that ast cannot parse"] += 1
    for peer, tally in tallies.items():
        for outcome, number in sorted(tally.items()):
            print(f"  {peer:10}{number:6}  {outcome}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, metavar="WORK_TREE")
    parser.add_argument("--commits", type=int, default=300)
    arguments = parser.parse_args()
    for folder in arguments.folders:
        with tempfile.TemporaryDirectory() as scratch:
            measure(folder.resolve(), arguments.commits, Path(scratch))
