"""Gathers a card's two or four indices, so that it counts once and two copies stay two."""

import math
from itertools import combinations

import numpy as np

from vision.geometry.boxes import Box
from vision.objects.indices import Index

CARD_ASPECT = 1.42
AGREEMENT = 0.03  # the least chance that two indices name one card
# From one index to another of its card, in card lengths: inwards, and down.
ACROSS_THE_TOP, DOWN_THE_SIDE, DIAGONAL = (0.55, 0.0), (0.0, 0.72), (0.55, 0.72)
PLACE_SPREAD, TURN_SPREAD = (0.15, 0.19), 0.28
CLOSE_AGREEMENT = 0.3
DISAGREEMENT = 2.5  # how much a doubtful name counts against a pair, beside a doubtful place
WORST_FIT = 9.0  # in nats: a tilted camera bends a card a good deal
STAR_SPREAD, STAR_COST = 0.005, 2  # two marks with no way up are judged by their distance alone
WRONG_SIDE, SURE_SIDE = 0.02, 0.9  # chances of being a left or a right corner
BORDER = 0.04  # card widths round an index


def misfit(one: Index, other: Index, card_length: float) -> float:
    """How unlikely it is, by their places alone, that two indices are corners of one card."""
    if not (one.has_direction and other.has_direction):
        gap = float(np.linalg.norm(one.box.center - other.box.center)) / card_length
        return (
            min(abs(gap - math.hypot(*step)) for step in (ACROSS_THE_TOP, DIAGONAL)) ** 2
            / STAR_SPREAD
            + STAR_COST
        )
    turn = math.remainder(other.box.angle - one.box.angle, math.tau)
    opposed = abs(turn) > math.pi / 2
    twist = math.remainder(turn, math.pi)
    across, down = (
        one.box.turned(twist / 2).axes @ (other.box.center - one.box.center) / card_length
    )
    costs = []
    for left in (True, False):
        steps = (
            [(DIAGONAL, left), (DOWN_THE_SIDE, not left)]
            if opposed
            else [(ACROSS_THE_TOP, not left)]
        )
        for (inwards, downwards), other_left in steps:
            sides = _side(one, left) * _side(other, other_left)
            off = (
                np.array([across * (1 if left else -1) - inwards, down - downwards]) / PLACE_SPREAD
            )
            costs.append(float(off @ off) / 2 - math.log(sides))
    return min(costs) + (twist / TURN_SPREAD) ** 2 / 2


def _side(index: Index, left: bool) -> float:
    return max(WRONG_SIDE, index.left if left else 1 - index.left)


def gather(indices: list[Index], card_length: float) -> list[list[Index]]:
    """Join indices that agree in name and fit in place, best fits first."""
    usual = float(np.median([index.box.length for index in indices])) if indices else 1
    fits = {}
    names = np.array([index.names for index in indices], ndmin=2)
    agreements = np.triu(names @ names.T, 1)
    for a, b in np.argwhere(agreements > AGREEMENT).tolist():
        one, other, agreement = indices[a], indices[b], float(agreements[a, b])
        # Side by side and the same way up, they are more often neighbours in a fan.
        parallel = math.cos(one.box.angle - other.box.angle) > 0
        if agreement > (CLOSE_AGREEMENT if parallel else AGREEMENT):
            # Near cards look larger than far ones, and so do their indices.
            nearness = math.sqrt(one.box.length * other.box.length) / usual
            length = card_length * (1 if one.joker else nearness)
            cost = min(misfit(one, other, length), misfit(one, other, card_length))
            fits[a, b] = cost - DISAGREEMENT * math.log(agreement)
    cards = {n: [n] for n in range(len(indices))}
    for (a, b), cost in sorted(fits.items(), key=lambda fit: fit[1]):
        if cost > WORST_FIT or cards[a] is cards[b]:
            continue
        joined = sorted(cards[a] + cards[b])
        pairs = list(combinations(joined, 2))
        if not clash([indices[n] for n in joined]) and all(
            fits.get(p, 0) < 2 * WORST_FIT for p in pairs
        ):
            cards |= dict.fromkeys(joined, joined)
    return [[indices[n] for n in card] for first, card in cards.items() if first == card[0]]


def clash(indices: list[Index]) -> bool:
    """Whether one card could not have them all."""
    return len(indices) > 4 or any(_same_corner(*pair) for pair in combinations(indices, 2))


def _same_corner(one: Index, other: Index) -> bool:
    """A card has only one top left corner."""
    parallel = math.cos(one.box.angle - other.box.angle) > 0
    same_side = min(one.left, other.left) > SURE_SIDE or max(one.left, other.left) < 1 - SURE_SIDE
    return one.has_direction and other.has_direction and parallel and same_side


def whole_card(index: Index, card_length: float) -> Box:
    """Where all of a card lies, covered or not, going by one of its indices."""
    width = card_length / CARD_ASPECT
    inwards = (width - index.box.width) / 2 - BORDER * width
    down = (card_length - index.box.length) / 2 - 0.04 * card_length
    x, y = index.box.center + np.array([inwards * index.inwards, down]) @ index.box.axes
    return Box(float(x), float(y), width, card_length, index.box.angle)
