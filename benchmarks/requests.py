"""Times each request through the real server and the command line, beside `forgot` and git in the same run.

python benchmarks/requests.py REPOSITORY... [--saves 5000] [--ten-times FOLDER]

It works in a scratch clone. The edits are the repository's own latest commits, undone one file at a time. An editor's
clock starts when the message is sent, and stops when the status that follows the diagnostics arrives.
"""

import argparse
import itertools
import os
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from synthetic import generate
from wire import Wire

SCRIPTS = Path(sysconfig.get_path("scripts"))
SERVE, SUGGEST = [SCRIPTS / "tacit", "serve"], [SCRIPTS / "tacit", "suggest", "--staged", "--json"]
FORGOT = [SCRIPTS / "forgot", "check", "--warn-only"]
THRESHOLD = [SCRIPTS / "tacit", "index", "--no-concerns"]
EMPTY_SERVER = [sys.executable, "-c", "from pygls.lsp.server import LanguageServer as S; S('empty', '0').start_io()"]
REPEATS, SAVES, REQUESTS, IDLE_SECONDS, SECONDS_BETWEEN_SAVES = 5, 40, 300, 5, 0.25
OPEN_FILES, LONGEST_SETTLING = 6, 60


def timed(command, root):
    start = time.perf_counter()
    subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def git(root, *arguments, **options):
    return subprocess.run(["git", *arguments], cwd=root, check=True, capture_output=True, **options).stdout


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def row(what, ours, peer_name, peer, target, unit="ms"):
    scale = 1000 if unit == "ms" else 1
    ratio = ours / peer
    verdict = "met" if ratio <= target else "MISSED"
    shown = f"{ours * scale:,.1f} {unit} | {peer_name}: {peer * scale:,.1f} {unit}"
    print(f"| {what} | {shown} | {ratio:.2f} | {target:g} | {verdict} |", flush=True)


def heading(title):
    print(f"\n### {title}\n\n| what | Tacit | against | ratio | target | |\n| --- | --- | --- | --- | --- | --- |")


class Clone:
    def __init__(self, root):
        self.root = root
        self.changes = list(self._recent_changes())
        """Each is a list of (path, its text now, its text with that commit undone)."""
        if not self.changes:
            sys.exit("none of the latest commits can be undone")

    def _recent_changes(self):
        edits = 0
        for sha in git(self.root, "rev-list", "--no-merges", "-n300", "HEAD").decode().split():
            listed = git(self.root, "diff-tree", "-r", "-z", "--no-commit-id", "--name-only", "--diff-filter=M", sha)
            paths = os.fsdecode(listed).split("\0")[:-1]
            if 2 <= len(paths) <= 6 and (change := self._undone(sha, paths)):
                yield change
                if (edits := edits + len(change)) >= SAVES:
                    return

    def _undone(self, sha, paths):
        try:
            now = [(self.root / path).read_bytes() for path in paths]
            git(self.root, "apply", "-R", input=git(self.root, "diff-tree", "-p", sha, "--", *paths))
        except (OSError, subprocess.CalledProcessError):
            return []
        change = [(path, text, (self.root / path).read_bytes()) for path, text in zip(paths, now, strict=True)]
        for path, text, _ in change:
            (self.root / path).write_bytes(text)
        return [edit for edit in change if edit[1].split() != edit[2].split()]

    @contextmanager
    def half_done(self):
        """With one file of a change staged."""
        path, now, undone = self.changes[0][0]
        (self.root / path).write_bytes(undone)
        git(self.root, "add", "--", path)
        yield path
        (self.root / path).write_bytes(now)
        git(self.root, "add", "--", path)

    def commit(self):
        """Of one other file, which leaves what is staged as it is. Returns the commit and when git finished."""
        with (self.root / "benchmark-notes.txt").open("a") as notes:
            notes.write(f"note {time.time_ns()}\n")
        git(self.root, "add", "benchmark-notes.txt")
        git(self.root, "commit", "-q", "--no-verify", "--no-gpg-sign", "-m", "Add a note", "benchmark-notes.txt")
        finished = time.perf_counter()
        return git(self.root, "rev-parse", "HEAD").decode().strip(), finished

    def forget(self):
        shutil.rmtree(self.root / ".git" / "tacit", ignore_errors=True)


