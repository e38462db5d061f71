"""Numbers for terms."""

from collections.abc import Iterable

import numpy as np

from tacit.common.arrays import Flags
from tacit.source.words import NAME, stem


class Lexicon:
    """It only grows, so a number stays right, and other threads may read it meanwhile."""

    def __init__(self, terms: Iterable[str] = ()) -> None:
        self.terms: list[str] = []
        self.by_stem: dict[str, list[int]] = {}
        self._numbers: dict[str, int] = {}
        self._is_name = bytearray()
        self.numbers(terms)

    def numbers(self, terms: Iterable[str]) -> list[int]:
        known = self._numbers
        return [known[term] if term in known else self._add(term) for term in terms]

    def known(self, terms: Iterable[str]) -> list[int]:
        return [self._numbers[term] for term in terms if term in self._numbers]

    def is_name(self) -> Flags:
        """For each term, whether it is a whole identifier and not a word."""
        return np.frombuffer(bytes(self._is_name), np.bool_)

    def _add(self, term: str) -> int:
        number = len(self.terms)
        self.terms.append(term)
        self._is_name.append(term.startswith(NAME))
        if not term.startswith(NAME):
            self.by_stem.setdefault(stem(term), []).append(number)
        self._numbers[term] = number
        return number
