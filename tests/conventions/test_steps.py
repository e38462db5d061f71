import pytest

from tacit.findings.steps import find_steps
from tacit.git.files import read_blobs
from tacit.ranking.query import Query
from tacit.source.text import decode
from tacit.workspace.workspace import Workspace

LANGUAGES = {
    "c": ("void {}(Table *table) {{\n{}}}\n\n", "    {};\n"),
    "go": ("func {}(table *Table) {{\n{}}}\n\n", "\t{}\n"),
    "py": ("def {}(table):\n{}\n\n", "    {}\n"),
    "rb": ("def {}(table)\n{}end\n\n", "  {}\n"),
    "rs": ("fn {}(table: &Table) {{\n{}}}\n\n", "    {};\n"),
    "ts": ("export const {} = (table: Table) => {{\n{}}}\n\n", "  {}\n"),
}
OPEN, CLOSE = "cursor = openCursor(table)", "closeCursor(cursor)"
WORK = ["count = 1", "total = count + 2", "size = total * 3"]


def function(name, *statements, language="c"):
    head, line = LANGUAGES[language]
    return head.format(name, "".join(map(line.format, statements)))


def commit_convention(repo, language="c", work=WORK):
    """Twelve functions close the cursor that they open, and one does not."""
    files = {
        f"src/part{n}.{language}": function(
            f"scan{n}", *work[: n % 3], OPEN, CLOSE, f"only{n}(table)", language=language
        )
        for n in range(12)
    }
    files[f"src/old.{language}"] = function("forgetful", OPEN, *WORK, language=language)
    files[f"src/cursor.{language}"] = "".join(
        function(name, body, language=language)
        for name, body in (("openCursor", "one = 1"), ("closeCursor", "one = 0"), ("finishScan", CLOSE))
    )
    repo.commit(files)
    return files


def steps(repo, files):
    repo.write(files)
    workspace = Workspace.open(repo.root)
    workspace.index()
    tree = workspace.history.tree

    def read(paths):
        blobs = dict(read_blobs(workspace.repository, (tree[path] for path in paths)))
        return {path: decode(blobs[tree[path]]) for path in paths}

    return find_steps(Query(workspace.ranking, workspace.change().edits, ""), read, workspace.store)


@pytest.mark.parametrize("language", LANGUAGES)
def test_new_code_that_starts_a_convention_is_asked_to_finish_it(repo, language):
    commit_convention(repo, language)
    path = f"src/new.{language}"
    [step] = steps(repo, {path: function("fresh", WORK[0], OPEN, *WORK, language=language)})
    assert (step.path, step.line, step.symbol, step.kind) == (path, 3, "fresh", "step")
    assert step.reason == "12 of the 13 functions that call `openCursor` also call `closeCursor`"
    assert (step.edit.line, step.edit.insert) == (4, (LANGUAGES[language][1].format(CLOSE)[:-1],))
    assert step.score > 0.6


def test_the_key_holds_while_lines_move_and_line_ends_do_not_matter(repo):
    commit_convention(repo)
    text = function("fresh", OPEN, *WORK)
    [first] = steps(repo, {"src/new.c": text})
    [second] = steps(repo, {"src/new.c": "\ufeff/* é\n*/\n" + text.replace("\n", "\r\n")})
    assert (second.key, second.score, second.line) == (first.key, first.score, first.line + 2)


@pytest.mark.parametrize(
    "ending", [CLOSE, "finishScan(cursor)", "tidyUp(cursor)", "return cursor", "table->current = cursor"]
)
def test_a_step_that_is_done_or_left_to_others_is_not_asked_for(repo, ending):
    commit_convention(repo)
    assert steps(repo, {"src/new.c": function("fresh", OPEN, *WORK, ending) + function("tidyUp", CLOSE)}) == []


def test_a_comment_or_a_string_takes_no_step(repo):
    commit_convention(repo)
    assert steps(repo, {"src/new.c": function("fresh", OPEN, *WORK, f'say("{CLOSE}") /* {CLOSE} */')})


def test_an_old_exception_is_left_alone_when_edited_renamed_or_moved(repo):
    files = commit_convention(repo)
    assert steps(repo, {"src/old.c": function("forgetful", OPEN, *WORK, "more = 4", "most = 5")}) == []
    assert steps(repo, {"src/old.c": "\n", "src/part0.c": files["src/part0.c"] + function("lax", OPEN, *WORK)}) == []


def test_removing_the_step_is_a_finding(repo):
    files = commit_convention(repo)
    [step] = steps(repo, {"src/part2.c": files["src/part2.c"].replace(f"    {CLOSE};\n", "")})
    assert step.reason.startswith("`closeCursor` is gone from `scan2`, but 11 of the 12 ")


def test_tests_follow_no_conventions(repo):
    commit_convention(repo)
    assert steps(repo, {"tests/new.c": function("fresh", OPEN, *WORK)}) == []
