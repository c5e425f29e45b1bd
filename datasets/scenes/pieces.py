"""Dice and markers: solid things, ray-traced once and coloured at each use."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import count
from random import Random

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from datasets.scenes import paint
from vision.geometry.boxes import Array

SHAPES = 2500  # of each, kept in memory
FALLEN = 0.17  # the share of markers
_CORNERS, _SLANT = [(-1, -1), (1, 1), (-1, 1), (1, -1)], [(-1, -1), (1, 1)]
DIE_PIPS = {
    1: [(0, 0)],
    2: _SLANT,
    3: [*_SLANT, (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}
# Ranges of hue, saturation and value.
PLASTICS = {
    "red": ((-8, 8), (0.7, 1), (0.6, 1)),
    "orange": ((22, 33), (0.8, 1), (0.85, 1)),
    "yellow": ((46, 60), (0.7, 1), (0.8, 1)),
    "green": ((95, 160), (0.55, 1), (0.4, 0.85)),
    "blue": ((198, 235), (0.6, 1), (0.5, 1)),
    "purple": ((268, 292), (0.55, 0.95), (0.45, 0.85)),
    "pink": ((318, 340), (0.35, 0.65), (0.9, 1)),
    "white": ((30, 60), (0, 0.08), (0.88, 1)),
    "black": ((0, 360), (0, 0.2), (0.06, 0.17)),
}


def plastic(rng: Random, colour: str) -> paint.Colour:
    return paint.hsv(*(rng.uniform(*span) for span in PLASTICS[colour]))


@dataclass(frozen=True)
class Solid:
    """A lit shape without a colour. Its layers are masks, cut close around it."""

    alpha: Array
    shade: Array
    gloss: Array
    pips: Array

    def sprite(self, body: paint.Colour, pips: paint.Colour = paint.WHITE) -> Array:
        size = self.alpha.shape[1], self.alpha.shape[0]
        colour = paint.blend(paint.flat(*size, body), paint.flat(*size, pips), self.pips)
        lit = cv2.multiply(colour, cv2.merge([self.shade] * 3), scale=1 / 235)
        return paint.with_alpha(cv2.add(lit, cv2.merge([self.gloss] * 3)), self.alpha)


def _lit(rng: Random, hit: Array, normals: Array, pips: Array) -> Solid:
    """`normals` are as the camera sees them, with z towards it."""
    normals = normals / (np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-6)
    lamp = np.array([rng.uniform(-0.9, 0.9), rng.uniform(-0.9, 0.9), 1])
    lamp /= np.linalg.norm(lamp)
    halfway = (lamp + np.array([0, 0, 1])) / np.linalg.norm(lamp + np.array([0, 0, 1]))
    ambient = rng.uniform(0.35, 0.75)
    shade = ambient + (1.08 - ambient) * (normals @ lamp).clip(0)
    gloss = (normals @ halfway).clip(0) ** rng.uniform(25, 160) * rng.uniform(0.05, 0.75)
    x, y, width, height = cv2.boundingRect(hit.astype(np.uint8))
    layers = (layer[y : y + height, x : x + width] for layer in (hit, shade * 0.92, gloss, pips))
    return Solid(*((layer.clip(0, 1) * 255.0).astype(np.uint8) for layer in layers))


def _rays(size: int, reach: float, turn: Array) -> Array:
    """Where each pixel's ray crosses the plane through the origin, in the object's own axes."""
    across, down = np.meshgrid(*[np.linspace(-reach, reach, size, dtype=np.float32)] * 2)
    rays: Array = across[..., None] * turn[0] + down[..., None] * turn[1]
    return rays


@cache
def _die(number: int) -> tuple[Solid, int]:
    """A cube with its corners ground off by a sphere."""
    rng = Random(number)
    top = number % 6 + 1
    front, side = rng.sample([n for n in (1, 2, 3) if n not in (top, 7 - top)], 2)
    values = [rng.choice([front, 7 - front]), rng.choice([side, 7 - side]), top]
    tilt, spin = rng.uniform(0, 36), rng.uniform(0, 360)
    turn = Rotation.from_euler("zx", [spin, tilt], degrees=True).as_matrix().astype(np.float32)
    start, way = _rays(84, 1.75, turn), turn[2] + np.float32(1e-5)
    radius = rng.choice([1.36, 1.41, 1.45, 1.52, 1.6, 1.68])
    ends = np.stack([(1 - start) / way, (-1 - start) / way])
    chord = np.sqrt((radius**2 - (start**2).sum(-1)).clip(0))
    near = np.minimum(ends.max(0).min(-1), chord)
    hit = near > np.maximum(ends.min(0).max(-1), -chord)
    point = (start + near[..., None] * way).clip(-1, 1)
    bevelled = np.sign(point) * np.abs(point) ** rng.uniform(8, 26)
    normals = np.where((near == chord)[..., None], point / radius + bevelled * 0.3, bevelled)
    pitch, dot = rng.uniform(0.44, 0.58), rng.uniform(0.15, 0.235)
    big_one = rng.choice([1, 1, 1.2, 1.7])
    pips = np.zeros(hit.shape, np.float32)
    for axis, value in enumerate(values):
        u, v = (point[..., other] for other in range(3) if other != axis)
        for sign, shown in ((1, value), (-1, 7 - value)):
            face, flip = point[..., axis] * sign > 0.98, rng.choice([1, -1])
            size = dot * (big_one if shown == 1 else 1)
            for x, y in DIE_PIPS[shown] if face.any() else []:
                gap = np.hypot(u - x * pitch * flip, v - y * pitch)
                pips = np.maximum(pips, face * ((size - gap) * 25 + 0.5).clip(0, 1))
    normals = normals @ turn.T
    normals[..., :2] += pips[..., None] * paint.clouds(rng, 84, 84, 24, 24)[..., None] * 0.12
    return _lit(rng, hit, normals, pips), top


def die(rng: Random) -> tuple[Array, int]:
    solid, value = _die(rng.randrange(SHAPES))
    colour = rng.choices(list(PLASTICS), [4, 0.5, 0.7, 1, 1, 0.5, 0.3, 9, 4])[0]
    pale = colour in ("white", "yellow", "pink")
    pips = paint.dark_colour(rng) if pale else paint.pale_colour(rng)
    if colour == "white" and rng.random() < 0.12:
        pips = plastic(rng, rng.choice(["red", "blue"]))
    return solid.sprite(plastic(rng, colour), pips), value


def white_die(rng: Random, value: int) -> Array:
    solid, _ = _die(rng.randrange(SHAPES // 6) * 6 + value - 1)
    return solid.sprite((238, 242, 244), (25, 25, 25))


def _profile(rng: Random, heights: Array) -> Array:
    """A marker's radius at each height from -1 to 1."""
    base, head = rng.uniform(0.48, 0.72), rng.uniform(0.3, 0.44)
    ball = np.sqrt((head**2 - (heights - 1 + head) ** 2).clip(0))
    up = (heights + 1) / 2
    bodies = [
        np.maximum(ball, (base - (base - 0.15) * up / 0.7) * (up < 0.7)),  # a cone with a head
        np.maximum(ball, (0.17 + (base - 0.17) * np.exp(-up * rng.uniform(3, 7))) * (up < 0.8)),
        base - (base - 0.12) * up,  # a plain cone
        base * (1 - up ** rng.uniform(3, 10)).clip(0) ** 0.5,  # a peg
    ]
    radii: Array = rng.choices(bodies, [5, 4, 1, 1])[0]
    return radii


