"""Hands and arms, seen from above, fingers pointing up the sprite."""

import math
from dataclasses import dataclass
from functools import cache
from random import Random

import cv2
import numpy as np
from scipy.signal import find_peaks

from datasets.scenes import paint, real_hands
from datasets.scenes.art import Art
from datasets.scenes.cloths import woven
from vision.geometry.boxes import Array

SHAPES = 500
WIDTH, HEIGHT, WRIST = 190, 480, 165  # pixels, of about 1.2 mm
LENGTH = 9.0  # of the whole sprite, in card widths


@dataclass(frozen=True)
class _Shape:
    alpha: Array
    shade: Array
    nails: Array
    sleeve: Array
    hand: Array  # its corners, as shares of the sprite


def _limb(relief: Array, joints: list[tuple[float, float]], radii: list[float]) -> None:
    """Raise a chain of rounded bones out of the relief."""
    mask = np.zeros(relief.shape, np.uint8)
    along = np.linspace(0, len(joints) - 1, 14 * len(joints))
    xs, ys, sizes = (np.interp(along, range(len(joints)), v) for v in (*np.array(joints).T, radii))
    for x, y, radius in zip(xs, ys, sizes, strict=True):
        cv2.circle(mask, (round(x), round(y)), round(radius), (1,), -1)
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3).clip(0, max(radii))
    np.maximum(relief, np.sqrt(depth * (2 * max(radii) - depth)) * 0.7, out=relief)


@cache
def _shape(number: int) -> _Shape:
    rng = Random(number)
    vary = rng.uniform
    relief = np.zeros((HEIGHT, WIDTH), np.float32)
    nails, creases = np.zeros_like(relief), np.zeros_like(relief)
    middle, knuckles, girth = WIDTH / 2, WRIST - vary(68, 80), vary(0.9, 1.15)
    spread, curl = vary(0, 0.2), rng.choice([1, 1, 0.8, 0.6, 0.35])
    pointing, lean = rng.random() < 0.2, vary(-0.15, 0.15)
    fingers = [
        (
            (middle + (n - 1.5) * 16.5 * girth, knuckles + drop),
            (n - 1.5) * spread + lean + vary(-0.04, 0.04),
            length * ((1 if n == 0 else 0.3) if pointing else curl * vary(0.88, 1.05)),
        )
        for n, (drop, length) in enumerate([(2, 66), (0, 73), (3, 67), (11, 53)])
    ]
    fingers.append(((middle - 27 * girth, WRIST - 34), -vary(0.2, 1), vary(40, 58)))
    for (x, y), angle, length in fingers:
        bend = vary(-0.3, 0.3)
        joint = (x + math.sin(angle) * length / 2, y - math.cos(angle) * length / 2)
        tip = (x + math.sin(angle + bend / 3) * length, y - math.cos(angle + bend / 3) * length)
        _limb(relief, [(x, y), joint, tip], [9.5 * girth, 8.3 * girth, 6.6 * girth])
        _limb(relief, [(middle + (x - middle) * 0.4, WRIST), (x, y + 5)], [15 * girth, 12 * girth])
        if length > 38:
            cv2.ellipse(nails, (tip, (8.0, 11.0), math.degrees(angle)), (1,), -1)
        cv2.ellipse(creases, (joint, (11.0, 3.0), math.degrees(angle)), (1,), 1)
    _limb(relief, [(middle, WRIST - 10), (middle, knuckles + 25)], [22 * girth, 29 * girth])
    x, y, width, _ = cv2.boundingRect((relief[:WRIST] > 0).astype(np.uint8))
    corners = np.array([[x, y], [x + width, y], [x + width, WRIST], [x, WRIST]]) / (WIDTH, HEIGHT)
    elbow = middle + vary(-45, 45)
    _limb(relief, [(middle, WRIST), (elbow, HEIGHT + 30)], [22 * girth, 40 * girth])
    sleeve = np.zeros_like(relief)
    if rng.random() < 0.65:
        cuff = WRIST + rng.randint(5, 150)
        _limb(sleeve, [(middle, WRIST), (elbow, HEIGHT + 30)], [vary(27, 34) * girth, 47 * girth])
        sleeve[:cuff] = 0
        folds = paint.clouds(rng, WIDTH, HEIGHT, 5, 30) * vary(0.5, 2.5)
        relief = np.where(sleeve > 0, (sleeve + folds).clip(1), relief)
    smooth = cv2.GaussianBlur(relief, (0, 0), vary(1.2, 2.6))
    slope_y, slope_x = np.gradient(smooth)
    light = (1 - slope_x * vary(-0.6, 0.6) - slope_y * vary(-0.6, 0.6)) / np.sqrt(
        1 + slope_x**2 + slope_y**2
    )
    ambient = vary(0.35, 0.7)
    shade = ambient + (1 - ambient) * light + paint.clouds(rng, WIDTH, HEIGHT, 20, 40) * 0.02
    shade -= cv2.blur(creases, (2, 2)) * vary(0, 0.25)
    layers = (relief > 0, shade * 0.9, nails * vary(0.2, 0.8), sleeve > 0)
    alpha, lit, tips, cloth = ((layer.clip(0, 1) * 255.0).astype(np.uint8) for layer in layers)
    return _Shape(alpha, lit, tips, cloth, corners)


