"""Where things go on a canvas: files as nested boxes, and a graph as separate clusters."""

import math
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import squarify
from scipy.sparse import csgraph

from tacit.common.arrays import Floats

_HEADING = 19
_MARGIN = 3
_ROUNDS = 200


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float


CANVAS = Box(0, 0, 1000, 800)


def _divide(box: Box, sizes: Sequence[float]) -> list[Box]:
    """`sizes` are positive, largest first."""
    parts = squarify.squarify(squarify.normalize_sizes(sizes, box.width, box.height), *box)
    return [Box(*(part[key] for key in ("x", "y", "dx", "dy"))) for part in parts]


def file_map(lines: Mapping[str, int]) -> tuple[dict[str, Box], list[tuple[str, Box]]]:
    """A box for each file, with an area that follows its lines, and the names of folders large enough for a heading."""
    files: dict[str, Box] = {}
    folders: list[tuple[str, Box]] = []
    waiting = [("", list(lines), CANVAS)] if lines else []
    while waiting:
        prefix, paths, box = waiting.pop()
        children = defaultdict(list)
        for path in paths:
            name, slash, _ = path[len(prefix) :].partition("/")
            children[name + slash].append(path)
        sizes = {name: sum(max(lines[path], 1) for path in inside) for name, inside in children.items()}
        names = sorted(sizes, key=lambda name: (-sizes[name], name))
        for name, part in zip(names, _divide(box, [sizes[name] for name in names]), strict=True):
            if not name.endswith("/"):
                files[prefix + name] = part
                continue
            # A chain of folders with nothing else in them, as Java has, takes one heading.
            folder = posixpath.commonpath([posixpath.dirname(path) for path in children[name]]) + "/"
            if part.width > 3 * _HEADING and part.height > 3 * _HEADING:
                folders.append((folder[len(prefix) :], part))
                x, y, width, height = part
                part = Box(x + _MARGIN, y + _HEADING, width - 2 * _MARGIN, height - _HEADING - _MARGIN)
            waiting.append((folder, children[name], part))
    return files, folders


def clusters(edges: Sequence[tuple[int, int]]) -> dict[int, tuple[float, float]]:
    """A point for each end of an edge. Each connected group has a part of the canvas to itself."""
    if not edges:
        return {}
    nodes, ends = np.unique(np.ravel(edges), return_inverse=True)
    linked = np.zeros((len(nodes), len(nodes)))
    linked[ends[0::2], ends[1::2]] = 1
    steps = csgraph.shortest_path(linked, directed=False)
    groups = sorted({tuple(np.flatnonzero(np.isfinite(row))) for row in steps}, key=lambda group: (-len(group), group))
    points = {}
    for group, box in zip(groups, _divide(CANVAS, [len(group) ** 1.15 for group in groups]), strict=True):
        spots = np.array([[0.0, 0.0], [0.0, 1.0]])  # Labels are wide, so a pair reads best one above the other.
        if len(group) > 2:  # The power curls up long chains, which leaves room for the dense parts.
            spots = _spread(steps[np.ix_(group, group)] ** 0.65)
        spots = (spots - (spots.max(0) + spots.min(0)) / 2) / np.maximum(np.ptp(spots, axis=0), 1)
        filled = 1 - 0.85 / math.sqrt(len(group))
        for node, (x, y) in zip(nodes[list(group)].tolist(), spots * filled + 0.5, strict=True):
            points[node] = (float(box.x + x * box.width), float(box.y + y * box.height))
    return points


def _spread(steps: Floats) -> Floats:
    """Points about as far apart as they are steps apart in the graph, by stress majorization from a circle."""
    angles = np.linspace(0, 2 * np.pi, len(steps), endpoint=False)
    spots: Floats = np.column_stack((np.cos(angles), np.sin(angles)))
    weights = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    solver = np.linalg.pinv(csgraph.laplacian(weights))
    for _ in range(_ROUNDS):
        apart = np.maximum(np.linalg.norm(spots[:, None] - spots, axis=2), 1e-9)
        spots = solver @ csgraph.laplacian(weights * steps / apart) @ spots
    return spots


def rounded(numbers: Iterable[float]) -> list[float]:
    """Finer than a pixel at the deepest zoom."""
    return [round(number, 2) for number in numbers]
