"""The terms of a piece of text: its words, and the phrases of two words inside its identifiers.

`store.validateChecksum(` gives "store", "validate", "checksum" and "validate checksum".
"""

import re
from functools import lru_cache
from itertools import pairwise

from tacit.source.words import WORD

MOST_TERMS = 48
"""Of one statement. What runs longer is a table or a text."""

_IDENTIFIER = re.compile(r"(?<![\w\\%])[^\W\d]\w{0,79}")
_WORD = re.compile(rf"{WORD}\d*")
_ENDING = re.compile(r"(?<=\w{3})(?:ications?|ations?|ions?|iers?|ied|ies|ings?|[eo]rs?|ed|es|(?<!s)s|e|y)$")
_SHORT_SYLLABLE = re.compile(r"[^aeiou]+[aeiou][^aeiouwxy]")
_STOP_WORDS = frozenset(
    """
    about above after again against all already also although always and another any are aren because been before
    being below between both but can cannot could did didn does doesn doing don down during each either else even ever
    every few for from further had has have having her here hers him his how however into isn its itself just least
    less let like made make many may might more most much must need never nor not now off once one only onto other our
    ours out over own per rather same shall she should since some still such than that the their theirs them then there
    therefore these they this those though through thus too two under unless until upon use used uses using very via
    want was wasn way well were what when where whether which while who whom whose why will with within without won
    would yet you your yours
    self cls true false null nil none undefined void int char bool boolean long short float double byte
    """.split()  # noqa: SIM905
)


@lru_cache(maxsize=1 << 13)
def code_terms(text: str, keywords: frozenset[str] = frozenset()) -> tuple[str, ...]:
    """Each term once, in order of appearance."""
    terms = [term for name in _IDENTIFIER.findall(text) if name not in keywords for term in terms_of(name)]
    return tuple(dict.fromkeys(terms))[:MOST_TERMS]


@lru_cache(maxsize=1 << 12)
def prose_terms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for name in _IDENTIFIER.findall(text) for word in words_of(name)))[:MOST_TERMS]


@lru_cache(maxsize=1 << 15)
def terms_of(identifier: str) -> tuple[str, ...]:
    """A word keeps its digits, and counts without them too: `HTTP2Frame` gives "http2", "frame" and "http"."""
    parts = [part.lower() for part in _WORD.findall(identifier)]
    words = filter(_is_word, dict.fromkeys([*parts, *(part.rstrip("0123456789") for part in parts)]))
    return *words, *(" ".join(pair) for pair in pairwise(parts) if all(map(_is_word, pair)))


def words_of(identifier: str) -> list[str]:
    return [term for term in terms_of(identifier) if " " not in term]


@lru_cache(maxsize=1 << 15)
def stem(term: str) -> str:
    """What "evict", "evictor" and "evictions" have in common. "state" and "stats" stay apart."""
    if " " in term:
        return " ".join(map(stem, term.split()))
    root = _ENDING.sub("", term)
    if term != root and re.search(r"([bdgmnprt])\1$", root) and len(root) > 3:  # As in "logging".
        return root[:-1]
    return f"{root}e" if term not in (root, f"{root}s") and _SHORT_SYLLABLE.fullmatch(root) else root


def _is_word(part: str) -> bool:
    return (len(part) >= 3 or part[1:].isdigit()) and part not in _STOP_WORDS
