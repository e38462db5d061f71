"""Picks the candidates for a query, and lays their signals out as a matrix."""

from __future__ import annotations

import numpy as np

from tacit.common.arrays import Floats, Ints
from tacit.ranking.query import Columns, Query
from tacit.ranking.signals.family import OwnPast
from tacit.ranking.signals.forms import Forms
from tacit.ranking.signals.habits import Habits
from tacit.ranking.signals.mentions import Mentions
from tacit.ranking.signals.naming import Naming
from tacit.ranking.signals.precedents import Precedents
from tacit.ranking.signals.rules import Rules, backward
from tacit.ranking.signals.shape import Shape


class Signals:
    """A row for each candidate, in order of path, and a column for each of `names`, written `family.signal`."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.precedents, self.mentions = Precedents(query), Mentions(query)
        families = {
            "rules": Rules(query),
            "habits": Habits(query),
            "precedents": self.precedents,
            "mentions": self.mentions,
            "forms": Forms(query),
            "naming": Naming(query),
            "shape": Shape(query),
        }
        self.overall = {
            f"{prefix}.{name}": value for prefix, one in families.items() for name, value in one.overall.items()
        }
        """The signals that are about the change as a whole."""
        paths = query.index.history.paths
        nominated = {
            file
            for family in families.values()
            for name, count in family.leads.items()
            for file in _best(query, family.by_file[name], count).tolist()
        }
        self.candidates: Ints = np.array(sorted(nominated, key=paths.__getitem__), int)
        columns: Columns = {}
        for prefix, family in families.items() if nominated else ():
            own = family.columns(self.candidates)
            for name in family.leads:
                values = np.asarray(own[name], np.float32)
                own[f"{name}_to_best"] = values / (values.max() + 1e-9)
                own[f"{name}_rank"] = np.searchsorted(np.sort(-values), -values, "right")
            columns |= {f"{prefix}.{name}": column for name, column in own.items()}
        if nominated:
            past = OwnPast(query, self.candidates)
            columns |= {f"rules.{name}": column for name, column in backward(query, past).items()}
        self.names = list(columns)
        self.matrix = np.empty((len(nominated), len(columns)), np.float32)
        for number, column in enumerate(columns.values()):
            self.matrix[:, number] = column

    def column(self, name: str) -> Floats:
        return self.matrix[:, self.names.index(name)] if self.names else np.zeros(0, np.float32)


def _best(query: Query, values: Floats, count: int) -> Ints:
    files = np.flatnonzero((values > 0) & query.open)
    if len(files) <= count:
        return files
    values = values[files].astype(np.float32)
    high = values >= np.partition(values, -count)[-count]
    files = files[high]
    # The tree's order breaks ties, since file numbers depend on the cache.
    best: Ints = files[np.lexsort((query.index.tree_order[files], -values[high]))[:count]]
    return best
