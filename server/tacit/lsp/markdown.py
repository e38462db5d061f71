"""Explanations and lists in Markdown. They use no tables, which some editors leave raw."""

from collections.abc import Sequence

from tacit.common import escape
from tacit.common.wording import counted, day
from tacit.findings.records import Answer, Coupling, Finding, PastCommit, Suggestion
from tacit.lsp import wording
from tacit.lsp.project import Project

COMMITS_FOR_A_REASON = 3


class Writer:
    def __init__(self, project: Project, links: bool) -> None:
        """Without `links` for a terminal editor, where a link takes room and leads nowhere."""
        self._project = project
        self._links = links

    def place(self, path: str, line: int | None = None) -> str:
        label = escape.markdown_code(wording.short_path(path) + (f":{line}" if line else ""))
        if not self._links:
            return label
        target = self._project.uri(path).replace("(", "%28").replace(")", "%29").replace(" ", "%20")
        return f"[{label}]({target}{f'#L{line}' if line else ''})"

    def artifact(self, name: str) -> str:
        path, _, symbol = name.partition("::")
        return f"{escape.markdown_code(symbol)} in {self.place(path)}" if symbol else self.place(path)

    def partners(self, subject: str, couplings: Sequence[Coupling]) -> str:
        items = [f"- {self.artifact(each.second)}: {each.together} of {each.first_total} commits" for each in couplings]
        return "\n".join([f"**{subject} usually changes with**", "", *items])

    def answer(self, answer: Answer) -> str:
        sections = [self.finding(answer, finding) for finding in answer.findings]
        return _paragraphs(*sections, *(escape.markdown_with_code(wording.sentence(note)) for note in answer.notes))

    def finding(self, answer: Answer, finding: Finding) -> str:
        best = finding.best
        reasons = (
            "\n".join(
                [
                    escape.markdown_with_code(each.text),
                    *map(_commit, each.commits[:COMMITS_FOR_A_REASON]),
                ]
            )
            for each in wording.reasons(finding)
        )
        heading = f"### {escape.markdown_code(wording.title(finding))} ({wording.strength(answer, best)})"
        return _paragraphs(heading, *reasons, "\n".join(["Where:", *map(self._item, finding.places)]))

    def _item(self, place: Suggestion) -> str:
        symbol = f" in {escape.markdown_code(place.symbol)}" if place.symbol else ""
        code = f": {escape.markdown_code(place.text.strip())}" if place.text else ""
        return f"- {self.place(place.path, None if place.text is None else place.line)}{symbol}{code}"

    def coupling(self, coupling: Coupling) -> str:
        first, second = self.artifact(coupling.first), self.artifact(coupling.second)
        return _paragraphs(
            f"{first} and {second} changed together in {counted(coupling.together, 'commit')}. "
            f"The first changed in {coupling.first_total:,}, and the second in {coupling.second_total:,}.",
            "\n".join(map(_commit, coupling.commits)),
        )


def _commit(commit: PastCommit) -> str:
    return f"- {commit.sha[:8]} {day(commit.time)} {escape.markdown_code(commit.subject)}"


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
