"""Print that is no card: paper, mats, a board's words, and the boards of other games."""

from random import Random

import cv2
import numpy as np

from datasets.scenes import paint, pieces
from datasets.scenes.art import Art, lettering
from datasets.scenes.cloths import lace, woven
from vision.geometry.boxes import Array

INK = (20, 20, 20)
SPACE_WORDS = (
    "GO AGAIN",
    "GO AGAIN",
    "ROLL AGAIN",
    "FREE",
    "RUMMY RUMBLE",
    "MISS A TURN",
    "Go again",
)


def write(rng: Random, art: Art, sheet: Array, text: str, share: float) -> None:
    """A word to a line, in the middle of a sheet and over that share of its width."""
    height, width = sheet.shape[:2]
    font, words = art.font(rng), text.split() if rng.random() < 0.7 else [text]
    masks = [lettering(word, font) for word in words]
    scale = min(width * share / max(m.shape[1] for m in masks), height * 0.25 / len(masks[0]))
    ink = rng.choice([paint.any_colour(rng), pieces.plastic(rng, "yellow"), paint.WHITE, INK])
    outline, bold = rng.random() < 0.45, rng.randint(1, 2)
    for line, mask in enumerate(masks):
        small = paint.resized(mask, mask.shape[1] * scale, len(mask) * scale)
        small = cv2.dilate(np.pad(small, 3), np.ones((bold, bold), np.uint8))
        y = height / 2 + (line - (len(masks) - 1) / 2) * len(masks[0]) * scale * 1.35
        if outline:
            rim = cv2.dilate(small, np.ones((3, 3), np.uint8))
            paint.paste(sheet, paint.inked(rim, INK), width / 2, y)
        paint.paste(sheet, paint.inked(small, ink), width / 2, y)


def track(rng: Random, width: int, height: int, step: int) -> Array:
    """A race game's board: rings, dots and squares in the markers' colours, `step` pixels apart."""
    ground = rng.choice([paint.WHITE, paint.pale_colour(rng), paint.hsv(48, 0.3, 0.85)])
    sheet, line = paint.flat(width, height, ground), rng.choice([INK, paint.any_colour(rng)])
    colours = [pieces.plastic(rng, name) for name in ("red", "yellow", "green", "blue", "black")]
    colours += [(130, 130, 130), paint.any_colour(rng), paint.hsv(225, 0.35, 0.3)]
    if rng.random() < 0.35:  # pale dots, or faint buttons as on a screen, on a coloured ground
        sheet[:] = tone = rng.choice(colours)
        faint = paint.darker(tone, rng.uniform(0.6, 0.85))
        colours, line = [ground, ground, faint], rng.choice([ground, faint])
    for _ in range(rng.randint(0, 3)):
        home = rng.randrange(width), rng.randrange(height)
        cv2.circle(sheet, home, step * 2, rng.choice(colours), -1, cv2.LINE_AA)
    round_, filled, thickness = rng.random() < 0.7, rng.uniform(0.1, 0.9), rng.randint(1, 2)
    rimmed, radius = rng.random() < 0.6, round(step * rng.uniform(0.3, 0.48))
    for y in range(step, height - step // 2, step):
        for x in range(step, width - step // 2, step):
            coats = [(rng.choice(colours), -1)] * (rng.random() < filled)
            for colour, weight in coats + [(line, thickness)] * (rimmed or not coats):
                if round_:
                    cv2.circle(sheet, (x, y), radius, colour, weight, cv2.LINE_AA)
                else:
                    cv2.rectangle(
                        sheet, (x - step // 2, y - step // 2, step + 1, step + 1), colour, weight
                    )
            if rng.random() < 0.12:
                tip = x + rng.randint(-radius, radius) // 2, y - radius // 2
                cv2.arrowedLine(sheet, (2 * x - tip[0], 2 * y - tip[1]), tip, paint.WHITE, 2)
    return sheet


def paper(rng: Random, art: Art) -> Array:
    """Blank, written on, ruled, or with a square code or a picture on it."""
    width = rng.randint(130, 230)
    height = round(width * rng.choice([1, 1.29, 1.41, 1.41, rng.uniform(1, 1.8)]))
    sheet = paint.flat(width, height, rng.choice([paint.WHITE, paint.pale_colour(rng)]))
    ink, size = rng.choice([INK, INK, (30, 30, 200), (160, 70, 20)]), rng.randint(6, 26)
    lines = range(size + 6, height - size, round(size * 1.6))
    match rng.choice(["blank", "blank", "words", "words", "ruled", "code", "track", "title"]):
        case "words":
            for y in lines[:12]:
                line = paint.fitted(art.words(rng, rng.randint(1, 5)), width - 20, size)
                paint.paste(sheet, paint.inked(line, ink), 10 + line.shape[1] / 2, y)
        case "ruled":
            sheet[lines, 8:-8] = ink
            sheet[8:-8, size : -size : rng.choice([lines.step, width // 2])] = ink
        case "code":
            cells, side = rng.choice([3, 4, 6, 21]), round(width * rng.uniform(0.5, 0.8))
            bits = np.pad(paint.clouds(rng, cells, cells, cells, cells) < 0, 1, constant_values=1)
            code = cv2.resize(bits.astype(np.uint8) * 255, (side, side), interpolation=0)
            paint.paste(sheet, paint.inked(code, paint.dark_colour(rng)), width / 2, height / 2)
        case "track":
            sheet = track(rng, width, height, rng.randint(12, 30))
        case "title":
            write(rng, art, sheet, rng.choice(SPACE_WORDS), rng.uniform(0.5, 0.9))
    creases = 1 + paint.clouds(rng, width, height, 3, 4) * rng.uniform(0, 0.04)
    return paint.with_alpha(cv2.multiply(sheet, cv2.merge([creases] * 3), dtype=cv2.CV_8U))


def mat(rng: Random) -> Array:
    """A place mat, a box lid, a doily or an empty board."""
    width, height = rng.randint(160, 260), rng.randint(230, 330)
    style = rng.choice(["plain", "bordered", "woven", "lace", "lace", "spaces"])
    if style == "lace":
        return paint.inked(lace(rng, width, height), paint.pale_colour(rng))
    sheet = paint.flat(width, height, rng.choice([paint.dark_colour, paint.any_colour])(rng))
    if style == "woven":
        sheet = woven(rng, 330)[:height, :width].copy()
    elif style == "bordered":
        cv2.rectangle(sheet, (0, 0, width, height), paint.any_colour(rng), rng.randint(4, 24))
    elif style == "spaces":
        colours = [paint.any_colour(rng)] * 3 + [pieces.plastic(rng, "red")]
        for y in range(24, height - 40, 24):
            for x in range(12, width - 36, 32):
                cv2.rectangle(sheet, (x, y, 29, 21), rng.choice(colours), -1)
    return paint.with_alpha(sheet, paint.rounded(width, height, rng.choice([1, 6, 14])))
