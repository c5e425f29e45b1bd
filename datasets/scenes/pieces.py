"""Dice and markers, in the colours and materials that game boxes hold."""

import math
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from datasets.scenes import paint, solids
from datasets.scenes.tracing import Material, Shaded, Traced, linear, shade, trace
from vision.geometry.boxes import Array
from vision.labels import UNKNOWN

SOLIDS = 1500  # of dice, and of markers, that are traced and kept in memory
GREY_TABLE = (150, 150, 150)
# Each with how often it is drawn, the diameter of its unit sphere in card widths, and how often it
# lies on its side.
MARKER_SHAPES = {
    solids.pawn: (10, (0.36, 0.62), 0.13),
    solids.cone: (1.5, (0.36, 0.55), 0.13),
    solids.peg: (1.5, (0.32, 0.55), 0.15),
    solids.meeple: (4.5, (0.3, 0.55), 0.3),
    solids.house: (0.7, (0.28, 0.45), 0.1),
    solids.cube: (1.3, (0.27, 0.42), 0.0),
    solids.disc: (2.5, (0.27, 0.55), 0.0),
}
DIE_SPHERES = (0.34, 0.56)
# Ranges of hue, saturation and value.
PLASTICS = {
    "red": ((-14, 8), (0.68, 1), (0.45, 1)),
    "orange": ((19, 33), (0.8, 1), (0.85, 1)),
    "yellow": ((43, 61), (0.6, 1), (0.72, 1)),
    "green": ((88, 168), (0.45, 1), (0.3, 0.88)),
    "blue": ((192, 236), (0.5, 1), (0.35, 1)),
    "purple": ((266, 295), (0.45, 0.95), (0.35, 0.85)),
    "pink": ((315, 342), (0.3, 0.65), (0.88, 1)),
    "white": ((30, 60), (0, 0.12), (0.86, 1)),
    "black": ((200, 300), (0, 0.15), (0.06, 0.18)),
    UNKNOWN: ((12, 34), (0.3, 0.68), (0.16, 0.78)),  # bare wood, from walnut to beech
}
DARK = {
    "green": ((115, 172), (0.28, 0.8), (0.19, 0.36)),
    "blue": ((210, 235), (0.5, 0.9), (0.24, 0.4)),
}
_CORNERS, _SLANT = [(-1, -1), (1, 1), (-1, 1), (1, -1)], [(-1, -1), (1, 1)]
DIE_PIPS = {
    1: [(0, 0)],
    2: _SLANT,
    3: [*_SLANT, (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}


@dataclass(frozen=True)
class Piece:
    kind: str
    name: str  # a die's value, or a marker's colour
    look: Shaded
    diameter: float  # of its unit sphere, in card widths
    lean: float  # radians from straight above, at which it is seen


def plastic(rng: Random, colour: str) -> paint.Colour:
    return paint.hsv(*(rng.uniform(*span) for span in PLASTICS[colour]))


def _lean(rng: Random) -> float:
    """A camera at 45 degrees sees the far side of the table at nearly 60."""
    return math.radians(rng.choice([rng.uniform(0, 24), rng.uniform(8, 38), rng.uniform(28, 58)]))


@cache
def _die(number: int) -> tuple[Traced, float]:
    rng = Random(number)
    lean = _lean(rng)
    return trace(rng, solids.die(rng), lean), lean


@cache
def _marker(number: int) -> tuple[Traced, float, float]:
    rng = Random(number)
    (shape,) = rng.choices(list(MARKER_SHAPES), [often for often, _, _ in MARKER_SHAPES.values()])
    _, diameters, falls = MARKER_SHAPES[shape]
    lean, roll = _lean(rng), math.pi / 2 * (rng.random() < falls)
    return trace(rng, shape(rng), lean, roll), lean, rng.uniform(*diameters)


def _pip_layouts(rng: Random) -> dict[int, tuple[Array, float]]:
    """For each value, its pips' middles and their radius, in half edges."""
    vary, close_set = rng.uniform, rng.random() < 0.35
    pitch = vary(0.38, 0.5) if close_set else vary(0.44, 0.6)
    radius = pitch * vary(0.3, 0.47)
    pitches = dict.fromkeys(DIE_PIPS, (pitch, pitch))
    radii = dict.fromkeys(DIE_PIPS, radius) | {1: radius * rng.choice([1, 1, 1.25, 1.8])}
    if close_set:  # as in East Asia: the fewer the pips, the larger, and nearer the middle
        two, four = vary(0.22, 0.4), vary(0.3, 0.42)
        pitches |= {2: rng.choice([(two, two), (0, two * 1.4)]), 4: (four, four)}
        pitches |= {3: (pitch * vary(0.8, 1),) * 2, 6: (pitch * vary(0.58, 0.9), pitch * 1.08)}
        radii |= {1: vary(0.28, 0.48), 2: two * vary(0.6, 0.85), 4: four * vary(0.5, 0.72)}
    elif rng.random() < 0.4:
        pitches[2] = (pitch * vary(0.7, 1),) * 2
        pitches[6] = (pitch * vary(0.75, 1), pitch)
    return {n: (np.array(pips) * pitches[n], radii[n]) for n, pips in DIE_PIPS.items()}


def _pipped(
    rng: Random, solid: Traced, top: int, body: paint.Colour, inks: dict[int, paint.Colour]
) -> tuple[Array, Array]:
    """A die's albedo, and its normals with the pips drilled in."""
    front, side = rng.sample([n for n in (1, 2, 3) if n not in (top, 7 - top)], 2)
    values = [rng.choice([front, 7 - front]), rng.choice([side, 7 - side]), top]
    layouts, depth = _pip_layouts(rng), rng.choice([0, 0.4, 0.9])
    points, normals = solid.points / solids.DIE_HALF, solid.normals.copy()
    albedo, faces = np.tile(linear(body), (len(points), 1)), np.abs(points).argmax(1)
    for axis, value in enumerate(values):
        rows, plane = np.flatnonzero(faces == axis), [n for n in range(3) if n != axis]
        shown = value if solid.camera[axis] > 0 else 7 - value
        middles, radius = layouts[shown]
        rng.shuffle(plane)
        offsets = points[rows][:, None, plane] - middles * (rng.choice([1, -1]), 1)
        gaps = np.hypot(offsets[..., 0], offsets[..., 1])
        inked = ((radius - gaps.min(1)) * 25 + 0.5).clip(0, 1)[:, None]
        albedo[rows] += (linear(inks[shown]) - albedo[rows]) * inked
        slopes = offsets[np.arange(len(rows)), gaps.argmin(1)] / radius
        normals[rows[:, None], plane] -= slopes * inked * depth
    return albedo, normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-6)


def die(rng: Random, ground: paint.Colour = GREY_TABLE) -> Piece:
    (solid, lean), value = _die(rng.randrange(SOLIDS)), rng.randint(1, 6)
    colour = rng.choices(list(PLASTICS), [4, 0.5, 0.7, 1.5, 1.5, 0.5, 0.3, 11, 4, 0.4])[0]
    body = plastic(rng, colour)
    pale = colour in ("white", "yellow", "pink") or (colour == UNKNOWN and max(body) > 130)
    gold = plastic(rng, "yellow")
    ink = paint.dark_colour(rng) if pale else rng.choice([paint.pale_colour(rng)] * 5 + [gold])
    if colour == "white" and rng.random() < 0.35:
        ink = plastic(rng, rng.choice(["red", "blue", "blue", "green"]))
    inks = dict.fromkeys(DIE_PIPS, ink)
    if colour == "white" and rng.random() < 0.45:
        inks |= dict.fromkeys(rng.choice([(1,), (1, 4)]), plastic(rng, "red"))
    clear = rng.uniform(0.1, 0.4) * (not pale and rng.random() < 0.2)
    material = Material(rng.uniform(0.2, 1), clear)
    look = shade(rng, solid, *_pipped(rng, solid, value, body, inks), material, linear(ground))
    return Piece("die", str(value), look, rng.uniform(*DIE_SPHERES), lean)


def white_die(rng: Random, value: int) -> Array:
    """The sprite of a plain one, seen from nearly above."""
    solid = trace(rng, solids.die(rng), rng.uniform(0, 0.55))
    surface = _pipped(rng, solid, value, (238, 242, 244), dict.fromkeys(DIE_PIPS, (25, 25, 25)))
    return shade(rng, solid, *surface, Material(0.6), linear(GREY_TABLE)).sprite


def _painted(
    rng: Random, solid: Traced, body: paint.Colour, grain: float, material: Material, ground: Array
) -> Shaded:
    rings = solid.points @ [rng.gauss(0, 14) for _ in "xyz"] + np.sin(solid.points[:, 2] * 5)
    albedo = linear(body) * (1 + grain * np.sin(rings) * np.sin(rings * 2.7))[:, None]
    return shade(rng, solid, albedo, solid.normals, material, ground)


def marker(rng: Random, colour: str, ground: paint.Colour = GREY_TABLE) -> Piece:
    solid, lean, diameter = _marker(rng.randrange(SOLIDS))
    spans = DARK[colour] if colour in DARK and rng.random() < 0.25 else PLASTICS[colour]
    body = paint.hsv(*(rng.uniform(*span) for span in spans))
    if colour == UNKNOWN or rng.random() < 0.3:
        material, grain = (
            Material(rng.uniform(0, 0.4)),
            rng.uniform(0, 0.4 if colour == UNKNOWN else 0.12),
        )
    else:
        material, grain = (
            Material(rng.uniform(0.3, 1), rng.choice([0] * 5 + [rng.uniform(0.2, 0.8)])),
            0,
        )
    return Piece(
        "marker",
        colour,
        _painted(rng, solid, body, grain, material, linear(ground)),
        diameter,
        lean,
    )


def posed_marker(rng: Random, body: paint.Colour, fallen: bool) -> Array:
    """The sprite of a plastic pawn."""
    solid = trace(rng, solids.pawn(rng), rng.uniform(0.1, 0.7), math.pi / 2 * fallen)
    return _painted(rng, solid, body, 0, Material(0.7), linear(GREY_TABLE)).sprite
