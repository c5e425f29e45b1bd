"""A small ray tracer: a solid on a table is traced once, and can then be shaded in any material.

The camera is far off, and leans so that the solid's top lies up the picture from its foot.
"""

import math
from dataclasses import dataclass
from random import Random

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from datasets.scenes import paint
from datasets.scenes.solids import Field
from vision.geometry.boxes import Array

SPHERE_PX = 88  # pixels across the unit sphere
SHADOW_SIZE, SHADOW_REACH = 56, 3.0  # the table round a solid: pixels, and radii of that sphere
GAMMA = 2.2
_ON_SURFACE = 0.012
_UPWARDS = np.array([0, 0, 1], np.float32)


@dataclass(frozen=True)
class Traced:
    """Rows are those of the pixels in `mask`; vectors are in the solid's own axes."""

    mask: Array
    points: Array
    normals: Array
    light: Array  # how much of the sky, and of each lamp, a point sees
    table: Array  # the same for the table, as a picture with the middle of `mask` in its own
    up: Array
    camera: Array
    lamps: Array


@dataclass(frozen=True)
class Material:
    gloss: float  # from 0 for bare wood to 1 for polished plastic
    clear: float = 0.0  # how much light passes through


@dataclass(frozen=True)
class Shaded:
    sprite: Array
    shadow: Array  # what the table is multiplied by, out of 255, over `SHADOW_REACH`


def _along(start: Array, way: Array, distance: Array | float) -> Array:
    points: Array = start + way[:, None, None] * distance
    return points


def _march(field: Field, start: Array, way: Array) -> tuple[Array, Array]:
    """Where rays from the unit sphere's rim end, and the mask of those that hit."""
    distance = np.zeros(start.shape[1:], np.float32)
    for _ in range(22):
        gap = field(_along(start, way, distance))
        distance = np.minimum(distance + gap, 2.2)
    return _along(start, way, distance), gap < _ON_SURFACE


def _plane(size: int, reach: float, right: Array, down: Array) -> Array:
    rows, columns = (np.indices((size, size), np.float32) + 0.5) * (2 * reach / size) - reach
    return _along(right[:, None, None] * columns, down, rows)


def _lit(field: Field, points: Array, normals: Array, lamps: Array, spreads: list[float]) -> Array:
    """The share of the sky, and of each lamp, that is in sight from some points."""
    shut = sum((1 - field(points + normals * gap) / gap).clip(0, 1) for gap in (0.1, 0.25, 0.5))
    shares = [1 - np.asarray(shut) / 3.4]
    for lamp, spread in zip(lamps, spreads, strict=True):
        clearance = np.ones(points.shape[1:], np.float32)
        for distance in np.linspace(0.3, 1.8, 16, dtype=np.float32) ** 2:
            ahead = _along(points + normals * 0.04, lamp, distance)
            # A section's field ends a little way out, and the unit sphere's does not.
            gap = np.maximum(field(ahead), np.sqrt(np.square(ahead).sum(0)) - 1)
            clearance = np.minimum(clearance, gap / (0.02 + spread * distance))
        shares.append((clearance * 0.5 + 0.5).clip(0, 1))
    return np.dstack(shares)


