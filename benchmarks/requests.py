"""Times the real server and the real command, beside `forgot` and git in the same run. speed.md has the method.

python benchmarks/requests.py REPOSITORY... [--rows first,hook,requests,save,memory,rename,wide,text,history]
"""

import argparse
import compileall
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import sysconfig
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import tacit
from clone import cloned, git
from synthetic import generate
from wire import Wire

SCRIPTS = Path(sysconfig.get_path("scripts"))
SERVE, SUGGEST = [SCRIPTS / "tacit", "serve"], [SCRIPTS / "tacit", "suggest", "--staged", "--json"]
FORGOT = [SCRIPTS / "forgot", "check", "--warn-only"]
ROWS = ("first", "hook", "requests", "save", "memory", "rename", "wide", "text", "history")
REPEATS, SECONDS_BETWEEN_SAVES, SECONDS_BETWEEN_REQUESTS, OPEN_FILES = 5, 0.25, 0.01, 6
USES, USING_FILES, WIDE, COPIES = 500, 50, 200, 10


def timed(command, root):
    start = time.perf_counter()
    subprocess.run(command, cwd=root, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return time.perf_counter() - start


def suggested(root):
    """The seconds, the peak megabytes and the places of one `tacit suggest`."""
    start = time.perf_counter()
    process = subprocess.Popen(SUGGEST, cwd=root, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    output = process.stdout.read()
    _, failed, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if failed:
        sys.exit("tacit suggest failed")
    return seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3), json.loads(output)["suggestions"]


def p95(times):
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def row(what, ours, peer_name=None, peer=None, unit="ms"):
    scale = 1000 if unit == "ms" else 1
    against = f"{peer_name}: {peer * scale:,.1f} {unit} | {ours / peer:.2f}" if peer else " | "
    print(f"| {what} | {ours * scale:,.1f} {unit} | {against} |", flush=True)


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


def is_settled(status):
    return status["concernsVersion"] and "activity" not in status


def save_times(server, clone):
    """Makes each change a file at a time, and undoes it. Yields the time of each save that adds one."""
    server.until(lambda status: status["changed"] == 0)
    for change in clone.changes:
        for path, _, _ in change:
            server.open(path)
        for count, (path, _, undone) in enumerate(change, 1):
            time.sleep(SECONDS_BETWEEN_SAVES)
            start = server.save(path, undone)
            yield server.until(lambda status, count=count: status["changed"] == count) - start
        for path, now, _ in change:
            server.save(path, now)
            server.notify("textDocument/didClose", textDocument=server.document(path))
        server.until(lambda status: status["changed"] == 0)


def settle(server):
    """Opening a file starts work that shows no progress."""
    server.until(is_settled)
    for _ in range(60):
        before = server.cpu_seconds()
        time.sleep(1.2)
        if server.cpu_seconds() - before < 0.05:
            break


def cost_of_size(clone):
    """The seconds and peak megabytes of a first `tacit suggest`, and the median seconds of a save, without a fit."""
    clone.forget()
    with clone.half_done():
        seconds, megabytes, _ = suggested(clone.root)
    with Wire(SERVE, clone.root) as server:
        server.until(lambda status: status["base"])
        server.cancel_progress()
        return seconds, megabytes, statistics.median(save_times(server, clone))


def compare_sizes(what, large, small):
    row(f"{what}: first `tacit suggest`", large[0], "before", small[0])
    row(f"{what}: its peak memory", large[1], "before", small[1], "MB")
    row(f"{what}: save to findings, median", large[2], "before", small[2])


class Rows:
    """A method for each of ROWS. Each leaves the work tree clean, and the cache warm for the next."""

    def __init__(self, clone, generated):
        self.clone, self.root, self.generated = clone, clone.root, generated
        self.paths = list(dict.fromkeys(path for change in clone.changes for path, _, _ in change))[:OPEN_FILES]

    @cached_property
    def warm_forgot(self):
        with self.clone.half_done():
            timed(FORGOT, self.root)
            return statistics.median(timed(FORGOT, self.root) for _ in range(REPEATS))

    @contextmanager
    def server(self):
        with Wire(SERVE, self.root) as server:
            settle(server)
            yield server

    def first(self):
        log = min(timed(["git", "log", "-M", "--name-status"], self.root) for _ in range(2))
        reading = log + timed(["git", "log", "-p", "-U0", "-n2500"], self.root)
        with self.clone.half_done():
            self.clone.forget()
            seconds, _, places = suggested(self.root)
        alerts = sum(place["alert"] for place in places)
        row(f"first `tacit suggest` ({alerts} of {len(places)} places alert)", seconds, "git's reading", reading)

    def hook(self):
        with self.clone.half_done():
            timed(SUGGEST, self.root), timed(FORGOT, self.root)
            pairs = [
                (timed(SUGGEST, self.root), timed(FORGOT, self.root)) for _ in range(REPEATS) if self.clone.commit()
            ]
        ours, theirs = map(statistics.median, zip(*pairs, strict=True))
        row("hook after a commit, median", ours, "`forgot check`", theirs)

    def requests(self):
        self.clone.forget()
        samples, peak, answered = {}, 0, None
        with self.clone.half_done(), Wire(SERVE, self.root) as server:
            for path in self.paths:
                server.open(path)
            for count, (kind, seconds) in enumerate(reading_requests(server, self.paths)):
                samples.setdefault(kind, []).append(seconds)
                answered = answered or (server.status.get("changed") and time.perf_counter())
                if count % 12 == 11:
                    peak = max(peak, sum(server.megabytes()))
                    if server.status and (is_settled(server.status) or "problem" in server.status):
                        break
                time.sleep(SECONDS_BETWEEN_REQUESTS)
            server.until(is_settled)
        for kind, times in samples.items():
            row(f"{kind} while indexing, 95th percentile of {len(times)}", p95(times))
        row("slowest of those requests", max(map(max, samples.values())))
        row("first opening, to the first answer", answered - server.initialized)
        row("first opening, peak memory of all processes", peak, unit="MB")

    def save(self):
        peer = self.warm_forgot
        with self.server() as server:
            times = list(save_times(server, self.clone))
        row(f"save to findings, median of {len(times)}", statistics.median(times), "warm `forgot check`", peer)
        row("save to findings, 95th percentile", p95(times), "warm `forgot check`", peer)

    def memory(self):
        """The first opening fills the cache, if no other row has."""
        with self.server():
            pass
        with self.server() as server:
            list(save_times(server, self.clone))
            settle(server)
            serving, *others = server.megabytes()
        row("memory of all processes after saves, both models", serving + sum(others), unit="MB")
        row("the same without the worker, which ends when idle", serving, unit="MB")

    def rename(self):
        home, definition = "benchmark_ledger.py", b"def settle_ledger_entry(entry):\n    return entry\n"
        uses = "".join(
            f"def step_{n}(entry):\n    return settle_ledger_entry(entry + {n})\n\n\n"
            for n in range(USES // USING_FILES)
        )
        self.clone.commit_files(
            {home: definition} | {f"benchmark_users/part_{n}.py": uses.encode() for n in range(USING_FILES)}
        )
        renamed = definition.replace(b"settle", b"balance")
        self.saves_and_hook(f"a rename with {USES} uses", {}, home, renamed)

    def wide(self):
        edits = self.clone.latest_edits_undone(WIDE + 1)
        path, text = edits.popitem()
        self.saves_and_hook(f"a change of {len(edits) + 1} files", edits, path, text)

    def saves_and_hook(self, what, others, path, text):
        """With the other edits made already, one file is saved with and without its own."""
        committed, times = (self.root / path).read_bytes(), []
        self.clone.write(others)
        with self.server() as server:
            server.open(path)
            before = server.status["changed"]
            for _ in range(REPEATS):
                time.sleep(SECONDS_BETWEEN_SAVES)
                start = server.save(path, text)
                times.append(server.until(lambda status: status["changed"] > before) - start)
                server.save(path, committed)
                server.until(lambda status: status["changed"] == before)
        self.clone.write({path: text})
        git(self.root, "add", "--update")
        seconds, _, places = zip(*(suggested(self.root) for _ in range(3)), strict=True)
        git(self.root, "reset", "-q", "--hard")
        row(f"{what}: save to findings, median", statistics.median(times))
        row(f"{what}: hook, median ({len(places[0])} places)", statistics.median(seconds))

    def text(self):
        small, texts = cost_of_size(self.clone), self.clone.texts()
        # Compound names differ in each copy, so the vocabulary grows too, and the code still parses.
        pieces = {path: re.split(rb"(?<=[a-zA-Z]{2})(?=_[a-zA-Z]|[A-Z][a-z])", text) for path, text in texts.items()}
        for copy in range(1, COPIES):
            copies = {f"copy{copy}/{path}": (b"%d" % copy).join(parts) + b"\n" * copy for path, parts in pieces.items()}
            self.clone.commit_files(copies)
        megabytes = sum(map(len, texts.values())) / 1e6
        compare_sizes(f"ten times {megabytes:.0f} MB of text", cost_of_size(self.clone), small)
        git(self.root, "reset", "-q", "--hard", f"HEAD~{COPIES - 1}")

    def history(self):
        if not self.generated.exists():
            generate(self.generated)
        with cloned(self.generated) as large:
            compare_sizes("800,000 generated commits", cost_of_size(large), cost_of_size(self.clone))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repositories", nargs="+", type=Path, metavar="REPOSITORY")
    parser.add_argument("--rows", default=",".join(ROWS[:-2]), help="(default: all but text and history)")
    parser.add_argument("--generated", type=Path, metavar="FOLDER", help="where the row history keeps its repository")
    arguments = parser.parse_args()
    chosen = arguments.rows.split(",")
    if not set(chosen) <= set(ROWS) or ("history" in chosen and not arguments.generated):
        parser.error(f"the rows are {', '.join(ROWS)}, and the last needs --generated")
    # As installing does for the peer, and for users. A checkout may be run with PYTHONDONTWRITEBYTECODE.
    compileall.compile_dir(Path(tacit.__file__).parent, quiet=1)
    for repository in arguments.repositories:
        with cloned(repository) as clone:
            commits = int(git(clone.root, "rev-list", "--count", "HEAD"))
            print(f"\n{repository.resolve().name}, {commits:,} commits\n\n| What | Tacit | Against | Ratio |")
            print("| --- | --- | --- | --- |")
            rows = Rows(clone, arguments.generated)
            for name in filter(chosen.__contains__, ROWS):
                getattr(rows, name)()
