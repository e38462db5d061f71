import pytest
from hypothesis import given
from hypothesis import strategies as st

from tacit.ranking import tokens
from tacit.ranking.edits import FileChange, with_renames
from tacit.ranking.traits import traits
from tacit.source.paths import Kind


@pytest.mark.parametrize("spelling", ["max_retries", "self.maxRetries", "MAX_RETRIES", "--max-retries=3"])
def test_spellings_of_a_name_are_one_token(spelling):
    assert b"maxretries" in tokens.names(spelling.encode())


def test_a_version_is_a_name():
    assert tokens.names(b'tag = "v1.20.3"; see 4.5.') == {b"tag", b"1.20.3", b"see", b"4.5"}


@pytest.mark.parametrize(
    ("line", "defined"),
    [
        ("    async def parse_args(self):", {b"parseargs"}),
        ("func (r *Reader) ParseArgs() error {", {b"parseargs"}),
        ("    pub(crate) fn parse_args<T>(", {b"parseargs"}),
        ("static int *parse_args(int count)", {b"parseargs"}),
        ("    public List<String> parseArgs(int count) {", {b"parseargs"}),
        ("export const parseArgs = () => 1", {b"parseargs"}),
        ("MAX_RETRIES: int = 3", {b"maxretries"}),
        ("#define MAX_RETRIES 3", {b"maxretries"}),
        ("    return parse_args(argv)", set()),
        ("Some prose (with an aside)", set()),
    ],
)
def test_definitions(line, defined):
    assert tokens.definitions(line.encode()) == defined


@pytest.mark.parametrize(
    ("path", "kind", "stem"),
    [
        ("src/user_store.py", Kind.SOURCE, b"userstore"),
        ("tests/test_user_store.py", Kind.TEST, b"userstore"),
        ("src/UserStoreTest.java", Kind.TEST, b"userstore"),
        ("src/user-store.spec.ts", Kind.TEST, b"userstore"),
        ("user_store/mod.rs", Kind.SOURCE, b"userstore"),
        ("user_store.h", Kind.HEADER, b"userstore"),
        ("docs/CHANGES.rst", Kind.CHANGELOG, b"changes"),
        ("t/t0001-init.sh", Kind.TEST, b"t0001init"),
        ("src/spec_parser.py", Kind.SOURCE, b"parser"),
        ("CMakeLists.txt", Kind.CONFIGURATION, b"cmakelists"),
        ("docs/release-process.md", Kind.DOCUMENT, b"releaseprocess"),
        ("package-lock.json", Kind.LOCK, b"packagelock"),
    ],
)
def test_path_traits(path, kind, stem):
    assert (traits(path).kind, traits(path).stem) == (kind, stem)


texts = st.lists(st.sampled_from(["", "a", "b", "  c", "\fd"]), max_size=12).map("\n".join)


@given(texts, texts)
def test_hunks_turn_the_old_text_into_the_new(old, new):
    edit = FileChange("f", "f", old, new)
    lines = list(edit.before.lines)
    for hunk in reversed(edit.hunks):
        lines[hunk.old_start : hunk.old_end] = edit.after.lines[hunk.new_start : hunk.new_end]
    assert b"\n".join(lines).decode() == new


def test_a_diff_knows_its_scope_and_what_it_replaced():
    old = "class Client:\n    def other(self):\n        pass\n    def send(self):\n        wait(max_retries)\n"
    diff = FileChange("f.py", "f.py", old, old.replace("max_retries", "retry_limit")).diff
    assert diff.scope_definitions == {b"client", b"send"}
    assert diff.replacements == {(b"maxretries", b"retrylimit")}


def test_a_deletion_and_a_like_creation_are_a_rename():
    text = "a\nb\nc\nd\n"
    edits = [
        FileChange("old", "old", text, None),
        FileChange("new", "new", None, text + "e\n"),
        FileChange("x", "x", None, "1\n2\n3"),
    ]
    assert [(edit.old_path, edit.path) for edit in with_renames(edits)] == [("old", "new"), ("x", "x")]
