"""Patterned tablecloths, and lace."""

from random import Random

import cv2
import numpy as np

from datasets.scenes import paint
from vision.geometry.boxes import Array


def rippled(rng: Random, cloth: Array) -> Array:
    """Cloth never lies quite straight or flat."""
    height, width = cloth.shape[:2]
    rows, columns = np.indices((height, width), np.float32)
    x, y, folds = (paint.clouds(rng, width, height, 4, 4) for _ in range(3))
    wavy = cv2.remap(cloth, columns + x * 2.5, rows + y * 2.5, 1, borderMode=cv2.BORDER_REFLECT)
    return cv2.multiply(wavy, cv2.merge([1 + folds * 0.05] * 3), dtype=cv2.CV_8U)


def woven(rng: Random, side: int) -> Array:
    """Gingham, tartan or stripes, from checks a few pixels wide to a card's width."""
    ground = rng.choice([paint.pale_colour(rng)] * 3 + [paint.any_colour(rng)])
    inks = [
        rng.choice([paint.dark_colour, paint.any_colour])(rng) for _ in range(rng.choice([1, 1, 3]))
    ]
    step = rng.choice([rng.randint(2, 5), rng.randint(3, 10), rng.randint(8, 45)])
    sett = [
        colour
        for ink in inks
        for colour in [ground] * step + [ink] * max(1, round(step * rng.uniform(0.5, 1.2)))
    ]
    threads = np.resize(np.array(sett, np.float32), (side, 3))
    warp = rng.choice([0.5, 0.5, 0.5, 0.35, 1])
    cloth = (threads[None] * warp + threads[:, None] * (1 - warp)).astype(np.uint8)
    if rng.random() < 0.3:  # embroidered with small flowers
        colour, gap = paint.any_colour(rng), rng.randint(20, 60)
        for y in range(0, side, gap):
            for x in range(y // gap % 2 * gap // 2, side, gap):
                cv2.circle(cloth, (x, y), gap // 9 + 1, colour, -1, cv2.LINE_AA)
    return cloth


def lace(rng: Random, width: int, height: int) -> Array:
    """The mask of its threads, with a scalloped rim."""
    cell = rng.randint(10, 34)
    quarter = paint.clouds(rng, cell, cell, *[rng.randint(3, 7)] * 2)
    half = np.hstack([quarter, quarter[:, ::-1]])
    motif = (np.vstack([half, half[::-1]]) > rng.uniform(-0.9, 0)).astype(np.uint8) * 255
    threads = np.tile(motif, (height // cell, width // cell))[:height, :width]
    rows, columns = np.indices((height, width))
    across, down = np.minimum(columns, width - columns), np.minimum(rows, height - rows)
    scallops = np.abs(np.sin(np.where(across < down, rows, columns) * np.pi / cell)) * cell / 2
    depth = np.minimum(across, down) + scallops - cell / 2
    plain = depth > rng.choice([cell * 1.5, width])
    mask: Array = np.where(plain | (depth < 3), 255, threads).astype(np.uint8) * (depth > 0)
    return cv2.GaussianBlur(mask, (3, 3), 0)
