"""Finds the board in a picture of freshly dealt cards: the cards are the grid."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from companion.games.rumble.referee.grid import FEWEST_FOR_PERSPECTIVE, Floats, Grid, fit, project
from companion.games.rumble.referee.view import Sight
from companion.games.rumble.rules.board import Board, Space

IN_LINE = 0.35  # card lengths to one side, within which a card is the next in a row or column
APART = 0.5  # card lengths: nearer cards are not neighbours, but one on another
GUIDING = 0.1  # the weight of the first guess in each fit
ON_LATTICE = 0.36  # cells
GROWTH = (1, 1, 2, 3, 4, 6, 9, 20, 20)  # cells from the first card that each fit takes in
SEEDS = 3
RED_CARD, ON_GO_AGAIN = 0.9, -0.5  # what a card counts for there; on a plain space, 1
MIRRORED, UPSIDE_DOWN = 2.0, 0.02  # the cost of an orientation

_TURNS = [
    np.array(axes) * signs
    for axes in ([[1, 0], [0, 1]], [[0, 1], [1, 0]])
    for signs in product((1, -1), repeat=2)
]


class Placement(NamedTuple):
    """One way in which the board may lie under the cards."""

    grid: Grid
    cost: float


def _axes(cards: Sequence[Sight]) -> Floats:
    """For each card, unit vectors along its short and its long side."""
    extents = np.array([card.thing.extent for card in cards], float)
    sides = np.stack([extents[:, 1] - extents[:, 0], extents[:, 2] - extents[:, 1]], 1)
    axes: Floats = sides / (np.linalg.norm(sides, axis=2, keepdims=True) + 1e-9)
    return axes


def _pitch(places: Floats, axes: Floats) -> Floats | None:
    """How far apart neighbours lie, side by side and end to end."""
    offsets = np.abs(np.einsum("abx,asx->abs", places[None] - places[:, None], axes))
    pitch = []
    for side in (0, 1):
        along, aside = offsets[..., side], offsets[..., 1 - side]
        nearest = np.where((aside < IN_LINE) & (along > APART), along, np.inf).min(1)
        if not np.isfinite(nearest).any():
            return None
        pitch.append(np.median(nearest[np.isfinite(nearest)]))
    return np.array(pitch)


def _grow(places: Floats, seed: int, steps: Floats) -> tuple[Floats, Floats]:
    """The cells and places of the cards on the lattice that spreads from one card."""
    matrix = np.vstack([np.column_stack([*steps, places[seed]]), (0, 0, 1)])
    square = np.array([(0, 0), (1, 0), (0, 1)], float)
    guide = project(matrix, square)
    for reach in GROWTH:
        exact = project(np.linalg.pinv(matrix), places)
        cells = np.round(exact)
        kept = (np.abs(exact - cells).max(1) < ON_LATTICE) & (np.abs(cells).max(1) <= reach)
        matrix = fit(
            np.vstack([cells[kept], square]),
            np.vstack([places[kept], guide]),
            [1.0] * kept.sum() + [GUIDING] * len(square),
            flat=kept.sum() < 2 * FEWEST_FOR_PERSPECTIVE,
        )
    return cells[kept], places[kept]


def _lattice(cards: Sequence[Sight]) -> tuple[Floats, Floats] | None:
    places, axes = np.array([card.place for card in cards]), _axes(cards)
    if (pitch := _pitch(places, axes)) is None:
        return None
    seeds = np.linalg.norm(places - np.median(places, 0), axis=1).argsort()[:SEEDS]
    lattices = (_grow(places, seed, axes[seed] * pitch[:, None]) for seed in seeds)
    return max(lattices, key=lambda lattice: len(np.unique(lattice[0], axis=0)))


def _overlays(board: Board, cells: Floats) -> Iterator[tuple[float, list[Space]]]:
    """For each way of turning the lattice, its best position on the board."""
    worth = {at: RED_CARD if at in board.red else 1.0 for at in board.spaces}
    worth[board.go_again] = ON_GO_AGAIN
    for turn in _TURNS:
        turned = [(int(row), int(column)) for column, row in cells @ turn]
        totals: dict[Space, float] = {}
        for (row, column), (at, value) in product(set(turned), worth.items()):
            shift = at[0] - row, at[1] - column
            totals[shift] = totals.get(shift, 0) + value
        down, right = max(totals, key=totals.__getitem__)
        yield totals[down, right], [(row + down, column + right) for row, column in turned]


def placements(board: Board, cards: Sequence[Sight], fewest: int) -> list[Placement]:
    """The ways the board may lie with at least so many cards on it, likeliest first.

    A symmetric board fits several ways, and only the markers can tell them apart.
    """
    if len(cards) < fewest or not (lattice := _lattice(cards)) or len(lattice[0]) < fewest:
        return []
    cells, places = lattice
    overlays = list(_overlays(board, cells))
    best, found = max(worth for worth, _ in overlays), []
    for worth, spaces in overlays:
        dealt = {
            at: (float(x), float(y))
            for at, (x, y) in zip(spaces, places, strict=True)
            if at in board.spaces
        }
        if worth > best - 1 and len(dealt) >= fewest:
            grid = Grid(board, fit([at[::-1] for at in dealt], list(dealt.values())))
            grid.settle(list(dealt.items()))
            across, down = np.diff(grid.corners, axis=0)[:2]
            mirrored = across[0] * down[1] < across[1] * down[0]
            cost = best - worth + MIRRORED * mirrored + UPSIDE_DOWN * (across.sum() < 0)
            found.append(Placement(grid, float(cost)))
    return sorted(found, key=lambda placement: placement.cost)
