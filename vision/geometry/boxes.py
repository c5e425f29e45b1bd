"""Turned rectangles, and upright crops of them."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from vision.labels import ReaderSpec
from vision.observation import Outline

Array = NDArray[Any]
Window = tuple[Array, Array]  # its top left and bottom right corners
UNIT = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float32)
BACKWARDS = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP  # a warp that is given from result to source
FINEST_STEP = 2**-0.35  # in pixels, at which a halved picture is still used
# OpenCV numbers the middles of pixels, and boxes their corners.
_INTO_PIXELS = np.array([[1, 0, 0.5], [0, 1, 0.5], [0, 0, 1]])
_OUT_OF_PIXELS = np.linalg.inv(_INTO_PIXELS)
_GREY = (114, 114, 114)


def project(homography: Array, points: ArrayLike, dtype: DTypeLike = np.float32) -> Array:
    """Where a 3×3 matrix takes (x, y) points, in an array of their shape.

    OpenCV's other functions want float32. Ask for float64 if the result goes into another fit.
    """
    given = np.asarray(points, dtype)
    return cv2.perspectiveTransform(given.reshape(-1, 1, 2), homography).reshape(given.shape)


def outline_of(corners: Array) -> Outline:
    return tuple((round(x, 1), round(y, 1)) for x, y in corners.tolist())


@dataclass(frozen=True)
class Box:
    """A rectangle in pixels. At `angle` 0 its length runs down the picture; radians, clockwise."""

    x: float
    y: float
    width: float
    length: float
    angle: float

    @classmethod
    def fit(cls, corners: Array) -> Self:
        """The box nearest to a quadrilateral that is given clockwise from its top left."""
        # Plain floats, since numpy is slow on so few numbers and this is called all the time.
        a, b, c, d = (complex(x, y) for x, y in corners.tolist())
        down, across, middle = (c + d - a - b) / 2, (b + c - a - d) / 2, (a + b + c + d) / 4
        length = max(abs(down), 1e-6)
        width = abs((across * down.conjugate()).imag) / length
        # Under perspective the sides lean; half of the lean counts as size.
        width = (width + abs(across)) / 2
        return cls(middle.real, middle.imag, width, length, math.atan2(-down.real, down.imag))

    @property
    def center(self) -> Array:
        return np.array([self.x, self.y])

    @property
    def axes(self) -> Array:
        """Unit vectors to the box's own right and down, as rows."""
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        return np.array([[cos, sin], [-sin, cos]])

    @property
    def corners(self) -> Array:
        turn, middle = complex(math.cos(self.angle), math.sin(self.angle)), complex(self.x, self.y)
        across, down = turn * self.width / 2, turn * 1j * self.length / 2
        halves = -across - down, across - down, across + down, down - across
        return np.array([((middle + half).real, (middle + half).imag) for half in halves])

    @property
    def area(self) -> float:
        return self.width * self.length

    def turned(self, by: float) -> Self:
        return type(self)(self.x, self.y, self.width, self.length, self.angle + by)

    def moved(self, across: float, down: float) -> Self:
        x, y = float(self.x + across), float(self.y + down)
        return type(self)(x, y, self.width, self.length, self.angle)

    def scaled(self, by: float) -> Self:
        """The same box in a picture that is `by` times as large."""
        return type(self)(self.x * by, self.y * by, self.width * by, self.length * by, self.angle)

    def lengthwise(self) -> Self:
        """The same rectangle, with its longer side as its length."""
        if self.width <= self.length:
            return self
        return type(self)(self.x, self.y, self.length, self.width, self.angle + math.pi / 2)

    def sampling(self, size: tuple[int, int], step: float = 1.0) -> Array:
        """The warp that cuts a picture of `size` from its middle, `step` pixels to one."""
        cos, sin = math.cos(self.angle) * step, math.sin(self.angle) * step
        across, down = (1 - size[0]) / 2, (1 - size[1]) / 2
        x, y = self.x + cos * across - sin * down, self.y + sin * across + cos * down
        return np.array([[cos, -sin, x - 0.5], [sin, cos, y - 0.5]])

    def locate(self, point: ArrayLike) -> Array:
        """A point in the box's own axes, where its sides lie at -1 and 1."""
        place: Array = (
            self.axes @ (np.asarray(point) - self.center) / (self.width / 2, self.length / 2)
        )
        return place

    def holds(self, point: ArrayLike, slack: float = 0.0) -> bool:
        return bool(np.abs(self.locate(point)).max() <= 1 + slack)

    @cached_property
    def _shape(self) -> Array:
        return self.corners.astype(np.float32)

    def near(self, other: "Box") -> bool:
        """A quick test that two boxes must pass if they are to overlap."""
        reach = (math.hypot(self.width, self.length) + math.hypot(other.width, other.length)) / 2
        return math.hypot(self.x - other.x, self.y - other.y) < reach

    def shared_area(self, other: "Box") -> float:
        if not self.near(other):
            return 0.0
        mine, theirs = self._shape, other._shape
        if cv2.norm(mine, theirs, cv2.NORM_INF) < 0.01:  # OpenCV loses corners that all but meet
            return self.area
        return float(cv2.intersectConvexConvex(mine, theirs)[0])

    def overlap(self, other: "Box") -> float:
        """Intersection over union."""
        shared = self.shared_area(other)
        return shared / max(self.area + other.area - shared, 1e-6)


