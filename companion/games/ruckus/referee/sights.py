"""One observation in the table's own terms: piles and face-down cards."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, pairwise, product
from typing import NamedTuple

from companion.referee.places import distance_to_segment, middle
from vision.labels import BACK, UNKNOWN
from vision.observation import Point, Thing

STACKED = 0.5  # cards whose middles are this close are in one pile
SPLAYED = 0.72  # and so are these, if one lies on the other and they may be of one design
ODD_CARD = 0.58  # a lone card of another design is in a pile only if it is this close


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
        return [(math.dist(a, b), distance_to_segment(b, start, end)) for a, b in pairwise(places)]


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
