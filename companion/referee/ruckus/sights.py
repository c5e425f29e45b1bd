"""One observation in the table's own terms: piles, face-down cards and what is out of sight."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vision.labels import BACK, UNKNOWN
from vision.observation import Observation, Outline, Point, Thing

STACKED = 0.45  # cards whose middles are this close are in one pile
SPLAYED = 0.72  # and so are these, if one lies on the other and they may be of one design
CARD_REACH = 0.4  # how near its middle something must come to get in the way of a card


class Card(NamedTuple):
    name: str
    place: Point
    angle: float  # of its long side; a half turn makes no difference

    def moved_from(self, other: "Card") -> float:
        """About how far its corners are from the other's."""
        turn = abs(math.remainder(self.angle - other.angle, math.pi))
        return math.dist(self.place, other.place) + turn / 2


@dataclass(frozen=True)
class Sight:
    """One reading of a pile. An equal one is the same reading over again."""

    cards: tuple[Card, ...]
    top: Card
    place: Point
    held: bool

    @property
    def names(self) -> list[str]:
        return [card.name for card in self.cards if card.name != UNKNOWN]

    @property
    def face_down(self) -> bool:
        return BACK in self.names


def middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def _card(thing: Thing, unit: float) -> Card:
    x, y = middle(thing.extent)
    (head_x, head_y), (foot_x, foot_y) = thing.extent[1:3]
    return Card(thing.name, (x / unit, y / unit), math.atan2(foot_y - head_y, foot_x - head_x))


def _one_pile(one: Card, other: Card, touching: bool) -> bool:
    names = {one.name, other.name} - {UNKNOWN}
    if len(names) > 1 and BACK in names:
        return False
    return math.dist(one.place, other.place) < (SPLAYED if touching and len(names) < 2 else STACKED)


def sights(things: Sequence[Thing], unit: float) -> list[Sight]:
    """Sort cards into piles. Lying on one another is not enough, since piles may touch."""
    cards = {n: _card(thing, unit) for n, thing in enumerate(things) if thing.kind == "card"}
    found, left = [], list(cards)
    while left:
        group = [left.pop(0)]
        for n in group:
            x, y = cards[n].place
            near = [
                m
                for m in left
                if abs(cards[m].place[0] - x) < SPLAYED > abs(cards[m].place[1] - y)
                and _one_pile(
                    cards[n], cards[m], m in things[n].covered_by or n in things[m].covered_by
                )
            ]
            group += near
            left = [m for m in left if m not in near] if near else left
        top = min(group, key=lambda n: (sum(m in group for m in things[n].covered_by), -n))
        pile = tuple(cards[n] for n in group)
        held = any(things[n].under_arm for n in group)
        found.append(Sight(pile, cards[top], middle(card.place for card in pile), held))
    return found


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
