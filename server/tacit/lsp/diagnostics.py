"""An alerting finding is one diagnostic on its cause, and a faint mark on each of its places."""

import os
from collections import defaultdict

from lsprotocol import types

from tacit.common import escape
from tacit.findings.records import Answer, Finding, Suggestion
from tacit.lsp import wording
from tacit.lsp.project import Project

Link = tuple[types.Location, str]


def cause(project: Project, place: Suggestion) -> types.Location:
    """The first edited line that has text: a whole hunk of squiggles would be loud, and would grow as one types."""
    first, last = (project.row(place.source, line) for line in place.source_lines)
    if document := project.documents.get(place.source):
        written = (row for row in (*range(first, last + 1), first - 1) if row >= 0 and document.text.row(row).strip())
        first = next(written, first)
    return _line(project, place.source, first)


def location(project: Project, place: Suggestion) -> types.Location:
    """The word that its edit replaces, or else its line."""
    row, document, edit = project.row(place.path, place.line), project.documents.get(place.path), place.edit
    if document and edit and edit.remove == len(edit.insert) and 0 <= place.line - edit.line < edit.remove:
        word = wording.swapped_token(document.text.row(row), edit.insert[place.line - edit.line])
        if word:
            return types.Location(uri=document.uri, range=document.text.span(row, word[0], word[0] + len(word[1])))
    return _line(project, place.path, row)


def diagnostics(project: Project, answer: Answer) -> dict[str, list[types.Diagnostic]]:
    """By URI."""
    found = defaultdict(list)

    def add(at: types.Location, message: str, severity: types.DiagnosticSeverity, related: list[Link]) -> None:
        links = [types.DiagnosticRelatedInformation(location=to, message=escape.plain(text)) for to, text in related]
        found[at.uri].append(
            types.Diagnostic(
                range=at.range,
                message=escape.plain(message),
                severity=severity,
                source="tacit",
                related_information=links,
            )
        )

    for finding in filter(lambda finding: finding.alert, answer.findings):
        places = [(location(project, place), place) for place in finding.places]
        # A deleted file is never seen again, so its first place stands in for it.
        origin = cause(project, finding.best) if has_cause(project, finding) else places[0][0]
        related = [(at, (place.text or "").strip() or wording.target(place)) for at, place in places]
        add(origin, wording.message(answer, finding), types.DiagnosticSeverity.Information, related)
        for at, place in places:
            if at != origin:
                add(at, wording.mark(answer, place), types.DiagnosticSeverity.Hint, [(origin, "the cause")])
    return found


def has_cause(project: Project, finding: Finding) -> bool:
    return os.path.lexists(project.root / finding.best.source)


def gist(found: list[types.Diagnostic]) -> object:
    """What must differ for them to be sent again. Editors stretch a range themselves as its line is typed on."""
    return [
        (each.range.start, each.message, [(to.location.uri, to.location.range.start, to.message) for to in related])
        for each in found
        for related in [each.related_information or ()]
    ]


def _line(project: Project, path: str, row: int) -> types.Location:
    if document := project.documents.get(path):
        return types.Location(uri=document.uri, range=document.text.content(row))
    start, end = (types.Position(line=each, character=0) for each in (row, row + 1))
    return types.Location(uri=project.uri(path), range=types.Range(start=start, end=end))
