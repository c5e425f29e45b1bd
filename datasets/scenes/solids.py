"""The shapes of what is in game boxes, as signed distance fields.

A field takes points, as an array of x, y and z planes, to their distances from the surface. Every
shape fits the unit sphere, and stands with z up.
"""

from collections.abc import Callable
from random import Random

import cv2
import numpy as np

from vision.geometry.boxes import Array

Field = Callable[[Array], Array]
Section = Callable[[Array, Array], Array]  # a field in the plane: across and up

DIE_HALF = 0.57  # half of a die's edge
_SIDE, _REACH = 192, 1.2  # a section's pixels, and how far out from its middle they go
_PIXELS = _SIDE / 2 / _REACH
_UP, _ACROSS = (np.indices((_SIDE, _SIDE), np.float32) + 0.5) / _PIXELS - _REACH


def _section(inside: Array) -> Section:
    """The field of a mask over `_ACROSS` and `_UP`."""
    mask = inside.astype(np.uint8)
    outer, inner = (cv2.distanceTransform(m, cv2.DIST_L2, 0) for m in (1 - mask, mask))
    distances = cv2.GaussianBlur((outer - inner) / _PIXELS, (0, 0), 1.6)

    def distance(across: Array, up: Array) -> Array:
        x, y = ((each + _REACH) * _PIXELS - 0.5 for each in (across, up))
        return cv2.remap(distances, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    return distance


def _turned(radii: Array, half_height: float) -> Field:
    """As on a lathe. `radii` gives one for each height in `_UP`."""
    section = _section((np.abs(_ACROSS) < radii) & (np.abs(_UP) < half_height))
    return lambda p: section(np.hypot(p[0], p[1]), p[2])


def _sawn(outline: Array, half_thickness: float) -> Field:
    """Cut from a plank, and stood on its edge. `outline` is the right half, from the feet up."""
    points = np.vstack([outline, outline[::-1] * (-1, 1)])
    mask = np.zeros((_SIDE, _SIDE), np.uint8)
    cv2.fillPoly(mask, [np.rint((points + _REACH) * _PIXELS).astype(np.int32)], (255,))
    section = _section(cv2.GaussianBlur(mask, (0, 0), 3) > 127)

    def distance(p: Array) -> Array:
        flat, deep = section(p[0], p[2]) + 0.03, np.abs(p[1]) - half_thickness + 0.03
        outside, inside = np.hypot(flat.clip(0), deep.clip(0)), np.maximum(flat, deep).clip(None, 0)
        rounded: Array = outside + inside - 0.03
        return rounded

    return distance


def _ball(radius: float, height: float) -> Array:
    radii: Array = np.sqrt((radius**2 - (_UP - height) ** 2).clip(0))
    return radii


def pawn(rng: Random) -> Field:
    """A head on a body that is a cone, a bell or a skittle."""
    half, base, head = rng.uniform(0.68, 0.85), rng.uniform(0.33, 0.54), rng.uniform(0.22, 0.38)
    shoulder, neck = half - 1.7 * head, head * rng.uniform(0.4, 0.7)
    up = ((_UP + half) / (shoulder + half)).clip(0, 1)
    tapers = [
        1 - up,
        1 - up ** rng.uniform(1.3, 3),
        np.exp(-(up - rng.uniform(0, 0.15)).clip(0) * rng.uniform(3, 7)),
        np.cos((up - 0.25) * np.pi / 1.5),
    ]
    body = (neck + (base - neck) * rng.choices(tapers, [4, 3, 4, 1])[0]) * (half - head > _UP)
    if rng.random() < 0.25:
        collar = np.abs(_UP - shoulder + 0.08) < 0.05
        body = np.maximum(body, collar * head * rng.uniform(0.9, 1.2))
    return _turned(np.maximum(body, _ball(head, half - head)), half)


def cone(rng: Random) -> Field:
    half, base, tip = rng.uniform(0.6, 0.82), rng.uniform(0.36, 0.55), rng.uniform(0.06, 0.18)
    return _turned(base + (tip - base) * (_UP + half) / (2 * half), half)


def peg(rng: Random) -> Field:
    half, radius = rng.uniform(0.55, 0.85), rng.uniform(0.28, 0.5)
    up = ((_UP + half) / (2 * half)).clip(0, 1)
    waist = 1 - rng.choice([0, 0, 0.4]) * np.sin(up * np.pi)
    return _turned(radius * waist * np.sqrt(1 - up ** rng.uniform(3, 30)), half)


def disc(rng: Random) -> Field:
    """A counter, a draughtsman or a glass bead."""
    half, radius = rng.uniform(0.16, 0.4), 0.88
    dome = np.sqrt((1 - (np.abs(_UP) / half) ** rng.choice([2.2, 6, 30, 30])).clip(0))
    return _turned(radius * dome**0.6, half)


def meeple(rng: Random) -> Field:
    foot, hip, hand = rng.uniform(0.42, 0.66), rng.uniform(0.25, 0.4), rng.uniform(0.42, 0.7)
    head, arm = rng.uniform(0.2, 0.3), rng.uniform(-0.15, 0.1)
    legs = [(0, rng.choice([-0.4, -0.72])), (0.14, -0.72), (foot, -0.72), (hip, arm - 0.08)]
    arms = [(hand, arm - 0.04), (hand, arm + 0.16), (head * 0.75, 0.34)]
    crown = [(head, 0.55), (head * 0.7, 0.76), (0, 0.82)]
    return _sawn(np.array([*legs, *arms, *crown]), rng.uniform(0.2, 0.38))


def house(rng: Random) -> Field:
    wide, eaves = rng.uniform(0.4, 0.6), rng.uniform(-0.1, 0.25)
    outline = np.array([(0, -0.55), (wide, -0.55), (wide, eaves), (0, 0.6)])
    return _sawn(outline, rng.uniform(0.3, 0.55))


def _block(rounding: float, sphere: float) -> Field:
    """A cube with rounded edges, whose corners a sphere has ground off. Sizes are in half edges."""

    def distance(p: Array) -> Array:
        beyond = np.abs(p) - DIE_HALF * (1 - rounding)
        cube = np.sqrt(np.square(beyond.clip(0)).sum(0)) + beyond.max(0).clip(None, 0)
        ball = np.sqrt(np.square(p).sum(0)) - DIE_HALF * sphere
        ground: Array = np.maximum(cube - DIE_HALF * rounding, ball)
        return ground

    return distance


def cube(rng: Random) -> Field:
    return _block(rng.uniform(0.04, 0.2), 2)


def die(rng: Random) -> Field:
    if rng.random() < 0.5:
        return _block(rng.uniform(0.04, 0.2), rng.uniform(1.33, 1.55))
    return _block(rng.choice([rng.uniform(0.04, 0.2), rng.uniform(0.2, 0.42)]), 2)
