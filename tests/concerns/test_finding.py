import random

import pytest

from command import tacit
from planted import OPENING, PLANTED, SERVING, featured_project, invented_words, planted_project
from tacit.workspace.concerns import Concerns

PLACES = [(f"src/part_{file}.py", 3, 3) for file in range(8)]
KEY = "begin_checksum validate_checksum"


def snapshot_of(project):
    concerns = Concerns.open(project.root)
    concerns.refresh()
    return concerns.snapshot


def keys(project):
    return [concern.key for concern in snapshot_of(project).worth_a_lens()]


def places(snapshot, concern):
    return [place[:3] for place in snapshot.locations(concern.id)]


def test_a_planted_convention_is_the_only_lens(project):
    project.write({"src/lax.py": "def lax(stream):\n    begin_checksum(stream)\n"})
    snapshot = snapshot_of(project)
    [concern] = snapshot.worth_a_lens()
    assert (concern.key, concern.doc, concern.example) == (KEY, "Raises if damaged.", PLANTED)
    assert concern.summary == "8 of the 9 functions that call `begin_checksum` also call `validate_checksum`"
    assert places(snapshot, concern) == [*PLACES, ("src/lax.py", 2, 2)]
    assert snapshot.locations(concern.id)[-1].role == "exception"

    [lens] = snapshot.lenses("src/part_0.py")
    assert (lens.line, lens.here[:3]) == (1, PLACES[0])
    assert snapshot.lenses("src/part_9.py") == snapshot.lenses("src/lax.py") == snapshot.lenses("absent.py") == []
    assert snapshot.named_by("src/part_0.py", 3, "validate_checksum") == concern
    assert snapshot.named_by("src/part_0.py", 3, "record_header") is None
    assert (snapshot.within("src/part_0.py", 1, 7), snapshot.within("src/part_0.py", 10, 15)) == ([concern], [])
    assert snapshot.like("validate_checksum")[0] == concern and concern in snapshot.like("damaged")
    assert snapshot.like("nothing similar") == []


@pytest.mark.parametrize(
    "change",
    [
        ("record_header = begin_checksum(stream)", "record_header = stream"),
        ("begin_checksum(stream)", "stream.validate_checksum"),
        ("def validate_checksum", "def other"),
        ("    validate_checksum(", "    library.validate_checksum("),
    ],
    ids=["no rule", "its own condition", "not the project's own", "a library's namesake"],
)
def test_a_call_that_recurs_is_not_yet_a_convention(project, change):
    project.write({path: text.replace(*change) for path, text in planted_project().items()})
    assert not [key for key in keys(project) if key.endswith("validate_checksum")]


def test_a_concern_has_one_lens_in_a_file(project):
    project.write({"src/many.py": "".join(f"def f{n}():\n    begin_checksum()\n    {PLANTED}\n" for n in range(7))})
    assert len(snapshot_of(project).lenses("src/many.py")) == 1


def test_a_feature_has_a_home_and_outposts_that_need_not_say_its_word(project):
    files = featured_project()
    files["src/part_7.py"] = files["src/part_7.py"].replace(SERVING, SERVING + "\n    page_budget = oldest_page")
    project.write(files)
    snapshot = snapshot_of(project)
    [feature] = snapshot.worth_a_lens()
    assert (feature.kind, feature.key, feature.home) == ("feature", "eviction", "src/eviction.py")
    found = snapshot.locations(feature.id)
    assert {(place.path, place.role) for place in found[:3]} == {("src/eviction.py", "home")}
    assert [(place.path, place.role) for place in found[3:]] == [(path, "outpost") for path, *_ in PLACES]
    assert found[-1].end_line >= 7 and all(3 <= place.line <= 5 and 6 <= place.end_line <= 9 for place in found[3:])

    [lens] = snapshot.lenses("src/part_0.py")
    assert (lens.concern, lens.line, snapshot.lenses("src/eviction.py")) == (feature, 5, [])
    assert feature in snapshot.at("src/part_0.py", 6) and snapshot.at("src/part_0.py", 30) == []
    assert snapshot.named_by("src/part_0.py", 5, "eviction_clock") == feature
    assert snapshot.like("evicting")[0] == snapshot.like("coldest")[0] == feature


def test_tree_sitter_queries_are_not_code(repo):
    repo.write({f"queries/{n}/tags.scm": "(function_item name: (identifier) @name)\n" * 30 for n in range(8)})
    assert snapshot_of(repo).all() == []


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
    files = {path: text.replace(OPENING, "pass").replace(PLANTED, "@") for path, text in planted_project().items()}
    project.write(
        {
            path: text.replace("@", "{} = [{}, {}, {}]".format(*generator.sample(words, 4)))
            for path, text in files.items()
        }
    )
    snapshot = Concerns.open(project.root).afresh(seed, None)
    [concern] = [each for each in snapshot.all() if set(each.words[:5]) == set(words)]
    assert len(set(places(snapshot, concern)) & set(PLACES)) == concern.places >= 6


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
    assert [(lens.line, lens.concern.places) for lens in snapshot.lenses("chapter0.md")] == [(5, 12)]


def test_what_is_not_the_projects_own_code_gives_no_lens(repo):
    header = "# Licensed under the Apache License\nfrom typing_helpers import OptionalMapping\n"
    own = planted_project(carriers=0, seed=1)
    repo.write({path: header + text for path, text in own.items()})
    repo.write({".gitignore": "scratch/\n", "tacit.toml": 'ignore = ["legacy/"]\n'})
    for path, text in planted_project().items():
        repo.write({f"{folder}/{path}": text for folder in ("tests", "vendor", "scratch", "legacy")})
        repo.write({f"made/{path}": "# Generated by a tool. Do not edit.\n" + text})
    assert keys(repo) == []
    repo.write({"tacit.toml": None})
    assert keys(repo) == [KEY]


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
    "words",
    [
        '"validate_checksum"',
        '"checksum", "validate"',
        '"validate_checksum", "gone_since"',
        '"begin_checksum", "validate_checksum"',
    ],
)
def test_names_and_hiding_hold_in_any_fit(project, words):
    project.write({"tacit.toml": f'[[concerns]]\nwords = [{words}]\nname = "Integrity"\n'})
    for fit in ((), ("--seed", "5")):
        assert [each["name"] for each in tacit(project.root, "concerns", "--json", *fit).json["concerns"]] == [
            "Integrity"
        ]
    project.write({"tacit.toml": f"[[concerns]]\nwords = [{words}]\nhide = true\n"})
    snapshot = snapshot_of(project)
    assert snapshot.lenses("src/part_0.py") == []
    assert KEY not in [each.key for each in snapshot.all()]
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
