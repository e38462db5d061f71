"""Numbers for terms."""

from collections.abc import Iterable


class Lexicon:
    """It only grows, so a number stays right."""

    def __init__(self, terms: Iterable[str] = ()) -> None:
        self.terms = list(terms)
        self._numbers = {term: number for number, term in enumerate(self.terms)}

    def numbers(self, terms: Iterable[str]) -> list[int]:
        known = self._numbers
        return [known[term] if term in known else self._add(term) for term in terms]

    def known(self, terms: Iterable[str]) -> list[int]:
        return [self._numbers[term] for term in terms if term in self._numbers]

    def _add(self, term: str) -> int:
        self._numbers[term] = len(self.terms)
        self.terms.append(term)
        return self._numbers[term]
