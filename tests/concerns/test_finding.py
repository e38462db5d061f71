import random

import pytest

from command import tacit
from planted import PLANTED, invented_words, planted_project
from tacit.concerns.records import Location
from tacit.workspace.concerns import Concerns

PLACES = [Location(f"src/part_{file}.py", 3, 3) for file in range(8)]


def snapshot_of(project):
    concerns = Concerns.open(project.root)
    concerns.refresh()
    return concerns.snapshot


def keys(project):
    return [concern.key for concern in snapshot_of(project).worth_a_lens()]


def test_a_planted_convention_is_the_only_lens(project):
    snapshot = snapshot_of(project)
    [concern] = snapshot.worth_a_lens()
    assert (concern.name, concern.statements, concern.files) == ("validate_checksum", 8, 8)
    assert set(concern.words) == {"validate", "checksum", "record", "header", "expected", "digest"}
    # Each of 8 files has it in 1 of its 31 statements.
    assert concern.subtlety == pytest.approx((30 / 31) ** 8, abs=0.001)
    assert snapshot.locations(concern.id) == PLACES

    [lens] = snapshot.lenses("src/part_0.py")
    assert (lens.line, lens.symbol, lens.here, lens.other_places) == (1, "step_0_0", PLACES[0], 7)
    assert snapshot.lenses("src/part_9.py") == snapshot.lenses("absent.py") == []
    assert snapshot.at("src/part_0.py", 3, "record_header") == concern
    assert snapshot.at("src/part_0.py", 3, "other") is snapshot.at("src/part_0.py", 2, "record_header") is None
    assert (snapshot.within("src/part_0.py", 1, 7), snapshot.within("src/part_0.py", 10, 15)) == ([concern], [])
    assert snapshot.like("validating checksums")[0] == snapshot.like("validate_checksum")[0] == concern
    assert snapshot.like("nothing similar") == []


@pytest.mark.parametrize("seed", range(3))
def test_unrelated_statements_get_silence(project, seed):
    project.write(planted_project(carriers=0, seed=seed))
    assert snapshot_of(project).silence == "nothing recurs across enough files"


def test_a_small_project_gets_silence(repo):
    repo.write({f"file{number}.py": f"def work():\n    {PLANTED}\n" for number in range(8)})
    snapshot = snapshot_of(repo)
    assert (snapshot.worth_a_lens(), snapshot.within("file0.py", 1, 2)) == ([], [])
    assert "too few" in snapshot.silence


@pytest.mark.parametrize("seed", range(6))
def test_words_in_any_order_make_a_concern_whatever_strays_their_topic_holds(project, seed):
    generator, words = random.Random(0), ["quorum", "ballot", "ledger", "epoch", "lease"]
    files = planted_project("@")
    project.write(
        {
            path: text.replace("@", "{} = [{}, {}, {}]".format(*generator.sample(words, 4)))
            for path, text in files.items()
        }
    )
    snapshot = Concerns.open(project.root).afresh(seed, None)
    [concern] = snapshot.worth_a_lens()
    assert set(concern.words[:5]) == set(words)
    assert snapshot.locations(concern.id) == PLACES


def test_calls_that_go_together_are_one_concern(project):
    project.write(planted_project("pause_tracking(owner)\n    resume_effects(owner)"))
    project.write({"src/effects.py": "def pause_tracking(owner): ...\ndef resume_effects(owner): ...\n"})
    assert keys(project) == ["pause_tracking resume_effects"]


def test_a_theme_holds_the_bodies_of_definitions_named_after_it(project):
    project.write(planted_project("evict_oldest(cache_pages)"))
    project.write(
        {
            "src/memory.py": "def evictor_loop():\n"
            + "".join(f"    {word} = 1\n" for word in invented_words(random.Random(1), 9))
        }
    )
    snapshot = snapshot_of(project)
    [idiom] = snapshot.worth_a_lens()
    theme = snapshot.concern(idiom.parent)
    assert (theme.kind, theme.name) == ("theme", "evict")
    assert snapshot.locations(theme.id) == [*(Location("src/memory.py", line, line) for line in range(1, 11)), *PLACES]


