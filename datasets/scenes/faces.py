"""Standard decks, composed at random so that every label is exact."""

from dataclasses import dataclass
from random import Random

import cv2
import numpy as np

from datasets.scenes import glyphs, paint
from datasets.scenes.art import Art, doodle, lettering
from vision.geometry.boxes import Array
from vision.labels import JOKER, SUITS

WIDTH, HEIGHT = 200, 280
# Pips in the top half and on the middle line, from -1 to 1; the top half is repeated below.
_SIDES, _WAIST, _THIRDS = [(-1, -1), (1, -1)], [(-1, 0), (1, 0)], [(-1, -1 / 3), (1, -1 / 3)]
PIPS: dict[str, list[tuple[float, float]]] = {
    "2": [(0, -1)],
    "3": [(0, -1), (0, 0)],
    "4": [*_SIDES],
    "5": [*_SIDES, (0, 0)],
    "6": [*_SIDES, *_WAIST],
    "7": [*_SIDES, *_WAIST, (0, -0.5)],
    "8": [*_SIDES, *_WAIST, (0, -0.5)],
    "9": [*_SIDES, *_THIRDS, (0, 0)],
    "10": [*_SIDES, *_THIRDS, (0, -2 / 3)],
}


@dataclass(frozen=True)
class Index:
    corners: Array  # clockwise from its own top left, as shares of the card's width and length
    corner: str  # "left" or "right", when it is upright


@dataclass(frozen=True)
class Face:
    name: str
    sprite: Array
    indices: tuple[Index, ...] = ()


