"""One lens for a changed file's suggestions, and one for each function that carries a concern."""

from collections.abc import Iterator

from lsprotocol import types

from tacit.common import escape
from tacit.findings.records import Answer, Finding
from tacit.lsp import concern_views, wording
from tacit.lsp.documents import Document
from tacit.lsp.fixes import unfixed

_FINDINGS_IN_A_LENS = 3
_LEAST_CHANCE = 0.03
"""Anything less likely is listed only for someone who asks."""
_LONGEST_PATH = 28


def lenses(document: Document) -> list[types.CodeLens]:
    if not document.project.state.settings.lenses:
        return []
    return [
        types.CodeLens(range=document.text.content(row), command=command)
        for row, command in (*_suggestions(document), *concern_views.lenses(document))
    ]


def hints(document: Document, visible: types.Range) -> list[types.InlayHint]:
    """The lenses' titles at the ends of their lines, for editors that have no lenses."""
    return [
        types.InlayHint(position=lens.range.end, label=lens.command.title, padding_left=True)
        for lens in lenses(document)
        if lens.command and visible.start.line <= lens.range.start.line <= visible.end.line
    ]


def best_few(answer: Answer) -> list[Finding]:
    likely = [each for each in answer.findings if each.best.score >= _LEAST_CHANCE or not answer.calibrated]
    return likely[:_FINDINGS_IN_A_LENS]


def _suggestions(document: Document) -> Iterator[tuple[int, types.Command]]:
    answer = unfixed(document.project)
    if document.path in answer.changed and (findings := best_few(answer)):
        best = " · ".join(
            f"{wording.title(finding, _LONGEST_PATH)} ({wording.strength(answer, finding.best)})"
            for finding in findings
        )
        title = escape.editor_label(f"Also change? {best}")
        yield 0, types.Command(title=title, command="tacit.showSuggestions", arguments=[document.uri])
