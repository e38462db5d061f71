"""The figures of `tacit evaluate` for several repositories, with the commit hook `forgot` on the same cases."""

import argparse
import json
import subprocess
import sysconfig
from dataclasses import asdict
from pathlib import Path
from statistics import fmean

from clone import cloned, git
from tacit.common.progress import silent
from tacit.evaluation.accuracy import evaluate, file_trial
from tacit.evaluation.replay import replay
from tacit.evaluation.scores import TOP, score
from tacit.workspace.workspace import Workspace

FORGOT = [Path(sysconfig.get_path("scripts")) / "forgot", "check", "--json", "--warn-only", "--min-confidence", "0"]
FORGOT_ALERT = 0.75
# Its own floors on evidence suit alerts. Without them it ranks better.
WAYS = {"`forgot`": [], "`forgot`, no floors": ["--min-support=1", "--min-co-count=1", "--min-lift=0", "--no-cache"]}


def forgot_scores(workspace, commits):
    trials = {name: [] for name in WAYS}
    with cloned(workspace.root) as clone:
        for step in replay(workspace.repository, workspace.store, commits, workspace.settings.largest_commit):
            git(clone.root, "checkout", "-qf", "--detach", step.index.history.commit)
            answers = {}
            for case in (*step.file_cases(), step.complete_case()):
                paths = tuple(edit.path for edit in case.edits)
                for name, options in WAYS.items():
                    if (name, paths) not in answers:
                        command = [*FORGOT, f"--top-k={TOP}", *options, "--", *paths]
                        printed = subprocess.run(command, cwd=clone.root, capture_output=True, check=True).stdout
                        answers[name, paths] = json.loads(printed)["missing"] if printed.startswith(b"{") else []
                    ranked = [(each["path"], each["confidence"]) for each in answers[name, paths]]
                    trials[name].append(file_trial(case, ranked, any(value >= FORGOT_ALERT for _, value in ranked)))
    return {name: score(some) for name, some in trials.items()}


def table(rows):
    """Each row is the mean of some scores."""
    columns = list(asdict(next(iter(rows.values()))[0]))
    print("\n| |", " | ".join(columns), "|\n|", "--- | " * (len(columns) + 1))
    for name, scores in rows.items():
        values = ([value for one in scores if (value := getattr(one, column)) is not None] for column in columns)
        print(f"| {name} |", " | ".join(f"{fmean(some):.2f}" if some else "" for some in values), "|")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=200)
    parser.add_argument("--no-forgot", action="store_true", help="it starts a process for each case")
    arguments = parser.parse_args()
    results, peers = {}, []
    for folder in arguments.repositories:
        workspace = Workspace.open(folder)
        results[folder.name] = evaluate(workspace, arguments.commits, silent)
        theirs = {} if arguments.no_forgot else forgot_scores(workspace, arguments.commits)
        peers.append({"TARMAQ": results[folder.name].tarmaq, **theirs})
    for level in ("lines", "tacit"):
        rows = {name: [getattr(result, level)] for name, result in results.items()}
        others = {name: [each[name] for each in peers] for name in peers[0]} if level == "tacit" else {}
        table({**rows, "**Tacit, mean**": [one for [one] in rows.values()], **others})
    for level in ("line_reliability", "reliability"):
        print(f"\n| {level} | Places | Were right |\n| --- | --- | --- |")
        for low in (0, 0.2, 0.4, 0.6, 0.8):
            bands = [
                one for each in results.values() for one in getattr(each, level) if 0 <= one.lowest - low + 0.01 < 0.2
            ]
            count = sum(one.suggestions for one in bands)
            right = sum(one.suggestions * one.observed for one in bands) / max(count, 1)
            print(f"| {low:.0%} to {low + 0.2:.0%} | {count:,} | {right:.0%} |")


if __name__ == "__main__":
    main()
