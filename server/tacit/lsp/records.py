"""Answers as JSON, for clients that draw views of their own. All text in them is one printable line."""

from collections.abc import Sequence
from typing import Any

from tacit.common import escape
from tacit.common.wording import day
from tacit.concerns.records import Concern, Location
from tacit.findings.records import Answer, Evidence, Suggestion
from tacit.lsp import wording
from tacit.lsp.project import Project
from tacit.source.text import decode, read_inside

Record = dict[str, Any]
LONGEST_STATEMENT = 200


def report(project: Project, answer: Answer) -> Record:
    return {
        "root": project.uri(),
        "changed": len(answer.changed),
        "suggestions": [_suggestion(project, answer, suggestion) for suggestion in answer.suggestions],
        "notes": notes(answer.notes),
    }


def status(project: Project) -> Record:
    state = project.state
    optional = {"activity": state.activity and state.activity.stage, "problem": next(iter(state.problems), None)}
    told = {name: escape.editor_label(text) for name, text in optional.items() if text}
    return {**report(project, state.answer), **told, "base": state.base, "concernsVersion": state.concerns_version}


def notes(texts: Sequence[str]) -> list[str]:
    return [escape.plain(wording.sentence(text)) for text in texts]


def concern(project: Project, concern: Concern, first: Location) -> Record:
    return {
        "id": concern.id,
        "title": escape.plain(wording.concern_title(concern)),
        "words": [escape.plain(word) for word in concern.words],
        "spread": wording.spread(concern),
        "location": project.location(first.path, first.line),
    }


def statements(project: Project, places: Sequence[Location]) -> list[str]:
    """Reads files, so not on the thread that answers requests."""
    files = {path: decode(read_inside(project.root, path) or b"").split("\n") for path in {p.path for p in places}}
    texts = (" ".join(files[place.path][place.line - 1 : place.end_line]) for place in places)
    return [" ".join(text.split())[:LONGEST_STATEMENT] for text in texts]


def place(project: Project, place: Location, statement: str) -> Record:
    location = project.location(place.path, place.line, place.end_line)
    return {"path": escape.plain(place.path), "text": escape.plain(statement), "location": location}


def _suggestion(project: Project, answer: Answer, suggestion: Suggestion) -> Record:
    return {
        "path": escape.plain(suggestion.path),
        **({"symbol": escape.plain(suggestion.symbol)} if suggestion.symbol else {}),
        "location": project.location(suggestion.path, suggestion.line),
        "strength": wording.strength(answer, suggestion),
        "alert": suggestion.alert,
        "reason": escape.plain(suggestion.reason),
        "evidence": [_evidence(evidence) for evidence in suggestion.evidence],
    }


def _evidence(evidence: Evidence) -> Record:
    commits = [
        {
            "sha": each.sha,
            "subject": escape.plain(each.subject),
            "author": escape.plain(each.author),
            "day": day(each.time),
        }
        for each in evidence.commits
    ]
    return {"text": escape.plain(evidence.text), "commits": commits}
