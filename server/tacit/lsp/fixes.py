"""Findings' edits as LSP text edits. Each is checked against its file at the moment that the user chooses it."""

import asyncio
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from lsprotocol import types
from pygls.workspace import PositionCodec

from tacit.common.errors import TacitError
from tacit.common.wording import counted
from tacit.findings.records import Answer, Edit
from tacit.lsp.editor import Editor
from tacit.lsp.project import Project
from tacit.lsp.text import Alignment, Text
from tacit.source.text import decode, is_text, read_inside

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")
_applying = asyncio.Lock()


@dataclass(frozen=True)
class FileEdits:
    edits: Sequence[Edit]
    """One for each place, so that an edit which covers several is there several times."""
    basis: list[str] | None = None
    """The lines that they were made for, if not those on disk."""


@dataclass(frozen=True)
class FileFix:
    places: int = 0
    text_edits: Sequence[types.TextEdit] = ()
    inverse: FileEdits = FileEdits(())
    obstacle: str | None = None
    """Why some of its edits cannot be made. It reads on from the file's name."""


def unfixed(project: Project, answer: Answer | None = None) -> Answer:
    """An answer is about saved files. This one lacks the places whose edit a buffer has already."""
    answer = answer or project.state.answer
    paths = {place.path for place in answer.suggestions if place.edit} & project.documents.keys()
    buffers = {path: (project.documents[path].alignment, project.documents[path].text.rows) for path in paths}
    left = tuple(
        place
        for place in answer.suggestions
        if not (place.edit and place.path in buffers and _is_made(place.edit, *buffers[place.path]))
    )
    if len(left) == len(answer.suggestions):
        return answer
    return replace(answer, suggestions=left, notes=answer.notes if left else ("the edits are made, but not saved",))


async def apply(editor: Editor, project: Project, label: str, files: Mapping[str, FileEdits]) -> dict[str, FileFix]:
    """One WorkspaceEdit, of those edits whose text is still as they expect it."""
    # After a double click, the second would be checked against files that the first is about to change.
    if _applying.locked():
        raise TacitError("nothing was edited: another edit is still being made")
    async with _applying:
        return await _apply(editor, project, label, files)


async def _apply(editor: Editor, project: Project, label: str, files: Mapping[str, FileEdits]) -> dict[str, FileFix]:
    on_disk = await asyncio.to_thread(lambda: {path: read_inside(project.root, path) for path in files})
    fixes, changes, codec = {}, [], editor.server.workspace.position_codec
    for path, wanted in files.items():
        document = project.documents.get(path)
        fixes[path] = fix_file(wanted, on_disk[path], document.text.source if document else None, codec)
        if fixes[path].places:
            version = document.version if document else None
            identifier = types.OptionalVersionedTextDocumentIdentifier(uri=project.uri(path), version=version)
            changes.append((identifier, fixes[path].text_edits))
    if not changes:
        raise TacitError(f"nothing was edited: {obstacles(fixes) or 'it is done already'}")
    if editor.can("workspace.workspace_edit.document_changes"):
        whole = types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(*change) for change in changes])
    else:
        whole = types.WorkspaceEdit(changes={identifier.uri: edits for identifier, edits in changes})
    # VS Code then saves the files as it does after a rename, if the user's settings say so.
    metadata = types.WorkspaceEditMetadata(is_refactoring=True)
    request = types.ApplyWorkspaceEditParams(edit=whole, label=label, metadata=metadata)
    reply = await editor.server.workspace_apply_edit_async(request)
    if not reply.applied:
        raise TacitError(f"nothing was edited: {reply.failure_reason or 'a file changed meanwhile, or is read-only'}")
    return fixes


def obstacles(fixes: Mapping[str, FileFix]) -> str:
    found = [f"{path} {fix.obstacle}" for path, fix in fixes.items() if fix.obstacle]
    return "; ".join(found[:3]) + (f"; and {counted(len(found) - 3, 'more file')}" if found[3:] else "")


def fix_file(wanted: FileEdits, data: bytes | None, buffer: str | None, codec: PositionCodec) -> FileFix:
    """`data` is the file on disk, and `buffer` its text if the editor has it open. Saving it must do no harm."""
    if data is None or not is_text(data):
        return FileFix(obstacle="is gone, or is no longer text")
    saved = data.decode("utf-8-sig", "surrogateescape")
    is_utf8 = not re.search("[\udc80-\udcff]", saved)
    text = Text("", saved if buffer is None else buffer, codec)
    if re.search("\r(?!\n)", text.source):
        return FileFix(obstacle="has bare carriage returns, at which only some editors break a line")
    if not is_utf8 and (buffer is None or "\ufffd" in buffer):
        return FileFix(obstacle="is not UTF-8, so open it in its own encoding first")
    if buffer is None and 0 < saved.count("\r\n") < saved.count("\n"):
        return FileFix(obstacle="has mixed line endings, which an editor may rewrite, so open it first")
    basis = wanted.basis or decode(data).split("\n")
    alignment = Alignment(basis, text.rows)
    due = [edit for edit in wanted.edits if not _is_made(edit, alignment, text.rows)]
    moved = [found for edit in due if (found := _in_buffer(edit, basis, alignment, text.rows, is_utf8))]
    edits = _joined(moved)
    obstacle = "has changed since" if is_utf8 else "has changed since, or its encoding is in doubt"
    text_edits = [each for edit in edits for each in _text_edits(edit, text)]
    return FileFix(len(moved), text_edits, _inverse(edits, text.rows), obstacle if len(moved) < len(due) else None)