def trace(rng: Random, field: Field, lean: float, roll: float = 0.0) -> Traced:
    """Seen `lean` radians from above, after rolling over by `roll`. Turns and lamps are random."""
    pose = Rotation.from_euler("xz", [roll, rng.uniform(0, math.tau)]).as_matrix()
    cos, sin = math.cos(lean), math.sin(lean)
    axes = np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos], [0, 1, 0], _UPWARDS])
    right, down, camera, nearer, up = (axes @ pose).astype(np.float32)
    slants = [(rng.uniform(0, most), rng.uniform(0, math.tau)) for most in (0.95, 1.15)]
    lamps = (Rotation.from_euler("xz", slants).apply(_UPWARDS) @ pose).astype(np.float32)
    if rng.random() < 0.12:  # a flash
        lamps[0] = camera + lamps[0] * 0.2
        lamps[0] /= np.linalg.norm(lamps[0])
    spreads = [rng.uniform(0.02, 0.3) for _ in lamps]

    points, hit = _march(field, _along(_plane(SPHERE_PX, 1, right, down), camera, 1), -camera)
    x, y, width, height = cv2.boundingRect(hit.astype(np.uint8))
    points, hit = points[:, y : y + height, x : x + width], hit[y : y + height, x : x + width]
    steps = np.eye(3, dtype=np.float32) * 0.02
    normals = np.array([field(_along(points, s, 1)) - field(_along(points, s, -1)) for s in steps])
    normals /= np.linalg.norm(normals, axis=0) + 1e-6

    under, touches = _march(field, _along(_plane(24, 1, right, nearer), up, -1), up)
    floor = float((up @ under[:, touches]).min())
    middle = (right * (2 * x + width - SPHERE_PX) + down * (2 * y + height - SPHERE_PX)) / SPHERE_PX
    rays = _along(_plane(SHADOW_SIZE, SHADOW_REACH, right, down), middle, 1)
    ground = _along(rays, camera, (floor - np.tensordot(up, rays, 1)) / cos)
    table = _lit(field, ground, _along(np.zeros_like(ground), up, 1), lamps, spreads)
    light = _lit(field, points, normals, lamps, spreads)[hit]
    return Traced(hit, points[:, hit].T, normals[:, hit].T, light, table, up, camera, lamps)


def linear(colour: paint.Colour | Array) -> Array:
    light: Array = (np.asarray(colour, np.float32) / 255) ** GAMMA
    return light


def _encoded(light: Array) -> Array:
    return cv2.convertScaleAbs(cv2.pow(light.clip(0, 1).astype(np.float32), 1 / GAMMA), alpha=255)


def shade(
    rng: Random, solid: Traced, albedo: Array, normals: Array, material: Material, ground: Array
) -> Shaded:
    """`albedo`, for each point, and the table's `ground` are linear BGR. Its own light is 1."""
    vary = rng.uniform
    shares = np.array([math.exp(vary(-2.6, 0)), vary(0.25, 1), rng.choice([0, 0, vary(0.1, 0.6)])])
    powers = shares[:, None] * np.exp(np.outer([rng.gauss(0, 0.2) for _ in shares], (-1, 0, 1)))
    powers = (powers / powers.sum(0)).astype(np.float32)  # the sky's and each lamp's, by colour
    body, rise = albedo.mean(0), (normals @ solid.up)[:, None]
    sky, lamps = solid.light[:, :1], solid.light[:, 1:]
    # Light that the solid shuts out comes back off the solid itself, and off the table.
    light = (sky + (1 - sky) * body * 0.7) * (1 + rise) / 2 * powers[0]
    light += (1 - rise) / 2 * ground * vary(0.3, 0.8)
    wrap = vary(0, 0.25) + material.clear  # plastic glows a little past the edge of the light
    facing = ((normals @ solid.lamps.T + wrap) / (solid.lamps @ solid.up + wrap)).clip(0)
    light += (facing * (lamps + (1 - lamps) * material.clear)) @ powers[1:]
    light *= np.exp(solid.points @ solid.up * vary(0, 0.6))[:, None]  # a top is nearer the lamp
    halfway = solid.lamps + solid.camera
    halfway /= np.linalg.norm(halfway, axis=1, keepdims=True)
    sharpness = 8 + material.gloss**2 * vary(60, 400)
    glints = (normals @ halfway.T).clip(0) ** sharpness * lamps * (sharpness * vary(0.002, 0.02))
    glints[:, 1] *= vary(1, 4)  # a lamp that gives little light is still mirrored
    edge = 1 - (normals @ solid.camera).clip(0, 1)[:, None]
    sheen = material.gloss * (0.004 + 0.15 * edge**4 * ground)
    colours = (
        albedo * light * (1 + material.clear * edge) + (glints @ powers[1:]).clip(0, 0.8) + sheen
    )
    pixels = _encoded(colours[None] * vary(0.75, 1.1))[0]
    height, width = solid.mask.shape
    sprite = paint.flat(width, height, (*pixels.mean(0).tolist(), 0))
    opacity = 255 * (1 - material.clear * 0.5 * (1 - edge))
    sprite[solid.mask] = np.hstack([pixels, opacity.astype(np.uint8)])
    open_table = solid.table @ powers
    return Shaded(sprite, _encoded(open_table + (1 - open_table) * body * (0.1 + material.clear)))
