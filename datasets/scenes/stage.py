"""Lays things on a table one over another, and works out what can still be seen of each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from datasets.scenes import paint, tracing
from datasets.scenes.faces import Face
from datasets.scenes.pieces import Piece
from vision.geometry.boxes import UNIT, Array, Box, project
from vision.labels import BACK

LEAST_VISIBLE = {"card": 0.12, "back": 0.12, "index": 0.55, "marker": 0.6, "die": 0.7, "hand": 0.45}
DECOY = "decoy"  # not a thing to find, though it may look like one
LEAST_VISIBLE[DECOY] = 0.8
_ACROSS, _DOWN = 20, 28
_GRID = (np.dstack(np.meshgrid(range(_ACROSS), range(_DOWN))) + 0.5) / (_ACROSS, _DOWN)


@dataclass(frozen=True)
class Label:
    """A card's corners are those of its part that no other card covers."""

    kind: str
    name: str
    corners: Array  # clockwise from its own top left, in pixels
    visible: float  # the share of the whole thing that is in sight
    corner: str = ""  # of an index: "left" or "right"

    @property
    def box(self) -> Box:
        return Box.fit(self.corners)


@dataclass(frozen=True)
class _Laid:
    kind: str
    name: str
    to_picture: Array  # from shares of the sprite
    layer: int
    part: Array
    corner: str = ""


