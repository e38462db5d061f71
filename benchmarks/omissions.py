"""Mines omissions that really happened, and scores Tacit and TARMAQ on them.

An omission is a commit that a small later one cites, by hash or by pull request, with a word such as "forgot". The
files that only the later commit changed were missed. Nobody reads the cases, so some are no omission at all.
"""

import argparse
import re
import subprocess
from pathlib import Path
from statistics import fmean

from tacit.evaluation.accuracy import ask, tarmaq
from tacit.evaluation.replay import replay
from tacit.workspace.workspace import Workspace

ADMISSION = re.compile(r"\b(forg[eo]t\w*|missed|left ?overs?|overlook\w+|omitted|stale|follow.?up)\b", re.IGNORECASE)
CITATION = re.compile(r"\b[0-9a-f]{7,40}\b|#\d+")
LARGEST_FIX = 3


def mine(folder: Path, commits: int) -> dict[str, set[str]]:
    """The files that each commit missed."""
    command = [
        "git",
        "log",
        f"-n{commits}",
        "--no-merges",
        "--no-renames",
        "--name-status",
        "--format=%x00%H%x01%B%x01",
    ]
    log = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout.decode(errors="replace")
    known: dict[str, tuple[str, set[str]]] = {}
    missed: dict[str, set[str]] = {}
    for sha, message, listing in (record.split("\x01") for record in reversed(log.split("\0")[1:])):
        changes = [line.split("\t") for line in listing.splitlines() if line]
        cited = {known[key][0]: known[key][1] for name in CITATION.findall(message) if (key := name[:7]) in known}
        if len(cited) == 1 and len(changes) <= LARGEST_FIX and ADMISSION.search(message):
            [(earlier, touched)] = cited.items()
            if files := {path for status, path in changes if status == "M"} - touched:
                missed.setdefault(earlier, set()).update(files)
        numbers = re.findall(r"\((#\d+)\)$|^Closes (#\d+)", message, re.MULTILINE)
        for key in (sha[:7], *("".join(number)[:7] for number in numbers)):
            known[key] = sha, {path for _, path in changes}
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=8000, help="how far back to mine (default: 8000)")
    parser.add_argument("--half", choices=("even", "odd"), help="only the commits whose hash is so")
    parser.add_argument("--each", action="store_true", help="also print every case")
    arguments = parser.parse_args()
    results: dict[str, list[tuple[int, bool]]] = {"Tacit": [], "TARMAQ": []}
    for folder in arguments.repositories:
        missed = mine(folder, arguments.commits)
        wanted = {sha for sha in missed if arguments.half in (None, ("even", "odd")[int(sha, 16) % 2])}
        workspace = Workspace.open(folder)
        for step in replay(workspace.repository, workspace.store, wanted, workspace.settings.largest_commit):
            if not (files := missed[step.commit.sha] & step.index.history.tree.keys()):
                continue
            _, found = ask(workspace, step, step.complete_case())
            rules, sure = tarmaq(step, step.complete_case())
            ours = [one.path for one in found], any(one.alert for one in found)
            for name, (paths, alert) in (("Tacit", ours), ("TARMAQ", ([path for path, _ in rules], sure))):
                results[name].append((next((at for at, path in enumerate(paths, 1) if path in files), 99), alert))
            if arguments.each:
                print(folder.name, step.commit.sha[:10], *results["Tacit"][-1], *sorted(files), "|", *ours[0][:1])
    print(f"{len(results['Tacit'])} cases   first  top 3  top 10  alert right  alert wrong")
    for name, cases in results.items():
        columns = [(at == 1, at <= 3, at <= 10, alert and at == 1, alert and at > 1) for at, alert in cases]
        print(f"{name:10}", *(f"{fmean(column):7.3f}" for column in zip(*columns, strict=True)))


if __name__ == "__main__":
    main()
