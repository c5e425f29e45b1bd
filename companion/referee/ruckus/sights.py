"""One observation in the table's own terms: piles, face-down cards and what is out of sight."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from typing import NamedTuple

from vision.labels import BACK, UNKNOWN
from vision.observation import Observation, Outline, Point, Thing

STACKED = 0.5  # cards whose middles are this close are in one pile
SPLAYED = 0.72  # and so are these, if one lies on the other and they may be of one design
ODD_CARD = 0.58  # a lone card of another design is in a pile only if it is this close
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

    def steps(self) -> list[tuple[float, float]]:
        """From each card to the next: how far along the splay, and how far out of its line."""
        places = [card.place for card in self.cards]
        start, end = max(product(places, places), key=lambda pair: math.dist(*pair))
        places.sort(key=lambda place: math.dist(start, place))
        return [(math.dist(a, b), distance_to_line(b, start, end)) for a, b in pairwise(places)]


def middle(points: Iterable[Point]) -> Point:
    xs, ys = zip(*points, strict=True)
    return sum(xs) / len(xs), sum(ys) / len(ys)


def _card(thing: Thing, unit: float) -> Card:
    x, y = middle(thing.extent)
    (head_x, head_y), (foot_x, foot_y) = thing.extent[1:3]
    return Card(thing.name, (x / unit, y / unit), math.atan2(foot_y - head_y, foot_x - head_x))


def _one_pile(one: list[Card], other: list[Card], gap: float) -> bool:
    """Whether two lots of cards, which come within `gap` of each other, are one pile."""
    mine, theirs = ([c.name for c in cards if c.name != UNKNOWN] for cards in (one, other))
    if not mine or not theirs or not set(mine).isdisjoint(theirs):
        return True
    odd_card = min(len(mine), len(theirs)) == 1 and BACK not in (*mine, *theirs)
    return odd_card and gap < ODD_CARD


def sights(things: Sequence[Thing], unit: float) -> list[Sight]:
    """Sort cards into piles, nearest first. Lying on one another is not enough: piles may touch."""
    cards = {n: _card(thing, unit) for n, thing in enumerate(things) if thing.kind == "card"}
    links = []
    for (n, one), (m, other) in combinations(cards.items(), 2):
        if (gap := math.dist(one.place, other.place)) < SPLAYED and (
            gap < STACKED or m in things[n].covered_by or n in things[m].covered_by
        ):
            links.append((one.name != other.name, gap, n, m))
    groups = {n: [n] for n in cards}
    for _, gap, n, m in sorted(links):
        mine, theirs = groups[n], groups[m]
        if mine is not theirs and _one_pile(
            [cards[k] for k in mine], [cards[k] for k in theirs], gap
        ):
            mine += theirs
            groups |= dict.fromkeys(theirs, mine)
    found = []
    for group in (sorted(group) for n, group in groups.items() if n == group[0]):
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
