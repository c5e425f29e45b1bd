"""Where the players sit, and what a place on the table says about whose it is."""

import math
from collections.abc import Sequence

from companion.games.ruckus.referee.sights import Card
from companion.referee.places import INWARDS, TableArea
from vision.observation import Edge, Point

OWN_SIDE = 0.7  # of the way to the middle, within which any place is a natural one for a pile
FAR_COST, NEIGHBOUR_COST, CROSSWISE_COST = 5.0, 4.0, 2.0


def crosswise(edge: Edge, card: Card) -> float:
    """From 0 for a card that points at an edge, as its owner would lay it, to 1."""
    x, y = INWARDS[edge]
    return math.sin(card.angle - math.atan2(y, x)) ** 2


class Seats:
    """Players who share an edge sit along it in their order, clockwise."""

    def __init__(self, table: TableArea, edges: Sequence[Edge]) -> None:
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
