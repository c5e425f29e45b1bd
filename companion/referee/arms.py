"""Whose hands have been where."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple

from companion.referee.places import CLOCKWISE, INWARDS, Table, distance_to_line, middle, obscured
from vision.observation import Edge, Observation, Point

MEMORY_S = 40.0
FINGERS = 0.5  # from the middle of a hand, inwards
ON, NEAR = 0.45, 1.05  # a hand is on a place up to the first distance, and off it at the second
BY_THE_EDGE, CORNER = 1.8, 3.0  # a hand this near its edge, and so near the next, may be of either
FOLLOW_S, STRIDE = 0.65, 2.6  # a hand seen so lately and so near may be the same hand
USUAL_STEP_S = 0.2  # the most that one observation stands for
BREAK_S = 0.7  # away for longer than this, a hand has left
LONGEST_HIDDEN_S, LEAD_S = 12.0, 1.0


class Visit(NamedTuple):
    """The time that hands from one edge spent on a place, and when their last stay began."""

    seconds: float = 0.0
    perhaps: float = 0.0  # counting hands that seemed to come from round the corner
    came: float = math.nan


class _Hand(NamedTuple):
    t: float
    seconds: float
    edge: Edge
    palm: Point
    fingers: Point
    as_reported: bool


class Arms:
    def __init__(self, table: Table, unit: float) -> None:
        self._table, self._unit = table, unit
        self._hands: list[_Hand] = []
        self._seen: list[Observation] = []
        self.edges: Counter[Edge] = Counter()
        self.last_seen: dict[Edge, float] = {}

    def see(self, seen: Observation) -> None:
        t = seen.time
        step = min(USUAL_STEP_S, t - self._seen[-1].time) if self._seen else USUAL_STEP_S
        self._seen.append(seen)
        recent = self._between(t - FOLLOW_S, t)
        for arm in seen.arms:
            x, y = (pixels / self._unit for pixels in middle(arm.hand))
            for edge in {arm.edge} | self._other_edges(arm.edge, (x, y), recent):
                dx, dy = INWARDS[edge]
                fingers = x + dx * FINGERS, y + dy * FINGERS
                self._hands.append(_Hand(t, step, edge, (x, y), fingers, edge == arm.edge))
                self.last_seen[edge] = t
            self.edges[arm.edge] += 1
        if self._seen[0].time < t - 2 * MEMORY_S:
            self._seen = [each for each in self._seen if each.time > t - MEMORY_S]
            self._hands = self._between(t - MEMORY_S, t)

    def _other_edges(self, edge: Edge, palm: Point, recent: list[_Hand]) -> set[Edge]:
        """An arm that brushes one side of the picture may have come in by another."""
        if self._table.depth(edge, palm) > BY_THE_EDGE:
            return set()
        near = {each for each in CLOCKWISE if self._table.depth(each, palm) < CORNER}
        followed = {hand.edge for hand in recent if math.dist(hand.palm, palm) < STRIDE}
        return near | followed if len(near) > 1 else set()

    def _between(self, since: float, until: float) -> list[_Hand]:
        first = bisect_left(self._hands, since, key=lambda hand: hand.t)
        return self._hands[first : bisect_right(self._hands, until, key=lambda hand: hand.t)]

    def visits(self, place: Point, since: float, until: float) -> dict[Edge, Visit]:
        visits: dict[Edge, Visit] = {}
        last: dict[Edge, float] = {}
        for hand in self._between(since, until):
            if (gap := distance_to_line(place, hand.palm, hand.fingers)) < NEAR:
                seconds, perhaps, came = visits.get(hand.edge, Visit())
                if hand.t - last.get(hand.edge, -math.inf) > BREAK_S:
                    came = hand.t
                last[hand.edge] = hand.t
                more = hand.seconds * min(1, (NEAR - gap) / (NEAR - ON))
                visits[hand.edge] = Visit(seconds + more * hand.as_reported, perhaps + more, came)
        return visits

    def bringers(self, place: Point, until: float) -> dict[Edge, Visit]:
        """The visits to a place since it was last in plain sight."""
        since = until
        for seen in reversed(self._seen):
            if seen.time < until - LONGEST_HIDDEN_S:
                break
            if seen.time < until:
                if obscured(seen, place, self._unit):
                    since = seen.time
                elif since - seen.time > BREAK_S:
                    break
        return self.visits(place, since - LEAD_S, until)

    def path(self, edge: Edge, since: float, until: float) -> list[Point]:
        """Where hands from an edge have been."""
        hands = self._between(since, until)
        return [middle((hand.palm, hand.fingers)) for hand in hands if hand.edge == edge]
