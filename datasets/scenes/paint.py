"""Small drawing tools. Colours are BGR; a sprite is BGRA; a mask is one channel."""

import colorsys
from functools import lru_cache
from random import Random

import cv2
import numpy as np

from vision.geometry.boxes import Array

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)


def hsv(hue: float, saturation: float, value: float) -> Colour:
    red, green, blue = colorsys.hsv_to_rgb(hue / 360 % 1, saturation, value)
    return int(blue * 255), int(green * 255), int(red * 255)


def any_colour(rng: Random) -> Colour:
    return hsv(rng.uniform(0, 360), rng.random() ** 0.7, rng.uniform(0.15, 1))


def dark_colour(rng: Random) -> Colour:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 0.6), rng.uniform(0.03, 0.22))


def pale_colour(rng: Random) -> Colour:
    return hsv(rng.uniform(0, 360), rng.uniform(0, 0.15), rng.uniform(0.8, 1))


def darker(colour: Colour, share: float) -> Colour:
    return int(colour[0] * share), int(colour[1] * share), int(colour[2] * share)


def flat(width: int, height: int, colour: tuple[int, ...]) -> Array:
    picture = np.empty((height, width, len(colour)), np.uint8)
    cv2.rectangle(picture, (0, 0), (width, height), colour, -1)
    return picture


def resized(picture: Array, width: float, height: float) -> Array:
    size = max(1, round(width)), max(1, round(height))
    shrinks = size[1] < picture.shape[0]
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def fitted(picture: Array, width: float, height: float) -> Array:
    """As large as fits, keeping its shape."""
    scale = min(width / picture.shape[1], height / picture.shape[0])
    return resized(picture, picture.shape[1] * scale, picture.shape[0] * scale)


def trimmed(mask: Array) -> Array:
    x, y, width, height = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + height, x : x + width] if width else mask


def half_turn(picture: Array) -> Array:
    return cv2.rotate(picture, cv2.ROTATE_180)


def inked(mask: Array, colour: Colour) -> Array:
    sprite = flat(mask.shape[1], mask.shape[0], (*colour, 0))
    sprite[..., 3] = mask
    return sprite


def blend(below: Array, above: Array, alpha: Array) -> Array:
    weight = alpha.astype(np.float32) * np.float32(1 / 255)
    return cv2.blendLinear(above, below, weight, 1 - weight)


def paste(picture: Array, sprite: Array, x: float, y: float) -> None:
    """Put a sprite's centre at x, y."""
    height, width = sprite.shape[:2]
    left, top = round(x - width / 2), round(y - height / 2)
    below = picture[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if below.size:
        part = sprite[max(-top, 0) :, max(-left, 0) :][: below.shape[0], : below.shape[1]]
        below[:] = blend(below, cv2.cvtColor(part, cv2.COLOR_BGRA2BGR), part[..., 3])


def with_alpha(picture: Array, alpha: Array | int = 255) -> Array:
    sprite = cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)
    sprite[..., 3] = alpha
    return sprite


@lru_cache(maxsize=256)
def rounded(width: int, height: int, radius: int) -> Array:
    """The mask of a rectangle with round corners. Shared: do not draw on it."""
    across = np.maximum(np.abs(np.arange(width) + 0.5 - width / 2) - (width / 2 - radius), 0)
    down = np.maximum(np.abs(np.arange(height) + 0.5 - height / 2) - (height / 2 - radius), 0)
    depth = radius + 0.5 - np.hypot(across[None], down[:, None])
    mask: Array = (depth.clip(0, 1) * 255).astype(np.uint8)
    return mask


def clouds(rng: Random, width: int, height: int, across: int, down: int) -> Array:
    """Smooth noise of about unit spread, with so many bumps across and down."""
    coarse = np.random.default_rng(rng.getrandbits(32)).standard_normal((down, across), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def shuffled_channels(rng: Random, picture: Array) -> Array:
    return np.ascontiguousarray(picture[..., rng.sample(range(3), 3)])
