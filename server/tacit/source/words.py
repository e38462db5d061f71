"""The terms of a piece of text: its words, and its identifiers kept whole.

`store.validateChecksum(` gives the words "store", "validate" and "checksum" and the name "@validateChecksum(".
"""

import re
from functools import lru_cache

NAME = "@"
"""Marks a whole identifier. One that is called also ends in "("."""
MOST_TERMS = 32
"""Of one statement. What runs longer is a table or a text."""

_CHAIN = re.compile(r"(?<![\w\\%])[^\W\d]\w{0,79}(?:(?:\??\.|->|::)[^\W\d]\w{0,79}){0,8}(?:!? ?\()?")
_LINK = re.compile(r"(\??\.|->|::)")
_LETTERS = re.compile(r"[^\W\d_]+")
_PART = re.compile(r"[A-ZÀ-Þ]+(?![^\W\d_A-ZÀ-Þ])|[A-ZÀ-Þ]?[^\W\d_A-ZÀ-Þ]+|\d+")
_ENDING = re.compile(r"(?<=\w{3})(?:ications?|ations?|ions?|iers?|ied|ies|ings?|[eo]rs?|ed|es|(?<!s)s|e|y)$")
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
_RECEIVERS = frozenset(("self", "this", "cls", "Self", "super"))


@lru_cache(maxsize=1 << 13)
def code_terms(text: str, keywords: frozenset[str] = frozenset()) -> tuple[str, ...]:
    """Each term once, in order of appearance."""
    terms = [term for chain in _CHAIN.findall(text) for term in _chain_terms(chain, keywords)]
    return tuple(dict.fromkeys(terms))[:MOST_TERMS]


def prose_terms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word for run in _LETTERS.findall(text) for word in words_of(run)))[:MOST_TERMS]


@lru_cache(maxsize=1 << 15)
def words_of(identifier: str) -> tuple[str, ...]:
    """`XMLDOMInput` gives "xmldom" and "input"."""
    return tuple(word for word in _parts(identifier) if len(word) >= 3 and word not in _STOP_WORDS)


def stem(word: str) -> str:
    """What "evict", "evictor" and "evictions" have in common."""
    return _ENDING.sub("", word)


def spelling(term: str) -> str:
    """A term as a programmer would write it."""
    return term.removeprefix(NAME).removesuffix("(")


def split_identifier(identifier: str) -> list[str]:
    """Its words and numbers, as they are written: `parseXMLFile2` gives "parse", "XML", "File" and "2"."""
    return _PART.findall(identifier)


def _parts(identifier: str) -> list[str]:
    return [part.lower() for part in split_identifier(identifier) if not part.isdigit()]


@lru_cache(maxsize=1 << 15)
def _chain_terms(chain: str, keywords: frozenset[str]) -> tuple[str, ...]:
    written = chain.rstrip("!( ")
    pieces = _LINK.split(written)
    if len(pieces) == 1 and written in keywords:
        return ()
    terms: list[str] = []
    for at in range(0, len(pieces), 2):
        name = pieces[at]
        words = words_of(name)
        terms += words
        call = chain[len(written) :].replace(" ", "") if at == len(pieces) - 1 else ""
        if words and (len(_parts(name)) > 1 or name.startswith("__")):
            terms.append(NAME + name + call)
        elif words and at and len(pieces[at - 2]) > 2 and pieces[at - 2] not in _RECEIVERS:
            # One plain word says little alone: `server.dirty`, `warnings.warn`.
            terms.append(NAME + "".join(pieces[at - 2 : at + 1]) + call)
        elif words and call:
            terms.append(NAME + name + call)
    return tuple(terms)