@contextmanager
def cloned(repository):
    with tempfile.TemporaryDirectory(prefix="tacit-benchmark-") as scratch:
        root = Path(scratch).resolve() / "clone"
        git(scratch, "clone", "-q", "--shared", repository.resolve(), root)
        git(root, "remote", "remove", "origin")
        for key, value in (("user.name", "Benchmark"), ("user.email", "benchmark@example.com"), ("gc.auto", "0")):
            git(root, "config", key, value)
        yield Clone(root)


def reading_requests(server, paths):
    """Hovers on words, lenses and code actions, without end. Yields the kind and the seconds of each."""
    spots = []
    for path in paths:
        lines = (server.root / path).read_text(errors="replace").split("\n")
        words = [
            (row, word.start()) for row, line in enumerate(lines) if (word := re.search(r"\w+(?=\()|\w{6,}", line))
        ]
        spots += [(path, {"line": row, "character": column}) for row, column in words[:: len(words) // 10 + 1]]
    for path, at in itertools.cycle(spots):
        document = server.document(path)
        yield "hover", server.request("textDocument/hover", textDocument=document, position=at)
        yield "lenses", server.request("textDocument/codeLens", textDocument=document)
        context, span = {"diagnostics": []}, {"start": at, "end": at}
        yield (
            "code actions",
            server.request("textDocument/codeAction", textDocument=document, range=span, context=context),
        )


def report_reading(when, samples, limit):
    for kind in dict(samples):
        row(
            f"{kind}{when}, 95th percentile",
            p95([seconds for each, seconds in samples if each == kind]),
            "limit",
            limit,
            1,
        )


def is_settled(status):
    return status["concernsVersion"] and "activity" not in status


def save_times(server, clone, pause):
    """Makes each change a file at a time, and undoes it. Yields the time of each save that adds one."""
    for change in clone.changes:
        for path, _, _ in change:
            server.open(path)
        for count, (path, _, undone) in enumerate(change, 1):
            time.sleep(pause)
            start = server.save(path, undone)
            yield server.until(lambda status, count=count: status["changed"] == count) - start
        for path, now, _ in change:
            server.save(path, now)
            server.notify("textDocument/didClose", textDocument=server.document(path))
        server.until(lambda status: status["changed"] == 0)


def measure_saves(server, clone, rounds=1, pause=SECONDS_BETWEEN_SAVES):
    server.until(lambda status: status["changed"] == 0)
    return [seconds for _ in range(rounds) for seconds in save_times(server, clone, pause)]


def launch_time(command, root):
    server = Wire(command, root)
    server.close()
    return server.initialized - server.launched


def measure_command_line(clone):
    """Returns the peers' times that the editor is measured against too."""
    root = clone.root
    log = min(timed(["git", "log", "-M", "--name-status"], root) for _ in range(2))
    patches = timed(["git", "log", "-p", "-U0", "-n2500"], root)
    first = timed(SUGGEST, root)
    row("first `tacit suggest`", first, "both `git log` calls", log + patches, 3)
    clone.forget()
    row("the same, when it must set the alert threshold", timed(THRESHOLD, root), "both calls", log + patches, 3)
    timed(FORGOT, root)
    warm = statistics.median(timed(FORGOT, root) for _ in range(REPEATS))
    pairs = [(timed(SUGGEST, root), timed(FORGOT, root)) for _ in range(REPEATS) if clone.commit()]
    hook, after_commit = map(statistics.median, zip(*pairs, strict=True))
    row("`tacit suggest`, one commit later", hook, "`forgot check` there", after_commit, 1)
    pairs = [(launch_time(SERVE, root), launch_time(EMPTY_SERVER, root)) for _ in range(REPEATS)]
    launch, empty = map(statistics.median, zip(*pairs, strict=True))
    row("launch to `initialize`", launch, "empty pygls server", empty, 1.3)
    return log, warm, after_commit


def measure_first_opening(clone, paths, log):
    clone.forget()
    with Wire(SERVE, clone.root) as server:
        first = server.until(lambda status: status["changed"]) - server.initialized
        row("first suggestion in the editor", first, "`git log --name-status`", log, 1)
        for path in paths:
            server.open(path)
        samples, peak = [], 0
        for sample in reading_requests(server, paths):
            samples.append(sample)
            if len(samples) % 6 == 0:
                peak = max(peak, server.megabytes())
                if is_settled(server.status) or "problem" in server.status:
                    break
            time.sleep(0.03)
        report_reading(" while indexing or fitting", samples, 0.030)
        row("peak memory, first opening", peak, "limit", 500, 1, "MB")


def measure(repository, long_run):
    heading(repository.resolve().name)
    with cloned(repository) as clone:
        paths = list(dict.fromkeys(path for change in clone.changes for path, _, _ in change))[:OPEN_FILES]
        with clone.half_done() as edited:
            log, warm, after_commit = measure_command_line(clone)
            measure_first_opening(clone, paths, log)
            server = Wire(SERVE, clone.root).__enter__()
            server.open(edited)
            server.until(lambda status: status["changed"] and status["concernsVersion"])
            server.request("textDocument/codeLens", textDocument=server.document(edited))
            row("reopening to suggestions and lenses", time.perf_counter() - server.initialized, "limit", 2, 1)
            measure_at_rest(server, clone, paths, after_commit)
        times = measure_saves(server, clone)
        row("save to suggestions, median", statistics.median(times), "warm `forgot check`", warm, 0.5)
        row("save to suggestions, 95th percentile", p95(times), "warm `forgot check`", warm, 2)
        before = server.megabytes()
        row("memory, both models", before, "limit", 500, 1, "MB")
        if long_run:
            # Each timed save is undone by another.
            saves = 2 * len(measure_saves(server, clone, long_run // (2 * len(times)) + 1, pause=0))
            row(f"memory after {saves:,} more saves", server.megabytes(), "before", before, 1.05, "MB")
        server.close()


def measure_at_rest(server, clone, paths, after_commit):
    for path in paths:
        server.open(path)
    # Opening a file starts work that shows no progress.
    for _ in range(LONGEST_SETTLING):
        before = server.cpu_seconds()
        time.sleep(1)
        if server.cpu_seconds() - before < 0.05 and is_settled(server.status):
            break
    before = server.cpu_seconds()
    time.sleep(IDLE_SECONDS)
    row(f"CPU in {IDLE_SECONDS} idle seconds", round(server.cpu_seconds() - before, 3), "one clock tick", 0.01, 1)
    report_reading("", list(itertools.islice(reading_requests(server, paths), REQUESTS)), 0.010)
    times = []
    for _ in range(REPEATS):
        sha, start = clone.commit()
        times.append(server.until(lambda status, sha=sha: status["base"] == sha) - start)
        time.sleep(1)
    row("new commit to up to date", statistics.median(times), "`forgot check` there", after_commit, 0.5)


def cost_of_size(repository):
    """The seconds and peak megabytes of a first `tacit suggest`, and the median seconds of a save."""
    with cloned(repository) as clone:
        with clone.half_done():
            start = time.perf_counter()
            _, failed, usage = os.wait4(subprocess.Popen(SUGGEST, cwd=clone.root, stdout=subprocess.DEVNULL).pid, 0)
            seconds = time.perf_counter() - start
        if failed:
            sys.exit(f"tacit suggest failed in {repository}")
        with Wire(SERVE, clone.root) as server:
            server.until(is_settled)
            save = statistics.median(measure_saves(server, clone))
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), save


def measure_growth(small, large):
    if not large.exists():
        generate(large)
    ours, theirs, name = cost_of_size(large), cost_of_size(small), small.resolve().name
    heading(f"{large.name}, against {name}")
    row("indexing time", ours[0], name, theirs[0], 12)
    row("indexing memory, largest process", ours[1], name, theirs[1], 12, "MB")
    row("save to suggestions, median", ours[2], name, theirs[2], 2)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--saves", type=int, default=0, metavar="N", help="also compare memory after N more saves")
    parser.add_argument(
        "--ten-times",
        type=Path,
        metavar="FOLDER",
        help="instead, compare each repository with the large one in FOLDER, which is generated if it is absent",
    )
    arguments = parser.parse_args()
    for each in arguments.repositories:
        if arguments.ten_times:
            measure_growth(each, arguments.ten_times)
        else:
            measure(each, arguments.saves)
