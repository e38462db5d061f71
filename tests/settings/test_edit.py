import codecs
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tacit.common.errors import TacitError
from tacit.settings.edit import decide_concern, mute_pair, unmute_pair
from tacit.settings.load import load_settings
from tacit.settings.schema import ConcernChoice

BEFORE = """\
# Ours, café
muted = [
  ["a", "b"],  # generated together
]
lenses   = false # noisy
"""
AFTER = BEFORE.replace("together\n", 'together\n  ["c", "d"],\n')


@pytest.fixture
def file(tmp_path):
    return tmp_path / "tacit.toml"


@pytest.mark.parametrize("bom", [b"", codecs.BOM_UTF8])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_the_new_line_differs(file, bom, newline):
    file.write_bytes(bom + BEFORE.replace("\n", newline).encode())
    file.chmod(0o640)
    mute_pair(file.parent, "c", "d")
    mute_pair(file.parent, "d", "c")
    assert file.read_bytes() == bom + AFTER.replace("\n", newline).encode()
    assert file.stat().st_mode & 0o777 == 0o640
    assert list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize("before", ["", "lenses = true", "# only a comment", "concerns = []\nmuted = []"])
def test_decisions_read_back(file, before):
    file.write_text(before)
    odd = 'a "b"\\\t\n\x1b\x7f]é😀.py'
    decide_concern(file.parent, ["checksum"], "name", "Sums")
    decide_concern(file.parent, ["checksum"], "name", "Checksums")
    decide_concern(file.parent, ["log", "debug"], "hide", True)
    mute_pair(file.parent, odd, "c")
    settings, problems = load_settings(file.parent)
    assert (settings.muted, problems) == (((odd, "c"),), [])
    assert settings.concerns == (ConcernChoice(("checksum",), "Checksums"), ConcernChoice(("log", "debug"), hide=True))


@pytest.mark.parametrize("before", [b"muted = [", b"muted = 3\n", b"# caf\xe9\n", "a = 1".encode("utf-16")])
def test_a_broken_file_is_left_alone(file, before):
    file.write_bytes(before)
    with pytest.raises(TacitError, match=r"tacit\.toml"):
        mute_pair(file.parent, "a", "b")
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "before", [None, BEFORE, "# only a comment\n", 'lenses = true\n\n[[concerns]]\nwords = ["log"]\nname = "Logs"\n']
)
def test_undoing_each_decision_gives_the_file_back(file, before):
    if before:
        file.write_text(before)
    mute_pair(file.parent, "c", "d")
    for words in (["log"], ["checksum"]):
        decide_concern(file.parent, words, "hide", True)
    unmute_pair(file.parent, "d", "c")
    for words in (["checksum"], ["log"]):
        decide_concern(file.parent, words, "hide", None)
    assert (file.read_text() if file.exists() else None) == before

    with pytest.raises(TacitError, match="editor's settings"):
        unmute_pair(file.parent, "c", "d")


def test_a_read_only_file_is_left_alone(file):
    file.write_bytes(BEFORE.encode())
    file.chmod(0o444)
    with pytest.raises(TacitError, match="read-only"):
        mute_pair(file.parent, "c", "d")
    assert file.read_bytes() == BEFORE.encode()
    assert list(file.parent.iterdir()) == [file]


def test_a_full_disk_loses_nothing(file, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    file.write_bytes(BEFORE.encode())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(TacitError, match="No space left"):
        mute_pair(file.parent, "c", "d")
    assert file.read_bytes() == BEFORE.encode()
    assert list(file.parent.iterdir()) == [file]


def test_nothing_is_written_through_a_link(file):
    target = file.with_name("precious")
    target.write_text("")
    file.with_name(".tacit.toml.new").symlink_to(target)
    mute_pair(file.parent, "a", "b")
    file.unlink()
    file.symlink_to(target)
    with pytest.raises(TacitError, match="link"):
        mute_pair(file.parent, "a", "b")
    assert target.read_text() == ""


def test_simultaneous_edits_all_arrive(file):
    pairs = [("a", f"b{number}") for number in range(12)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda pair: mute_pair(file.parent, *pair), pairs))
    assert sorted(load_settings(file.parent)[0].muted) == sorted(pairs)
