"""One frame, roughly seen: what has changed, what moves, what is hidden, and what lies where."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from vision.detection.detector import Detection
from vision.geometry.boxes import Array, Box, Cropper, Window
from vision.observation import Arm
from vision.tracking.arms import drawn, share_of

MARGIN = 0.14  # card lengths round a thing that must be clear too
DISTURBED, TOUCHED = 0.02, 0.04  # shares of a thing that have changed, or have an arm on them


@dataclass(frozen=True)
class CoarseFrame:
    """Masks are thumbnails; shapes are in the picture's pixels."""

    time: float
    cropper: Cropper
    card_length: float
    found: list[Detection]
    changed: Array  # since the table was last settled there
    moving: Array
    hidden: Array
    limbs: Array  # of what is hidden, the part that is surely under a hand or an arm
    searched: Array
    arms: list[Arm]
    afresh: bool  # the scale has just been found, and nothing known from before holds

    @classmethod
    def of_still_table(
        cls, time: float, cropper: Cropper, card_length: float, shape: tuple[int, ...]
    ) -> Self:
        none = np.zeros(shape, np.uint8)
        return cls(time, cropper, card_length, [], none, none, none, none, none, [], afresh=False)

    @property
    def whole(self) -> bool:
        return bool(self.searched.all())

    @cached_property
    def scale(self) -> float:
        return float(self.changed.shape[1] / self.cropper.picture.shape[1])

    @cached_property
    def unsettled(self) -> Array:
        return cv2.dilate(cv2.max(self.hidden, self.moving), np.ones((3, 3), np.uint8))

    @cached_property
    def handled(self) -> Array:
        return cv2.dilate(cv2.max(self.limbs, self.moving), np.ones((3, 3), np.uint8))

    @cached_property
    def altered(self) -> Array:
        """What has changed and come to rest."""
        altered: Array = self.changed & (1 - self.unsettled)
        return altered

    def small(self, shapes: Iterable[Array], margin: float = 0.0) -> list[Array]:
        more = 2 * margin * self.card_length
        boxes = map(Box.fit, shapes)
        grown = (Box(b.x, b.y, b.width + more, b.length + more, b.angle) for b in boxes)
        return [box.scaled(self.scale).corners for box in grown]

    def mask(self, shapes: Iterable[Array], margin: float = 0.0) -> Array:
        return drawn(self.changed.shape, self.small(shapes, margin))

    def share(self, mask: Array, shapes: Iterable[Array], margin: float = 0.0) -> float:
        return share_of(mask, self.small(shapes, margin))

    def still(self, shapes: list[Array]) -> bool:
        return self.share(self.moving, shapes) < DISTURBED

    def touched(self, shapes: list[Array], margin: float = MARGIN) -> bool:
        return self.share(self.hidden, shapes, margin) >= TOUCHED

    def near(self, mask: Array, box: Box) -> bool:
        """A quick test of whether a mask comes within a card's length of a box's middle."""
        x, y, reach = (round(value * self.scale) for value in (box.x, box.y, self.card_length))
        around = mask[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach]
        return bool(np.count_nonzero(around))

    def clear(self, shapes: list[Array], margin: float = MARGIN) -> bool:
        return self.still(shapes) and not self.touched(shapes, margin)

    def let_go(self, shapes: list[Array]) -> bool:
        """Still, with no limb on or just beside them, though they may yet count as hidden."""
        return self.still(shapes) and self.share(self.handled, shapes, MARGIN) < TOUCHED

    def settled(self, shapes: list[Array]) -> bool:
        """Clear, and with nothing moving just beside them either."""
        return self.still(shapes) and self.share(self.unsettled, shapes, MARGIN) < TOUCHED


def boxed(mask: Array, margin: float) -> Array:
    """Separate rectangles round everything in a mask."""
    boxes = np.zeros_like(mask)
    # Rectangles that touch are boxed again.
    for some, more in ((mask, round(margin)), (boxes, 0), (boxes, 0)):
        for x, y, across, down in _bounds(some):
            far = x + across + more - 1, y + down + more - 1
            cv2.rectangle(boxes, (x - more, y - more), far, (1,), -1)
    return boxes


def windows(boxes: Array, width: int) -> list[Window]:
    """The rectangles of a mask, in the pixels of a picture of that width."""
    scale = boxes.shape[1] / width
    return [
        (np.array([x, y]) / scale, np.array([x + across, y + down]) / scale)
        for x, y, across, down in _bounds(boxes)
    ]


def _bounds(mask: Array) -> list[cv2.typing.Rect]:
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [cv2.boundingRect(contour) for contour in contours]
