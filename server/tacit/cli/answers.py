"""An answer as people, scripts, GitHub Actions and pull request comments read it."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

from tacit.cli.output import print_json, print_line
from tacit.common import escape
from tacit.findings.records import Answer, Suggestion

_COMMITS_IN_A_COMMENT = 2
_LEAST_PROBABILITY = 0.01


def _score(answer: Answer, suggestion: Suggestion) -> str:
    return f"{suggestion.score:.0%}" if answer.calibrated else f"{suggestion.score:.3g}"


def _groups(answer: Answer) -> tuple[list[Suggestion], list[Suggestion]]:
    """The alerts, and what else is worth a person's glance."""
    shown = [one for one in answer.suggestions if one.score >= _LEAST_PROBABILITY or not answer.calibrated]
    return [one for one in shown if one.alert], [one for one in shown if not one.alert]


def _as_text(answer: Answer) -> None:
    alerts, others = _groups(answer)
    width = max((len(_score(answer, suggestion)) for suggestion in answer.suggestions), default=0)
    weaker = "Less likely:" if alerts else "Nothing stands out. The closest:" if answer.calibrated else "Best first:"
    for heading, suggestions, style in (("You may also need to change:", alerts, "bold yellow"), (weaker, others, "")):
        if suggestions:
            print_line((heading, "bold"))
        for suggestion in suggestions:
            place = suggestion.path if suggestion.line <= 1 else f"{suggestion.path}:{suggestion.line}"
            symbol = f"  {suggestion.symbol}" if suggestion.symbol else ""
            print_line((f"  {_score(answer, suggestion):>{width}}  ", style), (place, "cyan"), symbol)
            print_line((f"{'':{width + 4}}{suggestion.reason}", "dim"))
    if not (alerts or others or answer.notes):
        print_line(f"No other file has even a {_LEAST_PROBABILITY:.0%} chance of needing a change.")


def _as_json(answer: Answer) -> None:
    print_json(asdict(answer))


def _as_annotations(answer: Answer) -> None:
    for suggestion in _groups(answer)[0]:
        first, last = suggestion.source_lines
        target = f"{suggestion.symbol} in {suggestion.path}" if suggestion.symbol else suggestion.path
        message = f"You may also need to change {target} ({_score(answer, suggestion)}): {suggestion.reason}"
        place = f"file={escape.github_property(suggestion.source)},line={first},endLine={last}"
        print(f"::notice {place},title=Tacit::{escape.github_message(message)}")


def _as_markdown(answer: Answer) -> None:
    alerts, others = _groups(answer)
    print("### You may also need to change\n" if alerts else "Tacit found no likely omission.")
    _print_items(answer, alerts)
    if others:
        print(f"\n<details><summary>{len(others)} less likely</summary>\n")
        _print_items(answer, others)
        print("\n</details>")
    for note in answer.notes:
        print(f"\n{escape.markdown(note)}")


def _print_items(answer: Answer, suggestions: Sequence[Suggestion]) -> None:
    for suggestion in suggestions:
        target = " in ".join(escape.markdown_code(name) for name in (suggestion.symbol, suggestion.path) if name)
        lines = [f"- **{_score(answer, suggestion)}** {target}: {escape.markdown(suggestion.reason)}"]
        commits = {commit.sha: commit for evidence in suggestion.evidence for commit in evidence.commits}
        # In a code span, GitHub makes no mention of a subject's @name, and no reference of its #123.
        lines += [
            f"  - {commit.sha[:10]} {escape.markdown_code(commit.subject)}"
            for commit in list(commits.values())[:_COMMITS_IN_A_COMMENT]
        ]
        print("\n".join(map(escape.terminal, lines)))


FORMATS: dict[str, Callable[[Answer], None]] = {
    "text": _as_text,
    "json": _as_json,
    "github": _as_annotations,
    "markdown": _as_markdown,
}
