"""Tells a card passed face down from a fan that is only held into view."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations
from statistics import fmean

from companion.games.rumble.referee.view import View
from companion.referee.places import CLOCKWISE, middle
from vision.observation import Edge, Point

HOLDING = 1.7  # card lengths from the middle of a hand to that of a card in its fingers
LEAP, LOST_S = 2.2, 0.7  # the most that a card travels between sightings, and the longest gap
FINGERTIPS, TOUCHING = 2.7, 2.1  # between the middles of two hands that hold one card
ONE_FAN = 0.7
OUT_IN_THE_OPEN, WELL_IN = 1.0, 1.5  # card lengths from the picture's edge
TRAVELLED, LONGEST_S = 0.5, 6.0


@dataclass(eq=False)
class Handover:
    """A face-down card in view, and the hands that came near it."""

    times: list[float] = field(default_factory=list)
    places: list[Point] = field(default_factory=list)
    hands: dict[Edge, list[float]] = field(default_factory=dict)
    depth: float = 0.0
    card_seen: bool = False
    meetings: list[float] = field(default_factory=list)

    @property
    def t(self) -> float:
        return fmean(self.meetings or self.times)

    @property
    def travelled(self) -> bool:
        return any(math.dist(self.places[0], place) > TRAVELLED for place in self.places)

    @property
    def edges(self) -> list[Edge]:
        """Those of the two hands that had most to do with it, the giver's first."""
        most = Counter({edge: len(times) for edge, times in self.hands.items()}).most_common(2)
        return sorted((edge for edge, _ in most), key=lambda edge: fmean(self.hands[edge]))

    @property
    def likely(self) -> bool:
        """Enough, when an ask is due."""
        if self.times[-1] - self.times[0] > LONGEST_S and not self.travelled:
            return False
        if not self.card_seen:
            return len(self.times) > 1
        if self.depth > WELL_IN:
            return bool(self.hands) or self.travelled
        plain = self.depth > OUT_IN_THE_OPEN or self.travelled or len(self.meetings) > 1
        return len(self.hands) > 1 and plain

    @property
    def plain(self) -> bool:
        """Enough, when none is."""
        held = len(self.hands) == 2 and all(len(times) > 1 for times in self.hands.values())
        depth = OUT_IN_THE_OPEN if self.travelled else WELL_IN
        return self.card_seen and held and bool(self.meetings) and self.depth > depth


def _meetings(view: View) -> list[Point]:
    """Where hands from two edges come together. One by its own edge may only be resting there."""
    hands = [(arm.edge, view.place(arm.hand)) for arm in view.seen.arms]
    places = []
    for (edge, one), (other_edge, other) in combinations(hands, 2):
        depths = view.table.depth(edge, one), view.table.depth(other_edge, other)
        reach = FINGERTIPS if min(depths) > WELL_IN else TOUCHING
        if edge != other_edge and max(depths) > WELL_IN and math.dist(one, other) < reach:
            places.append(middle((one, other)))
    return places


class Handovers:
    def __init__(self) -> None:
        self.done: list[Handover] = []  # for whoever accounts for them to take away
        self._open: list[Handover] = []

    def see(self, view: View, backs: Sequence[Point]) -> None:
        t = view.time
        for place in backs or _meetings(view):
            gaps = {each: math.dist(each.places[-1], place) for each in self._open}
            near = [h for h, gap in gaps.items() if gap < (LEAP if h.times[-1] < t else ONE_FAN)]
            if not near:
                self._open.append(Handover())
            handover = min(near, key=gaps.__getitem__, default=self._open[-1])
            handover.card_seen |= bool(backs)
            if t not in handover.times[-1:] and (backs or not handover.card_seen):
                handover.times.append(t)
                handover.places.append(place)
                depth = min(view.table.depth(edge, place) for edge in CLOCKWISE)
                handover.depth = max(handover.depth, depth)
        for handover in self._open:
            edges = {
                arm.edge
                for arm in view.seen.arms
                if math.dist(view.place(arm.hand), handover.places[-1]) < HOLDING
                and t - handover.times[-1] < LOST_S / 2
            }
            for edge in sorted(edges):
                handover.hands.setdefault(edge, []).append(t)
            handover.meetings += [t] * (len(edges) > 1)
        self.done += [h for h in self._open if t - h.times[-1] > LOST_S and h.likely]
        self._open = [h for h in self._open if t - h.times[-1] <= LOST_S]
