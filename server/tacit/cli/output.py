"""What subcommands print with. Results go to standard output, progress and notices to standard error."""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from tacit.common import escape
from tacit.common.errors import TacitError
from tacit.common.progress import Progress, silent

if TYPE_CHECKING:
    import rich.console
    import rich.progress

_SECONDS_BEFORE_A_BAR = 0.4


def notice(message: str) -> None:
    print(f"tacit: {escape.terminal(message)}", file=sys.stderr)


def describe(error: Exception) -> str:
    if isinstance(error, TacitError | OSError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"internal error: {error!r} (set TACIT_DEBUG=1 for a traceback)"


def print_json(value: object) -> None:
    """In ASCII, so that control characters and names that are not UTF-8 survive."""
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None, allow_nan=False).replace("##", "#\\u0023"))


def print_line(*pieces: str | tuple[str, str]) -> None:
    """Pieces of text, each with an optional style for terminals. Users' text needs no escaping here."""
    styled = [(piece, "") if isinstance(piece, str) else piece for piece in pieces]
    if sys.stdout.isatty():
        from rich.text import Text

        console().print(Text.assemble(*((escape.plain(text), style) for text, style in styled)), soft_wrap=True)
    else:
        print(escape.terminal("".join(text for text, _ in styled)))


def console() -> rich.console.Console:
    """For tables. Markup is off, so style with `rich.text.Text`, and pass users' text through `escape.terminal`."""
    from rich.console import Console

    width = None if sys.stdout.isatty() else 200
    return Console(markup=False, highlight=False, emoji=False, width=width)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shows on a terminal once the work has lasted long enough to notice, and leaves nothing behind."""
    if not sys.stderr.isatty():
        yield silent
        return
    started = time.monotonic()
    bar: rich.progress.Progress | None = None
    with ExitStack() as stack:

        def report(stage: str, done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                if time.monotonic() - started < _SECONDS_BEFORE_A_BAR:
                    return
                bar = stack.enter_context(_new_bar())
            bar.update(bar.task_ids[0], description=escape.terminal(stage), completed=done, total=total or None)

        yield report


def _new_bar() -> rich.progress.Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bar.add_task("", total=None)
    return bar
