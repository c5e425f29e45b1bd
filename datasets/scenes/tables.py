"""Table tops, and the things that lie about on them."""

from functools import lru_cache
from random import Random

import cv2
import numpy as np

from datasets.scenes import paint
from datasets.scenes.art import Art, lettering
from datasets.scenes.cloths import lace, rippled, woven
from datasets.scenes.picture_cards import pattern
from datasets.scenes.printed import INK, mat, paper
from vision.geometry.boxes import Array

SIDE = 384
TABLE_TOPS = 900


def _mixed(dark: paint.Colour, light: paint.Colour, share: Array) -> Array:
    alpha = (share.clip(0, 1) * 255).astype(np.uint8)
    return paint.blend(paint.flat(SIDE, SIDE, dark), paint.flat(SIDE, SIDE, light), alpha)


@lru_cache(maxsize=TABLE_TOPS)
def table_top(art: Art, number: int) -> Array:
    rng = Random(number)
    vary = rng.uniform

    def noise(across: int, down: int) -> Array:
        return paint.clouds(rng, SIDE, SIDE, across, down)

    kinds = {"wood": 6, "cloth": 4, "pale": 3, "stone": 2, "tiles": 1, "print": 2, "photo": 3}
    kinds |= {"woven": 4, "lace": 1, "fur": 1}
    kind = rng.choices(list(kinds), list(kinds.values()))[0]
    if kind == "woven":
        return rippled(rng, woven(rng, SIDE))
    if kind == "fur":  # or a blanket, spotted like one
        spots = noise(*[rng.randint(6, 30)] * 2) + noise(160, 50) * vary(0.1, 0.5) + vary(0, 0.8)
        coat = paint.hsv(vary(15, 45), vary(0, 0.6), vary(0.5, 0.95))
        return rippled(rng, _mixed(paint.dark_colour(rng), coat, spots * vary(0.5, 3) + 0.3))
    if kind == "lace":
        top = paint.flat(SIDE, SIDE, paint.any_colour(rng))
        paint.paste(top, paint.inked(lace(rng, SIDE, SIDE), paint.WHITE), vary(0, SIDE), SIDE / 2)
        return rippled(rng, top)
    if kind == "photo":
        return art.photo(rng, SIDE, SIDE)
    if kind == "print":
        top = pattern(rng, SIDE, SIDE, paint.any_colour(rng), paint.any_colour(rng))
        for _ in range(rng.choice([0, 12])):
            paint.paste(top, paint.fitted(art.figure(rng), 60, 60), vary(0, SIDE), vary(0, SIDE))
        return top
    if kind == "wood":
        hue, saturation, value = vary(10, 42), vary(0.2, 0.8), vary(0.25, 0.95)
        rings = np.arange(SIDE, dtype=np.float32)[:, None] / vary(1, 7) + noise(3, 7) * vary(1, 9)
        grain = (
            0.55 + np.sin(rings) * vary(0.05, 0.4) + noise(rng.randint(8, 60), 220) * vary(0.1, 0.3)
        )
        dark = paint.hsv(hue - 5, saturation + 0.15, value * vary(0.15, 0.85))
        return _mixed(dark, paint.hsv(hue, saturation, value), grain)
    light = paint.pale_colour(rng) if kind == "pale" else paint.any_colour(rng)
    light = paint.dark_colour(rng) if kind == "cloth" and rng.random() < 0.3 else light
    depth = {"pale": vary(0.85, 1), "cloth": vary(0.6, 0.95)}.get(kind, vary(0.2, 0.8))
    dark = paint.darker(light, depth)
    speckle = 0.5 + sum(noise(n, n) * vary(0, 0.28) for n in (4, 16, 70, 220))
    top = _mixed(dark, light, np.asarray(speckle))
    if kind == "tiles":
        step, joint, line = rng.randint(40, 190), paint.any_colour(rng), rng.randint(2, 9)
        for at in range(0, SIDE, step):
            top[at : at + line] = top[:, at : at + line] = joint
    return top


def stain(rng: Random) -> Array:
    """A spill, a knot in the wood, a soft shadow or a patch of light."""
    rows, columns = np.indices((32, 32), np.float32) / 15.5 - 1
    rough = paint.clouds(rng, 32, 32, *[rng.randint(3, 12)] * 2) * rng.uniform(0, 0.25)
    depth = (0.8 - np.hypot(rows, columns * rng.uniform(1, 2)) + rough) * rng.uniform(1.5, 6)
    colour = rng.choice([paint.dark_colour, paint.dark_colour, paint.any_colour, paint.pale_colour])
    return paint.inked((depth.clip(0, 1) * rng.uniform(60, 220)).astype(np.uint8), colour(rng))


