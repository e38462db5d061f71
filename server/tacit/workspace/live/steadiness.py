"""From the ranker's latest answer to the one on show, which must not flicker as someone types."""

from dataclasses import replace

from tacit.ranking.suggestion import Answer, Suggestion

FAINTEST = 0.03
"""A probability too small to be worth a place on the screen."""
WOBBLE = 0.05
"""A probability that moves by less than this is shown as it was."""


class Steadiness:
    def __init__(self) -> None:
        self._shown: dict[str, Suggestion] = {}
        self._dismissed: dict[str, str] = {}

    def dismiss(self, suggestion: Suggestion) -> None:
        """Until the edit that led to it is committed or undone."""
        self._dismissed[suggestion.path] = suggestion.source

    def forget_shown(self) -> None:
        """For when the history or the settings change, and so the next answer is no mere wobble."""
        self._shown = {}

    def present(self, answer: Answer) -> Answer:
        self._dismissed = {path: source for path, source in self._dismissed.items() if source in answer.changed}
        suggestions = [suggestion for suggestion in answer.suggestions if suggestion.path not in self._dismissed]
        notes = answer.notes
        if dismissed := len(answer.suggestions) - len(suggestions):
            notes += (f"{dismissed} dismissed for this change",)
        if answer.calibrated:
            steady = [self._steady(suggestion) for suggestion in suggestions]
            suggestions = sorted((s for s in steady if s.alert or s.score >= FAINTEST), key=lambda s: -s.score)
        self._shown = {suggestion.path: suggestion for suggestion in suggestions}
        if not suggestions and not notes:
            notes = ("nothing in the history points to another file",)
        return replace(answer, suggestions=tuple(suggestions), notes=notes)

    def _steady(self, suggestion: Suggestion) -> Suggestion:
        before = self._shown.get(suggestion.path)
        if before is None or abs(before.score - suggestion.score) >= WOBBLE:
            return suggestion
        # An alert may arrive on a wobble, but does not leave on one, so it cannot blink.
        if suggestion.alert and not before.alert:
            return suggestion
        return replace(suggestion, score=before.score, alert=before.alert)
