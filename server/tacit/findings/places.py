"""Picks the files to search and the lines to judge, and lays their signals out as a matrix."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Floats, Ints, distinct
from tacit.findings import rewrite
from tacit.findings.leftovers import Leftovers
from tacit.findings.partners import Partners
from tacit.findings.records import Edit
from tacit.findings.search import NEAR, Claim, Finder, Read, Search
from tacit.findings.siblings import Siblings
from tacit.findings.syntax import defined_in, indent_of, is_balanced, is_comment
from tacit.findings.twins import Twins
from tacit.ranking.forest import logistic
from tacit.ranking.query import Columns
from tacit.ranking.signals.gather import Signals
from tacit.source.paths import generated_notice, kind_of

FINDERS: dict[str, type[Finder]] = {"leftover": Leftovers, "twin": Twins, "sibling": Siblings}
_ONE_EDIT = 6
"""Edits up to this many lines apart are made as one."""
_LIKELY_FILES = 12
_MOST_FILES = 36
_MOST_CHANGED_FILES = 20
_MOST_TOKENS = 60_000
_MOST_TEXT = 1_500_000
_MENTIONING = ("removed_line", "replaced", "gone_compound", "gone_version", "redefined", "gone_file", "context_twice")
_OF_THE_CHANGE = ("shape.", "mentions.fresh", "mentions.added_twice")
_OF_THE_FILE = ("rules.slow_hcg", "rules.votes", "precedents.all", "naming.stem", "habits.idle", "habits.commits")
_FUNCTIONS = 6
OFFER = tuple(f"edit.{name}" for name in ("kind", "remove", "insert", "parts", "agreeing", "rest", "balanced"))


class Offer(NamedTuple):
    claim: Claim
    edit: Edit
    signals: list[float]
    """Those named in `OFFER`."""


class Places:
    """A row for each candidate line, and a column for each of `names`, written `family.signal`."""

    def __init__(self, files: Signals, file_odds: Floats, read: Read) -> None:
        self.files, self.file_odds = files, file_odds
        paths = files.query.index.history.paths
        self.file_rows = {paths[file]: row for row, file in enumerate(files.candidates.tolist())}
        self.search = search = Search(files.query, self._texts(read))
        self.partners = Partners(search, files)
        self.finders = {name: finder(search) for name, finder in FINDERS.items()}
        self.lines: Ints = self._nominated()
        columns = {**self._claimed(), **self._pooled(), **self._described()} if len(self.lines) else {}
        self.names = list(columns)
        self.matrix = np.empty((len(self.lines), len(columns)), np.float32)
        for number, column in enumerate(columns.values()):
            self.matrix[:, number] = column

    def claims(self, line: int) -> list[Claim]:
        return [finder.claims[line] for finder in self.finders.values() if line in finder.claims]

    def offer(self, line: int) -> Offer | None:
        """The line's surest edit, joined with those like it on the lines around."""
        claim = max((each for each in self.claims(line) if each.edit), key=_sureness, default=None)
        if claim is None or claim.edit is None:
            return None
        edits, others = [claim.edit], self.finders[claim.kind].claims
        for step in (-1, 1) if claim.kind != "sibling" else ():
            at = last = line
            while abs((at := at + step) - last) <= _ONE_EDIT + 1:
                other = others.get(at)
                if other and other.edit and other.path == claim.path and other.strength >= 0.6 * claim.strength:
                    first, second = (edits[-1], other.edit) if step > 0 else (other.edit, edits[0])
                    if first.line + first.remove <= second.line and other.edit.remove:
                        edits, last = [*edits, second] if step > 0 else [first, *edits], at
        edit = rewrite.joined(self.search.at(line)[1].lines, edits) or claim.edit
        agreeing = sum(other.edit == claim.edit for other in self.claims(line))
        # A neighbour that is as likely but has no part in the edit suggests that more is needed.
        beside = [others[at] for at in range(line - _ONE_EDIT, line + _ONE_EDIT + 1) if at in others]
        rest = [each.strength / claim.strength for each in beside if each.edit not in edits]
        sizes = edit.remove, len(edit.insert), len(edits), agreeing, max(rest, default=0)
        return Offer(claim, edit, [list(FINDERS).index(claim.kind), *sizes, is_balanced("".join(edit.insert))])

    def _texts(self, read: Read) -> dict[str, str]:
        query, files = self.files.query, self.files
        texts: dict[str, str] = {}
        room = _MOST_TEXT
        for change in query.edits:
            if change.old and change.new and len(change.new) <= room and len(texts) < _MOST_CHANGED_FILES:
                texts[change.path], room = change.new, room - len(change.new)
        order = np.argsort(-self.file_odds, kind="stable")
        mentions = sum((files.mentions.by_file[name] for name in _MENTIONING), np.zeros(query.index.size))
        order = order[(np.arange(len(order)) < _LIKELY_FILES) | (mentions[files.candidates[order]] > 0.04)]
        sizes = query.index.content_size[files.candidates[order]]
        order = order[(np.cumsum(sizes) <= _MOST_TOKENS) | (np.arange(len(order)) < 3)][:_MOST_FILES]
        wanted = [query.index.history.paths[file] for file in files.candidates[order].tolist()]
        found = read(wanted)
        return texts | {path: found[path] for path in wanted if found.get(path)}

    def _nominated(self) -> Ints:
        search = self.search
        chance = self._of_files(logistic(self.file_odds), 0.25)
        # A line right beside the user's own shares its names for no better reason than that.
        prior = (np.sqrt(chance)[search.file] * (search.distance > NEAR)).astype(np.float32)
        parts = [np.array([*finder.claims], int) for finder in self.finders.values()]
        for finder in (self.partners, *self.finders.values()):
            parts += [_best(finder.by_line[name] * prior, count) for name, count in finder.leads.items()]
        ruled = _best(self.partners.by_function["rule_added-value_hcg"] * prior[search.heads], _FUNCTIONS)
        edited = search.heads[distinct(search.function[search.distance == 1])[:_FUNCTIONS]]
        likely = _best(chance, _FUNCTIONS)
        ends = np.maximum(search.starts[likely + 1] - 2, search.starts[likely])
        weak = np.concatenate((search.heads[ruled], edited, np.minimum(edited + 3, search.size - 1), ends))
        return distinct(search.joined([*parts, weak[search.distance[weak] > NEAR]]))

    def _of_files(self, values: Floats, changed: float) -> Floats:
        """From a value for each of the file ranker's candidates to one for each file that is searched."""
        rows = [self.file_rows.get(path, -1) for path in self.search.paths]
        return np.append(values, changed)[rows]

    def _claimed(self) -> Columns:
        columns: Columns = {}
        for name, finder in self.finders.items():
            table = np.full((len(self.lines), len(finder.SIGNALS)), -1, np.float32)
            lines = np.array([*finder.claims], int)
            if len(lines):
                table[self.lines.searchsorted(lines)] = [claim.signals for claim in finder.claims.values()]
            finder.by_line["strength"] = finder.tally(lines, np.array([one.strength for one in finder.claims.values()]))
            columns |= {f"{name}.{signal}": table[:, number] for number, signal in enumerate(finder.SIGNALS)}
        return columns

    def _pooled(self) -> Columns:
        """Each signal on the line, around it and in its function, and against the best of its file and of all."""
        search, lines = self.search, self.lines
        file, function = search.file[lines], search.function[lines]
        around = np.clip(
            lines[:, None] + np.arange(-12, 13), search.starts[file, None], search.starts[file + 1, None] - 1
        )
        columns: Columns = {}
        for prefix, finder in {"partner": self.partners, **self.finders}.items():
            for name, values in finder.by_line.items():
                window, best = values[around], np.maximum.reduceat(values, search.starts[:-1]) + 1e-9
                near = window[:, 12 - NEAR : 13 + NEAR].sum(axis=1)
                columns |= {f"{prefix}.{name}": values[lines], f"{prefix}.{name}_near": near}
                columns[f"{prefix}.{name}_function"] = np.add.reduceat(values, search.heads)[function]
                columns[f"{prefix}.{name}_in_file"] = near / best[file]
                if name in finder.leads or name == "strength":
                    columns |= {
                        f"{prefix}.{name}_around": window.sum(axis=1),
                        f"{prefix}.{name}_in_all": near / best.max(),
                    }
        columns |= {f"function.{name}": values[function] for name, values in self.partners.by_function.items()}
        return columns | {f"file.{name}": values[file] for name, values in self.partners.by_file.items()}

    def _described(self) -> Columns:
        search, lines, files = self.search, self.lines, self.files
        file, function = search.file[lines], search.function[lines]
        ends = np.append(search.heads, search.size)
        hunks = {change.path: len(change.hunks) for change in files.query.edits}
        written = [(path, text.lines[row][:200]) for path, text, row in map(search.at, lines.tolist())]
        of_lines = [
            (len(line.strip()), len(indent_of(line)), is_comment(path, line), len(defined_in(line)))
            for path, line in written
        ]
        of_files = [
            (kind_of(path), hunks.get(path, 0), generated_notice(text.text) is not None, len(text.lines))
            for path, text in zip(search.paths, search.texts, strict=True)
        ]
        odds = self._of_files(self.file_odds, -20)
        columns: Columns = {
            **dict(
                zip(("line.length", "line.indent", "line.comment", "line.defines"), np.array(of_lines).T, strict=True)
            ),
            "line.row": lines - search.starts[file],
            "line.to_end": search.starts[file + 1] - lines,
            "line.in_function": lines - ends[function],
            "line.to_function_end": ends[function + 1] - lines,
            "line.distance": np.maximum(search.distance[lines], NEAR + 1),
            "function.size": np.diff(ends)[function],
            "function.distance": np.minimum.reduceat(search.distance, search.heads)[function],
            **dict(
                zip(
                    ("file.kind", "file.hunks", "file.generated", "file.lines"), np.array(of_files)[file].T, strict=True
                )
            ),
            "file.odds": odds[file],
            "line.after_edit": (search.distance[np.maximum(lines - NEAR, 0)] < search.distance[lines]) * 1,
            "file.lead": odds[file] - self.file_odds.max(initial=-20),
            "file.best": self.file_odds.max(initial=-20),
            "file.candidates": np.bincount(file)[file],
        }
        row = self._of_files(np.arange(len(files.matrix), dtype=float), -1).astype(int)[file]
        for name in _OF_THE_FILE:
            columns[f"file.{name}"] = np.append(files.column(name), -1)[row]
        return columns | {
            f"change.{name}": value
            for name, value in files.overall.items()
            if name.startswith(_OF_THE_CHANGE) or name.endswith("_complete")
        }


def _best(values: Floats, count: int) -> Ints:
    positive = np.flatnonzero(values > 0)
    best: Ints = positive[np.argsort(-values[positive], kind="stable")[:count]]
    return best


def _sureness(claim: Claim) -> float:
    return claim.strength * (0.2 if claim.kind == "sibling" else 1)