def _is_made(edit: Edit, alignment: Alignment, rows: list[str]) -> bool:
    if not edit.insert:
        return alignment.row(edit.line) is None
    above = alignment.row(edit.line - 1) if edit.line > 1 else -1
    row, size = alignment.nearest_row(edit.line), len(edit.insert)
    if not edit.remove:
        starts = {row - size, row if above is None else above + 1}
    elif tuple(rows[row : row + edit.remove]) == edit.expected[-edit.remove :]:
        # What it removes is still there, which fits only an edit that puts that back among new lines.
        starts = set(range(row + edit.remove - size, row + 1)) if size > edit.remove else set()
    else:
        # Where new lines adjoin changed ones, an alignment cannot tell which is which.
        starts = set(range(row - size, row + 2))
    return any(tuple(rows[start : start + size]) == edit.insert for start in starts if start >= 0)


def _in_buffer(edit: Edit, basis: list[str], alignment: Alignment, rows: list[str], is_utf8: bool) -> Edit | None:
    """The edit at the line to which typing has moved it, or None if its text has changed.

    Only the editor knows an encoding that is not UTF-8. So there only ASCII is compared, and the rest is the buffer's.
    """

    def same(these: Sequence[str], those: Sequence[str]) -> bool:
        first, second = ([line if is_utf8 else _NOT_ASCII.sub("?", line) for line in each] for each in (these, those))
        return first == second

    # What must be intact is the lines that go, or else the line that the new ones follow.
    line, old = (edit.line, edit.expected[-edit.remove :]) if edit.remove else (edit.line - 1, edit.expected)
    row = alignment.row(line) if line else 0
    if row is None or not same(basis[max(edit.line - 2, 0) : edit.line - 1 + edit.remove], edit.expected):
        return None
    found, insert = rows[row : row + len(old)], edit.insert
    if not same(found, old):
        return None
    if not is_utf8 and (unknown := _NOT_ASCII.findall("\n".join(insert))):
        if unknown != _NOT_ASCII.findall("\n".join(old)):
            return None
        known = iter(_NOT_ASCII.findall("\n".join(found)))
        insert = tuple(_NOT_ASCII.sub(lambda _: next(known), each) for each in insert)
    return replace(edit, line=row + len(old) - edit.remove + 1, insert=insert)


def _joined(edits: list[Edit]) -> list[Edit]:
    """In order, and neighbours as one, since they would share a line break."""
    joined: list[Edit] = []
    for edit in sorted(dict.fromkeys(edits), key=lambda edit: (edit.line, edit.remove)):
        if joined and (last := joined[-1]).line + last.remove == edit.line:
            joined[-1] = replace(last, remove=last.remove + edit.remove, insert=last.insert + edit.insert)
        else:
            joined.append(edit)
    return joined


def _inverse(edits: list[Edit], rows: list[str]) -> FileEdits:
    after: list[str] = []
    inverse, done = [], 0
    for edit in edits:
        after += rows[done : edit.line - 1]
        done = edit.line - 1 + edit.remove
        expected = (*after[-1:], *edit.insert)
        inverse.append(Edit(len(after) + 1, len(edit.insert), tuple(rows[edit.line - 1 : done]), expected))
        after += edit.insert
    return FileEdits(inverse, after + rows[done:])


def _text_edits(edit: Edit, text: Text) -> Iterator[types.TextEdit]:
    """They touch only the characters that differ, so line endings and a missing final newline stay."""
    row, end = edit.line - 1, edit.line - 1 + edit.remove
    if edit.remove == len(edit.insert):
        for at, new in enumerate(edit.insert, row):
            yield _difference(text, at, text.rows[at], new)
        return
    # Whole lines come and go with the line break before them, or at the top with the one after.
    before, after = (text.rows[row - 1 : row], []) if row else ([], text.rows[end : end + 1])
    old, new = ("\n".join([*before, *lines, *after]) for lines in (text.rows[row:end], edit.insert))
    yield _difference(text, row - len(before), old, new)


def _difference(text: Text, row: int, old: str, new: str) -> types.TextEdit:
    from rapidfuzz.distance import Postfix, Prefix

    def position(offset: int) -> types.Position:
        *above, last = old[:offset].split("\n")
        return text.span(row + len(above), 0, len(last)).end

    start = Prefix.similarity(old, new)
    kept = Postfix.similarity(old[start:], new[start:])
    written = new[start : len(new) - kept].replace("\n", "\r\n" if "\r\n" in text.source else "\n")
    return types.TextEdit(range=types.Range(start=position(start), end=position(len(old) - kept)), new_text=written)
