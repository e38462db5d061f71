"""Messages for a name that is not one of the valid ones."""

from collections.abc import Iterable


def unknown(kind: str, name: str, valid: Iterable[str]) -> str:
    """As in: unknown measure 'confidance'; did you mean 'confidence'?"""
    from difflib import get_close_matches

    names = list(valid)
    nearest = get_close_matches(name.lower(), names, n=1, cutoff=0.6 if len(names) <= 4 else 0)
    advice = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"
    return f"unknown {kind} {name!r}; {advice}"
