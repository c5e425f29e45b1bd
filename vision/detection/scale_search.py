"""Finds how large the cards are, and runs the detector at the scales that suit it."""

import math
import statistics
from collections.abc import Callable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.detection.detector import Detection, Detector
from vision.geometry.boxes import Array, Box, Cropper, Window

# How long a card may be in a pass, in pixels, for its detections of a kind to count.
USEFUL = {"card": (55, 240), "back": (55, 240), "index": (85, 280)}
USEFUL |= {"marker": (70, 280), "die": (70, 280), "hand": (30, 130)}

Credit = Callable[[Box], float]


@dataclass(frozen=True)
class ScaleSettings:
    """The sizes at which the detector is run, in pixels of its input."""

    coarse_sides: tuple[int, int, int] = (224, 448, 896)  # the picture's longer side
    last_side: int = 1792  # when those find no card
    last_ratio: float = 1.3  # a picture must be so much larger than the coarse sides for that
    max_side: int = 2560
    trusted_card_px: tuple[int, int] = (48, 250)  # card lengths at which a box measures the scale
    fine_card_px: int = 160  # a card's length in the fine pass
    turned_card_px: int = 120  # and in the one that is turned a quarter
    hand_card_px: tuple[int, ...] = (48, 75, 100)  # in the passes for hands
    small_card_px: int = 58  # shorter cards get one more pass
    enlarged_card_px: int = 70  # their length in it
    clear_score: float = 0.5  # of a card that counts towards the scale
    faint_score: float = 0.25  # plain art looks much like a sheet of paper


SCALES = ScaleSettings()


@dataclass(frozen=True)
class DetectorPass:
    """One run of the detector, on the picture resized by `scale`."""

    scale: float
    found: list[Detection]  # in the pixels of the whole picture


@dataclass(frozen=True)
class ScaleSearch:
    """Passes over one picture, and the card length in its pixels, if any card was found."""

    card_length: float | None
    passes: list[DetectorPass]

    def _useful(self, kind: str) -> list[DetectorPass]:
        least, most = USEFUL[kind]
        length = self.card_length
        return [
            one_pass
            for one_pass in self.passes
            if not length or least <= length * one_pass.scale <= most
        ]

    def all(self, *kinds: str) -> list[Detection]:
        """The detections of these kinds, from the passes whose scale suits each kind."""
        return [
            f
            for kind in kinds
            for one_pass in self._useful(kind)
            for f in one_pass.found
            if f.kind == kind
        ]

    def chances(self, kind: str) -> int:
        """How many passes could have found a thing of this kind."""
        return max(1, len(self._useful(kind)))


def detect_at_scale(
    detector: Detector,
    cropper: Cropper,
    scale: float,
    window: Window | None = None,
    turned: bool = False,
) -> DetectorPass:
    """Runs the detector on the picture, or a `window` of it, resized by `scale`."""
    small, (left, top) = cropper.resized(scale, window)
    if not turned:
        found = detector.detect(small)
    else:
        # Angles wrap round at one diagonal, where boxes are poor; a quarter turn moves it.
        found = [
            replace(f, box=replace(f.box, x=f.box.y, y=len(small) - f.box.x).turned(-math.pi / 2))
            for f in detector.detect(cv2.rotate(small, cv2.ROTATE_90_CLOCKWISE))
        ]
    return DetectorPass(
        scale, [replace(f, box=f.box.scaled(1 / scale).moved(left, top)) for f in found]
    )


def _card_length(
    passes: list[DetectorPass], credit: Credit, score: float = SCALES.clear_score
) -> float | None:
    """The median length of the clearly seen cards, with large and sure ones counting most."""
    least, most = SCALES.trusted_card_px
    cards: list[tuple[Box, float]] = [
        (found.box, found.score)
        for one_pass in passes
        for found in one_pass.found
        if found.kind in ("card", "back") and found.score > score
        if least <= found.box.length * one_pass.scale <= most
    ]
    if not cards:
        return None
    lengths: Array = np.array([box.length for box, _ in cards])
    weights = np.array([box.width * score**4 * credit(box) for box, score in cards])
    order = lengths.argsort()
    return float(lengths[order][np.searchsorted(weights[order].cumsum(), weights.sum() / 2)])


def _scale_for_small_cards(passes: list[DetectorPass], most: float) -> float | None:
    """The scale for one more pass, if the cards were too small in the last to be measured."""
    last = passes[-1]
    lengths = [
        f.box.length
        for f in last.found
        if f.kind in ("card", "back") and f.score > SCALES.clear_score
    ]
    if not lengths or (length := statistics.median(lengths)) * last.scale >= SCALES.small_card_px:
        return None
    return min(most, SCALES.enlarged_card_px / length)


def search_scales(
    detector: Detector, cropper: Cropper, credit: Credit, closely: bool = True, faint: bool = False
) -> ScaleSearch:
    """Coarse passes that find the card length and, if `closely`, fine ones at that scale.

    `credit` gives the belief, from 0 to 1, that a box is a card: a tablecloth can have large ones.
    With `faint`, unclear cards will do if there are no others, as for a deck that vouches for them.
    """
    side = max(cropper.picture.shape[:2])
    passes = [
        detect_at_scale(detector, cropper, coarse_side / side)
        for coarse_side in SCALES.coarse_sides
    ]
    length = _card_length(passes, credit)
    if faint and length is None:
        length = _card_length(passes, credit, SCALES.faint_score)
    if not closely:
        if scale := _scale_for_small_cards(passes, SCALES.last_side / side):
            passes.append(detect_at_scale(detector, cropper, scale))
        return ScaleSearch(_card_length(passes, credit) if scale else length, passes)
    if length is None and side > SCALES.coarse_sides[-1] * SCALES.last_ratio:
        passes.append(detect_at_scale(detector, cropper, SCALES.last_side / side))
        length = _card_length(passes, credit)
    if length is not None:
        passes += fine_passes(detector, cropper, length)
    return ScaleSearch(length, passes)


def fine_passes(
    detector: Detector, cropper: Cropper, length: float, window: Window | None = None
) -> list[DetectorPass]:
    """Two passes for cards of `length` pixels. The second is smaller, and turned a quarter."""
    closest = min(SCALES.fine_card_px / length, SCALES.max_side / max(cropper.picture.shape[:2]))
    turned = detect_at_scale(
        detector,
        cropper,
        closest * SCALES.turned_card_px / SCALES.fine_card_px,
        window,
        turned=True,
    )
    return [detect_at_scale(detector, cropper, closest, window), turned]


def hand_passes(detector: Detector, cropper: Cropper, length: float) -> list[DetectorPass]:
    """Small passes, in which a hand beside cards of `length` pixels has its best size."""
    return [
        detect_at_scale(detector, cropper, card_px / length, turned=n % 2 == 0)
        for n, card_px in enumerate(SCALES.hand_card_px)
    ]
