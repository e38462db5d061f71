"""Crashes, damage, full disks and company never change an answer."""

import os
import random
import resource
import shutil
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from command import best, suggest, tacit
from planted import planted_project
from scripted import TACIT, ScriptedRepository

KILLS = int(os.environ.get("TACIT_KILLS", "3"))


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    """Long enough for every kind of entry to reach the cache, with the answers that it gives from a clean one."""
    repo = ScriptedRepository(tmp_path_factory.mktemp("original"))
    repo.commit(planted_project())
    chance = random.Random(0)
    script = ""
    for number in range(300):
        script += f"commit refs/heads/main\ncommitter A <a@b.c> {1_700_000_000 + number} +0000\ndata 0\n"
        script += "" if number else "from refs/heads/main^0\n"
        for file in {number % 7, chance.randrange(12)}:
            script += f"M 644 inline m{file}.py\ndata <<END\ndef f{file}():\n    return {number}\nEND\n"
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.root, input=script.encode(), check=True)
    repo.git("reset", "-q", "--hard")
    repo.write({"m0.py": "def f0():\n    return None\n"})
    clean = answers(repo)
    assert clean[0]["suggestions"] and clean[1]["suggestions"] and clean[2]["concerns"]
    return repo, clean


@pytest.fixture
def clean(original):
    return original[1]


@pytest.fixture
def project(original, tmp_path):
    return ScriptedRepository(shutil.copytree(original[0].root, tmp_path / "project"), init=False)


def answers(repo):
    return suggest(repo.root), suggest(repo.root, "--level", "symbol"), tacit(repo.root, "concerns", "--json").json


def cache(repo):
    return repo.root / ".git/tacit"


def test_a_warm_cache_gives_the_cold_answers(project, clean):
    assert answers(project) == clean


def test_killed_at_random_moments(project, clean):
    started = time.monotonic()
    assert project.tacit("index", "--rebuild").returncode == 0
    duration, chance = time.monotonic() - started, random.Random(KILLS)
    for _ in range(KILLS):
        if chance.random() < 0.5:
            shutil.rmtree(cache(project))
        process = subprocess.Popen([TACIT, "index", "--rebuild"], cwd=project.root, stdout=subprocess.DEVNULL)
        time.sleep(chance.uniform(0, duration))
        process.kill()
        process.wait()
        assert answers(project) == clean
        assert not list((project.root / ".git").glob("*.lock"))


@pytest.mark.parametrize("victim", ["diff-tree", "--verify"])
def test_a_git_that_is_killed_is_an_error_and_not_an_empty_history(coupled, tmp_path, victim):
    git = tmp_path / "git"
    git.write_text(f'#!/bin/sh\ncase "$*" in *{victim}*) kill -9 $$;; esac\nexec "{shutil.which("git")}" "$@"\n')
    git.chmod(0o755)
    coupled.edit("parser.py")
    done = coupled.tacit("suggest", env={**os.environ, "PATH": str(tmp_path)})
    assert done.returncode == 2 and "stopped by signal 9" in done.stderr
    assert best(coupled.root) == (["parser.py"], "grammar.txt")


def overwritten(data, chance, places):
    spoiled = bytearray(data)
    for _ in range(places):
        spoiled[chance.randrange(len(data))] = chance.randrange(256)
    return spoiled


DAMAGE = {
    "emptied": lambda data, chance: b"",
    "truncated": lambda data, chance: data[: len(data) // 2 + 1],
    "garbage": lambda data, chance: chance.randbytes(len(data)),
    "scattered": lambda data, chance: overwritten(data, chance, 300),
    "written by a later sqlite": lambda data, chance: data[:18] + b"\x09\x02" + data[20:],
    "another schema": lambda data, chance: data.replace(b"checksum INTEGER", b"whatever INTEGER"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_cache(project, clean, damage):
    for file in cache(project).glob("cache.sqlite*"):
        file.write_bytes(DAMAGE[damage](file.read_bytes(), random.Random(0)))
    assert answers(project) == clean
    assert tacit(project.root, "index", "--no-concerns").status == 0


def test_cache_folder_that_is_a_file(project, clean):
    shutil.rmtree(cache(project))
    cache(project).write_text("")
    assert answers(project) == clean


def disk_that_holds(size):
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return limit


@pytest.mark.parametrize("size", [0, 100_000])
def test_full_disk(project, clean, size):
    shutil.rmtree(cache(project))
    done = project.tacit("suggest", "--top", "1", preexec_fn=disk_that_holds(size))
    assert done.returncode == 0 and clean[0]["suggestions"][0]["path"] in done.stdout
    done = project.tacit("index", preexec_fn=disk_that_holds(size))
    assert done.returncode == 2 and done.stderr.startswith("tacit: the index cannot be kept in")
    assert answers(project) == clean


def test_a_report_that_does_not_fit_leaves_the_last_one(project):
    project.write({"tacit-report.html": "the last one"})
    done = project.tacit("report", preexec_fn=disk_that_holds(20_000))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert [file.read_text() for file in project.root.glob("*tacit-report*")] == ["the last one"]


@pytest.mark.parametrize("locked", [".git", ".git/tacit"])
def test_read_only(project, clean, locked):
    shutil.rmtree(cache(project))
    if locked == ".git/tacit":
        cache(project).mkdir()
    # Root ignores permissions, until it gives up the right to.
    launcher = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    subprocess.run(["chmod", "-R", "a-w", project.root / locked], check=True)
    try:
        done = [
            subprocess.run([*launcher, TACIT, *use], cwd=project.root, capture_output=True, text=True)
            for use in (["index", "--no-concerns"], ["suggest"])
        ]
    finally:
        subprocess.run(["chmod", "-R", "u+w", project.root / locked], check=True)
    assert [(one.returncode, one.stderr) for one in done] == [(0, "")] * 2
    assert clean[0]["suggestions"][0]["path"] in done[1].stdout


def test_several_processes_and_the_users_git_at_once(project, clean):
    shutil.rmtree(cache(project))
    uses = [
        ("index",),
        ("index", "--rebuild", "--no-concerns"),
        ("suggest", "--json"),
        ("suggest", "--level", "symbol"),
    ]
    with ThreadPoolExecutor(len(uses)) as pool:
        running = [pool.submit(project.tacit, *use) for use in uses]
        while not all(future.done() for future in running):
            project.git("add", "m0.py")
            project.git("reset", "-q")
            project.git("repack", "-adq")
            time.sleep(0.05)
    assert [(future.result().returncode, future.result().stderr) for future in running] == [(0, "")] * len(uses)
    assert answers(project) == clean


def test_nothing_of_the_users_is_written(coupled):
    def everything():
        files = (file for file in coupled.root.rglob("*") if file.is_file() and cache(coupled) not in file.parents)
        return {file: file.stat().st_mtime_ns for file in files}

    coupled.edit("parser.py")
    os.utime(coupled.root / "other0.py", (1, 1))  # A plain `git status` would now rewrite the index.
    coupled.write({".git/index.lock": ""})
    before = everything()
    assert best(coupled.root) == (["parser.py"], "grammar.txt")
    coupled.write({".git/index.lock": None})
    assert best(coupled.root) == (["parser.py"], "grammar.txt")
    assert everything().items() < before.items()
