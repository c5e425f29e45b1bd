"""Measures what spoils a picture: darkness, glare and blur."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from vision.capture.photos import shrunk
from vision.capture.video import Frame
from vision.geometry.boxes import Array, outline_of
from vision.observation import Observation, Outline

BLACK = 28  # grey levels: with nothing brighter, the lights are off
BRIGHTEST = 99.7  # a percentile
BURNT = 247
GLARE = 0.62  # card lengths across: no card has so wide a patch without ink
CARDS_ACROSS = 11  # to go by when no card is in sight
MEASURED_SIDE = 1920
EDGE_REACH, EDGE_CONTRAST, SHARPEST = 21, 60, 98  # pixels, grey levels, and a percentile


@dataclass(frozen=True)
class Quality:
    brightness: float  # of the brightest things, in grey levels
    glare: tuple[Outline, ...]  # as fractions of the picture
    blur: float | None  # in card lengths; None with no edge to judge by


def brightness(small: Array) -> float:
    colours = np.moveaxis(small[::3, ::3], 2, 0).copy()  # numpy is slow along the last axis
    return float(np.percentile(colours.max(0), BRIGHTEST))


def _glare(small: Array, card_length: float) -> tuple[Outline, ...]:
    across = max(3, round(GLARE * card_length))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (across, across))
    burnt = (small.min(2) >= BURNT).astype(np.uint8)
    patches = cv2.morphologyEx(burnt, cv2.MORPH_OPEN, disc, borderValue=(0,))
    contours, _ = cv2.findContours(patches, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    height, width = small.shape[:2]
    hulls = (outline_of(cv2.convexHull(contour)[:, 0]) for contour in contours)
    return tuple(tuple((round(x / width, 2), round(y / height, 2)) for x, y in h) for h in hulls)


def _blur(picture: Array) -> float | None:
    """The spread of the sharpest edges, in pixels: an edge's height over its steepest slope."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    slope = cv2.magnitude(*(cv2.Sobel(grey, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (0, 1)))
    height = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((EDGE_REACH, EDGE_REACH), np.uint8))
    edges = height[::2, ::2] > EDGE_CONTRAST
    if edges.sum() < EDGE_REACH**2:
        return None
    steepness = np.percentile(slope[::2, ::2][edges] / height[::2, ::2][edges], SHARPEST)
    return float(1 / (steepness * math.sqrt(math.tau)))


def measure(frame: Frame, seen: Observation | None) -> Quality:
    """Until the cards have been looked for, a white patch may be one, and is not called glare."""
    side, small = max(frame.picture.shape[:2]), frame.small
    length = ((seen and seen.card_length) or side / CARDS_ACROSS) / side
    picture = shrunk(frame.picture, MEASURED_SIDE)
    blur = _blur(picture)
    return Quality(
        brightness(small),
        _glare(small, length * max(small.shape[:2])) if seen else (),
        blur and blur / (length * max(picture.shape[:2])),
    )
