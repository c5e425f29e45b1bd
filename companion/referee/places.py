"""Places on the table, in card lengths: its edges, and what is out of sight."""

import math
from collections.abc import Iterable, Sequence

from vision.observation import Edge, Observation, Outline, Point

CLOCKWISE: tuple[Edge, ...] = ("bottom", "left", "top", "right")
INWARDS: dict[Edge, Point] = {"bottom": (0, -1), "left": (1, 0), "top": (0, 1), "right": (-1, 0)}
CARD_REACH = 0.4  # how near its middle something must come to get in the way of a card


class Table:
    """The part of the table that is in the picture."""

    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height

    def depth(self, edge: Edge, place: Point) -> float:
        x, y = place
        return {"bottom": self.height - y, "left": x, "top": y, "right": self.width - x}[edge]

    def along(self, edge: Edge, place: Point) -> float:
        """How far clockwise along an edge, from 0 to 1."""
        x, y = place[0] / self.width, place[1] / self.height
        return {"bottom": 1 - x, "left": 1 - y, "top": x, "right": y}[edge]

    def nearest_edge(self, place: Point, edges: Sequence[Edge] = CLOCKWISE) -> Edge:
        return min(edges, key=lambda edge: self.depth(edge, place))

    def fractions(self, place: Point) -> Point:
        x, y = (min(1, max(0, share)) for share in (place[0] / self.width, place[1] / self.height))
        return round(x, 3), round(y, 3)


def middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def distance_to_line(point: Point, start: Point, end: Point) -> float:
    (x, y), (start_x, start_y) = point, start
    dx, dy = end[0] - start_x, end[1] - start_y
    share = min(1, max(0, ((x - start_x) * dx + (y - start_y) * dy) / (dx * dx + dy * dy or 1)))
    return math.hypot(x - start_x - share * dx, y - start_y - share * dy)


def _reaches(outline: Outline, point: Point, margin: float) -> bool:
    x, y = point
    xs, ys = zip(*outline, strict=True)
    if not (min(xs) - margin < x < max(xs) + margin and min(ys) - margin < y < max(ys) + margin):
        return False
    sides = list(zip(outline, (*outline[1:], outline[0]), strict=True))
    crossings = sum(
        (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
        for (ax, ay), (bx, by) in sides
    )
    return crossings % 2 == 1 or any(distance_to_line(point, *side) < margin for side in sides)


def obscured(seen: Observation, place: Point, unit: float) -> bool:
    """Whether a card could lie at a place without being reported."""
    point = place[0] * unit, place[1] * unit
    outlines = filter(None, (*seen.hidden, *seen.moving))
    return any(_reaches(outline, point, CARD_REACH * unit) for outline in outlines)
