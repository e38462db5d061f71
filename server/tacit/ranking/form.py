"""The form of one file's diff as a few numbers, scaled so that a distance of 1 is a real difference."""

from __future__ import annotations

import re
from math import log1p

from tacit.ranking import tokens

DIMENSIONS = 7
_COMMENT = re.compile(rb"\n[ \t]*+(?://|/\*|\*|# |--)")


def form(removed: bytes, added: bytes, changed_names: int) -> tuple[float, ...]:
    """`changed_names` counts the names that are on one side only."""
    sizes = [side.count(b"\n") + bool(side) for side in (removed, added)]
    old, new = tokens.definitions(removed), tokens.definitions(added)
    comments = len(_COMMENT.findall(b"\n%b\n%b" % (removed, added))) / (sum(sizes) or 1)
    return (
        0.5 * log1p(sizes[0]),
        0.6 * log1p(sizes[1]),
        0.5 * log1p(changed_names),
        0.8 * bool(new - old),
        0.8 * bool(old - new),
        0.8 * bool(old & new),
        1.5 * comments,
    )
