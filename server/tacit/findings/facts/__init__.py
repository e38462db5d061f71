"""Findings that need no judge, and hold whatever the history says."""

from collections.abc import Sequence

from tacit.findings.facts.definitions import lost_definitions
from tacit.findings.facts.files import lost_files, stale_output
from tacit.findings.facts.members import missing_members
from tacit.findings.facts.signatures import changed_signatures
from tacit.findings.facts.uses import Codebase
from tacit.findings.records import Suggestion
from tacit.findings.search import Read
from tacit.ranking.edits import FileChange
from tacit.ranking.query import Query
from tacit.source.paths import Kind, kind_of

_FINDERS = {
    lost_definitions: 0.95,
    changed_signatures: 0.95,
    lost_files: 0.95,
    stale_output: 0.95,
    missing_members: 0.7,
}
"""These cases are too rare to calibrate, so each has a fixed probability."""


def facts(query: Query, changes: Sequence[FileChange], read: Read) -> list[Suggestion]:
    """`changes` are the query's own, or in a merge those of one side."""
    if query.index.quick:
        # It lacks most files, so it cannot tell that a definition was the only one.
        return []
    codebase = Codebase(query, changes, read)
    found = [claim.suggestion(chance) for finder, chance in _FINDERS.items() for claim in finder(codebase)]
    return sorted(found, key=lambda one: kind_of(one.path) not in (Kind.SOURCE, Kind.HEADER))
