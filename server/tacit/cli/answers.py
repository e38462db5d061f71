"""An answer as people, scripts, GitHub Actions, pull request comments and `git apply` read it."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from tacit.cli.output import notice, print_json, print_line
from tacit.common import escape
from tacit.common.wording import counted
from tacit.findings.records import Answer, Edit, Finding, Suggestion
from tacit.source.text import read_inside

_COMMITS_IN_A_COMMENT = 2
_LEAST_PROBABILITY = 0.03
_MOST_PLACES = 40
_MOST_WEAK_PLACES = 3
_LONGEST_LINE = 110
_LONGEST_EDIT = 6


def _score(answer: Answer, finding: Finding) -> str:
    return f"{min(finding.best.score, 0.99):.0%}" if answer.calibrated else f"{finding.best.score:.3g}"


def _groups(answer: Answer) -> tuple[list[Finding], list[Finding]]:
    """The alerts, and what else is worth a person's glance."""
    shown = [one for one in answer.findings if one.best.score >= _LEAST_PROBABILITY or not answer.calibrated]
    return [one for one in shown if one.alert], [one for one in shown if not one.alert]


def _where(place: Suggestion) -> str:
    return place.path if place.text is None and place.line <= 1 else f"{place.path}:{place.line}"


def _places(finding: Finding) -> tuple[list[Suggestion], int]:
    """Those to show, with each file's together, and how many more there are."""
    shown = finding.places[: _MOST_PLACES if finding.alert else _MOST_WEAK_PLACES]
    paths = list(dict.fromkeys(place.path for place in shown))
    return sorted(shown, key=lambda place: (paths.index(place.path), place.line)), len(finding.places) - len(shown)


def _short(line: str) -> str:
    line = line.strip().expandtabs(1)
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"


def _as_text(answer: Answer, _: Path) -> None:
    alerts, others = _groups(answer)
    width = max((len(_score(answer, finding)) for finding in answer.findings), default=0)
    weaker = "Less likely:" if alerts else "Nothing stands out. The closest:" if answer.calibrated else "Best first:"
    for heading, findings, style in (("You may also need to change:", alerts, "bold yellow"), (weaker, others, "")):
        if findings:
            print_line((heading, "bold"))
        for finding in findings:
            _print_finding(finding, (f"  {_score(answer, finding):>{width}}  ", style))
    if any(place.edit for finding in alerts for place in finding.places):
        print_line(("`tacit suggest --format diff | git apply` makes the alerts' edits.", "dim"))
    if not (alerts or others or answer.notes):
        print_line(f"Nothing else has even a {_LEAST_PROBABILITY:.0%} chance of needing a change.")


def _print_finding(finding: Finding, score: tuple[str, str]) -> None:
    margin, (places, more) = " " * len(score[0]), _places(finding)
    is_partner = finding.best.kind == "partner"
    if not is_partner:
        print_line(score, finding.best.reason)
    shown: set[tuple[str, Edit]] = set()
    for place in places:
        print_line(
            score if is_partner else margin, (_where(place), "cyan"), f"  {place.symbol}" if place.symbol else ""
        )
        if is_partner:
            print_line((margin + place.reason, "dim"))
        if place.text and place.text.strip():
            print_line(f"{margin}    {_short(place.text)}")
        if place.edit and (place.path, place.edit) not in shown:
            shown.add((place.path, place.edit))
            _print_edit(place.edit, place.text, margin)
    if more:
        print_line((f"{margin}and {counted(more, 'more place')}", "dim"))


def _print_edit(edit: Edit, text: str | None, margin: str) -> None:
    gone = edit.expected[len(edit.expected) - edit.remove :]
    if gone == (text,) and edit.insert:
        lines = [("→", line, "green") for line in edit.insert]
    else:
        lines = [("-", line, "red") for line in gone if line not in edit.insert]
        lines += [("+", line, "green") for line in edit.insert if line not in gone]
    for mark, line, style in lines[: 2 * _LONGEST_EDIT]:
        print_line((f"{margin}  {mark} {_short(line)}", style))


