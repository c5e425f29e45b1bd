"""The ways that people lay cards down. Places are in card widths, bottom card first."""

import math
from random import Random

import numpy as np

from vision.geometry.boxes import Box


def _moved(card: Box, across: float, down: float, turn: float = 0.0) -> Box:
    x, y = card.center + np.array([across, down]) @ card.axes
    return Box(float(x), float(y), card.width, card.length, card.angle + turn)


def single(rng: Random, first: Box) -> list[Box]:
    return [first]


def heap(rng: Random, first: Box) -> list[Box]:
    count = rng.randint(2, 4)
    return [
        _moved(first, rng.gauss(0, 0.5), rng.gauss(0, 0.6), rng.gauss(0, 0.7)) for _ in range(count)
    ]


def row(rng: Random, first: Box) -> list[Box]:
    step, count = rng.uniform(1, 1.25), rng.randint(2, 5)
    return [
        _moved(first, (n - count // 2) * step, rng.gauss(0, 0.04), rng.gauss(0, 0.03))
        for n in range(count)
    ]


def splayed(rng: Random, first: Box) -> list[Box]:
    step, count = rng.uniform(0.17, 0.5), rng.randint(2, 7)
    across, down = rng.choices(
        [(1, rng.gauss(0, 0.1)), (0, 1.2), (-1, 0), (0.8, 0.6)], [7, 2, 1, 1]
    )[0]
    steps = np.cumsum([step * rng.uniform(0.85, 1.2) for _ in range(count)]) - step * count / 3
    return [
        _moved(first, n * across, n * down + rng.gauss(0, 0.025), rng.gauss(0, 0.03)) for n in steps
    ]


def squared(rng: Random, first: Box) -> list[Box]:
    count = rng.randint(2, 4)
    return [
        _moved(first, rng.gauss(0, 0.02), rng.gauss(0, 0.02), rng.gauss(0, 0.02))
        for _ in range(count)
    ]


def fan(rng: Random, first: Box) -> list[Box]:
    count, radius = rng.randint(3, 12), rng.uniform(0.35, 2.5)
    step = rng.uniform(0.13, 0.3) / (radius + first.length / 2)
    angles = np.cumsum([step * rng.uniform(0.75, 1.35) for _ in range(count)]) - step * count / 2
    return [
        _moved(
            first, radius * math.sin(a), radius * (1 - math.cos(a)) + 0.3 + rng.gauss(0, 0.04), a
        )
        for a in angles
    ]


def grid(rng: Random, length: float, rows: int = 5, columns: int = 11) -> list[Box]:
    """The spaces of a board, row by row."""
    gap = rng.uniform(0.08, 0.3)
    return [
        Box(
            (c - (columns - 1) / 2) * (1 + gap), (r - (rows - 1) / 2) * (length + gap), 1, length, 0
        )
        for r in range(rows)
        for c in range(columns)
    ]


def nudged(rng: Random, space: Box) -> Box:
    turn = rng.gauss(0, 0.035) + rng.choice([0, math.pi])
    return _moved(space, rng.gauss(0, 0.03), rng.gauss(0, 0.03), turn)
