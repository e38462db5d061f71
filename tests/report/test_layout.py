from itertools import combinations
from math import dist

from hypothesis import given
from hypothesis import strategies as st

from tacit.report.layout import CANVAS, clusters, file_map

PATHS = st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map(lambda parts: "/".join(parts) + ".py")
NODES = st.integers(0, 12)


def overlap(a, b):
    across = min(a.x + a.width, b.x + b.width) - max(a.x, b.x)
    down = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
    return max(across, 0) * max(down, 0)


@given(st.dictionaries(PATHS, st.integers(0, 100_000)))
def test_every_file_has_a_box_of_its_own_on_the_canvas(lines):
    boxes, _ = file_map(lines)
    assert boxes.keys() == lines.keys()
    assert all(0 < box.width * box.height <= overlap(box, CANVAS) + 1e-6 for box in boxes.values())
    assert all(overlap(a, b) < 1e-6 for a, b in combinations(boxes.values(), 2))


def test_a_chain_of_folders_has_one_heading():
    assert [name for name, _ in file_map({"src/main/java/A.java": 5, "src/main/java/B.java": 9})[1]] == [
        "src/main/java/"
    ]


@given(st.lists(st.tuples(NODES, NODES).filter(lambda edge: edge[0] != edge[1])))
def test_every_end_of_an_edge_has_a_point_of_its_own_on_the_canvas(edges):
    points = clusters(edges)
    assert points.keys() == {name for edge in edges for name in edge}
    assert all(0 < x < CANVAS.width and 0 < y < CANVAS.height for x, y in points.values())
    assert all(dist(a, b) > 10 for a, b in combinations(points.values(), 2))