@lru_cache(maxsize=256)  # most of a board is as it was
def box_of(outline: Outline) -> Box:
    """The box of a thing's four corners."""
    return Box.fit(np.array(outline))


class Cropper:
    """Cuts upright crops from one picture, through halved copies so that fine print is smoothed."""

    def __init__(self, picture: Array) -> None:
        self.picture = picture
        self._halvings = [picture]

    def _halved(self, times: int) -> Array:
        while len(self._halvings) <= times:
            self._halvings.append(cv2.pyrDown(self._halvings[-1]))
        return self._halvings[times]

    def resized(self, scale: float, window: Window | None = None) -> tuple[Array, Array]:
        """The picture or a window of it, and where that starts."""
        level = max(0, math.floor(-math.log2(scale)))
        source, corner = self._halved(level), np.zeros(2, int)
        if window:
            corner, far = ((np.maximum(point, 0) / 2**level).astype(int) for point in window)
            source = source[corner[1] : far[1] + 1, corner[0] : far[0] + 1]
        size = [max(1, round(side * 2**level * scale)) for side in source.shape[1::-1]]
        return cv2.resize(source, size), corner * 2**level

    def warped(self, to_picture: Array, size: tuple[int, int]) -> Array:
        """A picture of `size`, whose points `to_picture` takes to this one's."""
        middle = np.array([[0, 0], [1, 0], [0, 1]]) + np.divide(size, 2)
        center, *beside = project(to_picture, middle).tolist()
        level = _halvings(min(math.dist(center, point) for point in beside))
        warp = _OUT_OF_PIXELS @ to_picture @ _INTO_PIXELS
        warp[:2] /= 2**level
        return cv2.warpPerspective(
            self._halved(level), warp, size, flags=BACKWARDS, borderValue=_GREY
        )

    def inside(self, to_picture: Array, size: tuple[int, int]) -> Array:
        """The mask of the part of `warped` that lies in this picture."""
        height, width = self.picture.shape[:2]
        warp = _OUT_OF_PIXELS @ np.diag([1 / width, 1 / height, 1]) @ to_picture @ _INTO_PIXELS
        nearest = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(np.ones((1, 1), np.uint8), warp, size, flags=nearest)

    def crop(self, box: Box, spec: ReaderSpec) -> Array:
        step = box.length * spec.margin / spec.size[1]
        level = _halvings(step)
        warp = box.sampling(spec.size, step) / 2**level
        return cv2.warpAffine(
            self._halved(level), warp, spec.size, flags=BACKWARDS, borderValue=_GREY
        )


def _halvings(step: float) -> int:
    """For sampling a picture at every `step` pixels."""
    return max(0, math.floor(math.log2(max(step, 1e-6) / FINEST_STEP)))
