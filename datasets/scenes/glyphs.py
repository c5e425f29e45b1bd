"""Ranks and suit signs drawn from strokes.

Real decks have letterforms that fonts lack: flat-topped 3s, looped Qs, a 10 as narrow as a 9.
"""

from random import Random

import cv2
import numpy as np

from datasets.scenes import paint
from vision.geometry.boxes import Array

Stroke = list[tuple[float, float]]


class Pen:
    """One deck's hand. Strokes lie in a unit square, with y downwards."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.squareness = rng.choice([2, 2, 2.4, 2.8, 3.5])
        self.serif = rng.choice([0, 0.14, 0.18, 0.22])
        self.weight = rng.randint(5, 13)
        self.contrast = rng.choice([0, 0, 0, 3])

    def arc(self, box: tuple[float, float, float, float], start: int = 0, end: int = 360) -> Stroke:
        """Part of the oval in a box; degrees run clockwise from the right."""
        left, top, right, bottom = box
        angles = np.radians(np.linspace(start, end, 28))
        x, y = (
            np.sign(v) * abs(v) ** (2 / self.squareness) for v in (np.cos(angles), np.sin(angles))
        )
        xs, ys = left + (x + 1) / 2 * (right - left), top + (y + 1) / 2 * (bottom - top)
        return list(zip(xs, ys, strict=True))

    def feet(self, *places: tuple[float, float]) -> list[Stroke]:
        return [[(x - self.serif, y), (x + self.serif, y)] for x, y in places if self.serif]

    def tick(self, x: float, y: float, way: int) -> Stroke:
        return [(x, y), (x, y + way * self.serif * 0.8)]

    def strokes(self, rank: str) -> list[Stroke]:
        pick, vary, arc = self.rng.choice, self.rng.uniform, self.arc
        match rank:
            case "A":
                bar, top = vary(0.6, 0.76), pick([0, 0, 0.07])
                legs: Stroke = [(0.08, 1), (0.5 - top, 0), (0.5 + top, 0), (0.92, 1)]
                return [legs, [(0.22, bar), (0.78, bar)], *self.feet((0.1, 1), (0.9, 1))]
            case "2":
                neck = pick([[], _curve((0.8, 0.46), (0.05, 0.66), (0, 0.95))])
                head = arc((0.02, 0, 0.98, vary(0.45, 0.6)), pick([160, 180, 195]), 385)
                return [[*head, *neck, (0, 1), (1, 1)], self.tick(1, 1, -1)]
            case "3" if self.rng.random() < 0.6:
                waist = vary(0.34, 0.44)
                belly = arc((0, waist, 1, 1), 258, pick([505, 525]))
                return [[(0.05, 0), (0.95, 0), *belly], self.tick(0.05, 0, 1)]
            case "3":
                return [arc((0.05, 0, 0.93, 0.47), 195, 460), arc((0, 0.47, 1, 1), 260, 525)]
            case "4":
                bar, stem = vary(0.64, 0.76), vary(0.68, 0.8)
                slope = [(pick([stem, stem, stem, 0.35]), 0), (-0.05, bar), (1.05, bar)]
                return [[(stem, 0), (stem, 1)], slope, *self.feet((stem, 1))]
            case "5":
                belly = arc((0, vary(0.3, 0.42), 1, 1), 215, pick([505, 525]))
                return [[(0.92, 0), (vary(0.08, 0.2), 0), *belly]]
            case "6":
                hook = [(0, 0.7), *arc((0, 0, 1, 0.6), 180, pick([310, 335]))]
                sweep = _curve((0, 0.7), (0, 0.05), (vary(0.65, 0.85), 0))
                straight = [(0.06, 0.58), (0.62, 0)]
                return [
                    arc((0, vary(0.33, 0.44), 1, 1)),
                    pick([hook, hook, sweep, sweep, straight]),
                ]
            case "7":
                leg = _curve((1, 0), (vary(0.35, 0.7), 0.5), (vary(0.28, 0.45), 1))
                return [[(0, 0), *leg], self.tick(0, 0, 1)]
            case "8":
                waist, inset = vary(0.42, 0.49), vary(0.03, 0.12)
                return [arc((inset, 0, 1 - inset, waist)), arc((0, waist, 1, 1))]
            case "9":
                return [[(1 - x, 1 - y) for x, y in stroke] for stroke in self.strokes("6")]
            case "10":
                flag = pick([[], [], [(-0.2, 0.15)]])
                return [[*flag, (-0.04, 0), (-0.04, 1)], arc((vary(0.3, 0.42), 0, 1.1, 1))]
            case "J":
                hook = arc((0.05, vary(0.5, 0.65), 0.75, 1), 0, pick([165, 180, 200]))
                cap = pick([[], [[(0.45, 0), (1.02, 0)]], [[(0.2, 0), (0.75, 0)]]])
                return [[(0.75, 0), *hook], *(self.feet((0.75, 0)) or cap)]
            case "Q":
                return [arc((0, 0, vary(0.88, 1), vary(0.88, 1))), pick(self._tails())]
            case _:
                joint, fork = vary(0.5, 0.68), vary(0.12, 0.42)
                arm = [(0.88, 0), (0.12, joint)]
                leg = [(fork, joint * (0.88 - fork) / 0.76), (0.92, 1)]
                ends = self.feet((0.12, 0), (0.12, 1), (0.85, 0), (0.88, 1))
                return [[(0.12, 0), (0.12, 1)], arm, leg, *ends]

    def _tails(self) -> list[Stroke]:
        y = self.rng.uniform(0.6, 0.76)
        return [
            [(self.rng.uniform(0.4, 0.6), y), (1.08, 1.06)],
            [
                *_curve((0, y), (0.5, y - 0.15), (0.68, 0.9)),
                *_curve((0.68, 0.9), (0.85, 1.1), (1.1, 1)),
            ],
            [*_curve((-0.15, y), (0.5, y - 0.1), (0.75, 0.85)), (1.15, 0.98)],
            [
                *self.arc((0.15, y, 0.7, 1.1), 170, 360),
                *_curve((0.7, 0.95), (0.8, 1.2), (1.1, 1.05)),
            ],
            _curve((0.45, 0.92), (0.55, 1.17), (1.05, 1.1)),
            [(0.5, y), (0.62, 1.12)],
            [(0.45, 0.97), (1.2, 0.97)],
        ]

    def draw(self, rank: str) -> Array:
        mask = np.zeros((130, 110), np.uint8)
        lines = [(np.array(s) * (48, 84) + (30, 15)).astype(np.int32) for s in self.strokes(rank)]
        cv2.polylines(mask, lines, False, (255,), self.weight - self.contrast, cv2.LINE_AA)
        return paint.trimmed(cv2.dilate(mask, np.ones((1, 1 + 2 * self.contrast), np.uint8)))


def _curve(*points: tuple[float, float]) -> Stroke:
    start, pull, end = np.array(points)
    t = np.linspace(0, 1, 12)[:, None]
    return [(x, y) for x, y in (1 - t) ** 2 * start + 2 * t * (1 - t) * pull + t**2 * end]


def suit_sign(rng: Random, suit: str) -> Array:
    """The left half is drawn, and mirrored."""
    vary = rng.uniform
    mask = np.zeros((100, 100), np.uint8)
    shapes: list[Stroke] = []
    if suit == "D":
        waist = vary(0.24, 0.34)
        shapes = [
            _curve((0.5, 0), (waist, waist), (0, 0.5))
            + _curve((0, 0.5), (waist, 1 - waist), (0.5, 1))
        ]
    elif suit == "C":
        radius = round(vary(20, 25))
        for center in ((50, radius), (radius, round(vary(54, 62)))):
            cv2.circle(mask, center, radius, (255,), -1, cv2.LINE_AA)
        core = vary(0.04, 0.16)
        shapes = [[(0.5 - core, 0.35), (0.5, 0.35), (0.5, 0.62), (0.3, 0.62), (0.3, 0.55 - core)]]
    else:
        lobe = _curve((0.5, vary(0.16, 0.3)), (0.42, 0), (0.25, 0)) + _curve(
            (0.25, 0), (0, 0), (0, 0.28)
        )
        side = _curve((0, 0.28), (0, 0.45), (0.2, 0.64)) + _curve(
            (0.2, 0.64), (vary(0.36, 0.46), 0.82), (0.5, 1)
        )
        body = vary(0.76, 0.88)
        shapes = [lobe + side if suit == "H" else [(x, (1 - y) * body) for x, y in lobe + side]]
    if suit in "CS":
        shapes.append(
            [*_curve((0.48, 0.55), (0.48, 0.92), (vary(0.27, 0.42), 1)), (0.5, 1), (0.5, 0.55)]
        )
    for shape in shapes:
        cv2.fillPoly(mask, [(np.array(shape) * 99.9).astype(np.int32)], (255,), cv2.LINE_AA)
    return paint.trimmed(np.hstack([mask[:, :50], mask[:, 49::-1]]))


def star(rng: Random) -> Array:
    """A joker's corner mark: a star, plain, ringed, or cut out of a disc."""
    mask = np.zeros((64, 64), np.uint8)
    points, style = rng.choice([5, 5, 5, 5, 6]), rng.choice(["plain", "plain", "ring", "disc"])
    angles = np.arange(2 * points) * np.pi / points
    radii = np.tile([1, rng.uniform(0.38, 0.5)], points) * (31 if style == "plain" else 25)
    outline = np.column_stack([32 + radii * np.sin(angles), 32 - radii * np.cos(angles)])
    if style != "plain":
        cv2.circle(mask, (32, 32), 29, (255,), -1 if style == "disc" else 4, cv2.LINE_AA)
    cv2.fillPoly(mask, [outline.astype(np.int32)], (0 if style == "disc" else 255,), cv2.LINE_AA)
    return mask
