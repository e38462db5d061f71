import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import filelock
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from planted import PLANTED, planted_project
from scripted import ScriptedRepository
from tacit.common.errors import Cancelled
from tacit.concerns import catalogue
from tacit.topics import kernels
from tacit.topics.state import Assignment
from tacit.workspace.concerns import Concerns

NEW = "renew_lease(quorum_token, fencing_epoch)"


def opened(project):
    concerns = Concerns.open(project.root)
    concerns.refresh()
    return concerns


def append(project, file, statement):
    path = f"src/part_{file}.py"
    project.write({path: (project.root / path).read_text() + f"    {statement}\n"})
    return path


def everything(snapshot):
    return {(concern.id, place) for concern in snapshot.all() for place in snapshot.locations(concern.id)}


def stages(concerns):
    seen = set()
    concerns.refresh(lambda stage, done, total: seen.add(stage))
    return seen


def assert_sound(model):
    whole, sampler = Assignment.joined(list(model.assignments.values())), model.sampler
    topics = whole.topic_of_token()
    live = {(word, topic): count for word, topic, count in zip(*sampler.word_counts(), strict=True)}
    assert live == Counter(zip(whole.tokens.words, topics, strict=True))
    assert sampler.topic_size.tolist() == np.bincount(topics, minlength=model.priors.topics).tolist()
    assert sampler.times_on.tolist() == np.bincount(whole.on_topic, minlength=model.priors.topics).tolist()
    assert sampler.vectors == np.minimum(np.diff(model.corpus.files), model.priors.vectors).sum()
    assert model.corpus.frequency.tolist() == model.corpus.holds.sum(axis=0).tolist()
    assert whole.tokens.files.tolist() == model.corpus.files.tolist()
    if len(topics):
        assert model.corpus.holds[whole.tokens.statement_of_token(), whole.tokens.words].all()
    assert (model.found != catalogue.members(model.entries, model.corpus, model.labels)).nnz == 0


FILES = st.integers(0, 13)
EDITS = st.tuples(st.sampled_from(["append", "cut", "replace", "rename", "delete"]), FILES, FILES)


@settings(max_examples=25)
@given(st.lists(st.lists(EDITS, min_size=1, max_size=3), min_size=1, max_size=5))
def test_after_any_edits_live_counts_equal_counts_rebuilt(bursts):
    with tempfile.TemporaryDirectory() as scratch:
        project = ScriptedRepository(Path(scratch), init=False)
        project.write(planted_project())
        concerns = opened(project)
        for burst in bursts:
            for action, first, second in burst:
                file, other = (project.root / f"src/part_{number}.py" for number in (first, second))
                text = file.read_text() if file.exists() else "def fresh():\n"
                if action == "append":
                    file.write_text(f"{text}    {[PLANTED, NEW][second % 2]}\n")
                elif action == "cut":
                    file.write_text("".join(text.splitlines(keepends=True)[:second]))
                elif action == "replace":
                    file.write_text(planted_project(seed=second)["src/part_0.py"] * 3)
                elif action == "rename" and file.exists():
                    file.replace(other)
                else:
                    file.unlink(missing_ok=True)
            concerns.update(f"src/part_{number}.py" for _, *numbers in burst for number in numbers)
            assert_sound(concerns._model)
        assert concerns._model.corpus.size == concerns.read().size
        concerns.save()
        reader = Concerns.open(project.root)
        reader._catch_up(lambda *_: None)
        assert everything(reader.snapshot) == everything(concerns.snapshot)


def test_a_concern_that_arrives_one_save_at_a_time_is_found(project):
    concerns = opened(project)
    for file in range(6):
        assert concerns.update([append(project, file, NEW)])
    snapshot = concerns.snapshot
    assert [(each.key, each.statements) for each in snapshot.worth_a_lens()] == [
        ("validate_checksum", 8),
        ("renew_lease", 6),
    ]
    assert [lens.symbol for lens in snapshot.lenses("src/part_0.py")] == ["step_0_0", "step_0_4"]


def test_unedited_code_keeps_its_labels_and_old_snapshots_hold_still(project):
    concerns = opened(project)
    snapshot, before = concerns.snapshot, everything(concerns.snapshot)
    for file in range(4):
        concerns.update([append(project, file, PLANTED)])
    assert everything(concerns.snapshot) > before
    assert everything(snapshot) == before
    assert not concerns.update(["src/part_0.py", "absent.py", "notes.json"])


