"""Whose hands have been where."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from companion.referee.ruckus.seats import INWARDS
from companion.referee.ruckus.sights import distance_to_line, middle, obscured
from vision.observation import Edge, Observation, Point

MEMORY_S = 40.0
FINGERS = 0.5  # from the middle of a hand, inwards
ON, NEAR = 0.45, 1.05  # a hand is on a place up to the first distance, and off it at the second
USUAL_STEP_S = 0.2  # the most that one observation stands for
BREAK_S = 0.7  # away for longer than this, a hand has left
LONGEST_HIDDEN_S, LEAD_S = 12.0, 1.0


class Visit(NamedTuple):
    """The time that hands from one edge spent on a place, and when their last stay began."""

    seconds: float = 0.0
    came: float = math.nan


class _Hand(NamedTuple):
    t: float
    seconds: float
    edge: Edge
    palm: Point
    fingers: Point


class Arms:
    def __init__(self, unit: float) -> None:
        self._unit = unit
        self._hands: list[_Hand] = []
        self._seen: list[Observation] = []
        self.edges: Counter[Edge] = Counter()

    def see(self, seen: Observation) -> None:
        step = min(USUAL_STEP_S, seen.time - self._seen[-1].time) if self._seen else USUAL_STEP_S
        self._seen.append(seen)
        for arm in seen.arms:
            x, y = (pixels / self._unit for pixels in middle(arm.hand))
            dx, dy = INWARDS[arm.edge]
            fingers = x + dx * FINGERS, y + dy * FINGERS
            self._hands.append(_Hand(seen.time, step, arm.edge, (x, y), fingers))
            self.edges[arm.edge] += 1
        if self._seen[0].time < seen.time - 2 * MEMORY_S:
            self._seen = [each for each in self._seen if each.time > seen.time - MEMORY_S]
            self._hands = [hand for hand in self._hands if hand.t > seen.time - MEMORY_S]

    def _between(self, since: float, until: float) -> list[_Hand]:
        first = bisect_left(self._hands, since, key=lambda hand: hand.t)
        return self._hands[first : bisect_right(self._hands, until, key=lambda hand: hand.t)]

    def visits(self, place: Point, since: float, until: float) -> dict[Edge, Visit]:
        visits: dict[Edge, Visit] = {}
        last: dict[Edge, float] = {}
        for hand in self._between(since, until):
            if (gap := distance_to_line(place, hand.palm, hand.fingers)) < NEAR:
                seconds, came = visits.get(hand.edge, Visit())
                if hand.t - last.get(hand.edge, -math.inf) > BREAK_S:
                    came = hand.t
                last[hand.edge] = hand.t
                share = min(1, (NEAR - gap) / (NEAR - ON))
                visits[hand.edge] = Visit(seconds + share * hand.seconds, came)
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

    def stops(self, edge: Edge, since: float, until: float) -> Iterator[Point]:
        """The places where a hand from an edge paused."""
        hands = [hand for hand in self._between(since, until) if hand.edge == edge]
        for hand, later in zip(hands, hands[1:], strict=False):
            if math.dist(hand.palm, later.palm) < ON:
                yield middle((later.palm, later.fingers))
