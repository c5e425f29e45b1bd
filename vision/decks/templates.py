"""How alike two flattened cards are, whatever the light."""

import math
from dataclasses import dataclass
from statistics import fmean

import cv2
import numpy as np

from vision.geometry.boxes import Array
from vision.geometry.warps import summed


@dataclass(frozen=True)
class TileSettings:
    """Cards are correlated tile by tile."""

    grid: tuple[int, int] = (4, 6)  # tiles across and down
    blank: float = 0.04  # energy added to every tile, so that two blank ones agree
    min_tile_shown: float = 0.9  # the share of a tile that must be in the picture
    min_shown: float = 0.5  # the share of the tiles that must be
    colour_weight: float = 0.5  # a lamp changes colours, so they only break ties


TILING = TileSettings()


def _detail(picture: Array) -> Array:
    """A high-pass filter, which takes out glare and shadow."""
    detail: Array = picture - cv2.blur(picture, (11, 11))
    return detail


def guide_of(picture: Array) -> Array:
    """The high-passed grey picture that alignment works on."""
    return summed(_detail(picture))


def _tint(picture: Array, where: Array | None) -> Array:
    mean = np.array(cv2.mean(picture, where)[:3]) + 1
    tint: Array = mean / mean.sum()
    return tint


def _tiled(picture: Array) -> Array:
    return cv2.resize(summed(picture), TILING.grid, interpolation=cv2.INTER_AREA).ravel()


class Template:
    """A flattened card or a design, made ready to be compared with many others."""

    def __init__(self, picture: Array, shown: Array | None = None) -> None:
        """`shown` masks the part of it that is in the picture."""
        self._detail, self._tint = _detail(picture)[4:-4, 4:-4].copy(), _tint(picture, shown)
        busy = _tiled(self._detail * self._detail)
        self._whole = np.ones(len(busy), bool)
        if shown is not None:
            part = shown[4:-4, 4:-4].astype(np.float32)
            self._whole = (
                cv2.resize(part, TILING.grid, interpolation=cv2.INTER_AREA).ravel()
                > TILING.min_tile_shown
            )
        self._strength = math.sqrt(float(busy @ self._whole) / max(1, self._whole.sum()) + 1e-6)
        self._busy = np.sqrt(busy / self._strength**2 + TILING.blank)

    def likeness(self, other: "Template") -> float:
        """A correlation from -1 to 1, weighted to the worse half of the tiles.

        A deck's designs share their frame, so the better half says little.
        """
        whole = self._whole & other._whole
        if whole.mean() < TILING.min_shown:
            return -1.0
        both = _tiled(self._detail * other._detail) / (self._strength * other._strength)
        tiles = sorted(((both + TILING.blank) / (self._busy * other._busy))[whole].tolist())
        shape = (fmean(tiles) + 2 * fmean(tiles[: len(tiles) // 2])) / 3
        return shape - TILING.colour_weight * float(np.abs(self._tint - other._tint).sum())
