"""Picture cards of any art, and card backs."""

from random import Random

import cv2
import numpy as np

from datasets.scenes import paint
from datasets.scenes.art import Art
from datasets.scenes.cloths import woven
from datasets.scenes.faces import HEIGHT, WIDTH, Face, cut_out
from vision.geometry.boxes import Array
from vision.labels import BACK, UNKNOWN


def pattern(rng: Random, width: int, height: int, ground: paint.Colour, ink: paint.Colour) -> Array:
    sheet = paint.flat(width, height, ground)
    step, line = rng.randint(9, 30), rng.randint(1, 5)
    reach, middle = width + height, (width // 2, height // 2)
    match rng.choice(["rings", "dots", "lattice", "stripes", "rays"]):
        case "rings":
            for radius in range(step, reach // 2, step):
                cv2.circle(sheet, middle, radius, ink, line + 2)
        case "dots":
            for y in range(0, height, step):
                for x in range(y // step % 2 * step // 2, width, step):
                    cv2.circle(sheet, (x, y), min(line + 1, step // 3), ink, -1)
        case "rays":
            for degrees in range(0, 360, step + 6):
                cv2.ellipse(sheet, middle, (reach, reach), 0, degrees, degrees + step // 2, ink, -1)
        case style:
            for x in range(-height, reach, step):
                cv2.line(sheet, (x, 0), (x + height, height), ink, line)
                if style == "lattice":
                    cv2.line(sheet, (x, 0), (x - height, height), ink, line)
    return sheet


def _bordered(rng: Random, inside: Array, border: paint.Colour | None) -> Array:
    sheet = paint.flat(WIDTH, HEIGHT, border or paint.WHITE)
    rim = rng.randint(6, 16) if border else 0
    inside = cv2.resize(inside, (WIDTH - 2 * rim, HEIGHT - 2 * rim))
    shape = paint.rounded(*inside.shape[1::-1], rng.choice([1, 8]))
    paint.paste(sheet, paint.with_alpha(inside, shape), WIDTH / 2, HEIGHT / 2)
    return cut_out(sheet, rng.choice([8, 11, 14]), rng.randint(5, 60))


def _shades(rng: Random) -> tuple[paint.Colour, paint.Colour]:
    hue, saturation, value = rng.uniform(0, 360), rng.uniform(0.35, 1), rng.uniform(0.3, 0.9)
    return paint.hsv(hue, saturation, value), paint.hsv(hue, saturation * 0.65, value + 0.1)


def picture_card(art: Art, rng: Random) -> Face:
    if rng.random() < 0.35:
        border = rng.choice([paint.dark_colour(rng)] * 4 + [paint.WHITE, paint.any_colour(rng)])
        return Face(UNKNOWN, _bordered(rng, _trading_card(art, rng), border))
    grounds = [
        lambda: pattern(rng, WIDTH, HEIGHT, *_shades(rng)),
        lambda: art.photo(rng, WIDTH, HEIGHT),
        lambda: paint.flat(WIDTH, HEIGHT, paint.any_colour(rng)),
    ]
    sheet = rng.choices(grounds, [3, 1, 1])[0]()
    figure, size = art.figure(rng), rng.uniform(95, 175)
    y = rng.uniform(0.36, 0.55) * HEIGHT
    paint.paste(sheet, paint.fitted(figure, size, size), WIDTH / 2, y)
    if rng.random() < 0.5:
        small = paint.fitted(figure, 30, 30)
        for place in [(22, 24), (WIDTH - 22, HEIGHT - 24), (WIDTH - 22, 24)][: rng.randint(1, 3)]:
            paint.paste(sheet, small, *place)
    if rng.random() < 0.85:
        y, ink = rng.choice([0.13, 0.78, 0.8]) * HEIGHT, rng.choice([paint.WHITE, (20, 20, 20)])
        if rng.random() < 0.5:
            ink = paint.dark_colour(rng)
            paint.paste(
                sheet, paint.inked(paint.rounded(170, 62, 8), paint.WHITE), WIDTH / 2, y + 8
            )
        for line in range(rng.randint(1, 2)):
            title = paint.fitted(art.words(rng, rng.randint(1, 2)), 155, 26)
            paint.paste(sheet, paint.inked(title, ink), WIDTH / 2, y - 4 + 27 * line)
    border_or_none = rng.choice(
        [paint.WHITE, paint.WHITE, paint.WHITE, None, paint.dark_colour(rng)]
    )
    return Face(UNKNOWN, _bordered(rng, sheet, border_or_none))


def _trading_card(art: Art, rng: Random) -> Array:
    """A title, a painting and a box of small print."""
    sheet = cv2.addWeighted(
        art.photo(rng, WIDTH, HEIGHT), 0.3, paint.flat(WIDTH, HEIGHT, paint.any_colour(rng)), 0.7, 0
    )
    sheet[26:156, 14:-14] = art.photo(rng, WIDTH - 28, 130)
    if rng.random() < 0.6:
        paint.paste(sheet, paint.fitted(art.figure(rng), 105, 105), rng.uniform(70, 130), 92)
    box = paint.hsv(rng.uniform(0, 360), rng.uniform(0, 0.4), rng.uniform(0.5, 0.95))
    cv2.rectangle(sheet, (14, 174), (WIDTH - 14, HEIGHT - 20), box, -1)
    for y in (14, *range(186, rng.randint(200, 255), 15)):
        words = paint.fitted(art.words(rng, 4), 160, 13)
        paint.paste(sheet, paint.inked(words, (25, 25, 25)), WIDTH / 2, y)
    return sheet


def card_back(art: Art, rng: Random) -> Face:
    ground, tint = _shades(rng)
    printed = bool(art.backs) and rng.random() < 0.4
    if rng.random() < 0.25:  # fine print, which from afar is as dull as a checked cloth
        fine = pattern(rng, 2 * WIDTH, 2 * HEIGHT, paint.dark_colour(rng), paint.WHITE)
        sheet = paint.resized(rng.choice([fine, woven(rng, 2 * HEIGHT)]), WIDTH, HEIGHT)
        sheet = cv2.addWeighted(
            sheet, 0.6, paint.flat(WIDTH, HEIGHT, paint.pale_colour(rng)), 0.3, 0
        )
        for inset in range(4, rng.randint(0, 30), 9):
            cv2.rectangle(sheet, (inset, inset), (WIDTH - inset, HEIGHT - inset), (70, 60, 55), 2)
        if rng.random() < 0.6:
            cv2.ellipse(sheet, (WIDTH // 2, HEIGHT // 2), (20, 30), 0, 0, 360, (50, 40, 35), 7)
        return Face(BACK, _bordered(rng, sheet, rng.choice([paint.WHITE, (190, 190, 190), None])))
    if printed:
        sheet = cv2.resize(paint.shuffled_channels(rng, rng.choice(art.backs)), (WIDTH, HEIGHT))
    elif rng.random() < 0.25:
        grain = rng.randint(10, 30)
        quarter = paint.clouds(rng, WIDTH // 2, HEIGHT // 2, grain, grain)
        half = np.hstack([quarter, quarter[:, ::-1]])
        lace = (np.abs(np.vstack([half, half[::-1]])) < 0.3).astype(np.uint8) * 255
        sheet = paint.flat(WIDTH, HEIGHT, ground)
        paint.paste(sheet, paint.inked(lace, paint.WHITE), WIDTH / 2, HEIGHT / 2)
    else:
        sheet = pattern(rng, WIDTH, HEIGHT, ground, rng.choice([tint, tint, paint.WHITE]))
    if rng.random() < (0.15 if printed else 0.6):
        ink = rng.choice([paint.WHITE, paint.hsv(rng.uniform(30, 70), 0.6, 1)])
        middle, axes = (WIDTH // 2, HEIGHT // 2), (rng.randint(70, 92), rng.randint(35, 60))
        cv2.ellipse(sheet, middle, axes, 0, 0, 360, ground, -1)
        cv2.ellipse(sheet, middle, axes, 0, 0, 360, ink, rng.randint(2, 5), cv2.LINE_AA)
        paint.paste(sheet, paint.inked(paint.fitted(art.words(rng, 1), 135, 38), ink), *middle)
    return Face(BACK, _bordered(rng, sheet, paint.WHITE if rng.random() < 0.85 else None))
