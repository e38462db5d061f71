"""The symbol-level transactions that one query needs, for the rule miners."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from tacit.common.progress import Progress, silent
from tacit.history.symbol_history import Artifact, SymbolHistory, Trace, joined
from tacit.rules.transactions import Transactions

DEPTH = 500
"""The changes of each file that are read."""
_UNREAD = Artifact(-1, "")


def transactions_around(
    symbols: SymbolHistory, query: Sequence[Artifact], count_consequents: bool, progress: Progress = silent
) -> tuple[Transactions, list[Artifact]]:
    """Every commit that changed one of the query is here whole.

    How often a consequent changed without the query is right only with `count_consequents`, which reads far more.
    """
    changes = symbols.of_artifacts(query, lambda _: DEPTH, progress)
    places = symbols.trace(changes).places
    commits = symbols.of_commits(joined(np.array(places[artifact]) for artifact in query if artifact in places))
    files = set(symbols.file[commits].tolist()) if count_consequents else ()
    trace = symbols.trace(joined([changes, commits, *(symbols.of_file(file, DEPTH) for file in files)]), progress)
    # The other commits still count towards the number of transactions.
    coupling = np.flatnonzero(symbols.history.transactions.sizes)
    unread = np.setdiff1d(coupling, symbols.place[commits])
    return Trace({**trace.places, _UNREAD: unread.tolist()}, {}, {}).transactions(len(symbols.history))
