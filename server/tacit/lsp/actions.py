"""Code actions. They reach all that lenses do, with standard LSP alone."""

from collections.abc import Iterator

from lsprotocol import types

from tacit.common import escape
from tacit.findings.records import Suggestion
from tacit.lsp import concern_views, wording
from tacit.lsp.diagnostics import anchor, diagnostic
from tacit.lsp.documents import Document
from tacit.lsp.lenses import SUGGESTIONS_IN_A_LENS


def actions(document: Document, selection: types.Range, context: types.CodeActionContext) -> list[types.CodeAction]:
    """Only an alert lights the bulb as the cursor passes. The rest is for someone who opens the menu."""
    if context.only and not {types.CodeActionKind.QuickFix, ""} & set(context.only):
        return []
    rows = range(selection.start.line, selection.end.line + 1)
    answer = document.project.state.answer
    alerts = [each for each in answer.suggestions if each.alert and _is_on(document, each, rows)]
    found = [action for suggestion in alerts for action in _for_alert(document, suggestion)]
    if context.trigger_kind != types.CodeActionTriggerKind.Automatic:
        found += [
            *_for_changed_file(document, rows, alerts),
            *(_action(*each) for each in concern_views.actions(document, rows)),
        ]
    return found


def _action(title: str, command: str, *arguments: object) -> types.CodeAction:
    title = escape.editor_label(title)
    run = types.Command(title=title, command=command, arguments=list(arguments))
    return types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=run)


def _is_on(document: Document, suggestion: Suggestion, rows: range) -> bool:
    if suggestion.source != document.path:
        return False
    first, last = (document.project.row(document.path, line) for line in suggestion.source_lines)
    return min(first, anchor(document.project, suggestion).start.line) < rows.stop and rows.start <= last


def _go_to(document: Document, suggestion: Suggestion) -> types.CodeAction:
    project = document.project
    title = f"Go to {wording.target(suggestion)} ({wording.strength(project.state.answer, suggestion)})"
    return _action(title, "tacit.goTo", project.uri(suggestion.path), project.row(suggestion.path, suggestion.line))


def _for_alert(document: Document, suggestion: Suggestion) -> Iterator[types.CodeAction]:
    project = document.project
    pair = [
        document.uri,
        project.uri(suggestion.path),
        *([escape.plain(suggestion.symbol)] if suggestion.symbol else []),
    ]
    source, target = wording.short_path(suggestion.source), wording.brief(project.state.answer, suggestion)
    resolved = [diagnostic(project, project.state.answer, suggestion)]
    found = [
        _go_to(document, suggestion),
        _action(f"Why {target}?", "tacit.showWhy", *pair),
        _action(f"Dismiss {target} for this change", "tacit.dismiss", *pair),
    ]
    if suggestion.path != suggestion.source:
        found.append(_action(f"Never suggest {wording.short_path(suggestion.path)} with {source}", "tacit.mute", *pair))
    for action in found:
        action.diagnostics = resolved
        yield action


def _for_changed_file(document: Document, rows: range, offered: list[Suggestion]) -> Iterator[types.CodeAction]:
    answer = document.project.state.answer
    others = [suggestion for suggestion in answer.suggestions if suggestion not in offered]
    if others and document.path in answer.changed:
        for suggestion in answer.suggestions[:SUGGESTIONS_IN_A_LENS]:
            if suggestion in others and (0 in rows or _is_on(document, suggestion, rows)):
                yield _go_to(document, suggestion)
        yield _action(
            f"List what else may need to change ({len(answer.suggestions)})", "tacit.showSuggestions", document.uri
        )
