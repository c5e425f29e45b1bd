"""Where the players sit, and what a place on the table says about whose it is."""

import math
from collections.abc import Sequence

from companion.referee.ruckus.sights import Card
from vision.observation import Edge, Point

CLOCKWISE: tuple[Edge, ...] = ("bottom", "left", "top", "right")
INWARDS: dict[Edge, Point] = {"bottom": (0, -1), "left": (1, 0), "top": (0, 1), "right": (-1, 0)}
OWN_SIDE = 0.7  # of the way to the middle, within which any place is a natural one for a pile
FAR_COST, NEIGHBOUR_COST, CROSSWISE_COST = 5.0, 4.0, 2.0


def crosswise(edge: Edge, card: Card) -> float:
    """From 0 for a card that points at an edge, as its owner would lay it, to 1."""
    x, y = INWARDS[edge]
    return math.sin(card.angle - math.atan2(y, x)) ** 2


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


class Seats:
    """Players who share an edge sit along it in their order, clockwise."""

    def __init__(self, table: Table, edges: Sequence[Edge]) -> None:
        self.table, self.edges = table, tuple(edges)
        self.players = range(len(edges))

    def at(self, edge: Edge, place: Point) -> int | None:
        """Who sits at an edge, level with a place."""
        there = [player for player in self.players if self.edges[player] == edge]
        share = min(0.999, max(0, self.table.along(edge, place)))
        return there[int(share * len(there))] if there else None

    def strangeness(self, player: int, card: Card) -> float:
        """The cost of a pile lying so, if it is this player's."""
        edge, table = self.edges[player], self.table
        to_middle = table.depth(edge, (table.width / 2, table.height / 2))
        far = max(0, table.depth(edge, card.place) / to_middle - OWN_SIDE)
        neighbours = self.at(edge, card.place) != player
        return FAR_COST * far + CROSSWISE_COST * crosswise(edge, card) + NEIGHBOUR_COST * neighbours
