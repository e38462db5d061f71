"""The short phrases that diagnostics, lenses, actions and hovers share. Callers escape what these return."""

from tacit.findings.records import Answer, Suggestion

LONGEST_PATH = 40


def short_path(path: str, longest: int = LONGEST_PATH) -> str:
    parts = path.split("/")
    while len(parts) > 1 and len("/".join(parts)) > longest:
        del parts[0]
    return "/".join(parts)


def target(suggestion: Suggestion, quote: str = "") -> str:
    path = short_path(suggestion.path)
    return f"{quote}{suggestion.symbol}{quote} in {path}" if suggestion.symbol else path


def brief(answer: Answer, suggestion: Suggestion, longest: int = LONGEST_PATH) -> str:
    """The file, unless that has changed already and the suggestion is another symbol of it."""
    if suggestion.symbol and suggestion.path in answer.changed:
        return suggestion.symbol
    return short_path(suggestion.path, longest)


def strength(answer: Answer, suggestion: Suggestion) -> str:
    return f"{suggestion.score:.0%}" if answer.calibrated else f"score {suggestion.score:.2g}"


def sentence(note: str) -> str:
    # A note may start with a path, whose case is not ours to change.
    first, space, rest = note.rstrip(".").partition(" ")
    return f"{first.capitalize() if first.isalpha() and first.islower() else first}{space}{rest}."
