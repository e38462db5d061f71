"""The `tacit` command: picks a subcommand, and turns every failure into one line and exit status 2.

A subcommand is a module of this package, named after it (`evaluate rules` is `evaluate_rules.py`), with

    def add_arguments(parser: argparse.ArgumentParser) -> None
    def run(arguments: argparse.Namespace) -> int      # the exit status; raise TacitError to fail

Only the module that is asked for is imported, since a commit hook pays for every import.
"""

import argparse
import atexit
import errno
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from tacit.cli.output import describe, notice
from tacit.common.errors import TacitError
from tacit.common.spelling import unknown

COMMANDS = {
    "suggest": "list what else a change may need to touch",
    "why": "show the evidence that two files or symbols change together",
    "concerns": "list the small concerns that run through the code",
    "report": "write one HTML page that pictures concerns and co-change",
    "index": "bring the index up to date",
    "status": "show what is indexed, the cache and the settings",
    "evaluate": "replay this repository's history and score the suggestions",
    "evaluate rules": "compare miners, measures and aggregators on this history",
    "evaluate topics": "score the topic model",
    "serve": "run the language server on standard input and output",
    "completion": "print a completion script for a shell",
}
FAILED = 2
INTERRUPTED = 130


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise TacitError(f"{message} (see '{self.prog} --help')")


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None:
        _prepare_process()
    try:
        status = _dispatch(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if _is_closed_pipe(error):  # The reader, such as `head`, has seen enough.
            _discard_output()
            return 0
        if os.environ.get("TACIT_DEBUG"):
            raise
        notice(describe(error))
        _discard_output()
        return FAILED


def _prepare_process() -> None:
    if os.name == "posix" and sys.getfilesystemencoding() != "utf-8":
        # Git's paths are UTF-8 whatever the locale, and only a starting Python can be told so.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # We multiply no large matrices, and starting OpenBLAS's threads slows the import of numpy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.argv[1:2] == ["suggest"]:
        # A hook's run is too short for a search for cycles to pay, least of all the one at exit.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)


def _dispatch(words: list[str]) -> int:
    length = 2 if " ".join(words[:2]) in COMMANDS else 1
    name = " ".join(words[:length])
    if name not in COMMANDS:
        return _without_command(words)
    parser = Parser(prog=f"tacit {name}", description=f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.")
    command = import_module(module_of(name))
    command.add_arguments(parser)
    return int(command.run(parser.parse_args(words[length:])))


def module_of(command: str) -> str:
    return f"tacit.cli.{command.replace(' ', '_')}"


def _without_command(words: list[str]) -> int:
    if words[:1] in (["--version"], ["-V"]):
        from importlib.metadata import version

        print(f"tacit {version('tacit-ls')}")
    elif words[:1] in ([], ["--help"], ["-h"], ["help"]):
        print("Tacit shows what changes together in a codebase, and which small concerns run through it.\n")
        print("usage: tacit COMMAND [OPTIONS]\n")
        for name, summary in COMMANDS.items():
            print(f"  {name:17}{summary}")
        print("\n'tacit COMMAND --help' lists a command's options; 'tacit --version' prints the version.")
    else:
        raise TacitError(unknown("command", words[0], COMMANDS))
    return 0


def _is_closed_pipe(error: Exception, system: str = os.name) -> bool:
    """Windows calls it an invalid argument. So it does a bad path, but then it names that."""
    invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or (system == "nt" and invalid)


def _discard_output() -> None:
    """Python flushes standard output as it exits, and would fail a second time on a closed pipe or a full disk."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
