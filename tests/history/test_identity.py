"""Which file each past change belongs to."""

import random
import subprocess

import pytest

from tacit.git.repository import Repository
from tacit.history.reader import HistoryReader
from tacit.store import Store


def body(name):
    return random.Random(name).randbytes(300).hex("\n", 10) + "\n"


def history_of(repo, commit="HEAD"):
    reader = HistoryReader(Repository.discover(repo.root), Store(repo.root.parent / "cache"))
    return reader.at(repo.git("rev-parse", commit), 30)


def commits_by_file(history):
    place, _, file = history.changes
    return {path: set(history.shas(place[file == history.file_of(path)])) for path in history.tree}


def counts(repo):
    return {path: len(commits) for path, commits in commits_by_file(history_of(repo)).items()}


def merge_unrelated(repo, *commits):
    repo.git("switch", "-q", "--orphan", "other")
    for files in commits:
        repo.commit(files)
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "--allow-unrelated-histories", "other")
    repo.git("branch", "-D", "other")


def test_an_unrelated_history_takes_no_commits_by_its_renames_and_deletions(repo):
    repo.commit_edits("Gemfile", "Gemfile.lock", times=8)
    merge_unrelated(repo, {"Gemfile": body("lib")}, {"Gemfile": None, "lib/Gemfile": body("lib")})
    merge_unrelated(repo, {"Gemfile": body("gone"), "kept": "1"}, {"Gemfile": None})
    assert counts(repo) == {"Gemfile": 8, "Gemfile.lock": 8, "lib/Gemfile": 2, "kept": 1}
    repo.commit_edits("Gemfile")
    repo.git("mv", "Gemfile", "gems.rb")
    repo.commit()
    assert counts(repo) == {"gems.rb": 10, "Gemfile.lock": 8, "lib/Gemfile": 2, "kept": 1}


def merge_into_folder(repo, branch, folder):
    repo.git("merge", "-q", "-s", "ours", "--no-commit", "--allow-unrelated-histories", branch)
    repo.git("read-tree", "-u", f"--prefix={folder}/", branch)
    repo.commit()


def test_a_history_merged_into_a_folder_stays_with_the_files_there(repo):
    repo.commit_edits("README", times=2)
    repo.git("switch", "-q", "--orphan", "inner")
    repo.commit_edits("README", times=5)
    repo.git("switch", "-q", "--orphan", "library")
    repo.commit_edits("README", times=3)
    merge_into_folder(repo, "inner", "deps/inner")
    repo.git("switch", "-q", "main")
    merge_into_folder(repo, "library", "lib")
    repo.git("switch", "-q", "library")
    repo.commit_edits("README")
    repo.git("switch", "-q", "main")
    repo.git("merge", "-q", "--no-edit", "-Xsubtree=lib", "library")
    assert counts(repo) == {"README": 2, "lib/README": 4, "lib/deps/inner/README": 5}


def test_a_deletion_ends_a_file(repo):
    repo.commit_edits("a", "partner", times=3)
    repo.commit({"a": None})
    repo.commit({"a": body("another")})
    assert counts(repo) == {"a": 1, "partner": 3}
    repo.git("mv", "a", "b")
    repo.commit()
    assert counts(repo) == {"b": 2, "partner": 3}


def test_a_deletion_that_is_undone_does_not(repo):
    repo.commit_edits("a", "partner", times=3)
    repo.commit({"a": None})
    repo.git("checkout", "HEAD~1", "--", "a")
    repo.commit()
    assert counts(repo) == {"a": 5, "partner": 3}


def merged(base, ours, theirs):
    """Trees map each file to its path and version. None where git would have stopped at a conflict."""
    tree = {}
    for file in sorted({*ours, *theirs}):
        was, one, other = (side.get(file) for side in (base, ours, theirs))
        if was and one and other and (was[0] in (one[0], other[0]) or one[0] == other[0]):
            tree[file] = other[0] if one[0] == was[0] else one[0], max(one[1], other[1])
        elif was not in (one, other) and one != other:
            return None
        elif kept := other if one == was else one:
            tree[file] = kept
    return tree if len({path for path, _ in tree.values()}) == len(tree) else None


def random_history(chance):
    """Commits as parents, tree and the file changed. Few paths serve many files, on branches and from several roots."""
    commits, ancestors, tips = [], [], [None] * 3
    for number in range(150):
        branch = chance.randrange(3)
        tip, other = tips[branch], chance.choice(tips)
        parents, tree, file = ([], {}, None) if tip is None else ([tip], dict(commits[tip][1]), None)
        free = sorted(set("abcdef") - {path for path, _ in tree.values()})
        action = chance.choice(["add", "edit", "edit", "move", "delete", "merge", "merge", "merge", "fork"])
        if action == "fork" and other is not None:
            tips[branch] = other
            continue
        if action == "merge" and None not in (tip, other):
            common = ancestors[tip] & ancestors[other]
            if common and (max(common) in (tip, other) or ancestors[max(common)] != common):
                continue
            parents = [tip, other]
            tree = merged(commits[max(common)][1] if common else {}, tree, commits[other][1])
        elif action == "add" and free:
            tree[file := number] = chance.choice(free), number
        elif action in ("edit", "move", "delete") and tree and free:
            path, version = tree.pop(file := chance.choice(sorted(tree)))
            if action != "delete":
                tree[file] = (path, number) if action == "edit" else (chance.choice(free), version)
        else:
            continue
        if tree is not None:
            tips[branch] = len(commits)
            ancestors.append({len(commits)}.union(*(ancestors[parent] for parent in parents)))
            commits.append((parents, tree, file))
    return commits, ancestors


@pytest.mark.parametrize("seed", range(15))
def test_every_file_has_its_own_commits_whatever_is_merged(repo, seed):
    commits, ancestors = random_history(random.Random(seed))
    script = ""
    for number, (parents, tree, _) in enumerate(commits):
        script += f"commit refs/heads/c{number:03}\nmark :{number + 1}\ncommitter A <a@example.com> {number} +0000\n"
        script += "data 0\n" + "".join(
            f"{word} :{one + 1}\n" for word, one in zip(("from", "merge"), parents, strict=False)
        )
        script += "deleteall\n"
        for file, (path, version) in tree.items():
            script += f"M 100644 inline {path}\ndata <<END\n{body(file)}{version}\nEND\n"
    subprocess.run(["git", "fast-import", "--quiet"], cwd=repo.root, input=script.encode(), check=True)
    shas = repo.git("for-each-ref", "--format=%(objectname)").split()
    for head in sorted(range(len(commits)), key=lambda one: len(ancestors[one]))[-12::4]:
        expected = {
            path: {shas[one] for one in ancestors[head] if commits[one][2] == file}
            for file, (path, _) in commits[head][1].items()
        }
        assert commits_by_file(history_of(repo, shas[head])) == expected
