"""Every commit seen so far with its parents, and the order in which one commit's ancestors are read."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from tacit.common.arrays import Flags, Ints, no_ints, offsets, spans


class Ancestry(NamedTuple):
    """Which of some marked commits each commit descends from, as a set in which bit i is the i-th oldest of them."""

    alike: Ints
    """For each place, one that stands for it because it has the same set."""
    sets: dict[int, int]
    """By such a place."""
    of_marked: list[int]

    def of(self, place: int) -> int:
        return self.sets[self.alike.item(place)]


@dataclass(frozen=True)
class Graph:
    """Commits are numbered as they were met, and every commit's ancestors are here too."""

    hashes: Ints = field(default_factory=lambda: np.zeros((0, 20), np.uint8))
    parent_starts: Ints = field(default_factory=lambda: np.zeros(1, np.int64))
    parents: Ints = field(default_factory=no_ints)
    order: Ints = field(default_factory=no_ints)
    """The current commit's ancestors, oldest first, and last itself."""
    on_spine: Flags = field(default_factory=lambda: np.zeros(0, bool))
    """For each place in `order`, whether first parents alone lead there."""

    def __len__(self) -> int:
        return len(self.hashes)

    def shas(self, commits: Ints) -> list[str]:
        text, width = self.hashes[commits].tobytes().hex(), 2 * self.hashes.shape[1]
        return [text[start : start + width] for start in range(0, len(text), width)]

    def find(self, shas: Sequence[str]) -> dict[str, int]:
        """The numbers of those of these commits that are here."""
        if not len(self):
            return {}
        prefixes = np.frombuffer(bytes.fromhex("".join(sha[:8] for sha in shas)), np.uint32)
        near = np.flatnonzero(np.isin(np.ascontiguousarray(self.hashes[:, :4]).view(np.uint32), prefixes))
        numbers = dict(zip(self.shas(near), near.tolist(), strict=True))
        return {sha: numbers[sha] for sha in shas if sha in numbers}

    def extended(self, parents: Mapping[str, Sequence[str]]) -> Graph:
        """With these commits too. Each parent is among them, or here already."""
        numbers = self.find([*parents, *(sha for some in parents.values() for sha in some)]) if len(self) else {}
        new = [sha for sha in parents if sha not in numbers]
        if not new:
            return self
        numbers.update(zip(new, range(len(self), len(self) + len(new)), strict=True))
        hashes = np.frombuffer(bytes.fromhex("".join(new)), np.uint8).reshape(len(new), -1)
        ends = offsets([len(parents[sha]) for sha in new])[1:] + len(self.parents)
        links = np.array([numbers[parent] for sha in new for parent in parents[sha]], np.int32)
        return replace(
            self,
            hashes=np.concatenate((self.hashes, hashes)) if len(self) else hashes,
            parent_starts=np.concatenate((self.parent_starts, ends)),
            parents=np.concatenate((self.parents, links)),
        )

    def ancestry(self, marked: Ints) -> Ancestry:
        """`marked` holds places, in order. A commit counts among its own ancestors."""
        if not len(marked):
            return Ancestry(np.zeros(len(self.order), int), {0: 0}, [])
        place_of, starts, ends = self._links()
        plain = (ends - starts == 1) & ~self.on_spine
        plain[marked] = False
        # On the spine, every earlier commit is an ancestor.
        spine = np.flatnonzero(self.on_spine)
        counts, first, run = np.unique(np.searchsorted(marked, spine, "right"), return_index=True, return_inverse=True)
        stand_in = np.arange(len(self.order))
        stand_in[spine] = spine[first][run]
        alike = stand_in[self._follow_first_parents(plain)]
        joints = np.flatnonzero(~plain & ~self.on_spine)
        sets = dict.fromkeys(joints.tolist(), 0) | {place: 1 << bit for bit, place in enumerate(marked.tolist())}
        sets |= {place: (1 << count) - 1 for place, count in zip(spine[first].tolist(), counts.tolist(), strict=True)}
        links, joint = spans(starts[joints], ends[joints])
        for child, parent in zip(joints[joint].tolist(), alike[place_of[self.parents[links]]].tolist(), strict=True):
            sets[child] |= sets[parent]
        return Ancestry(alike, sets, [sets[place] for place in alike[marked].tolist()])

    def first_roots(self) -> Ints:
        """For each place, the commit in which its line of first parents ends, or meets the spine."""
        _, starts, ends = self._links()
        return self.order[self._follow_first_parents((ends > starts) & ~self.on_spine)]

    def joins(self) -> list[Ints]:
        """Each further root, with the merge that first brought it in and that merge's parent. Newest merge first."""
        roots = np.flatnonzero(np.diff(self.parent_starts)[self.order] == 0)[1:]
        if not len(roots):
            return []
        place_of, starts, ends = self._links()
        merges = np.flatnonzero(ends - starts > 1)
        first, second = (place_of[self.parents[starts[merges] + side]] for side in (0, 1))
        found = []
        for root in roots.tolist():
            for at in np.flatnonzero((merges > root) & (first < root) & (second >= root))[:1]:
                found.append((root, merges[at], second[at]))
        return [self.order[list(places)] for places in sorted(found, key=lambda places: -places[1])]

    def _links(self) -> tuple[Ints, Ints, Ints]:
        """Each commit's place, and for each place the range of its parents."""
        place_of = np.zeros(len(self), int)
        place_of[self.order] = np.arange(len(self.order))
        return place_of, self.parent_starts[self.order], self.parent_starts[self.order + 1]

    def _follow_first_parents(self, passed: Flags) -> Ints:
        """From each place to the first that is not `passed`."""
        place_of, starts, _ = self._links()
        reached = np.arange(len(self.order))
        reached[passed] = place_of[self.parents[starts[passed]]]
        while passed[reached].any():
            reached = reached[reached]
        return reached

    def at(self, commit: int) -> Graph:
        """Ordered for `commit`: its first parent's order, then what it merged, then itself.

        That order depends on nothing but the commit, and the part shared with the last order is reused.
        """
        starts, parents = self.parent_starts.data, self.parents.data
        place = np.full(len(self), -1)
        place[self.order[self.on_spine]] = np.flatnonzero(self.on_spine)
        spine = []
        while commit >= 0 and place[commit] < 0:
            spine.append(commit)
            commit = parents[starts[commit]] if starts[commit] < starts[commit + 1] else -1
        kept = int(place[commit]) + 1 if commit >= 0 else 0
        visited = np.zeros(len(self), bool)
        visited[self.order[:kept]] = True
        seen = visited.data
        added = []
        stack = spine[:1]
        while stack:
            current = stack.pop()
            if current < 0:
                added.append(~current)
            elif not seen[current]:
                seen[current] = True
                stack.append(~current)
                stack.extend(parents[starts[current] : starts[current + 1]][::-1])
        order = np.concatenate((self.order[:kept], np.array(added, np.int32)))
        return replace(self, order=order, on_spine=np.concatenate((self.on_spine[:kept], np.isin(added, spine))))
