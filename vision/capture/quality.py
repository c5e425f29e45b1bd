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


@dataclass(frozen=True)
class QualitySettings:
    """Measuring brightness, glare and blur."""

    bright_percentile: float = 99.7
    burnt: int = 247  # the grey level of glare
    glare_width: float = 0.62  # card lengths: no card has so wide a patch without ink
    cards_across: int = 11  # the scale to assume when no card is in sight
    blur_side_px: int = 1920  # the picture's longer side, when blur is measured
    edge_px: int = 21  # the window in which an edge's height is taken
    edge_contrast: int = 60  # grey levels
    sharp_percentile: int = 98


QUALITY = QualitySettings()


@dataclass(frozen=True)
class Quality:
    brightness: float  # of the brightest things, in grey levels
    glare: tuple[Outline, ...]  # as fractions of the picture
    blur: float | None  # in card lengths; None with no edge to judge by


def brightness(small: Array) -> float:
    colours = np.moveaxis(small[::3, ::3], 2, 0).copy()  # numpy is slow along the last axis
    return float(np.percentile(colours.max(0), QUALITY.bright_percentile))


def _glare(small: Array, card_length: float) -> tuple[Outline, ...]:
    across = max(3, round(QUALITY.glare_width * card_length))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (across, across))
    burnt = (small.min(2) >= QUALITY.burnt).astype(np.uint8)
    patches = cv2.morphologyEx(burnt, cv2.MORPH_OPEN, disc, borderValue=(0,))
    contours, _ = cv2.findContours(patches, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    height, width = small.shape[:2]
    hulls = (outline_of(cv2.convexHull(contour)[:, 0]) for contour in contours)
    return tuple(tuple((round(x / width, 2), round(y / height, 2)) for x, y in h) for h in hulls)


def _blur(picture: Array) -> float | None:
    """The spread of the sharpest edges, in pixels: an edge's height over its steepest slope."""
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    slope = cv2.magnitude(*(cv2.Sobel(grey, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (0, 1)))
    height = cv2.morphologyEx(
        grey, cv2.MORPH_GRADIENT, np.ones((QUALITY.edge_px, QUALITY.edge_px), np.uint8)
    )
    edges = height[::2, ::2] > QUALITY.edge_contrast
    if edges.sum() < QUALITY.edge_px**2:
        return None
    steepness = np.percentile(
        slope[::2, ::2][edges] / height[::2, ::2][edges], QUALITY.sharp_percentile
    )
    return float(1 / (steepness * math.sqrt(math.tau)))


def measure(frame: Frame, seen: Observation | None) -> Quality:
    """A frame's brightness, glare and blur.

    Glare needs an observation, `seen`: without the scale, a white patch may be a card.
    """
    side, small = max(frame.picture.shape[:2]), frame.small
    length = ((seen and seen.card_length) or side / QUALITY.cards_across) / side
    picture = shrunk(frame.picture, QUALITY.blur_side_px)
    blur = _blur(picture)
    return Quality(
        brightness(small),
        _glare(small, length * max(small.shape[:2])) if seen else (),
        blur and blur / (length * max(picture.shape[:2])),
    )
