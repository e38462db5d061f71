"""Keeps a long-lived process from holding on to memory that it has freed."""

import gc
import sys


def release_freed_memory() -> None:
    """glibc keeps it for the thread that freed it, and after an index or a fit that is much of the process."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)


def release_cycles() -> None:
    """For when a folder is closed. The server seldom looks for cycles, and its jobs form them."""
    gc.collect()
    release_freed_memory()
