"""Code actions. They reach all that lenses and the clients' own commands do, with standard LSP alone."""

from collections import Counter
from collections.abc import Iterator

from lsprotocol import types

from tacit.common import escape
from tacit.findings.records import Answer, Finding, Suggestion
from tacit.lsp import concern_views, decisions, wording
from tacit.lsp.diagnostics import cause
from tacit.lsp.documents import Document
from tacit.lsp.fixes import unfixed
from tacit.lsp.lenses import best_few

Offer = tuple[str, str, *tuple[object, ...]]
"""A title, a command and its arguments."""


def actions(document: Document, selection: types.Range, context: types.CodeActionContext) -> list[types.CodeAction]:
    """Only an alert lights the bulb as the cursor passes. The rest is for someone who opens the menu."""
    if context.only and not {types.CodeActionKind.QuickFix, ""} & set(context.only):
        return []
    rows = range(selection.start.line, selection.end.line + 1)
    asked = context.trigger_kind != types.CodeActionTriggerKind.Automatic
    answer = unfixed(document.project)
    found: list[Offer] = []
    for finding in (each for each in answer.findings if asked or each.alert):
        here = next((place for place in finding.places if _is_on_place(document, place, rows)), None)
        if here or (finding.alert and _is_on_cause(document, finding.best, rows)):
            found += [*_fixes(document, finding, here), *_about(document, answer, finding, here)]
    if asked and not found:
        at_top = 0 in rows and document.path in answer.changed
        best = (each.best for each in best_few(answer) if at_top or _is_on_cause(document, each.best, rows))
        found += [_go_to(document, answer, place) for place in best]
    if asked:
        found += [*_for_the_change(document, answer, rows), *concern_views.actions(document, rows)]
        found += _undos(document, rows)
    return [_action(*offer) for offer in found]


def _action(title: str, command: str, *arguments: object) -> types.CodeAction:
    title = escape.editor_label(title)
    run = types.Command(title=title, command=command, arguments=list(arguments))
    preferred = command == "tacit.fix" or None
    return types.CodeAction(title=title, kind=types.CodeActionKind.QuickFix, command=run, is_preferred=preferred)


def _is_on_place(document: Document, place: Suggestion, rows: range) -> bool:
    return place.path == document.path and document.project.row(place.path, place.line) in rows


def _is_on_cause(document: Document, place: Suggestion, rows: range) -> bool:
    if place.source != document.path:
        return False
    first, last = (document.project.row(document.path, line) for line in place.source_lines)
    return min(first, cause(document.project, place).range.start.line) < rows.stop and rows.start <= last


def _fixes(document: Document, finding: Finding, here: Suggestion | None) -> Iterator[Offer]:
    """Commands, and not edits: a menu can stay open while a file changes, and a closed file has no version."""
    fix = "tacit.fix", document.uri, wording.finding_id(finding.best)
    titles = [(wording.edit_title(place.edit), place) for place in finding.places if place.edit]
    if here and here.edit:
        yield f"{wording.edit_title(here.edit)} here", *fix, here.line
    if len(titles) > 1:
        usual, count = Counter(title for title, _ in titles).most_common(1)[0]
        what = usual if count == len(titles) else f"{usual}, or the like," if count > 1 else "Make the edit"
        share = "all" if len(titles) == len(finding.places) else f"{len(titles):,} of"
        yield f"{what} in {share} {len(finding.places):,} places", *fix
    elif titles and titles[0][1] != here:
        yield f"{titles[0][0]} at {wording.position(titles[0][1])}", *fix


def _go_to(document: Document, answer: Answer, place: Suggestion) -> Offer:
    title = f"Go to {wording.target(place)} ({wording.strength(answer, place)})"
    return title, "tacit.goTo", document.project.uri(place.path), document.project.row(place.path, place.line)


def _about(document: Document, answer: Answer, finding: Finding, here: Suggestion | None) -> Iterator[Offer]:
    title, named = wording.title(finding), (document.uri, wording.finding_id(finding.best))
    if here is None:
        yield _go_to(document, answer, finding.best)
    yield f"Why {title}?", "tacit.showWhy", *named
    yield f"Dismiss {title}", "tacit.dismiss", *named
    place = here or finding.best
    if place.path != place.source and (here or all(each.path == place.path for each in finding.places)):
        pair = f"{wording.short_path(place.path)} with {wording.short_path(place.source)}"
        yield f"Never suggest {pair}", "tacit.mute", *named


def _for_the_change(document: Document, answer: Answer, rows: range) -> Iterator[Offer]:
    involved = {*answer.changed, *(place.path for place in document.project.state.answer.suggestions)}
    if answer.suggestions and document.path in involved:
        yield "Go to the next place to change", "tacit.showNextPlace", document.uri, rows.start
        yield "List what else may need to change", "tacit.showSuggestions", document.uri


def _undos(document: Document, rows: range) -> Iterator[Offer]:
    """The last decision anywhere in its files, and older ones on their first line."""
    last = decisions.recent(document.project)[:1]
    for undo in decisions.undoable(document.project).values():
        if document.path in undo.paths and (undo in last or 0 in rows):
            yield f"Undo: {undo.title}", "tacit.undo", document.uri, undo.title
