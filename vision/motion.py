"""Cheap comparisons of small grey pictures: what has changed, and whether a frame is sharp."""

import cv2
import numpy as np

from vision.boxes import Array
from vision.observation import Outline
from vision.photos import shrunk

THUMBNAIL = 480  # pixels on the longer side
CHANGE = 20  # grey levels
SPECK = 3  # thumbnail pixels; a smaller change is noise
NEAR = 9  # thumbnail pixels; nearer changes are one region


def thumbnail(picture: Array) -> Array:
    return cv2.cvtColor(shrunk(picture, THUMBNAIL), cv2.COLOR_BGR2GRAY)


def sharpness(small: Array) -> float:
    """Comparable between frames of one table, whatever the light."""
    return float(cv2.Laplacian(small, cv2.CV_32F).std() / (small.std() + 1))


def changes(before: Array, after: Array, full_width: int) -> tuple[Outline, ...]:
    """Where two thumbnails differ, in the full picture's pixels. A change of light is none."""
    height, width = after.shape
    regions = [[0, 0, width, height]]
    if before.shape == after.shape:
        old, new = (cv2.blur(small.astype(np.float32), (3, 3)) + 1 for small in (before, after))
        gain = float(np.median(new[::8, ::8] / old[::8, ::8]))
        moved = (np.abs(np.minimum(old * gain, 256) - new) > CHANGE).astype(np.uint8)
        moved = cv2.morphologyEx(moved, cv2.MORPH_OPEN, np.ones((SPECK, SPECK), np.uint8))
        moved = cv2.dilate(moved, np.ones((NEAR, NEAR), np.uint8))
        regions = cv2.connectedComponentsWithStats(moved)[2][1:, :4].tolist()
    scale = full_width / width
    return tuple(
        tuple((x * scale, y * scale) for x, y in ((a, b), (a + w, b), (a + w, b + h), (a, b + h)))
        for a, b, w, h in regions
    )
