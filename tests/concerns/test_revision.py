import os
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import filelock
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planted import OPENING, PLANTED, SERVING, featured_project, planted_project
from scripted import ScriptedRepository
from tacit.common.errors import Cancelled
from tacit.workspace.concerns import Concerns

FOLLOWING = f"def fresh(stream):\n    {OPENING}\n    {PLANTED}\n"


def opened(project):
    concerns = Concerns.open(project.root)
    concerns.refresh()
    return concerns


def everything(snapshot):
    return {(concern.key, *place[:4]) for concern in snapshot.all() for place in snapshot.locations(concern.id)}


def stages(concerns):
    seen = set()
    concerns.refresh(lambda stage, done, total: seen.add(stage))
    return seen


def cached_bytes(concerns):
    return b"".join(file.read_bytes() for file in concerns._store.folder.iterdir()).lower()


def python(code, folder, **options):
    return subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, check=True, **options).stdout


FILES = st.integers(0, 13)
EDITS = st.tuples(st.sampled_from(["append", "cut", "replace", "rename", "delete"]), FILES, FILES)


@settings(max_examples=12)
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=1, max_size=4))
def test_after_any_edits_places_lie_in_the_files_and_survive_the_store(bursts):
    with tempfile.TemporaryDirectory() as scratch:
        project = ScriptedRepository(Path(scratch), init=False)
        project.write(featured_project())
        concerns = opened(project)
        for burst in bursts:
            for action, first, second in burst:
                file, other = (project.root / f"src/part_{number}.py" for number in (first, second))
                text = file.read_text() if file.exists() else "def fresh():\n"
                if action == "append":
                    file.write_text(f"{text}    {SERVING}\n")
                elif action == "cut":
                    file.write_text("".join(text.splitlines(keepends=True)[second:]))
                elif action == "replace":
                    file.write_text(planted_project(seed=second)["src/part_0.py"] * 3)
                elif action == "rename" and file.exists():
                    file.replace(other)
                else:
                    file.unlink(missing_ok=True)
            concerns.update(f"src/part_{number}.py" for _, *numbers in burst for number in numbers)
            for _, path, line, end_line, _ in everything(concerns.snapshot):
                assert 1 <= line <= end_line <= len((project.root / path).read_text().splitlines())
        assert concerns.snapshot.contents.statements == concerns.read().size
        concerns.refresh()
        assert everything(opened(project).snapshot) == everything(concerns.snapshot)


def test_a_saved_outpost_joins_its_feature_and_unedited_code_holds_still(project):
    project.write(featured_project())
    concerns, path = opened(project), "src/part_0.py"
    snapshot, before = concerns.snapshot, everything(concerns.snapshot)
    concerns.update([path, "absent.py", "notes.json"])
    assert concerns.snapshot is snapshot

    project.write({path: f"def fresh():\n    {SERVING}\n\n" + featured_project()[path]})
    concerns.update([path])
    moved = {(key, at, line + 4 * (at == path), end + 4 * (at == path), role) for key, at, line, end, role in before}
    known = {place[0] for place in before}
    added = {place for place in everything(concerns.snapshot) - moved if place[0] in known}
    assert everything(concerns.snapshot) > moved and all(place[1] == path and place[3] <= 3 for place in added)
    assert "eviction" in {place[0] for place in added}
    assert everything(snapshot) == before


def test_a_convention_is_counted_on_each_save_and_loses_its_lens_as_it_dwindles(project):
    concerns = opened(project)
    project.write({"src/new.py": FOLLOWING})
    concerns.update(["src/new.py"])
    assert [(each.places, each.exceptions) for each in concerns.snapshot.worth_a_lens()] == [(9, 0)]
    project.write(planted_project(carriers=2))
    concerns.update(planted_project())
    assert concerns.snapshot.worth_a_lens() == concerns.snapshot.lenses("src/part_0.py") == []


def test_a_branch_switch_is_taken_in_without_a_fit_and_much_change_with_one(repo):
    repo.commit(planted_project())
    repo.git("switch", "-qc", "more")
    repo.commit(planted_project(carriers=10))
    concerns = opened(repo)
    [before] = concerns.snapshot.worth_a_lens()
    repo.git("switch", "-q", "main")
    assert "Fitting topics" not in stages(concerns)
    assert [(each.id, each.places) for each in concerns.snapshot.worth_a_lens()] == [(before.id, 8)]
    repo.commit(planted_project(seed=1))
    assert "Fitting topics" in stages(concerns)
    assert [each.id for each in concerns.snapshot.worth_a_lens()] == [before.id]