def cut_out(print_: Array, radius: int, edge: int) -> Array:
    """A printed sheet as a card: round corners, and the grey line of its own edge."""
    cv2.rectangle(print_, (0, 0), (WIDTH - 1, HEIGHT - 1), _faded(print_[2, WIDTH // 2], edge))
    return paint.with_alpha(print_, paint.rounded(WIDTH, HEIGHT, radius))


def _faded(colour: Array, by: int) -> tuple[int, ...]:
    return tuple(max(0, int(channel) - by) for channel in colour)


class StandardDeck:
    def __init__(self, art: Art, seed: int) -> None:
        rng = self.rng = Random(seed)
        vary = rng.uniform
        self.art, self.seed = art, seed
        self.aspect = rng.choice([1.4, 1.4, 1.53])
        self.font = art.font(rng) if rng.random() < 0.42 else None
        self.pen = glyphs.Pen(rng)
        jumbo = rng.random() < 0.2
        self.rank_height = HEIGHT * (vary(0.125, 0.2) if jumbo else vary(0.075, 0.125))
        self.rank_width = self.rank_height * (vary(0.5, 0.7) if jumbo else vary(0.48, 0.8))
        self.sign_height = self.rank_height * vary(0.55, 0.8 if jumbo else 0.95)
        self.sign_width = min(self.sign_height * vary(0.72, 1), self.rank_width * 1.2)
        self.ten_width = self.rank_width * vary(1, 1.4)
        self.gap = self.rank_height * vary(0.06, 0.3)
        self.top = HEIGHT * vary(0.025, 0.065)
        self.column = self.ten_width / 2 + WIDTH * vary(0.015, 0.05)
        self.four_corners = rng.random() < (0.12 if jumbo else 0.3)
        self.pip_height = HEIGHT * (vary(0.11, 0.16) if jumbo else vary(0.15, 0.21))
        self.pip_width = self.pip_height * vary(0.78, 0.95)
        self.margin = self.column + self.ten_width / 2 + vary(0, 5)
        self.spread = (
            max(WIDTH / 2 - self.margin - self.pip_width * vary(0.35, 0.6), self.pip_width * 0.55),
            HEIGHT * vary(0.24, 0.33),
        )
        self.framed = jumbo and rng.random() < 0.4
        self.paper = paint.hsv(vary(30, 60), rng.choice([0, 0, 0.03, 0.1]), vary(0.93, 1))
        red = paint.hsv(vary(-14, 10), vary(0.7, 0.95), vary(0.6, 0.95))
        black = paint.hsv(vary(200, 280), vary(0, 0.3), vary(0.03, 0.22))
        self.inks = {"C": black, "D": red, "H": red, "S": black}
        if rng.random() < 0.03:
            self.inks |= {"C": paint.hsv(130, 0.9, 0.5), "D": paint.hsv(220, 0.9, 0.75)}
        drawn = {suit: glyphs.suit_sign(rng, suit) for suit in SUITS}
        self.signs = rng.choice(art.suits) if art.suits and rng.random() < 0.55 else drawn
        self.courts = rng.choice(art.courts) if art.courts else {}
        self.radius, self.edge = rng.randint(6, 15), rng.randint(5, 70)
        self._faces: dict[str, Face] = {}
        self._ranks: dict[str, Array] = {}

    def face(self, name: str) -> Face:
        if name not in self._faces:
            self.rng.seed(f"{self.seed} {name}")  # the same face, whichever is asked for first
            sheet = paint.flat(WIDTH, HEIGHT, self.paper)
            if name == JOKER:
                index = self._joker(sheet)
            else:
                self._middle(sheet, name[:-1], name[-1])
                index = self._index(name[:-1], name[-1])
            indices = self._print_indices(sheet, index) if index is not None else ()
            self._faces[name] = Face(name, cut_out(sheet, self.radius, self.edge), indices)
        return self._faces[name]

    def _sign(self, suit: str, width: float, height: float) -> Array:
        return paint.inked(paint.resized(self.signs[suit], width, height), self.inks[suit])

    def _rank(self, rank: str) -> Array:
        if rank not in self._ranks:
            self.rng.seed(f"{self.seed} {rank}")
            mask = self.pen.draw(rank) if self.font is None else lettering(rank, self.font)
            widths = {"10": self.ten_width, "J": self.rank_width * self.rng.uniform(0.65, 1)}
            wide = self.rng.uniform(1, 1.2) if rank in "AKQ" else 1
            width = min(widths.get(rank, self.rank_width * wide), self.column * 2 - 4)
            self._ranks[rank] = paint.resized(mask, width, self.rank_height)
        return self._ranks[rank]

    def _index(self, rank: str, suit: str) -> Array:
        sign = paint.resized(self.signs[suit], self.sign_width, self.sign_height)
        return paint.inked(_stacked([self._rank(rank), sign], self.gap), self.inks[suit])

    def _print_indices(self, sheet: Array, index: Array) -> tuple[Index, ...]:
        height, width = index.shape[:2]
        x, y = max(self.column, width / 2 + 3), self.top + height / 2
        halves = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * (width / 2, height / 2)
        indices = []
        for corner, at in [("left", x), ("right", WIDTH - x)][: 1 + self.four_corners]:
            paint.paste(sheet, index, at, y)
            paint.paste(sheet, paint.half_turn(index), WIDTH - at, HEIGHT - y)
            corners = (halves + np.array([at, y])) / (WIDTH, HEIGHT)
            indices += [Index(corners, corner), Index(1 - corners, corner)]
        return tuple(indices)

    def _frame(self, sheet: Array, top: float, fill: paint.Colour | None = None) -> None:
        near = round(self.margin), round(top)
        far = WIDTH - near[0], HEIGHT - near[1]
        if fill:
            cv2.rectangle(sheet, near, far, fill, -1)
        cv2.rectangle(sheet, near, far, self.rng.choice([(30, 30, 30), (150, 70, 30)]))

    def _picture(self, sheet: Array, picture: Array, top: float) -> None:
        x, y = round(self.margin), round(top)
        window = sheet[y : HEIGHT - y, x : WIDTH - x]
        window[:] = np.minimum(window, cv2.resize(picture[..., :3], window.shape[1::-1]))

    def _middle(self, sheet: Array, rank: str, suit: str) -> None:
        rng = self.rng
        pip = self._sign(suit, self.pip_width, self.pip_height)
        if rank in "JQK":
            top = HEIGHT * rng.uniform(0.07, 0.14)
            court = self.courts.get(rank + suit)
            self._picture(sheet, doodle(rng, 120, 200) if court is None else court, top)
            if rng.random() < 0.85:
                self._frame(sheet, top)
            if rng.random() < 0.6:
                x, y = self.margin + self.pip_width * 0.6, top + self.pip_height * 0.6
                halo = paint.inked(cv2.dilate(pip[..., 3], np.ones((9, 9), np.uint8)), self.paper)
                for sprite in (halo, pip):
                    paint.paste(sheet, sprite, x, y)
                    paint.paste(sheet, paint.half_turn(sprite), WIDTH - x, HEIGHT - y)
            return
        if self.framed:
            self._frame(sheet, HEIGHT * 0.12, rng.choice([None, (190, 245, 255)]))
        if rank == "A":
            self._ace(sheet, suit)
            return
        for across, down in PIPS[rank]:
            x, y = across * self.spread[0], down * self.spread[1]
            paint.paste(sheet, pip, WIDTH / 2 + x, HEIGHT / 2 + y)
            if down and not (rank == "7" and not across):
                paint.paste(sheet, paint.half_turn(pip), WIDTH / 2 + x, HEIGHT / 2 - y)

    def _ace(self, sheet: Array, suit: str) -> None:
        rng = self.rng
        ornate = rng.random() < (0.85 if suit == "S" else 0.1)
        size = min(rng.uniform(80, 125), WIDTH - 2 * self.margin) if ornate else self.pip_width
        pip = self._sign(suit, size, size * 1.15)
        if ornate:
            inside = cv2.erode(pip[..., 3], np.ones((7, 7), np.uint8), borderValue=(0,)) > 128
            grain = rng.randint(4, 30)
            lace = paint.clouds(rng, pip.shape[1], pip.shape[0], grain, grain)
            pip[..., 3][inside & (lace + lace[:, ::-1] > rng.uniform(-1.5, 0.8))] = 0
            for line in range(rng.randint(0, 3)):
                words = paint.fitted(self.art.words(rng, 2), 90, 10)
                paint.paste(sheet, paint.inked(words, self.inks["S"]), WIDTH / 2, 215 + 13 * line)
        paint.paste(sheet, pip, WIDTH / 2, HEIGHT / 2)

    def _joker(self, sheet: Array) -> Array | None:
        """Prints the middle, and returns the corner mark if this joker has one."""
        rng, art = self.rng, self.art
        ink = rng.choice([self.inks["H"], self.inks["S"], self.inks["S"], paint.any_colour(rng)])
        word = rng.choice(["JOKER", "JOKER", "JOKER", "Joker", "Joker", "WILD", "WILD"])
        font = art.font(rng)
        if art.jesters and rng.random() < 0.7:
            jester = rng.choice(art.jesters)
            jester = paint.shuffled_channels(rng, jester) if rng.random() < 0.4 else jester
            self._picture(sheet, jester, HEIGHT * rng.uniform(0.08, 0.2))
        else:
            paint.paste(sheet, paint.fitted(art.figure(rng), 120, 150), WIDTH / 2, HEIGHT / 2)
        if rng.random() < 0.3:
            self._frame(sheet, HEIGHT * 0.1)
        mark = rng.choices(["letters", "star", "sideways", "none"], [6, 2, 1, 1])[0]
        if mark == "none" or rng.random() < 0.25:
            title = paint.inked(paint.fitted(lettering(word, font), 105, 32), ink)
            paint.paste(sheet, title, WIDTH / 2, HEIGHT * rng.choice([0.1, 0.88]))
        side = rng.uniform(11, min(24, self.column * 1.7))
        if mark == "letters":
            tall = side * rng.uniform(0.75, 1.1)
            letters = [paint.fitted(lettering(letter, font), side, tall) for letter in word]
            letters = [paint.resized(m, min(side, m.shape[1] * 1.3), m.shape[0]) for m in letters]
            if rng.random() < 0.15:
                letters.insert(0, paint.resized(glyphs.star(rng), side, side))
            return paint.inked(_stacked(letters, rng.uniform(0, 4)), ink)
        if mark == "star":
            return paint.inked(paint.resized(glyphs.star(rng), side + 12, side + 13), ink)
        if mark == "sideways":
            turned = cv2.rotate(lettering(word, font), cv2.ROTATE_90_CLOCKWISE)
            return paint.inked(paint.resized(turned, side, side * rng.uniform(3.3, 4.5)), ink)
        return None


def _stacked(masks: list[Array], gap: float) -> Array:
    width = max(mask.shape[1] for mask in masks)
    rows: list[Array] = []
    for mask in masks:
        spare = width - mask.shape[1]
        above = round(gap) if rows else 0
        rows.append(cv2.copyMakeBorder(mask, above, 0, spare // 2, spare - spare // 2, 0))
    return np.vstack(rows)
