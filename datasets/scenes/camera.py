"""A camera over the table: where it looks from, and what light and a cheap sensor do."""

import math
from functools import cache
from random import Random

import cv2
import numpy as np

from datasets.scenes import paint
from vision.geometry.boxes import Array, Box


def viewpoint(rng: Random, size: tuple[int, int], card_width: float, steep: bool) -> Array:
    """The homography from the table, in card widths about its middle, to pixels."""

    def turn(angle: float) -> Array:
        matrix = np.eye(3)
        matrix[:2, :2] = Box(0, 0, 1, 1, angle).axes.T
        return matrix

    squash = math.sqrt(rng.uniform(0.5, 0.9) if steep else rng.uniform(0.86, 1))
    slant = np.diag([card_width / squash, card_width * squash, 1])
    slant[2, 1] = rng.uniform(0, 0.4 if steep else 0.12) * card_width / max(*size, 3 * card_width)
    middle = np.array([[1, 0, size[0] / 2], [0, 1, size[1] / 2], [0, 0, 1]])
    # People mostly hold a camera square to the cards.
    square = rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.06)
    lean, roll = rng.uniform(0, math.tau), rng.choice([square, rng.uniform(0, math.tau)])
    view: Array = middle @ turn(lean + roll) @ slant @ turn(-lean)
    return view


@cache
def _grain() -> Array:
    return np.random.default_rng(0).standard_normal((512, 512, 3), np.float32)


def _light(rng: Random, picture: Array) -> Array:
    height, width = picture.shape[:2]
    vary = rng.uniform
    field = np.exp(paint.clouds(rng, 64, 64, 3, 3) * vary(0.02, 0.18))
    if rng.random() < 0.35:
        shadow = np.zeros((64, 64), np.float32)
        outline = [[rng.randint(-30, 94), rng.randint(-30, 94)] for _ in range(4)]
        cv2.fillPoly(shadow, [np.array(outline)], (vary(0.15, 0.6),))
        field *= 1 - cv2.GaussianBlur(shadow, (0, 0), vary(0.5, 4))
    exposure = rng.choices([vary(0.7, 1.1), vary(0.22, 0.7), vary(1.1, 1.5)], [6, 2.5, 1.5])[0]
    warmth, tint = rng.gauss(0.02, 0.1), rng.gauss(0, 0.035)
    if rng.random() < 0.15:  # a lamp that the camera has not balanced
        warmth, tint = rng.gauss(0.12, 0.25), rng.gauss(0, 0.08)
    gains = np.exp([-warmth, tint, warmth * 0.7]) * exposure
    veil = np.full((64, 64), rng.choice([0, 0, vary(0, 35)]), np.float32)
    if rng.random() < 0.25:
        spot = np.zeros((64, 64), np.float32)
        cv2.circle(spot, (rng.randint(0, 64), rng.randint(0, 64)), rng.randint(6, 22), (1,), -1)
        veil += cv2.GaussianBlur(spot, (0, 0), vary(3, 9)) * vary(30, 130)
    gain = (field * (1 - veil / 300))[..., None] * gains.astype(np.float32)
    added = cv2.resize(cv2.merge([veil * min(exposure, 1)] * 3), (width, height))
    lit: Array = picture * cv2.resize(gain, (width, height)) + added
    return lit


def develop(rng: Random, picture: Array, softness: float = 1.0, grey: float = 0.07) -> Array:
    """The picture as a camera delivers it. `softness` scales the blur; `grey` is a chance."""
    height, width = picture.shape[:2]
    vary = rng.uniform
    lit = _light(rng, picture)
    if rng.random() < 0.1:
        streak = np.zeros((7, 7), np.float32)
        x, y = (round(vary(-2.4, 2.4) * min(softness, 1.4)) for _ in "xy")
        cv2.line(streak, (3 - x, 3 - y), (3 + x, 3 + y), (1,))
        lit = cv2.filter2D(lit, -1, streak / streak.sum())
    elif rng.random() < 0.65:
        lit = cv2.GaussianBlur(lit, (0, 0), vary(0.35, 1.1) * softness)
    grain = _grain()
    if max(height, width) >= len(grain):
        grain = np.tile(grain, (height // len(grain) + 2, width // len(grain) + 2, 1))
    y, x = rng.randrange(grain.shape[0] - height), rng.randrange(grain.shape[1] - width)
    lit = cv2.scaleAdd(grain[y : y + height, x : x + width], abs(rng.gauss(0, 4)), lit)
    curve = (np.linspace(0, 1, 256) ** math.exp(rng.gauss(0, 0.17)) * 255).astype(np.uint8)
    shot = cv2.LUT(cv2.convertScaleAbs(np.maximum(lit, 0)), curve)
    if rng.random() < 0.4:
        plain, colour = (
            cv2.cvtColor(cv2.cvtColor(shot, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR),
            vary(0.55, 1.3),
        )
        colour = 0 if rng.random() < grey else colour
        shot = cv2.addWeighted(shot, colour, plain, 1 - colour, 0)
    if rng.random() < 0.35:
        sharpen, soft = vary(0.3, 1.4), cv2.GaussianBlur(shot, (0, 0), vary(0.9, 2))
        shot = cv2.addWeighted(shot, 1 + sharpen, soft, -sharpen, 0)
    if rng.random() < 0.7:
        _, jpeg = cv2.imencode(".jpg", shot, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 95)])
        shot = np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR))
    return shot