def test_what_is_not_committed_is_shown_but_not_kept(repo):
    repo.commit(featured_project() | {"src/gone.py": FOLLOWING})
    private = planted_project('register_marzipan("marzipan")', seed=1)
    repo.write({"src/gone.py": None} | {f"scratch/{path}": text for path, text in private.items()})
    concerns = opened(repo)
    assert "begin_marzipan register_marzipan" in [each.key for each in concerns.snapshot.worth_a_lens()]
    repo.git("commit", "-qm", "Other", "--allow-empty")
    repo.write({"src/new.py": FOLLOWING})
    repo.git("add", "src/new.py")
    repo.git("commit", "-qm", "More")
    concerns.refresh()
    assert b"eviction" in cached_bytes(concerns) and b"marzipan" not in cached_bytes(concerns)
    committed = concerns.committed()
    assert "src/gone.py" in committed.contents.paths and b"marzipan" not in pickle.dumps(committed)

    repo.write({".gitignore": "scratch/\n"})
    concerns.update([".gitignore"])
    assert b"marzipan" not in pickle.dumps(concerns.snapshot)


def test_outside_git_the_cache_forgets_a_deleted_file(project):
    secret = 'def use(eviction_clock):\n    """Marzipan is the word."""\n' + '    evict_marzipan("marzipan")\n' * 4
    project.write(featured_project() | {"src/secret.py": secret})
    concerns = opened(project)
    assert b"marzipan" in cached_bytes(concerns)
    project.write({"src/secret.py": None})
    concerns.update(["src/secret.py"])
    assert b"marzipan" not in cached_bytes(concerns) + pickle.dumps(concerns.snapshot).lower()


def test_a_flood_of_untracked_files_is_not_read(repo, monkeypatch):
    monkeypatch.setattr("tacit.concerns.folder.MOST_UNTRACKED", 5)
    repo.commit(planted_project())
    repo.write({f"out/{number}.py": FOLLOWING for number in range(6)})
    concerns = opened(repo)
    concerns.update(["out/1.py"])
    concerns.refresh()
    assert concerns.snapshot.worth_a_lens()[0].places == 9


@pytest.mark.parametrize("stage", ["Reading files", "Grouping statements", "Fitting topics", "Mining conventions"])
def test_cancelled_work_can_be_taken_up_again(project, stage):
    def cancel(at, done, total):
        if at == stage:
            raise Cancelled

    concerns = opened(project) if stage == "Mining conventions" else Concerns.open(project.root)
    project.write(planted_project(carriers=11))
    with pytest.raises(Cancelled):
        concerns.refresh(cancel)
    concerns.refresh()
    assert concerns.snapshot.worth_a_lens()[0].places == 11


def test_while_one_process_fits_the_other_waits_and_reads(project):
    first, second = Concerns.open(project.root), Concerns.open(project.root)
    seen = []

    def finish_the_other_fit(stage, done, total):
        seen.append(stage)
        if lock.is_locked:
            lock.release()
            first.refresh()

    with filelock.FileLock(first._store.folder / f"concerns-{first._stored.key}.lock") as lock:
        second.refresh(finish_the_other_fit)
    assert seen[0].startswith("Waiting")
    assert "Fitting topics" not in seen
    assert second.snapshot.all() == first.snapshot.all()


def test_only_a_fit_loads_numba_and_a_snapshot_needs_numpy_alone(project):
    opened(project)
    project.write({"src/new.py": FOLLOWING})
    saving = """if True:
        import pathlib, pickle, sys
        from tacit.workspace.concerns import Concerns
        concerns = Concerns.open(pathlib.Path())
        concerns.refresh()
        assert "numba" not in sys.modules
        pickle.dump(concerns.snapshot, sys.stdout.buffer)
    """
    serving = """if True:
        import pickle, sys
        print(pickle.load(sys.stdin.buffer).lenses("src/new.py")[0].concern.places)
        assert not {"numba", "scipy"} & set(sys.modules)
    """
    assert python(serving, project.root, input=python(saving, project.root)).strip() == b"9"


def test_damaged_or_unwritable_compiled_code_is_compiled_again(tmp_path):
    code = """if True:
        import numpy
        from tacit.topics.kernels import _pick
        print(_pick(numpy.arange(4.0), 4, 1.5))
    """
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))\n"
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "compiled")}
    assert python(code, tmp_path, env=environment).strip() == b"2"
    for file in (kept := list((tmp_path / "compiled").rglob("*.nb?"))):
        file.write_bytes(b"")
    assert kept and python(code, tmp_path, env=environment).strip() == b"2"
    shutil.rmtree(tmp_path / "compiled")
    assert python(full + code, tmp_path, env=environment).strip() == b"2"
