"""The one way in which identifiers are split into words."""

import re

WORD = r"(?:[A-ZÀ-Þ]+(?![^\W\d_A-ZÀ-Þ])|[A-ZÀ-Þ]?[^\W\d_A-ZÀ-Þ]+)"
_PART = re.compile(rf"{WORD}|\d+")


def split_identifier(identifier: str) -> list[str]:
    """Its words and numbers, as they are written: `parseXMLFile2` gives "parse", "XML", "File" and "2"."""
    return _PART.findall(identifier)
