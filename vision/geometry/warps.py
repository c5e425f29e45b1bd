"""Rectifies a card. A pose is the homography from the unit square to the card's pixels."""

import cv2
import numpy as np

from vision.geometry.boxes import UNIT, Array, Cropper

SEEN_BLUR = 0.7  # pixels
HALF_TURN = np.array([[-1, 0, 1], [0, -1, 1], [0, 0, 1]])  # `pose @ HALF_TURN` is upside down


def pose_of(corners: Array) -> Array:
    """The pose of a card with these corners, clockwise from its top left."""
    return cv2.getPerspectiveTransform(UNIT, corners.astype(np.float32))


def _window(pose: Array, size: tuple[int, int], pad: int) -> tuple[Array, tuple[int, int]]:
    width, height = size
    to_unit = np.array([[1 / width, 0, -pad / width], [0, 1 / height, -pad / height], [0, 0, 1]])
    return pose @ to_unit, (width + 2 * pad, height + 2 * pad)


def flattened(cropper: Cropper, pose: Array, size: tuple[int, int], pad: int = 0) -> Array:
    """The card at `pose` as a blurred float picture of `size`, with `pad` pixels round it."""
    flat = cropper.warped(*_window(pose, size, pad))
    return cv2.GaussianBlur(flat.astype(np.float32), (0, 0), SEEN_BLUR)


def in_picture(cropper: Cropper, pose: Array, size: tuple[int, int], pad: int = 0) -> Array:
    """The mask of the pixels of `flattened` that lie inside the picture."""
    return cv2.erode(cropper.inside(*_window(pose, size, pad)), np.ones((3, 3), np.uint8))


def summed(picture: Array) -> Array:
    """The sum of the three channels, which numpy is slow to take."""
    return cv2.transform(picture, np.ones((1, 3), np.float32))


def squares(picture: Array) -> Array:
    """Each pixel's squared length."""
    return summed(picture * picture)
