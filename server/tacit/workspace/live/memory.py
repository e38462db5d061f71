"""Gives back what a long task has freed."""

import sys


def release_freed_memory() -> None:
    """glibc keeps each thread's freed memory for that thread, which after a first index is much of the process."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
            trim(0)