@cache
def _marker(number: int) -> Solid:
    rng = Random(number)
    fallen = rng.random() < FALLEN
    tilt = math.radians(rng.uniform(65, 100) if fallen else rng.uniform(0, 42))
    turn = Rotation.from_euler("x", tilt).as_matrix().astype(np.float32)
    heights = np.linspace(-1, 1, 81, dtype=np.float32)
    radii = _profile(rng, heights)
    depths = np.linspace(1.2, -1.2, 56, dtype=np.float32)
    points = _rays(56, 1.25, turn)[:, :, None] + depths[:, None] * turn[2]
    level = ((points[..., 2] + 1) * 40).clip(0, 80).astype(np.uint8)
    inside = (np.abs(points[..., 2]) <= 1) & (
        points[..., 0] ** 2 + points[..., 1] ** 2 < radii[level] ** 2
    )
    rows, columns = np.indices(inside.shape[:2])
    first = inside.argmax(-1)
    point, slope = (
        points[rows, columns, first],
        np.gradient(radii, heights)[level[rows, columns, first]],
    )
    outward = point[..., :2] / (np.hypot(point[..., 0], point[..., 1])[..., None] + 1e-6)
    normals = np.dstack([outward, -slope.clip(-6, 6)])
    normals /= np.linalg.norm(normals, axis=-1, keepdims=True) + 1e-6
    hit = inside.any(-1)
    return _lit(rng, hit, cv2.GaussianBlur(normals, (3, 3), 0) @ turn.T, np.zeros(hit.shape))


def marker(rng: Random, colour: str) -> Array:
    return _marker(rng.randrange(SHAPES // 3)).sprite(plastic(rng, colour))


def posed_marker(rng: Random, body: paint.Colour, fallen: bool) -> Array:
    shapes = (n for n in count(rng.randrange(SHAPES)) if (Random(n).random() < FALLEN) == fallen)
    return _marker(next(shapes)).sprite(body)
