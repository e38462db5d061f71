"""Joins the symbol-level answer, which comes later, to the file-level one, which comes at once."""

from dataclasses import replace

from tacit.findings.records import Answer, Suggestion

CLEAR = 0.6
"""Given its file, how likely a symbol must be for the suggestion to name it."""
FAINTEST_IN_A_CHANGED_FILE = 0.1
MOST_IN_CHANGED_FILES = 3


class Refinement:
    """It outlives the answer that it was made for, so a suggestion does not lose its symbol at every save."""

    def __init__(self, files: Answer | None = None, symbols: Answer | None = None) -> None:
        self._clear: dict[str, tuple[Suggestion, float]] = {}
        self._in_changed_files: list[Suggestion] = []
        chances = {suggestion.path: suggestion.score for suggestion in files.suggestions} if files else {}
        for found in symbols.suggestions if symbols else ():
            if found.symbol and chances.get(found.path) and found.score >= CLEAR * chances[found.path]:
                self._clear.setdefault(found.path, (found, min(found.score / chances[found.path], 1)))
            elif found.symbol and symbols and found.path in symbols.changed:
                self._in_changed_files.append(found)

    def applied_to(self, files: Answer) -> Answer:
        if not files.calibrated:
            return files
        nearby = [
            found
            for found in self._in_changed_files[:MOST_IN_CHANGED_FILES]
            if found.score >= FAINTEST_IN_A_CHANGED_FILE and {found.path, found.source} <= set(files.changed)
        ]
        return replace(files, suggestions=(*map(self._sharpened, files.suggestions), *nearby))

    def _sharpened(self, whole: Suggestion) -> Suggestion:
        """A percentage is of what the suggestion names, so only a symbol with a probability of its own is named."""
        if whole.path not in self._clear:
            return replace(whole, symbol=None)
        found, share = self._clear[whole.path]
        own = [each for each in found.evidence if not any(each.text.endswith(known.text) for known in whole.evidence)]
        evidence = whole.evidence + tuple(replace(each, text=f"{found.symbol} {each.text}") for each in own)
        return replace(whole, symbol=found.symbol, line=found.line, score=whole.score * share, evidence=evidence)
