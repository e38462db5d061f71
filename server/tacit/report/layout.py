"""Where things go on a canvas: files as nested boxes, and a graph as separate clusters."""

import math
import posixpath
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import networkx
import numpy as np
import squarify

_HEADING = 17
_MARGIN = 3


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


def clusters(edges: Iterable[tuple[str, str]]) -> dict[str, tuple[float, float]]:
    """A point for each end of an edge. Each connected group has a part of the canvas to itself."""
    graph = networkx.Graph(list(edges))
    groups = sorted((sorted(group) for group in networkx.connected_components(graph)), key=lambda g: (-len(g), g))
    points = {}
    for group, box in zip(groups, _divide(CANVAS, [len(g) for g in groups]) if groups else [], strict=True):
        cluster = networkx.Graph()
        cluster.add_nodes_from(group)
        cluster.add_edges_from(graph.edges(group))
        placed = networkx.kamada_kawai_layout(cluster) if len(group) > 3 else networkx.circular_layout(cluster)
        spots = np.array([placed[name] for name in group])
        if len(group) == 2:  # Labels are wide, so a pair reads best one above the other.
            spots = np.array([[0.0, 0.0], [0.0, 1.0]])
        spots = (spots - (spots.max(0) + spots.min(0)) / 2) / np.maximum(np.ptp(spots, axis=0), 1e-6)
        filled = 1 - 0.85 / math.sqrt(len(group))
        for name, (x, y) in zip(group, spots * filled + 0.5, strict=True):
            points[name] = (float(box.x + x * box.width), float(box.y + y * box.height))
    return points
