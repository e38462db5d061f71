"""Runs git through GitPython, so that it starts none of a repository's programs, locks nothing and fetches nothing."""

from __future__ import annotations

import os
import subprocess
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from tacit.common.errors import TacitError

_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    # Older versions ignore the variable above. With no protocol allowed they cannot fetch either.
    # Git would run an alias `remote-NAME` for the name given here, and no alias can hold an underscore.
    "GIT_ALLOW_PROTOCOL": "no_protocol",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_GLOB_PATHSPECS": "0",
    "GIT_ICASE_PATHSPECS": "0",
    "GIT_DIFF_OPTS": "",
    "GIT_FLUSH": "0",
}
_CONFIG = {
    # Before git 2.36 any value names a program, even "false".
    "core.fsmonitor": "",
    # Git knows this name on Windows too.
    "core.hooksPath": "/dev/null",
    "diff.orderFile": "/dev/null",
    "log.showSignature": "false",
}
_STOP_SIGNALS = (2, 9, 15)  # SIGINT, SIGKILL and SIGTERM. Windows has no name for the second.
_NO_GIT = "git is not installed, or not on PATH"


class GitFailed(TacitError):
    """Git ended with an error. The message is git's own."""


class Runner:
    def __init__(self, folder: Path, environment: Mapping[str, str] | None = None) -> None:
        if os.name == "nt":
            # So that a repository's git.exe is never run. GitPython sets and unsets it per call, which threads race on.
            os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
        try:
            import git
        except ImportError as error:
            raise TacitError(_NO_GIT) from error
        self._git = git.Git(folder)
        self._folder = folder
        self._launch_failure = git.GitCommandNotFound
        self._environment = {**_ENVIRONMENT, **(environment or {})}

    def output(self, *arguments: str, lines: Iterable[str] = (), config: Mapping[str, str] | None = None) -> bytes:
        with self.stream(*arguments, lines=lines, config=config) as stream:
            return stream.read()

    @contextmanager
    def stream(
        self, *arguments: str, lines: Iterable[str] = (), config: Mapping[str, str] | None = None
    ) -> Iterator[IO[bytes]]:
        """Git's output, to be read to its end, with `lines` as its input. Leaving by an exception ends git."""
        request = "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
        # Unlike -c, --config-env takes a key that holds "=", as a filter's name may.
        settings = {**_CONFIG, **(config or {})}
        options = [f"--config-env={key}=TACIT_GIT_{number}" for number, key in enumerate(settings)]
        values = {f"TACIT_GIT_{number}": value for number, value in enumerate(settings.values())}
        launch: Any = self._git.execute
        try:
            # Without -C, GitPython would run git in our own working directory once the folder is gone.
            handle = launch(
                [self._git.GIT_PYTHON_GIT_EXECUTABLE or "git", "-C", str(self._folder), *options, *arguments],
                istream=subprocess.PIPE,
                as_process=True,
                env={**self._environment, **values},
            )
        except self._launch_failure as error:
            raise TacitError(_NO_GIT) from error
        process = handle.proc
        errors: list[bytes] = []

        def feed() -> None:
            with suppress(OSError), process.stdin:
                process.stdin.write(request)

        def listen() -> None:
            errors.append(process.stderr.read())

        pumps = [threading.Thread(target=pump, daemon=True) for pump in (feed, listen)]
        for pump in pumps:
            pump.start()
        try:
            yield process.stdout
        except BaseException:
            process.kill()
            raise
        finally:
            process.stdout.close()
            process.wait()
            for pump in pumps:
                pump.join()
        if -process.returncode in _STOP_SIGNALS:
            # Not GitFailed, which callers take for a missing object and work around.
            raise TacitError(f"git {arguments[0]} was stopped by signal {-process.returncode}")
        if process.returncode:
            raise GitFailed(_cause(b"".join(errors)) or f"git {arguments[0]} ended with {process.returncode}")


def as_text(output: bytes) -> str:
    """Git's paths are UTF-8 on every system. `os.fsdecode` would raise on Windows for one that is not."""
    return output.decode(errors="surrogateescape")


def _cause(errors: bytes) -> str:
    if errors.startswith(b"unknown option: --config-env"):
        return "git 2.31 or newer is needed"
    lines = errors.decode(errors="replace").splitlines()
    fatal = [line.removeprefix("fatal: ") for line in lines if line.startswith("fatal: ")]
    # An "error:" line often names the object or file that the "fatal:" line leaves out.
    detail = [f" ({line.removeprefix('error: ')})" for line in lines if fatal and line.startswith("error: ")]
    return next((f"git: {line}{''.join(detail[:1])}" for line in fatal + lines), "")
