"""Hovers: on a definition's name, and on a word of a concern. Elsewhere there is none."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lsprotocol import types

from tacit.lsp import concern_views
from tacit.lsp.documents import Document
from tacit.lsp.editor import Editor
from tacit.lsp.markdown import Writer

if TYPE_CHECKING:
    from tacit.source.symbols import Symbol

CONCERNS_IN_A_HOVER = 3
USUAL_FOR_A_FILE = 0.4
"""A file's partners show on each of its definitions that has none of its own, so they must be strong."""


def hover(document: Document, position: types.Position, editor: Editor) -> types.Hover | None:
    writer = Writer(document.project, links=bool(editor.can("general.markdown")))
    text, row = document.text, position.line
    column = text.column(position)
    word = text.identifier_at(row, column)
    if word is None or not document.project.state.settings.hovers:
        return None
    symbol = next((s for s in text.symbols if s.line == row + 1 and s.column <= column < s.end_column), None)
    if symbol:
        sections, span = _definition(document, symbol, writer), (symbol.column, symbol.end_column)
    else:
        sections, span = _concern_word(document, row, word[0], writer), word.span()
    if not (markdown := "\n\n".join(sections)):
        return None
    draws_markdown = types.MarkupKind.Markdown in (editor.can("text_document.hover.content_format") or ())
    kind = types.MarkupKind.Markdown if draws_markdown else types.MarkupKind.PlainText
    contents = types.MarkupContent(kind=kind, value=markdown)
    return types.Hover(contents=contents, range=text.span(row, *span))


def _definition(document: Document, symbol: Symbol, writer: Writer) -> Iterator[str]:
    project = document.project
    couplings = project.live.partners(document.path, symbol.name)
    if couplings and couplings[0].first != document.path:
        yield writer.partners(f"This {symbol.kind}", couplings)
    elif usual := [each for each in couplings if each.together >= USUAL_FOR_A_FILE * each.first_total]:
        yield writer.partners("This file", usual)
    lines = [line for row in (symbol.line - 1, symbol.last_line - 1) if (line := document.concern_alignment.line(row))]
    snapshot = project.state.concerns
    if snapshot and lines and (concerns := snapshot.within(document.path, lines[0], lines[-1])):
        yield concern_views.summary(concerns[:CONCERNS_IN_A_HOVER])


def _concern_word(document: Document, row: int, word: str, writer: Writer) -> Iterator[str]:
    snapshot, line = document.project.state.concerns, document.concern_alignment.line(row)
    if snapshot and line and (concern := snapshot.named_by(document.path, line, word)):
        yield concern_views.explanation(writer, concern, snapshot.locations(concern.id), document.path)
