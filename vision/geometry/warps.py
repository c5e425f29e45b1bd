"""Lays a card flat. A pose takes the unit square to its place in a picture."""

import cv2
import numpy as np

from vision.geometry.boxes import UNIT, Array, Cropper

SEEN_BLUR = 0.7  # pixels


def pose_of(corners: Array) -> Array:
    return cv2.getPerspectiveTransform(UNIT, corners.astype(np.float32))


def _window(pose: Array, size: tuple[int, int], play: int) -> tuple[Array, tuple[int, int]]:
    width, height = size
    to_unit = np.array([[1 / width, 0, -play / width], [0, 1 / height, -play / height], [0, 0, 1]])
    return pose @ to_unit, (width + 2 * play, height + 2 * play)


def flattened(cropper: Cropper, pose: Array, size: tuple[int, int], play: int = 0) -> Array:
    """What lies at `pose`, as `Deck.shrunk` would give it, with `play` pixels more all round."""
    flat = cropper.warped(*_window(pose, size, play))
    return cv2.GaussianBlur(flat.astype(np.float32), (0, 0), SEEN_BLUR)


def in_picture(cropper: Cropper, pose: Array, size: tuple[int, int], play: int = 0) -> Array:
    """The mask of that which does not run off the picture."""
    return cv2.erode(cropper.inside(*_window(pose, size, play)), np.ones((3, 3), np.uint8))


def summed(picture: Array) -> Array:
    """Over its colours, which numpy is slow to do."""
    return cv2.transform(picture, np.ones((1, 3), np.float32))


def squares(picture: Array) -> Array:
    return summed(picture * picture)
