"""One query's lines and files, with the judge's probabilities."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from tacit.findings.causes import is_cosmetic
from tacit.findings.judge import Judge
from tacit.findings.partners import Describe
from tacit.findings.places import OFFER, Places
from tacit.findings.records import Edit, Suggestion
from tacit.findings.search import NEAR, Claim, Read
from tacit.ranking.forest import logistic
from tacit.ranking.query import Query
from tacit.ranking.signals.gather import Signals

LEAST = 0.01
"""What is less likely is not listed."""
_UNFAILING = 0.7
"""The least for a partner that has never been left out. Such rules are too rare for the judge to learn."""
_CLAIM_WORTH = {"leftover": 1.0, "twin": 1.0, "sibling": 0.15}
_WEAKEST_CLAIM = 0.12
"""A weaker one is not why its line stands out."""
_LIKELY_EDIT = 0.2
"""An edit is offered from this chance that it is exact, if its line needs one."""
_SURE_EDIT = 0.4
"""The same for an alert, whose edit goes into a patch. Here the chance that the line is right counts too."""


class Judged:
    """Reasons from history and edits are dear, so places come without them, and `explained` adds them."""

    def __init__(self, query: Query, read: Read, judge: Judge, describe: Describe) -> None:
        files = Signals(query)
        self._places = Places(files, judge.file_order.odds(files.names, files.matrix), read)
        self._judge, self._describe = judge, describe
        self._cosmetic = all(map(is_cosmetic, query.edits))
        file_chances, self._line_chances = judge.probabilities(self._places)
        unfailing_files, unfailing_functions = self._places.partners.unfailing()
        file_chances = np.maximum(file_chances, _UNFAILING * np.isin(files.candidates, unfailing_files))
        function = self._places.search.function[self._places.lines]
        for number in np.intersect1d(function, np.flatnonzero(unfailing_functions)):
            best = np.where(function == number, self._line_chances, -1).argmax()
            self._line_chances[best] = max(self._line_chances[best], _UNFAILING)
        chances = zip(self._places.file_rows, file_chances.round(6).tolist(), strict=True)
        self.files = {} if self._cosmetic else dict(sorted(chances, key=lambda each: -each[1]))
        """The probability of each candidate outside the change, best first."""
        self._chances: dict[tuple[str, int], float] = {}

    def lines(self) -> Iterator[Suggestion]:
        """Best first. Of neighbouring lines the best stands for all, unless each is a place of one finding."""
        search = self._places.search
        shown: list[tuple[int, str]] = []
        for at in np.argsort(-self._line_chances, kind="stable").tolist():
            line, score = int(self._places.lines[at]), round(float(self._line_chances[at]), 6)
            if score < LEAST:
                break
            claim, (path, text, row) = self._claim(line), search.at(line)
            subject = claim.subject if claim and claim.kind != "sibling" else ""
            beside = {key for other, key in shown if abs(other - line) <= 2 * NEAR and search.at(other)[0] == path}
            if (not beside or (subject and beside == {subject})) and (claim or not self._cosmetic):
                shown.append((line, subject))
                head = text.head_tokens[text.heads[0].searchsorted(row, "right") - 1, 0]
                found = replace(whole_file(path, score), line=row + 1, text=text.lines[row], scope="line")
                found = claim.suggestion(score) if claim else replace(found, key=f"{found.key} {head} {found.text}")
                self._chances.setdefault((path, found.line), score)
                yield replace(found, edit=None)

    def explained(self, one: Suggestion) -> Suggestion:
        """Leaves alone what the judge did not find."""
        search, chance = self._places.search, self._chances.get((one.path, one.line))
        line = search.start_of[one.path] + one.line - 1 if chance and one.text is not None else None
        if one.reason:
            return one if line is None or not chance or one.edit else replace(one, edit=self._edit(line, one, chance))
        reasons = self._places.partners.reasons(one.path, line, self._describe)
        evidence, cause = tuple(reason.evidence for reason in reasons), reasons[0].cause
        return replace(one, reason=evidence[0].text, evidence=evidence, source=cause.path, source_lines=cause.lines)

    def _claim(self, line: int) -> Claim | None:
        """The one that best explains why a line stands out: its own, or that of a line just beside it."""
        path = self._places.search.at(line)[0]
        weighed = [
            (claim.strength * _CLAIM_WORTH[claim.kind] * (0.3 if step else 1), claim)
            for step in (0, -1, 1)
            for claim in self._places.claims(line + step)
            if claim.path == path and (claim.kind == "twin" or not self._cosmetic)
        ]
        weight, claim = max(weighed, key=lambda each: each[0], default=(0, None))
        return claim if weight >= _WEAKEST_CLAIM else None

    def _edit(self, line: int, one: Suggestion, chance: float) -> Edit | None:
        places = self._places
        offer = places.offer(line) if one.kind in _CLAIM_WORTH else None
        if offer is None:
            return None
        signals = np.append(places.matrix[places.lines.searchsorted(line)], offer.signals)[None]
        exact = logistic(self._judge.edit_chance.odds([*places.names, *OFFER], signals))[0]
        # The chance of a line allows for changes that are complete, whose authors will not take the edit anyway.
        return offer.edit if (exact * chance**0.5 >= _SURE_EDIT if one.alert else exact >= _LIKELY_EDIT) else None


def whole_file(path: str, score: float) -> Suggestion:
    """A partner that has no reason yet."""
    return Suggestion(path, None, 1, score, False, "", (), path, (1, 1), key=f"partner {path}")
