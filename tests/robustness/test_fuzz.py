"""The parsers that we wrote, on input made of the pieces that they look for."""

import os
import subprocess
import tempfile
from pathlib import Path

from hypothesis import example, given, settings
from hypothesis import strategies as st

from scripted import ScriptedRepository
from tacit.git import files
from tacit.git.log import read_changes, read_patches
from tacit.git.repository import Repository
from tacit.source.languages import GRAMMARS
from tacit.source.statements import LINES, PROSE, statements
from tacit.source.symbols import outline
from tacit.source.text import decode

RUNS = int(os.environ.get("TACIT_RUNS", "4"))


def joined(pieces, longest, shortest=0):
    return st.lists(st.sampled_from(pieces), min_size=shortest, max_size=longest).map(b"".join)


GIT_PIECES = [
    b"\n",
    b"\t",
    b" ",
    b'"',
    b"\\",
    b"\r",
    b":100644 ",
    b"diff --git ",
    b"@@",
    b"\xff",
    b"\xc3\xa9",
    b"a",
    b"R",
]
NAME = joined(GIT_PIECES, 3, 1)
CONTENT = joined([*GIT_PIECES, b"\0\0", b"line\n" * 1700, b"\ndiff --git a b\n", b"\n@@ -1 +1 @@\n"], 4)
TREE = st.dictionaries(NAME, st.tuples(st.sampled_from([b"100644", b"100755", b"120000"]), CONTENT), max_size=4)
MESSAGE = joined([*GIT_PIECES, b"%x00", b"\0"], 4)


def import_commits(repo, commits):
    script = b""
    for message, tree in commits:
        script += b"commit refs/heads/main\ncommitter A <a@b.c> 1 +0000\ndata %d\n%s\ndeleteall\n" % (
            len(message),
            message,
        )
        for name, (mode, content) in tree.items():
            quoted = b"".join(b"\\%03o" % byte for byte in name)
            script += b'M %s inline "%s"\ndata %d\n%s\n' % (mode, quoted, len(content), content)
    force = ["-c", "core.protectNTFS=false"]
    subprocess.run(["git", *force, "fast-import", "--quiet"], cwd=repo.root, input=script, check=True)
    return repo.git("rev-list", "--reverse", "main").split()


@settings(max_examples=10 * RUNS)
@given(st.lists(st.tuples(MESSAGE, TREE), min_size=1, max_size=5))
@example(
    [
        (b"", {b"a": (b"100644", b"x\n"), b"b": (b"100644", b"y\n")}),
        (b"", {b"a": (b"120000", b"x"), b"b": (b"100644", b"z\n")}),
    ]
)
def test_git_output_replays_to_the_committed_trees(commits):
    with tempfile.TemporaryDirectory() as folder:
        shas = import_commits(ScriptedRepository(Path(folder)), commits)
        repository = Repository.discover(Path(folder))
        patches = dict(read_patches(repository, shas))
        replayed = {}
        for sha, commit, (_, tree) in zip(shas, read_changes(repository, shas), commits, strict=True):
            for change in commit.changes:
                replayed.pop(change.old_path, None)
            replayed |= {change.path: change.new_blob for change in commit.changes if change.status != "D"}
            assert (commit.sha, replayed) == (sha, files.tree(repository, sha))
            blobs = dict(files.read_blobs(repository, replayed.values()))
            contents = {name.decode(errors="surrogateescape"): content for name, (_, content) in tree.items()}
            assert {path: blobs[blob] for path, blob in replayed.items()} == contents
            assert [path for path, _ in patches[sha]] == [c.path for c in commit.changes if c.status != "T"]
            for path, hunks in patches[sha]:
                added = {line[1:] for line in hunks.split(b"\n") if line.startswith(b"+")}
                assert added <= set(contents.get(path, b"").split(b"\n"))


SOURCE_PIECES = [
    *(bytes([byte]) for byte in b"\n\n\r\t\f {}()[];,:=<>\"'`#@\\$\0\xff"),
    *b"def class function fn func struct impl end if do then return import use test describe local <?php".split(),
    *(b"def read_all(a):\n", b"int read_all(int a) {\n", b"class Reader ", b"fn go() {", b"\n}\n\n", b"    ", b" "),
    *(b"check_sum(record)", b"/*", b"*/", b"//", b"<!--", b"```", b'"""', b"#if 0\n", b"#else\n", b"#endif\n"),
    *(b"#define A(x) \\\n", b"#[test]\n", b"<<END\n", b"\xef\xbb\xbf", "é😀\u2028".encode(), b"Words end here. "),
]


@settings(max_examples=100 * RUNS)
@given(st.sampled_from([*GRAMMARS, LINES, PROSE]), joined(SOURCE_PIECES, 40))
def test_statements_and_symbols_lie_in_the_text(reader, data):
    text = decode(data)
    lines = text.split("\n")
    found = statements(reader, text)
    assert all(1 <= one.line <= one.end_line <= len(lines) and lines[one.line - 1].strip() for one in found)
    assert [one.line for one in found] == sorted(one.line for one in found)
    for symbol in outline(reader, text).symbols if reader in GRAMMARS else ():
        assert 1 <= symbol.first_line <= symbol.line <= symbol.last_line <= len(lines)
        assert 0 <= symbol.column <= symbol.end_column <= len(lines[symbol.line - 1])