def arm(rng: Random) -> tuple[Array, Array]:
    """A sprite, and the corners of its hand as shares of it."""
    shape = _shape(rng.randrange(SHAPES))
    depth = rng.random()
    hue, saturation = rng.uniform(10, 30), 0.2 + 0.35 * depth + rng.uniform(0, 0.14)
    colours = paint.flat(WIDTH, HEIGHT, paint.hsv(hue, saturation, 0.97 - 0.7 * depth))
    polish = paint.any_colour(rng) if rng.random() < 0.1 else paint.hsv(8, 0.22, 1 - 0.35 * depth)
    for mask, colour in ((shape.nails, polish), (shape.sleeve, paint.any_colour(rng))):
        colours = paint.blend(colours, paint.flat(WIDTH, HEIGHT, colour), mask)
    lit = cv2.multiply(colours, cv2.merge([shape.shade] * 3), scale=1 / 230)
    return _either_hand(rng, paint.with_alpha(lit, shape.alpha), shape.hand)


def _either_hand(rng: Random, sprite: Array, hand: Array) -> tuple[Array, Array]:
    if rng.random() < 0.5:
        return sprite, hand
    return cv2.flip(sprite, 1), (hand * (-1, 1) + (1, 0))[[1, 0, 3, 2]]


def _skin(rng: Random) -> paint.Colour:
    depth = rng.random()
    saturation = 0.17 + 0.35 * depth + rng.uniform(0, 0.18)
    return paint.hsv(rng.uniform(2, 30), saturation, 0.97 - 0.72 * depth)


def _paint_nails(rng: Random, sprite: Array) -> None:
    """On the fingers that are stretched out."""
    solid = sprite[: WRIST - 95, :, 3] > 127
    tops = np.where(solid.any(0), solid.argmax(0), HEIGHT)
    colour = (*rng.choice([paint.hsv(355, 0.9, rng.uniform(0.4, 0.9)), paint.any_colour(rng)]), 255)
    for x in find_peaks(-tops, distance=13, prominence=3)[0].tolist():
        cv2.ellipse(sprite, (x, int(tops[x]) + 6), (5, rng.randint(6, 9)), 0, 0, 360, colour, -1)


def _photographed(rng: Random, art: Art) -> tuple[Array, Array]:
    elbow = WIDTH / 2 + rng.uniform(-50, 50)
    sprite = real_hands.with_forearm(rng.choice(art.hands), (WIDTH, HEIGHT), WRIST, elbow)
    colours, alpha = cv2.cvtColor(sprite, cv2.COLOR_BGRA2BGR), cv2.extractChannel(sprite, 3)
    own = np.array(cv2.mean(colours[:WRIST], alpha[:WRIST])[:3])
    # The photos are evenly lit, and a lamp is not.
    roundness = cv2.Sobel(cv2.blur(alpha, (31, 31)), cv2.CV_32F, 1, 0) / 66
    light = np.exp(paint.clouds(rng, WIDTH, HEIGHT, 4, 8) * 0.09 + roundness * rng.gauss(0, 0.22))
    tone = own if rng.random() < 0.15 else np.array(_skin(rng))
    toned = cv2.transform(colours, np.diag(tone / own))
    sprite = paint.with_alpha(cv2.multiply(toned, cv2.merge([light] * 3), dtype=cv2.CV_8U), alpha)
    if rng.random() < 0.2:
        _paint_nails(rng, sprite)
    if rng.random() < 0.55:
        sleeve = cv2.dilate(alpha, np.ones((1, rng.randint(5, 25)), np.uint8))
        sleeve[: WRIST + rng.randint(0, 170)] = 0
        folds = cv2.convertScaleAbs(paint.clouds(rng, WIDTH, HEIGHT, 6, 24), alpha=22, beta=205)
        plain = paint.flat(WIDTH, HEIGHT, paint.any_colour(rng))
        cloth = woven(rng, HEIGHT)[:, :WIDTH] if rng.random() < 0.3 else plain
        cloth = cv2.multiply(cloth, cv2.merge([folds] * 3), scale=1 / 230)
        sprite = paint.with_alpha(
            paint.blend(sprite[..., :3].copy(), cloth, sleeve), cv2.max(alpha, sleeve)
        )
    x, y, width, _ = cv2.boundingRect(alpha[:WRIST])
    corners = np.array([[x, y], [x + width, y], [x + width, WRIST], [x, WRIST]]) / (WIDTH, HEIGHT)
    return _either_hand(rng, sprite, corners)


def any_arm(rng: Random, art: Art) -> tuple[Array, Array]:
    """The same as `arm`, but mostly photographed if the art has hands, and sometimes in motion."""
    sprite, hand = _photographed(rng, art) if art.hands and rng.random() < 0.68 else arm(rng)
    if rng.random() < 0.3:
        # Blurred with its alpha multiplied in, so that the clear part gives it no dark rim.
        weighted = cv2.cvtColor(sprite, cv2.COLOR_RGBA2mRGBA)
        smear = rng.choice([(rng.randint(5, 28), 3), (3, rng.randint(5, 34))])
        sprite = cv2.cvtColor(cv2.blur(weighted, smear), cv2.COLOR_mRGBA2RGBA)
    return sprite, hand
