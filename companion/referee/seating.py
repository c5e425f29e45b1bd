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

OVERLAP = 0.06  # card lengths that one card must reach over another for them to be one meld
MELD_TURN = math.radians(40)  # between neighbours in a fan
# Costs, in card lengths of gap inside a hand.
CROSSWISE_CARD, MISSING_CARD, SPARE_CARD, NEW_HAND = 1.0, 0.4, 0.1, 0.55
WIDEST_GAP = 4.0

Group = frozenset[int]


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
    lanes = []
    for (x, y), (next_x, next_y) in (one[:2], one[1:3], other[:2], other[1:3]):
        side = math.hypot(next_x - x, next_y - y) or 1
        mine, theirs = (
            [(a * (next_x - x) + b * (next_y - y)) / side for a, b in o] for o in (one, other)
        )
        lanes += [min(mine) - max(theirs), min(theirs) - max(mine)]
    return max(lanes)


class _Sorter:
    def __init__(self, cards: list[Thing], card_length: float) -> None:
        self.cards = cards
        self.gaps = [[_gap(a.extent, b.extent) / card_length for b in cards] for a in cards]
        self.cost = cache(self._cost)
        self.melds = [frozenset([n]) for n in range(len(cards))]
        for a, b in combinations(range(len(cards)), 2):
            turn = math.remainder(_direction(cards[a]) - _direction(cards[b]), math.pi)
            if self.gaps[a][b] < -OVERLAP and abs(turn) < MELD_TURN:
                joined = [meld for meld in self.melds if a in meld or b in meld]
                self.melds = [m for m in self.melds if m not in joined] + [joined[0] | joined[-1]]

    def _spread(self, hand: Group) -> float:
        """The gaps that must be crossed to join up all its cards."""
        first, *others = hand
        nearest, total = {n: self.gaps[first][n] for n in others}, 0.0
        while nearest:
            next_card = min(nearest, key=nearest.__getitem__)
            total += min(max(nearest.pop(next_card), 0), WIDEST_GAP)
            nearest = {n: min(gap, self.gaps[next_card][n]) for n, gap in nearest.items()}
        return total

    def _cost(self, hand: Group) -> float:
        # Doubled, the angles of a card and of the same card upside down are equal.
        doubled = [2 * _direction(self.cards[n]) for n in hand]
        aligned = math.hypot(sum(map(math.cos, doubled)), sum(map(math.sin, doubled)))
        count = min(
            max(MISSING_CARD * (size - len(hand)), SPARE_CARD * (len(hand) - size))
            for size in HAND_SIZES
        )
        return NEW_HAND + self._spread(hand) + CROSSWISE_CARD * (len(hand) - aligned) / 2 + count

    def total(self, hands: list[Group]) -> float:
        return sum(map(self.cost, hands))

    def joined(self, hands: list[Group]) -> list[Group]:
        """The same with one hand fewer."""
        one, other = min(
            combinations(hands, 2),
            key=lambda pair: self.cost(pair[0] | pair[1]) - self.total(list(pair)),
        )
        return [hand for hand in hands if hand not in (one, other)] + [one | other]

    def improved(self, hands: list[Group]) -> list[Group]:
        """Hand melds to a neighbour for as long as that helps."""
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


def _middle(cards: Sequence[Thing]) -> Point:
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
    hands = sorted(hands, key=lambda hand: _bearing(_middle(hand), size))
    bearings = [_bearing(_middle(hand), size) for hand in hands]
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
