"""Aligns two versions of a file's lines, in bounded time."""

from collections.abc import Hashable, Sequence

from rapidfuzz.distance import Levenshtein, Postfix, Prefix

_MOST_WORK = 100_000_000
"""Aligning costs the length times the distance."""

Block = tuple[str, int, int, int, int]
""""equal", "replace", "delete" or "insert", and the half-open ranges of the old lines and of the new."""


def aligned_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Block]:
    """A long file that was written anew keeps only its common start and end."""
    most = _MOST_WORK // (len(old) + len(new) + 1)
    if max(len(old), len(new)) <= most or Levenshtein.distance(old, new, score_cutoff=most, score_hint=64) <= most:
        return Levenshtein.opcodes(old, new, score_hint=64).as_list()
    start = Prefix.similarity(old, new)
    same = Postfix.similarity(old[start:], new[start:])
    old_end, new_end = len(old) - same, len(new) - same
    blocks = [
        ("equal", 0, start, 0, start),
        ("delete", start, old_end, start, start),
        ("insert", old_end, old_end, start, new_end),
        ("equal", old_end, len(old), new_end, len(new)),
    ]
    return [block for block in blocks if block[1] < block[2] or block[3] < block[4]]
