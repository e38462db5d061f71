"""The size and make-up of the change itself."""

from __future__ import annotations

import re

from tacit.ranking.query import Query
from tacit.ranking.signals.family import Family
from tacit.source.paths import Kind

_COMMENT = re.compile(rb"^[ \t]*(?://|/\*|\*|# |--)", re.MULTILINE)
_BRANCH = re.compile(rb"\b(?:if|else|elif|elsif|unless|return|throw|raise|case|match)\b")


class Shape(Family):
    def __init__(self, query: Query) -> None:
        super().__init__(query)
        edits = query.edits
        diffs = [edit.diff for edit in edits]
        added, removed = sum(diff.added_count for diff in diffs), sum(diff.removed_count for diff in diffs)
        changed = b"\n".join(text for diff in diffs for text in (diff.added, diff.removed) if text)
        source = [diff for diff, row in zip(diffs, query.traits, strict=True) if row.kind == Kind.SOURCE]
        self.overall = {
            "files": query.total,
            "created": sum(edit.old is None for edit in edits),
            "deleted": sum(edit.new is None for edit in edits),
            "renamed": sum(edit.path != edit.old_path for edit in edits),
            "added": added,
            "removed": removed,
            "growth": (added + 1) / (removed + 1),
            "hunks": sum(len(edit.hunks) for edit in edits),
            "comments": len(_COMMENT.findall(changed)) / (changed.count(b"\n") + 1),
            "source_added": sum(diff.added_count for diff in source),
            "source_branches": sum(len(_BRANCH.findall(diff.added)) for diff in source),
            "definitions": sum(len(diff.added_definitions - diff.removed_definitions) for diff in diffs),
            "novelty": sum(len(diff.added_names ^ diff.removed_names) for diff in diffs) / (added + removed + 1),
            **{kind.name.lower(): sum(row.kind == kind for row in query.traits) for kind in Kind},
        }
