"""Gathers a card's two or four indices, so that it counts once and two copies stay two."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vision.geometry.boxes import Box
from vision.objects.indices import CornerIndex


@dataclass(frozen=True)
class CornerSettings:
    """Where a card's indices lie. Steps are (inwards, down) in card lengths; costs are in nats."""

    aspect: float = 1.42  # a card's length over its width
    border: float = 0.04  # card widths round an index
    across: tuple[float, float] = (0.55, 0.0)
    down: tuple[float, float] = (0.0, 0.72)
    diagonal: tuple[float, float] = (0.55, 0.72)
    step_sigma: tuple[float, float] = (0.15, 0.19)
    turn_sigma: float = 0.28  # radians
    min_agreement: float = 0.03  # the chance that two indices name one card
    parallel_agreement: float = 0.3  # the same, for two that are the same way up
    name_weight: float = 2.5  # of a doubtful name against a pair, beside a doubtful place
    max_cost: float = 9.0  # a tilted camera bends a card a good deal
    star_variance: float = 0.005  # two marks with no way up are judged by their distance alone
    star_cost: int = 2
    wrong_side: float = 0.02  # the least chance that a left corner is a right one
    sure_side: float = 0.9


CORNERS = CornerSettings()


def misfit(one: CornerIndex, other: CornerIndex, card_length: float) -> float:
    """How unlikely it is, by their places alone, that two indices are corners of one card."""
    if not (one.has_direction and other.has_direction):
        gap = float(np.linalg.norm(one.box.center - other.box.center)) / card_length
        return (
            min(abs(gap - math.hypot(*step)) for step in (CORNERS.across, CORNERS.diagonal)) ** 2
            / CORNERS.star_variance
            + CORNERS.star_cost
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
            [(CORNERS.diagonal, left), (CORNERS.down, not left)]
            if opposed
            else [(CORNERS.across, not left)]
        )
        for (inwards, downwards), other_left in steps:
            sides = _side(one, left) * _side(other, other_left)
            off = (
                np.array([across * (1 if left else -1) - inwards, down - downwards])
                / CORNERS.step_sigma
            )
            costs.append(float(off @ off) / 2 - math.log(sides))
    return min(costs) + (twist / CORNERS.turn_sigma) ** 2 / 2


def _side(index: CornerIndex, left: bool) -> float:
    return max(CORNERS.wrong_side, index.left if left else 1 - index.left)


def gather(indices: list[CornerIndex], card_length: float) -> list[list[CornerIndex]]:
    """Join indices that agree in name and fit in place, best fits first."""
    usual = float(np.median([index.box.length for index in indices])) if indices else 1
    fits = {}
    names = np.array([index.names for index in indices], ndmin=2)
    agreements = np.triu(names @ names.T, 1)
    for a, b in np.argwhere(agreements > CORNERS.min_agreement).tolist():
        one, other, agreement = indices[a], indices[b], float(agreements[a, b])
        # Side by side and the same way up, they are more often neighbours in a fan.
        parallel = math.cos(one.box.angle - other.box.angle) > 0
        if agreement > (CORNERS.parallel_agreement if parallel else CORNERS.min_agreement):
            # Near cards look larger than far ones, and so do their indices.
            nearness = math.sqrt(one.box.length * other.box.length) / usual
            length = card_length * (1 if one.joker else nearness)
            cost = min(misfit(one, other, length), misfit(one, other, card_length))
            fits[a, b] = cost - CORNERS.name_weight * math.log(agreement)
    cards = {n: [n] for n in range(len(indices))}
    for (a, b), cost in sorted(fits.items(), key=lambda fit: fit[1]):
        if cost > CORNERS.max_cost or cards[a] is cards[b]:
            continue
        joined = sorted(cards[a] + cards[b])
        pairs = list(combinations(joined, 2))
        if not clash([indices[n] for n in joined]) and all(
            fits.get(p, 0) < 2 * CORNERS.max_cost for p in pairs
        ):
            cards |= dict.fromkeys(joined, joined)
    return [[indices[n] for n in card] for first, card in cards.items() if first == card[0]]


def clash(indices: list[CornerIndex]) -> bool:
    """Whether these indices cannot all belong to one card."""
    return len(indices) > 4 or any(_same_corner(*pair) for pair in combinations(indices, 2))


def _same_corner(one: CornerIndex, other: CornerIndex) -> bool:
    """Whether both are plainly the same corner, such as the top left."""
    parallel = math.cos(one.box.angle - other.box.angle) > 0
    same_side = (
        min(one.left, other.left) > CORNERS.sure_side
        or max(one.left, other.left) < 1 - CORNERS.sure_side
    )
    return one.has_direction and other.has_direction and parallel and same_side


def whole_card(index: CornerIndex, card_length: float) -> Box:
    """Where all of a card lies, covered or not, going by one of its indices."""
    width = card_length / CORNERS.aspect
    inwards = (width - index.box.width) / 2 - CORNERS.border * width
    down = (card_length - index.box.length) / 2 - 0.04 * card_length
    x, y = index.box.center + np.array([inwards * index.inwards, down]) @ index.box.axes
    return Box(float(x), float(y), width, card_length, index.box.angle)
