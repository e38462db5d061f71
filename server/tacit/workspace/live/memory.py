"""Keeps the process from holding on to memory that it has freed."""

import sys

_MMAP_THRESHOLD, _TRIM_THRESHOLD = -3, -1


def map_large_blocks() -> None:
    """Otherwise glibc learns to carve even 32 MB arrays from its heaps, which then fragment and never shrink."""
    _call_glibc("mallopt", _MMAP_THRESHOLD, 1 << 20)
    _call_glibc("mallopt", _TRIM_THRESHOLD, 8 << 20)


def release_freed_memory() -> None:
    """glibc keeps each thread's freed memory for that thread, which after a first index is much of the process."""
    _call_glibc("malloc_trim", 0)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        if function := getattr(ctypes.CDLL(None), name, None):
            function(*arguments)
