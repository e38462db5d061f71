"""However a work tree got where it is, what was kept up to date equals what is worked out afresh."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from planted import planted_project
from scripted import ScriptedRepository
from tacit.history import reader
from tacit.workspace.concerns import Concerns
from tacit.workspace.workspace import Workspace

PATHS = ["a.py", "b.py", "c.py", "d/e.py", "f g.txt"]
PATH = st.sampled_from(PATHS)
BRANCH = st.sampled_from(["main", "side"])
BACK = st.integers(0, 3)


def transactions(history):
    items, starts = history.transactions.items, history.transactions.starts
    return [
        (history.sha(place), sorted(history.paths[item] for item in items[starts[place] : starts[place + 1]]))
        for place in range(len(history))
    ]


class WorkTree(RuleBasedStateMachine):
    @initialize()
    def start(self):
        self.folder = Path(tempfile.mkdtemp())
        self.repo = ScriptedRepository(self.folder / "project")
        self.repo.commit(dict(zip(PATHS[:3], planted_project(files=3).values(), strict=True)))
        self.repo.commit_edits("a.py", "b.py", times=3)
        self.repo.git("branch", "side", "HEAD~")
        self.restart()

    def teardown(self):
        if hasattr(self, "folder"):
            shutil.rmtree(self.folder)

    def git(self, *arguments):
        """It may refuse, or stop at a conflict: those are states to be right in too."""
        subprocess.run(["git", *arguments], cwd=self.repo.root, capture_output=True)
        self.live.index()
        self.concerns.refresh()
        self.change = self.live.change()
        self.check()

    def check(self):
        fresh = Workspace.open(self.repo.root)
        fresh.store.folder = Path(tempfile.mkdtemp(dir=self.folder))
        fresh.index()
        assert transactions(self.live.history) == transactions(fresh.history)
        assert self.live.suggest(self.change) == fresh.suggest(fresh.change())
        assert self.live.suggest(self.change, "symbol") == fresh.suggest(fresh.change(), "symbol")
        model, corpus = self.concerns._current, Concerns(self.repo.root, fresh.store, fresh.settings).read()
        assert (model.corpus.paths, model.corpus.files.tolist()) == (corpus.paths, corpus.files.tolist())

    @rule()
    def restart(self):
        self.live = Workspace.open(self.repo.root)
        self.concerns = Concerns(self.repo.root, self.live.store, self.live.settings)
        self.git("version")

    @rule(path=PATH, delete=st.booleans())
    def save(self, path, delete):
        if delete:
            (self.repo.root / path).unlink(missing_ok=True)
        else:
            self.repo.edit(path)
        self.change = self.live.after_save(self.change, path)
        self.concerns.update([path])
        self.check()

    @rule(paths=st.lists(PATH, min_size=1, max_size=3), amend=st.booleans())
    def commit(self, paths, amend):
        self.repo.edit(*paths)
        self.repo.git("add", "-A")
        self.git("commit", "-m", "Change", *["--amend"] * amend)

    @rule(old=PATH, new=PATH)
    def rename(self, old, new):
        self.git("mv", old, new)
        self.git("commit", "-m", "Move")

    @rule(mode=st.sampled_from(["--soft", "--hard"]), back=BACK)
    def reset(self, mode, back):
        self.git("reset", mode, f"HEAD~{back}")

    @rule(branch=BRANCH, back=BACK)
    def checkout(self, branch, back):
        self.git("checkout", "-f", f"{branch}~{back}" if back > 1 else branch)

    @rule(branch=BRANCH, command=st.sampled_from(["merge", "rebase"]))
    def combine(self, branch, command):
        self.git(command, "-X", "theirs", branch)


def test_incremental_equals_fresh(monkeypatch):
    monkeypatch.setattr(reader, "_WORTH_SAVING", 2)
    for name in ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"):
        monkeypatch.setenv(name, "1700000000 +0000")
    runs = int(os.environ.get("TACIT_RUNS", "4"))
    limits = settings(max_examples=runs, stateful_step_count=20, suppress_health_check=list(HealthCheck))
    run_state_machine_as_test(WorkTree, settings=limits)
