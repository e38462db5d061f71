"""Alerts, as diagnostics on the edited lines."""

from collections import defaultdict

from lsprotocol import types

from tacit.common import escape
from tacit.findings.records import Answer, Suggestion
from tacit.lsp import wording
from tacit.lsp.project import Project


def anchor(project: Project, suggestion: Suggestion) -> types.Range:
    """The first edited line that has text: a whole hunk of squiggles would be loud, and would grow as one types."""
    first, last = (project.row(suggestion.source, line) for line in suggestion.source_lines)
    document = project.documents.get(suggestion.source)
    if document is None:
        return types.Range(
            start=types.Position(line=first, character=0), end=types.Position(line=first + 1, character=0)
        )
    written = (row for row in (*range(first, last + 1), first - 1) if row >= 0 and document.text.row(row).strip())
    return document.text.content(next(written, first))


def diagnostic(project: Project, answer: Answer, suggestion: Suggestion) -> types.Diagnostic:
    message = f"You may also need to change {wording.target(suggestion, '`')} ({wording.strength(answer, suggestion)})"
    reason = types.DiagnosticRelatedInformation(
        location=project.location(suggestion.path, suggestion.line), message=escape.plain(suggestion.reason)
    )
    return types.Diagnostic(
        range=anchor(project, suggestion),
        message=escape.plain(message),
        severity=types.DiagnosticSeverity.Information,
        source="tacit",
        related_information=[reason],
    )


def diagnostics(project: Project, answer: Answer) -> dict[str, list[types.Diagnostic]]:
    """By URI."""
    found = defaultdict(list)
    for suggestion in answer.suggestions:
        if suggestion.alert:
            found[project.uri(suggestion.source)].append(diagnostic(project, answer, suggestion))
    return found


def gist(found: list[types.Diagnostic]) -> object:
    """What must differ for them to be sent again. Editors stretch a range themselves as its line is typed on."""
    return [(each.range.start, each.message, each.related_information) for each in found]