def _as_json(answer: Answer, _: Path) -> None:
    print_json(asdict(answer))


def _as_annotations(answer: Answer, _: Path) -> None:
    for finding in _groups(answer)[0]:
        best, (places, more) = finding.best, _places(finding)
        targets = [f"{_where(one)} ({one.symbol})" if one.symbol else _where(one) for one in places]
        listed = ", ".join([*targets, *([f"and {more:,} more"] if more else [])])
        message = f"You may also need to change {listed} ({_score(answer, finding)}): {best.reason}"
        place = f"file={escape.github_property(best.source)},line={best.source_lines[0]},endLine={best.source_lines[1]}"
        print(f"::notice {place},title=Tacit::{escape.github_message(message)}")


def _as_markdown(answer: Answer, _: Path) -> None:
    alerts, others = _groups(answer)
    print("### You may also need to change\n" if alerts else "Tacit found no likely omission.")
    _print_items(answer, alerts)
    if others:
        print(f"\n<details><summary>{len(others)} less likely</summary>\n")
        _print_items(answer, others)
        print("\n</details>")
    for note in answer.notes:
        print(f"\n{escape.markdown_with_code(note)}")


def _print_items(answer: Answer, findings: Sequence[Finding]) -> None:
    for finding in findings:
        (places, more), reason = _places(finding), escape.markdown_with_code(finding.best.reason)
        targets = [" in ".join(map(escape.markdown_code, filter(None, (one.symbol, _where(one))))) for one in places]
        if finding.best.kind == "partner":
            lines = [f"- **{_score(answer, finding)}** {targets[0]}: {reason}"]
        else:
            lines = [f"- **{_score(answer, finding)}** {reason}"]
            lines += [
                f"  - {target}: {escape.markdown_code(_short(one.text or ''))}"
                for target, one in zip(targets, places, strict=True)
            ]
            lines += [f"  - and {counted(more, 'more place')}"] if more else []
        commits = {commit.sha: commit for evidence in finding.best.evidence for commit in evidence.commits}
        # In a code span, GitHub makes no mention of a subject's @name, and no reference of its #123.
        lines += [
            f"  - {each.sha[:10]} {escape.markdown_code(each.subject)}"
            for each in list(commits.values())[:_COMMITS_IN_A_COMMENT]
        ]
        print("\n".join(map(escape.terminal, lines)))


def _as_patch(answer: Answer, root: Path) -> None:
    """Only alerts, since a patch is applied whole."""
    from tacit.cli.patch import edited, patch

    edits: dict[str, list[Edit]] = {}
    for place in answer.suggestions:
        if place.alert and place.edit:
            edits.setdefault(place.path, []).append(place.edit)
    for path, some in sorted(edits.items()):
        before = read_inside(root, path) or b""
        after, unfit = edited(before, some)
        if sys.stdout.isatty():
            for line in patch(path, before, after).decode(errors="replace").splitlines():
                print_line(line.expandtabs(4))
        else:
            sys.stdout.buffer.write(patch(path, before, after))
        if unfit:
            notice(f"{counted(unfit, 'edit')} left out of {path}, whose saved text or encoding they do not fit")
    if by_hand := sum(place.alert and not place.edit for place in answer.suggestions):
        notice(f"no edit is known for {counted(by_hand, 'place')}; `tacit suggest` lists them")
    elif answer.suggestions and not edits:
        notice("nothing alerts, so the patch is empty")


FORMATS: dict[str, Callable[[Answer, Path], None]] = {
    "text": _as_text,
    "json": _as_json,
    "github": _as_annotations,
    "markdown": _as_markdown,
    "diff": _as_patch,
}
PUBLISHED = ("github", "markdown")
"""The formats that others will read."""