def test_a_folder_of_prose(repo):
    generator = random.Random(0)
    words = invented_words(generator, 600)
    for file in range(12):
        sentences = [" ".join(generator.sample(words, 6)) + "." for _ in range(20)]
        sentences[4] = f"The harbour pilot boards {generator.choice(words)} at the breakwater."
        repo.write({f"chapter{file}.{['md', 'rst', 'txt'][file % 3]}": "\n".join(sentences)})
    snapshot = snapshot_of(repo)
    [concern] = snapshot.worth_a_lens()
    assert set(concern.words[:4]) == {"harbour", "pilot", "boards", "breakwater"}
    assert [(lens.line, lens.symbol, lens.other_places) for lens in snapshot.lenses("chapter0.md")] == [(5, None, 11)]


def test_what_is_not_the_projects_own_code_gives_no_lens(repo):
    header = "# Licensed under the Apache License\nfrom typing_helpers import OptionalMapping\n"
    own = planted_project("value: OptionalMapping[RecordHeader]")
    repo.write({path: header + text for path, text in own.items()})
    repo.write({".gitignore": "scratch/\n", "tacit.toml": 'ignore = ["legacy/"]\n'})
    for path, text in planted_project().items():
        repo.write({f"{folder}/{path}": text for folder in ("tests", "vendor", "scratch", "legacy")})
        repo.write({f"made/{path}": "# Generated by a tool. Do not edit.\n" + text})
    assert keys(repo) == []
    repo.write({"tacit.toml": None})
    assert keys(repo) == ["validate_checksum"]


def test_line_ends_a_bom_and_odd_names_change_nothing(project, repo):
    repo.write(
        {
            path.replace("part", 'pärt "\t'): "\ufeff" + text.replace("\n", "\r\n")
            for path, text in planted_project().items()
        }
    )
    odd, clean = snapshot_of(repo), snapshot_of(project)
    assert odd.worth_a_lens()[0].words == clean.worth_a_lens()[0].words
    assert [place.line for place in odd.locations(odd.worth_a_lens()[0].id)] == [3] * 8


def test_links_are_not_followed(project, repo):
    (repo.root / "src").symlink_to(project.root / "src")
    (repo.root / "one.py").symlink_to(project.root / "src/part_0.py")
    assert snapshot_of(repo).all() == []


@pytest.mark.parametrize(
    "words", ['"validate_checksum"', '"checksum", "validate"', '"validate_checksum", "gone_since"']
)
def test_names_and_hiding_hold_in_any_fit(project, words):
    project.write({"tacit.toml": f'[[concerns]]\nwords = [{words}]\nname = "Integrity"\n'})
    for fit in ((), ("--seed", "5")):
        assert [each["name"] for each in tacit(project.root, "concerns", "--json", *fit).json["concerns"]] == [
            "Integrity"
        ]
    project.write({"tacit.toml": f"[[concerns]]\nwords = [{words}]\nhide = true\n"})
    snapshot = snapshot_of(project)
    assert (snapshot.lenses("src/part_0.py"), snapshot.like("checksum")) == ([], [])
    assert snapshot.silence == "the settings hide every concern"


def test_a_saved_file_that_passes_the_limit_is_counted(project, monkeypatch):
    monkeypatch.setattr("tacit.concerns.folder.LARGEST_CORPUS", sum(len(text) for text in planted_project().values()))
    concerns, heard = Concerns.open(project.root), []
    concerns.refresh()
    concerns.on_listing = heard.append
    project.write({"a_guide.md": "Some prose."})
    concerns.update(["a_guide.md"])
    assert (heard, concerns.left_out) == ([1], 1)


def test_past_the_limit_files_are_left_out_and_counted(project, monkeypatch):
    monkeypatch.setattr("tacit.concerns.folder.LARGEST_CORPUS", sum(len(text) for text in planted_project().values()))
    project.write({"a_guide.md": "Some prose."})
    outcome = tacit(project.root, "concerns")
    assert "1 file left out" in outcome.err
    assert "validate_checksum" in outcome.out
