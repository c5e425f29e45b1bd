"""Regions of interest: the places where a pile may have come to rest.

The coarse pass often takes a splay for one card, and can miss a dark one altogether.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.decks.piles import PILES, covered_share, explained, whole_cards
from vision.detection.detector import Detection, Detector
from vision.detection.scale_search import detect_at_scale
from vision.geometry.boxes import Array, Box
from vision.geometry.masks import boxed, windows
from vision.tracking.coarse_frame import CoarseFrame


@dataclass(frozen=True)
class RegionSettings:
    """Regions of interest for piles. Distances are in card lengths."""

    card_px: int = 100  # a card's length in the detector's input
    context: float = 0.3  # round a region, that is searched too
    pile_areas: tuple[float, float] = (0.5, 3.0)  # the least and most, in square card lengths
    min_width: float = 0.4  # a narrower change is a shadow or a rim
    min_length: float = 0.8  # of a card that is detected there
    same_iou: float = 0.88  # with a coarse box, above which the finer box adds nothing


REGIONS = RegionSettings()


def changed_places(coarse: CoarseFrame, known: Sequence[Array]) -> Iterator[Detection]:
    """Boxes, with score 0, of pile-sized changes that are none of the `known` cards."""
    length = coarse.card_length * coarse.scale
    free = coarse.changed & (1 - coarse.handled)
    if cv2.countNonZero(free) < REGIONS.pile_areas[0] * length**2:
        return
    side = round(REGIONS.min_width * length)
    solid = cv2.morphologyEx(free, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = Box.fit(cv2.boxPoints(cv2.minAreaRect(contour)) / coarse.scale)
        sized = REGIONS.pile_areas[0] < box.area / coarse.card_length**2 < REGIONS.pile_areas[1]
        if sized and covered_share(box, known) < PILES.overlapped:
            yield Detection("card", box, 0)


def refine_boxes(
    detector: Detector, coarse: CoarseFrame, places: list[Detection]
) -> list[Detection]:
    """The cards that a finer pass finds at `places`, and then the coarse boxes as a fallback."""
    shapes, length = [each.box.corners for each in places], coarse.card_length
    mask = boxed(coarse.mask(shapes), REGIONS.context * length * coarse.scale)
    cards = whole_cards(
        (
            each
            for window in windows(mask, coarse.cropper.picture.shape[1])
            for each in detect_at_scale(
                detector, coarse.cropper, REGIONS.card_px / length, window
            ).found
            if explained(each.box, shapes)
        ),
        length,
    )
    # So close, the picture on a card can pass for a card: none counts without a design.
    others = [
        replace(each, score=0)
        for each in cards
        if each.box.length > REGIONS.min_length * length
        and all(each.box.overlap(old.box) < REGIONS.same_iou for old in places if old.score)
    ]
    return others + [each for each in places if each.score]
