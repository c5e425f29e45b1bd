"""Where the board's spaces lie in the picture, and how to keep up when they are bumped."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.games.rumble.rules.board import Board, Space
from vision.observation import Point

Floats = NDArray[np.float64]

IN_PLACE = 0.22  # card lengths from where it should be, within which a card has not moved
ON_THE_GRID = 1.5 * IN_PLACE  # the same, when the grid is fitted afresh
ZOOMS = (0.7, 1.4)  # by which a bump can change the board's size in the picture
TIE_BREAK = 0.01
DRIFT = 0.05  # the usual error beyond which the grid is fitted again
FEWEST_TO_FOLLOW, FEWEST_FOR_PERSPECTIVE = 4, 10
PAIRS_TRIED = 8
STEADYING = 0.15  # the weight of the old shape, so that a few cards cannot warp a new fit


def project(matrix: Floats, points: ArrayLike) -> Floats:
    mapped = np.asarray(points, float) @ matrix[:, :2].T + matrix[:, 2]
    result: Floats = mapped[..., :2] / mapped[..., 2:]
    return result


def fit(
    cells: ArrayLike, places: ArrayLike, weights: ArrayLike = 1.0, flat: bool = False
) -> Floats:
    """The homography that best takes cells to places; without perspective if `flat`."""
    (x, y), (u, v) = np.asarray(cells, float).T, np.asarray(places, float).T
    one, zero = np.ones_like(x), np.zeros_like(x)
    tilt = zero if flat else one
    rows = np.vstack(
        [
            np.column_stack([x, y, one, zero, zero, zero, -u * x * tilt, -u * y * tilt]),
            np.column_stack([zero, zero, zero, x, y, one, -v * x * tilt, -v * y * tilt]),
        ]
    )
    weight = np.tile(one * weights, 2)
    solution = np.linalg.lstsq(rows * weight[:, None], np.hstack([u, v]) * weight, rcond=None)[0]
    return np.append(solution, 1.0).reshape(3, 3)


def corner_cells(board: Board) -> list[Point]:
    right, bottom = board.columns - 1, board.rows - 1
    return [(0, 0), (right, 0), (right, bottom), (0, bottom)]


def _complex(points: ArrayLike) -> NDArray[np.complex128]:
    return np.asarray(np.asarray(points, float) @ (1, 1j), complex)


class Grid:
    """A cell is (column, row). A space's home is the cell where its card really lay."""

    def __init__(self, board: Board, matrix: Floats) -> None:
        self.board = board
        self._spaces = sorted(board.spaces.union(*board.starts.values()))
        self._homes = np.array([(column, row) for row, column in self._spaces], float)
        self._set(matrix)

    def _set(self, matrix: Floats) -> None:
        self.matrix, self._inverse = matrix, np.linalg.pinv(matrix).astype(float)
        places = project(matrix, self._homes).tolist()
        self.places = {at: (x, y) for at, (x, y) in zip(self._spaces, places, strict=True)}
        self._near: dict[Point, list[tuple[float, Space]]] = {}

    @classmethod
    def recognised(cls, board: Board, cards: Sequence[tuple[Space, Point]]) -> Self | None:
        """The grid on which known cards lie, whatever strays are among them."""
        cells = np.array([(column, row) for (row, column), _ in cards], float)
        places = np.array([place for _, place in cards])
        kept = np.arange(len(cards))
        while len(kept) >= max(FEWEST_TO_FOLLOW + 1, len(cards) / 2):
            if np.linalg.matrix_rank(cells[kept] - cells[kept].mean(0)) < 2:
                return None
            matrix = fit(cells[kept], places[kept], flat=len(kept) < FEWEST_FOR_PERSPECTIVE)
            errors = np.linalg.norm(project(matrix, cells[kept]) - places[kept], axis=1)
            if errors.max() < ON_THE_GRID:
                grid = cls(board, matrix)
                grid.settle([cards[n] for n in kept.tolist()])
                return grid
            kept = np.delete(kept, errors.argmax())
        return None

    @classmethod
    def out_of_sight(cls, board: Board) -> Self:
        """A grid above and to the left of the picture, so that nothing lies on it."""
        return cls(
            board, np.array([[1.0, 0, -2 * board.columns], [0, 1, -2 * board.rows], [0, 0, 1]])
        )

    def settle(self, cards: Sequence[tuple[Space, Point]]) -> None:
        """Cards on a bare table lie a little off the ideal grid, and markers go where they lay."""
        for space, place in cards:
            self._homes[self._spaces.index(space)] = self.cell(place)
        self._set(self.matrix)

    def cell(self, place: Point) -> Point:
        column, row = project(self._inverse, place)
        return float(column), float(row)

    def near(self, place: Point) -> list[tuple[float, Space]]:
        """The four nearest spaces or STARTs, each with its distance in cells."""
        if place not in self._near:
            offsets = np.abs(self._homes - self.cell(place))
            gaps = offsets.max(1) + TIE_BREAK * offsets.min(1)
            self._near[place] = [(float(gaps[n]), self._spaces[n]) for n in gaps.argsort()[:4]]
        return self._near[place]

    @property
    def corners(self) -> list[Point]:
        return [(x, y) for x, y in project(self.matrix, corner_cells(self.board)).tolist()]

    def move_onto(self, corners: Sequence[Point]) -> None:
        """Keep step with another orientation of the same board."""
        own = self.corners
        nearest = [min(corners, key=partial(math.dist, corner)) for corner in own]
        if DRIFT < max(map(math.dist, own, nearest)) < 1:
            self._set(fit(corner_cells(self.board), nearest))

    def follow(self, cards: Sequence[tuple[Space, Point]]) -> bool:
        """Move with the cards if they have moved as one. Returns whether the grid now fits them."""
        if len(cards) < FEWEST_TO_FOLLOW:
            return True
        was = _complex([self.places[space] for space, _ in cards])
        now = _complex([place for _, place in cards])
        errors = np.abs(now - was)
        if np.median(errors) < DRIFT:
            return True
        slides = [(1 + 0j, 0j)]
        for a, b in combinations(range(0, len(cards), max(1, len(cards) // PAIRS_TRIED)), 2):
            if a != b and was[a] != was[b]:
                turn = (now[a] - now[b]) / (was[a] - was[b])
                slides += [(turn, now[a] - turn * was[a])] * bool(ZOOMS[0] < abs(turn) < ZOOMS[1])
        turn, shift = min(
            slides, key=lambda by: np.minimum(np.abs(by[0] * was + by[1] - now), IN_PLACE).sum()
        )
        kept = np.flatnonzero(np.abs(turn * was + shift - now) < IN_PLACE)
        if len(kept) < max(FEWEST_TO_FOLLOW, len(cards) / 2):
            return False
        corners = turn * _complex(self.corners) + shift
        homes = [self._homes[self._spaces.index(cards[n][0])] for n in kept.tolist()]
        places = np.append(now[kept], corners)
        weights = [1.0] * len(kept) + [STEADYING] * len(corners)
        cells = np.vstack([homes, corner_cells(self.board)])
        self._set(fit(cells, np.column_stack([places.real, places.imag]), weights))
        return True
