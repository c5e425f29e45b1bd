"""A closer look at a place where a pile may have come to rest.

A glance finds a pile, but often takes a splay for one card, and can miss a dark one altogether.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import cv2
import numpy as np

from vision.decks import taught
from vision.detection.detector import Detection, Detector
from vision.detection.scale_search import look_at
from vision.geometry.boxes import Array, Box
from vision.tracking.coarse_frame import CoarseFrame, boxed, windows

CLOSER = 100  # a card's length in the detector's view
AROUND = 0.3  # card lengths round a place that are looked at too
PILE_AREAS = (0.5, 3.0)  # in square card lengths
SHORTEST, SAME_BOX = 0.8, 0.88  # of a card length; and an overlap
THINNEST = 0.4  # card lengths: a narrower change is a shadow or a rim


def changed_places(glance: CoarseFrame, known: Sequence[Array]) -> Iterator[Detection]:
    """Where something of a pile's size has come or gone, that is none of the `known` cards."""
    length = glance.card_length * glance.scale
    free = glance.changed & (1 - glance.handled)
    if cv2.countNonZero(free) < PILE_AREAS[0] * length**2:
        return
    side = round(THINNEST * length)
    solid = cv2.morphologyEx(free, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    for contour in cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        box = Box.fit(cv2.boxPoints(cv2.minAreaRect(contour)) / glance.scale)
        sized = PILE_AREAS[0] < box.area / glance.card_length**2 < PILE_AREAS[1]
        if sized and taught.share(box, known) < taught.OVERLAPPED:
            yield Detection("card", box, 0)


def closer_look(
    detector: Detector, glance: CoarseFrame, places: list[Detection]
) -> list[Detection]:
    """The whole cards at some places. Then, in case those are wrong, what the glance found."""
    shapes, length = [each.box.corners for each in places], glance.card_length
    mask = boxed(glance.mask(shapes), AROUND * length * glance.scale)
    cards = taught.whole_cards(
        (
            each
            for window in windows(mask, glance.cropper.picture.shape[1])
            for each in look_at(detector, glance.cropper, CLOSER / length, window).found
            if taught.explained(each.box, shapes)
        ),
        length,
    )
    # So close, the picture on a card can pass for a card: none counts without a design.
    others = [
        replace(each, score=0)
        for each in cards
        if each.box.length > SHORTEST * length
        and all(each.box.overlap(old.box) < SAME_BOX for old in places if old.score)
    ]
    return others + [each for each in places if each.score]
