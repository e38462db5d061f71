"""A workspace's questions about symbols."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from tacit.common.arrays import Ints
from tacit.common.errors import TacitError
from tacit.common.progress import Progress
from tacit.common.spelling import unknown
from tacit.findings.records import Coupling, PastCommit
from tacit.git.repository import Repository
from tacit.history.history import History
from tacit.history.symbol_edits import parsed
from tacit.history.symbol_history import Artifact, SymbolHistory, artifact_name, joined
from tacit.history.symbol_reader import SymbolReader
from tacit.settings.schema import Settings
from tacit.source.languages import grammar_of
from tacit.source.symbols import REMAINDER, short_name
from tacit.store import Store

_CHANGES_IN_WHY = 2000
_CHANGES_IN_A_HOVER = 120
_PARTNERS = 5
_LEAST_TOGETHER = 3
_LEAST_CONFIDENCE = 0.3


class Symbols:
    def __init__(self, repository: Repository, store: Store) -> None:
        self.reader = SymbolReader(repository, store)

    def history(self, history: History) -> SymbolHistory:
        return SymbolHistory(history, self.reader)

    def why(
        self, history: History, first: str, second: str, describe: Callable[[Ints], tuple[PastCommit, ...]]
    ) -> Coupling:
        """Each side is `path::symbol`, or a path for the whole file."""
        symbols = SymbolHistory(history, self.reader)
        (first, one), (second, other) = (_commits_of(symbols, written) for written in (first, second))
        shared = np.intersect1d(one, other)
        total = int(np.count_nonzero(history.transactions.sizes))
        return Coupling(first, second, len(shared), len(one), len(other), total, describe(shared))

    def partners(
        self, history: History, path: str, settings: Settings, progress: Progress
    ) -> dict[str, list[Coupling]]:
        """What usually changes with each symbol of a file. All of the counts are among that file's newest commits."""
        if path not in history.tree or not grammar_of(path):
            return {}
        symbols, file = SymbolHistory(history, self.reader), history.file_of(path)
        own = symbols.of_file(file, _CHANGES_IN_A_HOVER)
        places = symbols.place[own][history.transactions.sizes[symbols.place[own]] > 0]
        trace = symbols.trace(joined([own, symbols.of_commits(places)]), progress)
        transactions, artifacts = trace.transactions(len(history))
        pairs = []
        for number, artifact in enumerate(artifacts):
            if artifact.file == file and artifact.name != REMAINDER:
                together = np.bincount(transactions.members(transactions.holding(number))[0])
                usual = np.flatnonzero(together >= max(_LEAST_TOGETHER, _LEAST_CONFIDENCE * together[number]))
                pairs += [(number, other, int(together[other])) for other in usual.tolist() if other != number]
        paths = {history.paths[artifacts[other].file] for _, other, _ in pairs} & history.tree.keys()
        texts = symbols.texts(filter(grammar_of, paths))
        living = {each: parsed(each, texts.get(each, "")).digests for each in paths}
        found: dict[str, list[Coupling]] = {}
        for number, other, count in sorted(pairs, key=lambda pair: -pair[2]):
            name, home, partner = artifacts[number].name, history.paths[artifacts[other].file], artifacts[other].name
            wanted = not (settings.ignores(home) or settings.mutes(path, home))
            if wanted and partner in living.get(home, ()) and (home, partner) != (path, REMAINDER):
                names = artifact_name(path, name), artifact_name(home, partner)
                total, other_total = transactions.counts[[number, other]].tolist()
                found.setdefault(name, []).append(Coupling(*names, count, total, other_total, len(places), ()))
        return {name: some[:_PARTNERS] for name, some in found.items()}


def _commits_of(symbols: SymbolHistory, written: str) -> tuple[str, Ints]:
    """An artifact's full name and its commits. A symbol may be written short, where that leaves no doubt."""
    history = symbols.history
    if (file := history.file_of(written)) >= 0:
        return written, history.transactions.holding(file)
    path, _, name = written.partition("::")
    if not grammar_of(path):
        raise TacitError(f"{path} is in no language that Tacit can parse, so name the file alone")
    names = parsed(path, symbols.texts({path} & history.tree.keys()).get(path, "")).first
    dotted = name.replace("::", ".")
    meant = (
        [name] if name in names else [each for each in names if dotted in (each.partition("(")[0], short_name(each))]
    )
    if len(meant) > 1:
        raise TacitError(f"{written} could be any of {', '.join(meant[:8])}")
    if not meant:
        problem = unknown("symbol", name, names) if names else "it has no symbols"
        raise TacitError(f"{path}, as committed: {problem}")
    artifact = Artifact(history.file_of(path), meant[0])
    places = symbols.trace(symbols.of_artifacts([artifact], lambda _: _CHANGES_IN_WHY)).places
    return artifact_name(path, meant[0]), np.array(places.get(artifact, []), np.int64)