class Stage:
    """Places are boxes on the table, in card widths; `view` takes them to pixels."""

    def __init__(self, rng: Random, table: Array, view: Array) -> None:
        self.picture, self.view = table, view
        self._shadow = rng.uniform(0.08, 0.5)
        self._sun = np.array([rng.uniform(-1, 1), rng.uniform(-1, 1)])
        self._top: Array = np.zeros(table.shape[:2], np.uint8)
        self._layers = 0
        self._laid: list[_Laid] = []
        self._card_layers = [0]

    def lay(self, sprite: Array, place: Box, height: float = 0.0) -> Array | None:
        """Draw a sprite that stands `height` tall. Returns its homography if it is in sight."""
        return self._draw(sprite, project(self.view, place.corners), height / place.length)

    def _draw(self, sprite: Array, corners: Array, height: float = 0.0) -> Array | None:
        """The same at some `corners` of the picture. `height` is in the sprite's lengths."""
        span = float(np.linalg.norm(corners[2] - corners[1]))
        lift = height * span
        low = np.maximum(np.floor(corners.min(0) - 2 * lift - 2), 0).astype(int)
        high = np.minimum(np.ceil(corners.max(0) + 2 * lift + 2), self._top.shape[::-1]).astype(int)
        if (high - low < 2).any() or not cv2.isContourConvex(corners):
            return None
        while sprite.shape[0] > 1.7 * span and min(sprite.shape[:2]) > 8:
            sprite = paint.resized(sprite, sprite.shape[1] / 2, sprite.shape[0] / 2)
        sprite = cv2.copyMakeBorder(sprite, 1, 1, 1, 1, cv2.BORDER_REPLICATE)
        sprite[[0, -1], :, 3] = sprite[:, [0, -1], 3] = 0
        source = UNIT * (sprite.shape[1] - 2, sprite.shape[0] - 2) + 0.5
        warp = cv2.getPerspectiveTransform(
            source.astype(np.float32), (corners - low - 0.5).astype(np.float32)
        )
        size = tuple(map(int, high - low))
        drawn = cv2.warpPerspective(sprite, warp, size)
        alpha, window = cv2.extractChannel(drawn, 3), np.s_[low[1] : high[1], low[0] : high[0]]
        below = self.picture[window]
        if height:
            moved = cv2.warpAffine(alpha, np.column_stack([np.eye(2), self._sun * lift]), size)
            soft = cv2.blur(moved, (int(lift * 0.7) * 2 + 3,) * 2)
            light = cv2.convertScaleAbs(soft, alpha=-self._shadow, beta=255)
            below = cv2.multiply(below, cv2.merge([light] * 3), scale=1 / 255)
        self.picture[window] = paint.blend(below, cv2.cvtColor(drawn, cv2.COLOR_BGRA2BGR), alpha)
        self._layers += 1
        self._top[window][alpha > 127] = self._layers
        return cv2.getPerspectiveTransform(UNIT, corners)

    def card(self, face: Face, place: Box, height: float = 0.012) -> None:
        if (homography := self.lay(face.sprite, place, height)) is None:
            return
        layer, kind = self._layers, "back" if face.name == BACK else "card"
        self._card_layers.append(layer)
        self._laid.append(_Laid(kind, face.name, homography, layer, UNIT))
        for index in face.indices:
            self._laid.append(
                _Laid("index", face.name, homography, layer, index.corners, index.corner)
            )

    def arm(self, sprite: Array, place: Box, hand: Array = UNIT) -> None:
        """`hand` is the share of the sprite that gets the label."""
        if (homography := self.lay(sprite, place, 0.2)) is not None:
            self._laid.append(_Laid("hand", "", homography, self._layers, hand))

    def colour_at(self, x: float, y: float) -> paint.Colour:
        middle = project(self.view, np.array([x, y])).tolist()
        blue, green, red, _ = cv2.mean(cv2.getRectSubPix(self.picture, (15, 15), middle))
        return int(blue), int(green), int(red)

    def piece(self, piece: Piece, x: float, y: float, angle: float = 0.0, zoom: float = 1) -> None:
        """A traced die or marker with its shadow. At `angle` 0 it leans up the picture."""
        middle, *beside = project(self.view, np.array([[x, y], [x + 1, y], [x, y + 1]]))
        diameter = max(math.dist(middle, point) for point in beside) * piece.diameter * zoom
        sprite, shadow = piece.look.sprite, piece.look.shadow
        side = diameter * tracing.SHADOW_REACH
        reach = Box(middle[0], middle[1], side, side, angle)
        source = UNIT[:3] * len(shadow) - 0.5
        warp = cv2.getAffineTransform(source, reach.corners[:3].astype(np.float32) - 0.5)
        light = cv2.warpAffine(shadow, warp, self._top.shape[::-1], borderValue=paint.WHITE)
        cv2.multiply(self.picture, light, self.picture, 1 / 255)
        height, width = (side * diameter / tracing.SPHERE_PX for side in sprite.shape[:2])
        corners = replace(reach, width=width, length=height).corners.astype(np.float32)
        if (homography := self._draw(sprite, corners)) is not None:
            self._laid.append(_Laid(piece.kind, piece.name, homography, self._layers, UNIT))

    def decoy(
        self, sprite: Array, place: Box, height: float = 0.0, parts: Sequence[Array] = ()
    ) -> None:
        """`parts` are shares of the sprite that could each pass for a thing too."""
        if (homography := self.lay(sprite, place, height)) is not None:
            self._laid += [_Laid(DECOY, "", homography, self._layers, p) for p in (UNIT, *parts)]

    def labels(self) -> list[Label]:
        labels = (self._label(laid) for laid in self._laid)
        return [label for label in labels if label and label.visible >= LEAST_VISIBLE[label.kind]]

    def _label(self, laid: _Laid) -> Label | None:
        points = project(laid.to_picture, laid.part[0] + _GRID * (laid.part[2] - laid.part[0]))
        height, width = self._top.shape
        x, y = points[..., 0], points[..., 1]
        in_frame = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        top = self._top[y.clip(0, height - 1).astype(int), x.clip(0, width - 1).astype(int)]
        seen = in_frame & (top <= laid.layer)
        part = laid.part
        if laid.kind in ("card", "back"):
            uncovered = seen | (in_frame & ~np.isin(top, self._card_layers))
            # Slivers along an edge are not worth a box.
            solid = cv2.morphologyEx(
                uncovered.astype(np.uint8),
                cv2.MORPH_OPEN,
                np.ones((3, 3), np.uint8),
                borderValue=(0,),
            )
            count, _, stats, _ = cv2.connectedComponentsWithStats(solid)
            if count < 2:
                return None
            left, upper, across, down, area = stats[1 + stats[1:, cv2.CC_STAT_AREA].argmax()]
            part = (UNIT * (across, down) + (left, upper)) / (_ACROSS, _DOWN)
            seen &= solid > 0
            if seen.sum() < 0.4 * area:
                return None
        corners = project(laid.to_picture, part)
        if laid.kind in ("marker", "die"):  # these have no way up, so they get an upright square
            box = Box.fit(corners).lengthwise()
            corners = Box(box.x, box.y, box.length, box.length, 0).corners
        return Label(laid.kind, laid.name, corners, float(seen.mean()), laid.corner)


def placed(sprite: Array, x: float, y: float, length: float, angle: float = 0.0) -> Box:
    """A place that keeps the sprite's shape."""
    return Box(x, y, length * sprite.shape[1] / sprite.shape[0], length, angle % math.tau)
