"""Drawn decks whose designs share a frame, and photos of single cards in hard conditions."""

from random import Random

import cv2
import numpy as np

from vision.geometry.boxes import UNIT, Box, project

SIZE = (240, 336)
WHITE, BLACK = (242, 242, 242), (25, 25, 25)
INKS = {
    "red": (45, 40, 205),
    "yellow": (30, 200, 235),
    "green": (60, 160, 70),
    "blue": (175, 95, 20),
}
CONDITIONS = ["lamp", "glare", "shadow", "small", "slant", "bent", "finger", "die"]


def _write(sheet, text, middle, height, ink, outline=None):
    font, stroke = cv2.FONT_HERSHEY_DUPLEX, max(2, height // 7)
    mask = np.zeros((60, 40 * len(text) + 20), np.uint8)
    cv2.putText(mask, text, (8, 45), font, 1.5, 255, 3, cv2.LINE_AA)
    x, y, across, down = cv2.boundingRect(mask)
    glyphs = cv2.resize(mask[y : y + down, x : x + across], (across * height // down, height))
    mask = np.zeros(sheet.shape[:2], np.uint8)
    left, top = middle[0] - glyphs.shape[1] // 2, middle[1] - height // 2
    mask[top : top + height, left : left + glyphs.shape[1]] = glyphs
    if outline:
        sheet[cv2.dilate(mask, np.ones((stroke // 2 + 2,) * 2, np.uint8)) > 127] = outline
    sheet[mask > 127] = ink


def numbered(colour, numeral):
    """A numeral in a lozenge on a coloured ground, and again in two corners."""
    sheet = np.full((*SIZE[::-1], 3), WHITE, np.uint8)
    sheet[14:-14, 14:-14] = INKS[colour]
    lozenge = np.array([(120, 40), (215, 168), (120, 296), (25, 168)])
    cv2.polylines(sheet, [lozenge], True, WHITE, 7, cv2.LINE_AA)
    for _ in range(2):
        _write(sheet, numeral, (44, 50), 42, WHITE, BLACK)
        sheet = sheet[::-1, ::-1].copy()
    _write(sheet, numeral, (120, 168), 104, WHITE, BLACK)
    return sheet


def framed(colour, numeral):
    """One numeral in ink, on white inside a patterned frame."""
    sheet = np.full((*SIZE[::-1], 3), WHITE, np.uint8)
    sheet[12:-12, 12:-12] = (70, 50, 60)
    rng = Random(0)
    for _ in range(130):
        at = rng.randint(22, 218), rng.randint(22, 314)
        cv2.circle(sheet, at, rng.randint(3, 8), rng.choice([WHITE, *INKS.values()]), -1)
    sheet[80:-80, 55:-55] = WHITE
    _write(sheet, numeral, (120, 168), 120, INKS[colour], BLACK)
    return sheet


def counted(colour, numeral):
    """So many stars under one title, on a card with no border."""
    sheet = np.full((*SIZE[::-1], 3), INKS[colour], np.uint8)
    _write(sheet, "STARS", (120, 42), 34, WHITE, BLACK)
    cv2.rectangle(sheet, (20, 80), (220, 316), BLACK, 5)
    turns = np.arange(10) * np.pi / 5
    star = np.column_stack([np.sin(turns), -np.cos(turns)]) * np.tile([27, 13], 5)[:, None]
    for n in range(int(numeral)):
        middle = 57 + n % 3 * 63, 124 + n // 3 * 74
        cv2.fillPoly(sheet, [np.rint(star + middle).astype(int)], WHITE, cv2.LINE_AA)
    return sheet


def _laid_on(face, rng, condition):
    """The card with a margin of table, and whatever lies on it, in floats from 0 to 1."""
    scene = np.full((SIZE[1] + 240, SIZE[0] + 240, 3), rng.choice([(70, 105, 45), (80, 120, 165)]))
    scene = scene.astype(np.uint8)
    scene[120:-120, 120:-120] = cv2.resize(face, SIZE)
    if condition == "finger":
        skin = rng.choice([(150, 175, 225), (100, 135, 190), (55, 75, 115)])
        y, side = rng.randint(170, 400), rng.choice([-1, 1])
        tip = 240 + side * rng.randint(75, 100), y + rng.randint(-25, 25)
        cv2.line(scene, (240 + side * 240, y), tip, skin, 58, cv2.LINE_AA)
    if condition == "die":
        body, pips = rng.choice([((250, 250, 250), BLACK), ((40, 30, 170), WHITE)])
        die = Box(240 + rng.randint(-70, 70), 288 + rng.choice([-105, 105]), 60, 60, rng.random())
        cv2.fillConvexPoly(scene, die.moved(4, 5).corners.astype(int), (60, 60, 60), cv2.LINE_AA)
        cv2.fillConvexPoly(scene, die.corners.astype(int), body, cv2.LINE_AA)
        for step in rng.choice([[0], [-16, 16], [-16, 0, 16]]):
            cv2.circle(scene, (die.center + step * die.axes.sum(0)).astype(int), 5, pips, -1)
    return scene.astype(np.float32) / 255


def _lit(scene, rng, condition):
    y, x = np.indices(scene.shape[:2], np.float32)
    warmth = rng.uniform(-0.28, 0.28)
    lamp = np.float32([1 - warmth, 1, 1 + warmth]) * rng.uniform(0.5, 0.85)
    if condition == "glare":
        gap = np.hypot(x - rng.uniform(150, 330), y - rng.uniform(150, 420)) / rng.uniform(45, 110)
        scene = scene + 0.6 * np.exp(-(gap**2))[..., None]
    if condition == "shadow":
        turn = rng.uniform(0, 6.3)
        depth = (x - 240) * np.cos(turn) + (y - 288) * np.sin(turn) + rng.uniform(-60, 60)
        scene = scene * (0.78 + 0.22 * np.tanh(depth / rng.uniform(4, 25)))[..., None]
    scene = (scene * lamp).clip(0, 1).astype(np.float32) ** rng.uniform(0.8, 1.25)
    if condition == "bent":
        bow = rng.choice([-5, 5]) * ((y - 288) / 168) ** 2
        scene = cv2.remap(scene, x + bow, y + 4 * np.sin((y - 120) / 54), cv2.INTER_LINEAR)
    return scene


def photo(face, seed, condition="lamp"):
    """A picture of the card under a lamp of some colour, and a box that is a little off."""
    rng = Random(f"{seed} {condition}")
    scene = _lit(_laid_on(face, rng, condition), rng, condition)
    length = rng.uniform(70, 85) if condition == "small" else rng.uniform(130, 200)
    corners = Box(0, 0, length / 1.4, length, rng.uniform(0, 6.3)).corners
    if condition == "slant":
        corners = project(np.array([[1, 0, 0], [0, 0.707, 0], [0, -0.0008, 1]]), corners)
    corners = (corners + 160).astype(np.float32)
    warp = cv2.getPerspectiveTransform((UNIT * SIZE + 120).astype(np.float32), corners)
    smooth = cv2.GaussianBlur(scene, (0, 0), 0.4 * SIZE[1] / length)
    picture = cv2.warpPerspective(smooth, warp, (320, 320), borderMode=cv2.BORDER_REPLICATE)
    picture = cv2.GaussianBlur(picture, (0, 0), 1.0 if condition == "small" else 0.7) * 255
    picture += np.random.default_rng(rng.getrandbits(32)).normal(0, 3, picture.shape)
    jpeg = cv2.imencode(".jpg", picture.clip(0, 255).astype(np.uint8), [1, 75])[1]
    box = Box.fit(corners).moved(*(rng.gauss(0, 0.015 * length) for _ in "xy"))
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR), box.turned(rng.gauss(0, 0.02))


def enrolled(face, seed):
    """The design as it is kept: under a lamp of its own, either way up, and not cut quite true."""
    rng = Random(f"enrolled {seed}")
    scene = _lit(_laid_on(face, rng, "lamp"), rng, "lamp")
    corners = UNIT * SIZE + 120 + [[rng.gauss(0, 2) for _ in "xy"] for _ in UNIT]
    corners = np.roll(corners, rng.choice([0, 2]), 0).astype(np.float32)
    warp = cv2.getPerspectiveTransform(corners, (UNIT * SIZE).astype(np.float32))
    cut = cv2.warpPerspective(cv2.GaussianBlur(scene, (0, 0), rng.uniform(0.8, 2)), warp, SIZE)
    return (cut * 255).astype(np.uint8)
