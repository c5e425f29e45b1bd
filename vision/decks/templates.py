"""How alike two flattened cards are, whatever the light."""

import math
from statistics import fmean

import cv2
import numpy as np

from vision.geometry.boxes import Array
from vision.geometry.warps import summed

TILES, BLANK_TILE = (4, 6), 0.04  # tiles that are blank on both cards agree
WHOLE_TILE, LEAST_SHOWN = 0.9, 0.5  # the shares of a tile, and of the tiles, in the picture
COLOUR_WEIGHT = 0.5  # a lamp changes colours, so they only break ties


def _detail(picture: Array) -> Array:
    """Less its slow changes, which is what glare and shadow add."""
    detail: Array = picture - cv2.blur(picture, (11, 11))
    return detail


def guide_of(picture: Array) -> Array:
    """One plane to align it by."""
    return summed(_detail(picture))


def _tint(picture: Array, where: Array | None) -> Array:
    mean = np.array(cv2.mean(picture, where)[:3]) + 1
    tint: Array = mean / mean.sum()
    return tint


def _tiled(picture: Array) -> Array:
    return cv2.resize(summed(picture), TILES, interpolation=cv2.INTER_AREA).ravel()


class Print:
    """A flattened card or a design, made ready to be compared with many others."""

    def __init__(self, picture: Array, shown: Array | None = None) -> None:
        """`shown` masks the part of it that is in the picture."""
        self._detail, self._tint = _detail(picture)[4:-4, 4:-4].copy(), _tint(picture, shown)
        busy = _tiled(self._detail * self._detail)
        self._whole = np.ones(len(busy), bool)
        if shown is not None:
            part = shown[4:-4, 4:-4].astype(np.float32)
            self._whole = cv2.resize(part, TILES, interpolation=cv2.INTER_AREA).ravel() > WHOLE_TILE
        self._strength = math.sqrt(float(busy @ self._whole) / max(1, self._whole.sum()) + 1e-6)
        self._busy = np.sqrt(busy / self._strength**2 + BLANK_TILE)

    def likeness(self, other: "Print") -> float:
        """Mostly that of the worse half of the card, since a deck's designs share their frame."""
        whole = self._whole & other._whole
        if whole.mean() < LEAST_SHOWN:
            return -1.0
        both = _tiled(self._detail * other._detail) / (self._strength * other._strength)
        tiles = sorted(((both + BLANK_TILE) / (self._busy * other._busy))[whole].tolist())
        shape = (fmean(tiles) + 2 * fmean(tiles[: len(tiles) // 2])) / 3
        return shape - COLOUR_WEIGHT * float(np.abs(self._tint - other._tint).sum())
