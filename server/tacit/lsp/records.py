"""Answers as JSON, for clients that draw views of their own. All text in them is one printable line."""

from collections.abc import Sequence
from typing import Any

from tacit.common import escape
from tacit.common.wording import day
from tacit.findings.records import Answer, Evidence, Finding, Suggestion
from tacit.lsp import wording
from tacit.lsp.diagnostics import cause, has_cause, location
from tacit.lsp.fixes import unfixed
from tacit.lsp.project import Project

Record = dict[str, Any]
LONGEST_TEXT = 200


def report(project: Project, answer: Answer) -> Record:
    answer = unfixed(project, answer)
    findings = answer.findings
    return {
        "root": project.uri(),
        "changed": len(answer.changed),
        "findings": [_finding(project, answer, finding) for finding in findings],
        "suggestions": [place(project, answer, each) for finding in findings for each in finding.places],
        "notes": notes(answer.notes),
    }


def status(project: Project) -> Record:
    state = project.state
    optional = {"activity": state.activity and state.activity.stage, "problem": next(iter(state.problems), None)}
    told = {name: escape.editor_label(text) for name, text in optional.items() if text}
    return {**report(project, state.answer), **told, "base": state.base, "concernsVersion": state.concerns_version}


def notes(texts: Sequence[str]) -> list[str]:
    return [escape.plain(wording.sentence(text)) for text in texts]


def place(project: Project, answer: Answer, place: Suggestion) -> Record:
    optional = {
        "symbol": place.symbol,
        "text": place.text and place.text.strip()[:LONGEST_TEXT].expandtabs(1),
        "fix": place.edit and wording.edit_title(place.edit),
    }
    return {
        "finding": wording.finding_id(place),
        "path": escape.plain(place.path),
        "line": place.line,
        **{name: escape.plain(text) for name, text in optional.items() if text},
        "location": location(project, place),
        "strength": wording.strength(answer, place),
        "alert": place.alert,
        "reason": escape.plain(wording.reason(place)),
        "evidence": [_evidence(evidence) for evidence in place.evidence],
    }


def _finding(project: Project, answer: Answer, finding: Finding) -> Record:
    best = finding.best
    return {
        "id": wording.finding_id(best),
        "kind": best.kind,
        "title": escape.plain(wording.title(finding, longest=0)),
        "strength": wording.strength(answer, best),
        "alert": finding.alert,
        "source": escape.plain(best.source),
        **({"cause": cause(project, best)} if has_cause(project, finding) else {}),
        "reasons": [_evidence(each) for each in wording.reasons(finding)],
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
