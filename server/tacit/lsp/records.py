"""Answers as JSON, for clients that draw views of their own. All text in them is one printable line."""

from collections.abc import Sequence
from typing import Any

from tacit.common import escape
from tacit.common.wording import day
from tacit.findings.records import Answer, Evidence, Suggestion
from tacit.lsp import wording
from tacit.lsp.project import Project

Record = dict[str, Any]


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
