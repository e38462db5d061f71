"""What becomes of an object that a function makes, as far as its text tells."""

import re
from collections.abc import Sequence

_MAKES = re.compile(rb"[^(=]*?(?<![\w.>])(\w+)(?:, \w+)?(?:: [^=]+)? *:?=(?!=)")
_HANDS_ON = re.compile(rb"\s*return\b|[^(=]*(?:\.|->|\]|^\s*\*)\w* *=(?!=)")
_LEAVES = rb"(?:\breturn\b[^(]*|(?:\.|->|\]|^\s*\*)\w* *= *&?|\w: &?|^\s*(?:Ok\(|Some\()?)\b%b\b(?! *[.(=:\[-])"


def is_handed_on(rows: Sequence[bytes]) -> bool:
    """Whether what the first row makes is returned or stored, so that cleaning it up is for other code."""
    made = _MAKES.match(rows[0])
    later = (row for row in rows[1:] if made and made[1] in row and re.search(_LEAVES % made[1], row))
    return bool(_HANDS_ON.match(rows[0])) or any(later)
