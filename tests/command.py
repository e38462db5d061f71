"""Runs the `tacit` command in this process, which saves starting Python, on small histories with a known answer."""

import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import NamedTuple

from tacit.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def error(self):
        """The one line that a failure prints."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1), self
        assert "internal error" not in self.err
        return self.err


def tacit(folder, *arguments):
    with chdir(folder), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = main(arguments)
    return Outcome(status, out.getvalue(), err.getvalue())


def suggest(folder, *arguments):
    return tacit(folder, "suggest", "--json", *arguments).json


def best(folder, *arguments):
    """The changed files, and the first suggestion."""
    answer = suggest(folder, *arguments)
    return answer["changed"], answer["suggestions"][0]["path"] if answer["suggestions"] else None


def counts(folder, first, second):
    """How many commits changed both, the first and the second."""
    coupling = tacit(folder, "why", "--json", "--", first, second).json
    return coupling["together"], coupling["first_total"], coupling["second_total"]


def couple(repo, first="parser.py", second="grammar.txt", times=6, **options):
    """Two files that always change together, among others that change alone."""
    for number in range(times):
        repo.commit_edits(f"other{number % 3}.py")
        repo.commit_edits(first, second, **options)
    return repo