def _disc(rng: Random, art: Art, kind: str) -> Array:
    metal = paint.hsv(rng.uniform(20, 50), rng.choice([0.05, 0.5]), rng.uniform(0.45, 0.85))
    body = metal if kind == "coin" else paint.any_colour(rng)
    sheet = paint.flat(96, 96, body)
    shadow = [channel * 0.7 for channel in body]
    if kind == "chip":
        for degrees in range(0, 360, rng.choice([45, 60])):
            cv2.ellipse(sheet, (48, 48), (48, 48), 0, degrees, degrees + 20, paint.WHITE, -1)
        cv2.circle(sheet, (48, 48), 35, body, -1)
    cv2.circle(sheet, (48, 48), rng.randint(28, 44), shadow, 2, cv2.LINE_AA)
    if kind == "mug":
        cv2.circle(sheet, (48, 48), 41, shadow, -1)
        cv2.circle(
            sheet, (rng.randint(43, 53), 48), 35, paint.hsv(25, 0.7, rng.uniform(0.1, 0.6)), -1
        )
    elif kind == "coin":
        emblem = paint.fitted(art.figure(rng), 55, 55)[..., 3] // 3
        paint.paste(sheet, paint.inked(emblem, (40, 40, 40)), 48, 48)
    else:
        paint.paste(
            sheet, paint.inked(paint.fitted(art.words(rng, 1), 46, 24), paint.WHITE), 48, 48
        )
    return paint.with_alpha(sheet, paint.rounded(96, 96, 48))


def _phone(rng: Random, art: Art) -> Array:
    sheet = paint.flat(100, 205, rng.choice([paint.dark_colour(rng), paint.any_colour(rng)]))
    screen = art.photo(rng, 90, 193) // rng.choice([1, 6, 20, 20])
    paint.paste(sheet, paint.with_alpha(screen, paint.rounded(90, 193, 10)), 50, 102)
    return paint.with_alpha(sheet, paint.rounded(100, 205, 14))


def _lump(rng: Random, art: Art) -> Array:
    """A bag, a bun or a heap of cloth: as soft as a hand, and often its colour."""
    rows, columns = np.indices((160, 110), np.float32)
    height = (
        1 - np.hypot(rows / 80 - 1, columns / 55 - 1) + paint.clouds(rng, 110, 160, 4, 5) * 0.13
    )
    tan = paint.hsv(rng.uniform(5, 35), rng.uniform(0.25, 0.65), rng.uniform(0.4, 0.95))
    tops = [paint.flat(110, 160, tan), paint.flat(110, 160, paint.any_colour(rng))]
    top = rng.choice([*tops, table_top(art, rng.randrange(TABLE_TOPS))[:160, :110]])
    folds = paint.clouds(rng, 110, 160, rng.randint(3, 25), 4) * rng.uniform(0.02, 0.15)
    light = (0.65 + height * 0.6).clip(0, 1) + folds
    outline = ((height - 0.15) * 4000).clip(0, 255).astype(np.uint8)
    shape = outline if rng.random() < 0.7 else paint.rounded(110, 160, 5)
    return paint.with_alpha(cv2.multiply(top, cv2.merge([light] * 3), dtype=cv2.CV_8U), shape)


def _keys(rng: Random, art: Art) -> Array:
    """Of a keyboard or a remote control, which are the size of dice."""
    case = rng.choice([paint.dark_colour, paint.dark_colour, paint.pale_colour])(rng)
    sheet, font = paint.flat(150, 300, paint.darker(case, 0.5)), art.font(rng)
    key = paint.inked(paint.rounded(25, 25, rng.randint(2, 9)), case)
    for y in range(15, 300, 30):
        for x in range(15, 150, 30):
            letter = paint.fitted(lettering(rng.choice("QWERTYOPASDFG0123456789+"), font), 10, 10)
            paint.paste(sheet, key, x, y)
            paint.paste(
                sheet, paint.inked(letter, INK if max(case) > 128 else paint.WHITE), x - 2, y
            )
    return paint.with_alpha(sheet)


def _cable(rng: Random) -> Array:
    mask = np.zeros((300, 80), np.uint8)
    y = np.arange(0, 301, 10)
    x = 40 + 30 * np.sin(y / rng.uniform(50, 300) + rng.uniform(0, 6))
    cv2.polylines(mask, [np.column_stack([x, y]).astype(np.int32)], False, (255,), 3, cv2.LINE_AA)
    return paint.inked(mask, rng.choice([paint.dark_colour(rng), paint.WHITE]))


def _pencil(rng: Random) -> Array:
    sheet = paint.flat(10, 200, paint.any_colour(rng))
    sheet[:, :3] //= 2
    sheet[:16], sheet[-12:] = (150, 200, 230), paint.any_colour(rng)
    return paint.with_alpha(sheet, paint.rounded(10, 200, 5))


@lru_cache(maxsize=1500)
def clutter(art: Art, number: int) -> tuple[Array, float]:
    """Something that is no part of the game, and its length in card widths."""
    rng = Random(number)
    lengths = {"coin": 0.37, "chip": 0.6, "mug": 1.4, "phone": 2.4, "paper": 3.2}
    lengths |= {"cable": 6, "pencil": 2.6, "toy": 0.9, "words": 0.3}
    lengths |= {"note": 1.8, "mat": 3.4, "lump": 2.6, "keys": 3}
    kind = rng.choice([*lengths, "paper", "note", "mat"])
    makers = {
        "phone": lambda: _phone(rng, art),
        "paper": lambda: paper(rng, art),
        "note": lambda: paper(rng, art),
        "mat": lambda: mat(rng),
        "lump": lambda: _lump(rng, art),
        "keys": lambda: _keys(rng, art),
        "cable": lambda: _cable(rng),
        "pencil": lambda: _pencil(rng),
        "toy": lambda: art.figure(rng),
        "words": lambda: paint.inked(art.words(rng, 2), paint.any_colour(rng)),
    }
    sprite = makers[kind]() if kind in makers else _disc(rng, art, kind)
    return sprite, lengths[kind] * rng.uniform(0.8, 1.3)
