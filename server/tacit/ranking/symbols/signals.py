"""The signals of every symbol that a change might also need, for training and for serving."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Floats, Ints, offsets
from tacit.common.progress import Progress, silent
from tacit.history.symbol_history import Artifact, SymbolHistory
from tacit.ranking.paths import Kind, traits
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.precedents import Precedents
from tacit.ranking.symbols.change import MOST_STUDIED_FILES, ChangedFile, SymbolChange
from tacit.ranking.symbols.contents import Contents, contents_of
from tacit.ranking.symbols.past import Past
from tacit.ranking.tokens import Role, fold, hashed
from tacit.source.symbols import REMAINDER

_COMMONEST = 150
_FAR = 1000
_PROSE = re.compile(rb'(?://|# |^\s*\* ).*|"[^"\n]*"', re.MULTILINE)
_UNQUALIFIED = re.compile(rb"(?<![\w.>:])(?:\w++(?=[(.<]|::)|[A-Z]\w++)")
_COMPARED_WITH_THE_BEST = ("focused", "lately", "this_season", "hcg", "symbols", "precedent", "length", "any", "dense")


class Source(NamedTuple):
    """A file whose symbols are candidates."""

    path: str
    file: int
    contents: Contents
    changed: ChangedFile | None


class SymbolSignals:
    """A row for each symbol of the changed files and of `others`, which maps unchanged paths to their text."""

    def __init__(
        self,
        query: Query,
        precedents: Precedents,
        symbols: SymbolHistory,
        others: Mapping[str, str],
        progress: Progress = silent,
    ) -> None:
        self.query = query
        history = symbols.history
        self.change = change = SymbolChange(history, query.edits)
        self.sources = [
            Source(file.edit.path, number, contents_of(file.edit.path, file.edit.new or ""), file)
            for file, number in zip(change.files, query.files.tolist(), strict=True)
            if file.has_candidates and number >= 0
        ][:MOST_STUDIED_FILES]
        self.sources += [
            Source(path, history.file_of(path), contents_of(path, text), None) for path, text in others.items()
        ]
        sizes = [len(source.contents.names) for source in self.sources]
        self.starts = offsets(sizes)
        self.owner = np.repeat(np.arange(len(sizes)), sizes)
        self.symbols = [name for source in self.sources for name in source.contents.names]
        self.open = np.ones(len(self.owner), bool)
        """False for the symbols that have changed already."""
        self.names: list[str] = []
        self.matrix = np.zeros((0, 0), np.float32)
        if not self.sources:
            return

        artifacts = [
            Artifact(file, changed.old_name(name) if changed else name)
            for _, file, contents, changed in self.sources
            for name in contents.names
        ]
        files = np.array([source.file for source in self.sources])
        self.past = Past(query, symbols, list(change.artifacts), precedents, files, artifacts, self.owner, progress)
        columns = self._shapes() | self._mentions() | self.past.columns | self._overall()
        for name in (*_COMPARED_WITH_THE_BEST, *change.groups):
            values = np.asarray(columns[name]) * self.open
            columns[f"{name}_to_best"] = values / (np.maximum.reduceat(values, self.starts[:-1]) + 1e-9)[self.owner]
            if name in _COMPARED_WITH_THE_BEST:
                columns[f"{name}_share"] = values / (np.add.reduceat(values, self.starts[:-1]) + 1e-9)[self.owner]
        self.names = list(columns)
        matrix = np.empty((len(columns), len(self.owner)), np.float32)
        for number, column in enumerate(columns.values()):
            matrix[number] = column
        self.matrix = matrix.T

    def rarity(self, contents: Contents, names: list[bytes]) -> Floats:
        """How little these names, which a file holds, are used there and in the project."""
        hashes = hashed(names)
        in_file = np.bincount(contents.lookup(hashes)[1], minlength=len(names))
        in_project = self.query.index.contents.lookup(hashes, _COMMONEST).frequency
        return np.asarray(np.maximum(in_file * in_project / 6, 1) ** -0.5)

    def _shapes(self) -> Columns:
        parts = []
        for source, start in zip(self.sources, self.starts.tolist(), strict=False):
            contents, changed = source.contents, source.changed
            count = len(contents.names)
            rows = np.array([contents.rows.get(name, -1) for name in changed.names] if changed else [], int)
            self.open[start + rows[rows >= 0]] = False
            added = np.array([contents.rows[name] for name in changed.symbols.added] if changed else [], int)
            parts.append(
                {
                    "kind": contents.kind,
                    "length": contents.length,
                    "title_length": contents.title_words,
                    "nested": contents.kind[contents.parent],
                    "children": np.bincount(contents.parent, minlength=count),
                    "position": np.arange(count) / count,
                    **_neighbours("changed", contents, rows[rows > 0]),
                    **_neighbours("added", contents, added),
                    **{name: np.full(count, value) for name, value in _file_signals(source).items()},
                }
            )
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}

    def _mentions(self) -> Columns:
        """A token counts for more the fewer symbols of the file, and the fewer files of the project, hold it."""
        groups = self.change.groups
        plain = [np.sort(hashed(items)) for items, _ in groups.values()]
        group = np.repeat(np.arange(len(groups)), [len(each) for each in plain])
        roles = np.array([role for _, role in groups.values()], np.uint32)[group]
        hashes = np.concatenate(plain) ^ roles
        in_project = np.where(roles == Role.LINE, hashes, hashes ^ roles)
        looked_up, position = np.unique(in_project, return_inverse=True)
        frequency = self.query.index.contents.lookup(looked_up, _COMMONEST).frequency[position]
        rarity = 1 / np.sqrt(np.maximum(frequency, 1))
        order = np.argsort(hashes, kind="stable")
        hashes, group, rarity = hashes[order], group[order], rarity[order]
        worth = np.zeros((len(groups), len(self.owner)))
        for source, start in zip(self.sources, self.starts.tolist(), strict=False):
            count = len(source.contents.names)
            row, token, _ = source.contents.lookup(hashes)
            row, token = row[self.open[start + row]], token[self.open[start + row]]
            weights = rarity[token] / np.bincount(token)[token]
            tally = np.bincount(group[token] * count + row, weights, len(groups) * count)
            worth[:, start : start + count] = tally.reshape(len(groups), count)
        size = np.concatenate([source.contents.size for source in self.sources])
        words = np.concatenate([source.contents.title_words for source in self.sources])
        columns: dict[str, Floats] = dict(zip(groups, worth, strict=True))
        columns["any"] = np.sqrt(worth).sum(axis=0)
        columns["dense"] = worth.sum(axis=0) / np.sqrt(size + 20)
        columns["body_dense"] = (columns["body"] + columns["body_line"]) / (size + 20)
        columns["title_dense"] = (columns["title_words"] + columns["title_in_diff"]) / (words + 1)
        return {**columns}

    def _overall(self) -> Columns:
        files = self.change.files
        diffs = [file.edit.diff for file in files]
        return {
            "changed_files": len(files),
            "changed_symbols": sum(len(file.names) for file in files),
            "added_symbols": sum(len(file.symbols.added) for file in files),
            "removed_symbols": sum(len(file.symbols.removed) for file in files),
            "changed_tests": sum(row.kind == Kind.TEST for row in self.query.traits),
            "added_lines": sum(diff.added_count for diff in diffs),
            "removed_lines": sum(diff.removed_count for diff in diffs),
        }


def _neighbours(name: str, contents: Contents, rows: Ints) -> dict[str, Ints]:
    """How each symbol stands to these ones in the same file."""
    count = len(contents.names)
    marked = np.zeros(count, int)
    marked[rows] = 1
    children = np.bincount(contents.parent[rows], minlength=count)
    fence, every = np.concatenate(([-_FAR], np.sort(rows), [count + _FAR])), np.arange(count)
    after = np.searchsorted(fence, every)
    return {
        f"{name}_below": np.minimum(fence[after] - every, _FAR),
        f"{name}_above": np.minimum(every - fence[after - 1], _FAR),
        f"{name}_children": children,
        f"{name}_siblings": children[contents.parent],
        f"{name}_parent": marked[contents.parent],
    }


def _file_signals(source: Source) -> dict[str, float]:
    """Names that are new to a file, or gone from its symbols, hint at its imports."""
    contents, changed = source.contents, source.changed
    signals: dict[str, float] = {"file_kind": traits(source.path).kind, "file_symbols": len(contents.names)}
    own = dict.fromkeys(("changed", "remainder", "added", "removed", "lines", "new_names", "new_calls", "unused"), 0)
    if changed:
        edit, diff = changed.edit, changed.edit.diff
        new_names = diff.added_names - edit.before.names - diff.added_definitions
        row, _, holders = contents.lookup(hashed(diff.removed_names - diff.added_names))
        own = {
            "changed": len(changed.names),
            "remainder": REMAINDER in changed.names,
            "added": len(changed.symbols.added),
            "removed": len(changed.symbols.removed),
            "lines": diff.added_count + diff.removed_count,
            "new_names": len(new_names),
            "new_calls": len(new_names & _unqualified(diff.added)),
            "unused": int(np.count_nonzero((row == 0) & (holders == 1))),
        }
    return signals | {f"own_{name}": value for name, value in own.items()}


def _unqualified(text: bytes) -> set[bytes]:
    return set(fold(b" ".join(_UNQUALIFIED.findall(_PROSE.sub(b"", text)))).split())
