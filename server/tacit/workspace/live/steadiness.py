"""From the ranker's latest answer to the one on show, which must not flicker as someone types."""

from dataclasses import replace

from tacit.findings.records import Answer, Suggestion

FAINTEST = 0.03
"""A probability too small to be worth a place on the screen."""
WOBBLE = 0.05
"""A probability that moves by less than this is shown as it was."""

Target = tuple[str, str | None]


def _target(answer: Answer, suggestion: Suggestion) -> Target:
    """A file is suggested once, whichever symbol is named. Of a changed file, several symbols may be."""
    return suggestion.path, suggestion.symbol if suggestion.path in answer.changed else None


class Steadiness:
    def __init__(self) -> None:
        self._changed: tuple[str, ...] = ()
        self._shown: dict[Target, Suggestion] = {}
        self._dismissed: dict[Target, str] = {}

    def dismiss(self, answer: Answer, suggestion: Suggestion) -> None:
        """Until the edit that led to it is committed or undone."""
        self._dismissed[_target(answer, suggestion)] = suggestion.source

    def forget_shown(self) -> None:
        """For when the history or the settings change, and so the next answer is no mere wobble."""
        self._shown = {}

    def present(self, answer: Answer) -> Answer:
        if answer.changed != self._changed:
            self._changed, self._shown = answer.changed, {}
        self._dismissed = {target: source for target, source in self._dismissed.items() if source in answer.changed}
        suggestions = [each for each in answer.suggestions if _target(answer, each) not in self._dismissed]
        notes = answer.notes
        if dismissed := len(answer.suggestions) - len(suggestions):
            notes += (f"{dismissed} dismissed for this change",)
        if answer.calibrated:
            steady = [_steady(self._shown.get(_target(answer, each)), each) for each in suggestions]
            suggestions = sorted((s for s in steady if s.alert or s.score >= FAINTEST), key=lambda s: -s.score)
        self._shown = {_target(answer, suggestion): suggestion for suggestion in suggestions}
        if not suggestions and not notes:
            notes = ("nothing in the history points to another file",)
        return replace(answer, suggestions=tuple(suggestions), notes=notes)


def _steady(before: Suggestion | None, now: Suggestion) -> Suggestion:
    """An alert may arrive on a wobble, but does not leave on one, so it cannot blink."""
    if before is None or abs(before.score - now.score) >= WOBBLE or (now.alert and not before.alert):
        return now
    return replace(now, score=before.score, alert=before.alert)