def test_a_concern_that_dwindles_loses_its_lens(project):
    concerns = opened(project)
    project.write(planted_project(carriers=2))
    concerns.update(planted_project())
    assert concerns.snapshot.worth_a_lens() == concerns.snapshot.lenses("src/part_0.py") == []


def test_a_rename_keeps_everything(project):
    concerns = opened(project)
    before = everything(concerns.snapshot)
    (project.root / "src/part_0.py").rename(project.root / "src/zero.py")
    concerns.update(["src/part_0.py", "src/zero.py"])
    after = {(id, place.path.replace("zero", "part_0"), place.line) for id, place in everything(concerns.snapshot)}
    assert after == {(id, place.path, place.line) for id, place in before}
    assert concerns._model.drift == 0


def test_a_branch_switch_is_taken_in_without_a_fit(repo):
    repo.commit(planted_project())
    repo.git("switch", "-qc", "more")
    repo.commit(planted_project(carriers=10))
    concerns = opened(repo)
    [before] = concerns.snapshot.worth_a_lens()
    repo.git("switch", "-q", "main")
    assert "Fitting topics" not in stages(concerns)
    assert [(each.id, each.statements) for each in concerns.snapshot.worth_a_lens()] == [(before.id, 8)]


def test_ids_survive_a_restart_and_a_refit(project):
    project.write(planted_project(carriers=0))
    concerns = opened(project)
    for file in range(8):
        concerns.update([append(project, file, NEW)])
    [before] = concerns.snapshot.worth_a_lens()
    assert before.id > 1, "a fresh fit would give it 1"
    concerns.save()
    concerns = Concerns.open(project.root)
    assert "Fitting topics" not in stages(concerns)
    assert concerns.snapshot.worth_a_lens() == [before]

    more = {path.replace("src", "lib"): text for path, text in planted_project(carriers=0, seed=1).items()}
    project.write(more)
    concerns.update(more)
    assert concerns.wants_refit
    assert "Fitting topics" in stages(concerns)
    assert [(each.id, each.key) for each in concerns.snapshot.worth_a_lens()] == [(before.id, "renew_lease")]


@pytest.mark.parametrize("stage", ["Reading files", "Grouping statements", "Fitting topics", "Updating topics"])
def test_cancelled_work_can_be_taken_up_again(project, stage):
    def cancel(at, done, total):
        if at == stage and done:
            raise Cancelled

    concerns = opened(project) if stage == "Updating topics" else Concerns.open(project.root)
    project.write(planted_project(carriers=11))
    with pytest.raises(Cancelled):
        concerns.refresh(cancel)
    concerns.refresh()
    assert concerns.snapshot.worth_a_lens()[0].statements == 11
    assert_sound(concerns._model)


def test_while_one_process_fits_the_other_waits_and_reads(project):
    first, second = Concerns.open(project.root), Concerns.open(project.root)
    seen = []

    def finish_the_other_fit(stage, done, total):
        seen.append(stage)
        if lock.is_locked:
            lock.release()
            first.refresh()

    with filelock.FileLock(first._store.folder / f"concerns-{first._shelf.key}.lock") as lock:
        second.refresh(finish_the_other_fit)
    assert seen[0].startswith("Waiting")
    assert "Fitting topics" not in seen
    assert second.snapshot.all() == first.snapshot.all()


def test_reading_a_stored_model_loads_no_numba(project):
    opened(project)
    code = "import sys; from tacit.cli.main import main; main(['concerns']); assert 'numba' not in sys.modules"
    done = subprocess.run([sys.executable, "-c", code], cwd=project.root, capture_output=True, text=True, check=True)
    assert "validate_checksum" in done.stdout


def test_a_save_needs_no_kernel_that_the_fit_did_not_compile(project):
    opened(project)
    opened(project).update([append(project, 0, NEW)])
    for kernel in (
        kernels.count,
        kernels.gather,
        kernels.sweep_tokens,
        kernels.sweep_selectors,
        kernels.sweep_statements,
    ):
        assert len(kernel.signatures) == 1
