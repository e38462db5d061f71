"""Writes a user's file so that a crash or a full disk leaves the old one whole."""

import os
import shutil
from contextlib import suppress
from pathlib import Path


def replace_file(file: Path, data: bytes) -> None:
    """A link of that name is replaced, not followed."""
    draft = file.with_name(f".{file.name}.new")
    try:
        draft.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
