"""Reads through the store: what it lacks is computed on two cores, and kept batch by batch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

from tacit.common.progress import Progress
from tacit.store import Store

_SMALLEST_SHARE = 64


def read_through(
    store: Store,
    kind: str,
    keys: Iterable[str],
    compute: Callable[[Sequence[str]], dict[str, bytes]],
    stage: str,
    progress: Progress,
    batch: int,
) -> dict[str, bytes]:
    """The value of each key that is stored or can be computed. An interrupted call loses one batch a core."""
    wanted = list(dict.fromkeys(keys))
    found = store.get(kind, wanted)
    missing = [key for key in wanted if key not in found]
    if not missing:
        return found
    size = max(min(batch, len(missing) // 2 + 1), _SMALLEST_SHARE)
    progress(stage, 0, len(missing))
    # Threads are enough: most of the work is git's.
    pool = ThreadPoolExecutor(2)
    try:
        starts = range(0, len(missing), size)
        for start, values in zip(starts, pool.map(compute, (missing[at : at + size] for at in starts)), strict=True):
            store.put(kind, values)
            found.update(values)
            progress(stage, min(start + size, len(missing)), len(missing))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return found
