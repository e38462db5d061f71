"""The server ends when its editor does, and leaves no process behind."""

import os
import threading
import time
from contextlib import suppress
from typing import NoReturn

from tacit.lsp.pages import remove_pages

PARENT_CHECK_SECONDS = 3


def end_with_editor(editor: int | None) -> None:
    """The end of input usually tells us, but not if another of the editor's children holds the pipe open."""

    def wait() -> None:
        import psutil

        # An editor outside our container has a number that means nothing here.
        try:
            process = psutil.Process(editor)
        except (psutil.Error, ValueError):
            return
        with suppress(psutil.NoSuchProcess):
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(PARENT_CHECK_SECONDS)
        end(1)

    if editor:
        threading.Thread(target=wait, name="editor", daemon=True).start()


def end(status: int) -> NoReturn:
    """At once: a thread may be deep in a long read, and the store is safe against a sudden end."""
    import psutil

    remove_pages()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(status)
