"""Sorts the cards laid down for a match-up into hands.

Nearness alone fails when a player's last meld lies next to a neighbour's first. So the sorting
also counts that a hand's cards point at their owner, and that a hand has about 7 or 10 cards.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from statistics import fmean

from companion.engine.setup import HAND_SIZES, MOST_PLAYERS
from companion.games.rumble.rules.deck import DECK
from vision.labels import BACK
from vision.observation import Observation, Outline, Point, Thing

Group = frozenset[int]  # cards, by their places in the list that is being sorted


@dataclass(frozen=True)
class HandSortingSettings:
    """Lengths are in card lengths, and so are costs: a gap inside a hand costs its width."""

    meld_overlap: float = 0.06  # by which one card must reach over another to be in its meld
    meld_turn: float = math.radians(40)  # the most between neighbours in a fan
    widest_gap: float = 4.0  # a wider one costs no more
    crosswise_card_cost: float = 1.0
    missing_card_cost: float = 0.4
    spare_card_cost: float = 0.1
    new_hand_cost: float = 0.55


HAND_SORTING = HandSortingSettings()


@dataclass(frozen=True)
class LaidHand:
    seat: str  # where it lies: "bottom", "top left", ...
    cards: tuple[Thing, ...]


def face_up(seen: Observation) -> list[Thing]:
    return [card for card in seen.all("card") if card.name != BACK]


def _direction(card: Thing) -> float:
    (x, y), (foot_x, foot_y) = card.extent[1:3]
    return math.atan2(foot_y - y, foot_x - x)


def _gap(one: Outline, other: Outline) -> float:
    """The widest lane between two rectangles; less than 0 by as much as they overlap."""
    # OpenCV and Shapely give the area of an overlap, but not its depth.
    lanes = []
    for (x, y), (next_x, next_y) in (one[:2], one[1:3], other[:2], other[1:3]):
        side = math.hypot(next_x - x, next_y - y) or 1
        mine, theirs = (
            [(a * (next_x - x) + b * (next_y - y)) / side for a, b in o] for o in (one, other)
        )
        lanes += [min(mine) - max(theirs), min(theirs) - max(mine)]
    return max(lanes)


class _Sorter:
    """Joins overlapping cards into melds, and melds into the hands of least total cost."""

    def __init__(self, cards: list[Thing], card_length: float) -> None:
        self.cards = cards
        self.gaps = [[_gap(a.extent, b.extent) / card_length for b in cards] for a in cards]
        self.cost = cache(self._cost)
        self.melds = [frozenset([n]) for n in range(len(cards))]
        for a, b in combinations(range(len(cards)), 2):
            turn = math.remainder(_direction(cards[a]) - _direction(cards[b]), math.pi)
            if self.gaps[a][b] < -HAND_SORTING.meld_overlap and abs(turn) < HAND_SORTING.meld_turn:
                joined = [meld for meld in self.melds if a in meld or b in meld]
                self.melds = [m for m in self.melds if m not in joined] + [joined[0] | joined[-1]]

    def _spread(self, hand: Group) -> float:
        """The length of the minimum spanning tree over the gaps between a hand's cards."""
        first, *others = hand
        nearest, total = {n: self.gaps[first][n] for n in others}, 0.0
        while nearest:
            next_card = min(nearest, key=nearest.__getitem__)
            total += min(max(nearest.pop(next_card), 0), HAND_SORTING.widest_gap)
            nearest = {n: min(gap, self.gaps[next_card][n]) for n, gap in nearest.items()}
        return total

    def _cost(self, hand: Group) -> float:
        # Doubled, the angles of a card and of the same card upside down are equal.
        doubled = [2 * _direction(self.cards[n]) for n in hand]
        aligned = math.hypot(sum(map(math.cos, doubled)), sum(map(math.sin, doubled)))
        crosswise = HAND_SORTING.crosswise_card_cost * (len(hand) - aligned) / 2
        missing, spare = HAND_SORTING.missing_card_cost, HAND_SORTING.spare_card_cost
        count = min(max(missing * (n - len(hand)), spare * (len(hand) - n)) for n in HAND_SIZES)
        return HAND_SORTING.new_hand_cost + self._spread(hand) + crosswise + count

    def total(self, hands: list[Group]) -> float:
        return sum(map(self.cost, hands))

    def joined(self, hands: list[Group]) -> list[Group]:
        """The hands after joining the two whose joining costs least."""
        one, other = min(
            combinations(hands, 2),
            key=lambda pair: self.cost(pair[0] | pair[1]) - self.total(list(pair)),
        )
        return [hand for hand in hands if hand not in (one, other)] + [one | other]

    def improved(self, hands: list[Group]) -> list[Group]:
        """The hands after moving melds between them for as long as that lowers the cost."""
        while True:
            moves = (
                [hand | meld if hand is taker else hand - meld for hand in hands]
                for meld in self.melds
                for taker in hands
                if meld not in hands and not meld <= taker
            )
            best = min(moves, key=self.total, default=hands)
            if self.total(best) >= self.total(hands) - 1e-9:
                return hands
            hands = best

    def sortings(self) -> list[list[Group]]:
        hands = self.melds
        while len(hands) > MOST_PLAYERS:
            hands = self.joined(hands)
        choices = [self.improved(hands)]
        while len(choices[-1]) > 1:
            choices.append(self.improved(self.joined(choices[-1])))
        return sorted(choices, key=self.total)


def _centroid(cards: Sequence[Thing]) -> Point:
    return fmean(card.center[0] for card in cards), fmean(card.center[1] for card in cards)


def _bearing(point: Point, size: tuple[int, int]) -> float:
    """Eighths of a turn clockwise round the picture, from the middle of its bottom edge."""
    angle = math.atan2(0.5 - point[0] / size[0], point[1] / size[1] - 0.5)
    return (angle / math.tau * 8 + 1) % 8 - 1


def _seat(bearing: float, exact: bool) -> str:
    seats = (
        "bottom",
        "bottom left",
        "left",
        "top left",
        "top",
        "top right",
        "right",
        "bottom right",
    )
    return seats[(round(bearing) if exact else 2 * round(bearing / 2)) % 8]


def _seated(hands: list[list[Thing]], size: tuple[int, int]) -> list[LaidHand]:
    hands = sorted(hands, key=lambda hand: _bearing(_centroid(hand), size))
    bearings = [_bearing(_centroid(hand), size) for hand in hands]
    crowded = len({_seat(bearing, False) for bearing in bearings}) < len(hands)
    return [
        LaidHand(_seat(bearing, crowded), tuple(hand))
        for bearing, hand in zip(bearings, hands, strict=True)
    ]


def seatings(seen: Observation) -> list[list[LaidHand]]:
    """The face-up cards as one to four hands, likeliest first; each clockwise from the bottom."""
    cards = face_up(seen)
    if not cards or not seen.card_length:
        return []
    if len(cards) > len(DECK):  # no match-up, and slow to sort
        return [_seated([cards], seen.size)]
    return [
        _seated([[cards[n] for n in sorted(hand)] for hand in hands], seen.size)
        for hands in _Sorter(cards, seen.card_length).sortings()
    ]
