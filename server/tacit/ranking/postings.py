"""An inverted index from tokens to documents, cheap to move to a slightly different set of documents."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from tacit.common.arrays import Ints, no_ints, spans

Key = TypeVar("Key", bound=Hashable)


class Entry(NamedTuple):
    label: int
    tokens: bytes
    """Distinct, and four bytes each."""
    note: bytes = b""
    """For the caller's use, like the label, and of one length throughout an index."""


class Hits(NamedTuple):
    token: Ints
    """A position among the tokens asked for."""
    document: Ints
    frequency: Ints
    """For each token asked for, how many documents hold it, counting no further than one past the limit."""


@dataclass(frozen=True)
class Postings(Generic[Key]):
    """Documents come in groups under a key. Those no longer selected stay until they are worth sweeping out."""

    numbers: dict[Key, int] = field(default_factory=dict)
    # Sorted `token << 32 | document`. New documents go to the small array, so that the large one is rarely sorted.
    settled: Ints = field(default_factory=lambda: np.zeros(0, np.uint64))
    recent: Ints = field(default_factory=lambda: np.zeros(0, np.uint64))
    # A row for each document.
    group: Ints = field(default_factory=no_ints)
    label: Ints = field(default_factory=no_ints)
    size: Ints = field(default_factory=no_ints)
    rank: Ints = field(default_factory=no_ints)
    """The position of its key among those selected, or -1."""
    notes: Ints = field(default_factory=lambda: np.zeros(0, np.uint8))
    selected: int = 0

    def select(
        self, keys: Sequence[Key], load: Callable[[list[Key]], Iterable[tuple[Key, Sequence[Entry]]]]
    ) -> Postings[Key]:
        """The index of exactly these keys. `load` gets the ones that are new, and may skip some."""
        numbers = dict(self.numbers)
        missing = [key for key in keys if key not in numbers]
        numbers.update(zip(missing, range(len(numbers), len(numbers) + len(missing)), strict=True))
        loaded = [(numbers[key], document) for key, some in load(missing) for document in some]
        rows = np.array([(key, one.label, len(one.tokens) // 4) for key, one in loaded], int).reshape(-1, 3)
        notes: Ints = np.append(self.notes, np.frombuffer(b"".join([one.note for _, one in loaded]), np.uint8))
        added = np.empty((rows[:, 2].sum(), 2), "<u4")
        added[:, 0] = np.repeat(np.arange(len(self.group), len(self.group) + len(rows), dtype=np.uint32), rows[:, 2])
        added[:, 1] = np.frombuffer(b"".join([one.tokens for _, one in loaded]), "<u4")
        del loaded
        entries = added.view("<u8").ravel()

        group, label, size = map(np.append, (self.group, self.label, self.size), rows.T)
        notes = notes.reshape(len(group), len(notes) // max(len(group), 1))
        rank_of_group = np.full(len(numbers), -1)
        rank_of_group[[numbers[key] for key in keys]] = np.arange(len(keys))
        rank = rank_of_group[group]
        kept = rank >= 0
        grown = Postings(numbers, self.settled, self.recent, group, label, size, rank, notes, int(kept.sum()))
        if not self.numbers:
            entries.sort()
            return replace(grown, settled=entries)
        if len(entries):
            grown = replace(grown, recent=np.sort(np.concatenate((self.recent, entries))))
        untidy = len(grown.recent) + size[~kept].sum()
        return grown if untidy < len(self.settled) // 2 else grown._swept(keys)

    def _swept(self, keys: Sequence[Key]) -> Postings[Key]:
        kept = self.rank >= 0
        pairs = np.concatenate((self.settled, self.recent), dtype="<u8").view("<u4").reshape(-1, 2)
        pairs = pairs[kept[pairs[:, 0]]]
        pairs[:, 0] = (np.cumsum(kept) - 1).astype(np.uint32)[pairs[:, 0]]
        settled = pairs.view("<u8").ravel()
        settled.sort()
        numbers, rank = {key: number for number, key in enumerate(keys)}, self.rank[kept]
        return Postings(
            numbers, settled, settled[:0], rank, self.label[kept], self.size[kept], rank, self.notes[kept], len(rank)
        )

    def lookup(self, tokens: Ints, most: int) -> Hits:
        """The selected documents that hold each token, unless there are more than `most`."""
        lowest = tokens.astype(np.uint64) << np.uint64(32)
        ranges = [
            (entries, entries.searchsorted(lowest), entries.searchsorted(lowest | np.uint64(0xFFFFFFFF)))
            for entries in ((self.settled, self.recent) if len(self.recent) else (self.settled,))
        ]
        common = sum(ends - starts for _, starts, ends in ranges) > most + len(self.rank) - self.selected
        found = [(entries, *spans(starts, np.where(common, starts, ends))) for entries, starts, ends in ranges]
        token = np.concatenate([owner for _, _, owner in found])
        document = np.concatenate([entries[at] for entries, at, _ in found]).astype(np.uint32).astype(np.intp)
        live = self.rank[document] >= 0
        frequency = np.bincount(token[live], minlength=len(tokens))
        frequency[common | (frequency > most)] = most + 1
        live &= frequency[token] <= most
        return Hits(token[live], document[live], frequency)
