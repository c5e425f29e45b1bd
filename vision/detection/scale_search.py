"""Finds how large the cards are, and looks at the picture at the sizes that suit the detector."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.detection.detector import Detection, Detector
from vision.geometry.boxes import Array, Box, Cropper, Window

GLANCES = (224, 448, 896)  # the picture's longer side, in pixels
LAST_GLANCE = 1792  # when the others find no card
WORTH_ANOTHER = 1.3  # a picture must be so much larger than the last glance
LARGEST_LOOK = 2560
# A card's length as the detector sees it, in pixels.
KNOWN_LENGTHS = (48, 250)
CLOSE_LOOK, TURNED_LOOK = 160, 120
ROOMY, SMALL_CARDS_LOOK = 58, 70  # cards shorter than the first are looked for at the second
# How long a card may be in a look for that look's finds of a kind to count.
USEFUL = {"card": (55, 240), "back": (55, 240), "index": (85, 280), "hand": (30, 130)}
USEFUL |= {"marker": (70, 280), "die": (70, 280)}
CLEAR = 0.5  # the score of a card that counts towards the scale

Credit = Callable[[Box], float]


@dataclass(frozen=True)
class Look:
    scale: float
    found: list[Detection]  # in the pixels of the whole picture


@dataclass(frozen=True)
class Survey:
    card_length: float | None
    looks: list[Look]

    def _useful(self, kind: str) -> list[Look]:
        least, most = USEFUL[kind]
        length = self.card_length
        return [look for look in self.looks if not length or least <= length * look.scale <= most]

    def all(self, *kinds: str) -> list[Detection]:
        return [
            f for kind in kinds for look in self._useful(kind) for f in look.found if f.kind == kind
        ]

    def chances(self, kind: str) -> int:
        """How many looks could have found a thing of this kind."""
        return max(1, len(self._useful(kind)))


def look_at(
    detector: Detector,
    cropper: Cropper,
    scale: float,
    window: Window | None = None,
    turned: bool = False,
) -> Look:
    small, (left, top) = cropper.resized(scale, window)
    if not turned:
        found = detector.detect(small)
    else:
        # Angles wrap round at one diagonal, where boxes are poor; a quarter turn moves it.
        found = [
            replace(f, box=replace(f.box, x=f.box.y, y=len(small) - f.box.x).turned(-math.pi / 2))
            for f in detector.detect(cv2.rotate(small, cv2.ROTATE_90_CLOCKWISE))
        ]
    return Look(scale, [replace(f, box=f.box.scaled(1 / scale).moved(left, top)) for f in found])


def _card_length(looks: list[Look], credit: Credit) -> float | None:
    """The median length of the clearly seen cards, with large and sure ones counting most."""
    least, most = KNOWN_LENGTHS
    cards: list[tuple[Box, float]] = [
        (found.box, found.score)
        for look in looks
        for found in look.found
        if found.kind in ("card", "back") and found.score > CLEAR
        if least <= found.box.length * look.scale <= most
    ]
    if not cards:
        return None
    lengths: Array = np.array([box.length for box, _ in cards])
    weights = np.array([box.width * score**4 * credit(box) for box, score in cards])
    order = lengths.argsort()
    return float(lengths[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])


def _scale_for_small_cards(looks: list[Look], most: float) -> float | None:
    """A whole board's cards can be too small in every glance for their boxes to be believed."""
    last = looks[-1]
    lengths = [f.box.length for f in last.found if f.kind in ("card", "back") and f.score > CLEAR]
    if not lengths or (length := statistics.median(lengths)) * last.scale >= ROOMY:
        return None
    return min(most, SMALL_CARDS_LOOK / length)


def survey(detector: Detector, cropper: Cropper, credit: Credit, closely: bool = True) -> Survey:
    """`credit` says how far a box is believed to be a card: a tablecloth can have large ones."""
    side = max(cropper.picture.shape[:2])
    looks = [look_at(detector, cropper, glance / side) for glance in GLANCES]
    length = _card_length(looks, credit)
    if not closely:
        if scale := _scale_for_small_cards(looks, LAST_GLANCE / side):
            looks.append(look_at(detector, cropper, scale))
        return Survey(_card_length(looks, credit) if scale else length, looks)
    if length is None and side > GLANCES[-1] * WORTH_ANOTHER:
        looks.append(look_at(detector, cropper, LAST_GLANCE / side))
        length = _card_length(looks, credit)
    if length is not None:
        looks += close_looks(detector, cropper, length)
    return Survey(length, looks)


def close_looks(
    detector: Detector, cropper: Cropper, length: float, window: Window | None = None
) -> list[Look]:
    """For cards whose length is known."""
    closest = min(CLOSE_LOOK / length, LARGEST_LOOK / max(cropper.picture.shape[:2]))
    turned = look_at(detector, cropper, closest * TURNED_LOOK / CLOSE_LOOK, window, turned=True)
    return [look_at(detector, cropper, closest, window), turned]
