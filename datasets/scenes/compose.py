"""Whole scenes from a seed: a table, cards, pieces, clutter and arms, through a camera."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

import cv2
import numpy as np

from datasets.scenes import arms, camera, layouts, paint, pieces, printed, tables
from datasets.scenes.art import Art, lettering
from datasets.scenes.faces import Face, StandardDeck
from datasets.scenes.picture_cards import card_back, picture_card
from datasets.scenes.stage import DECOY, Label, Stage, placed
from vision.geometry.boxes import UNIT, Array, Box, project
from vision.labels import COLOURS, FACES, JOKER

HELD_OUT = 1 << 30  # seeds from here up are never trained on
ANY_WAY_UP = (0.45, 0.75)  # radians: a piece that leans less may lean in any direction
FAINTEST = 7  # the spread of grey levels in and round a thing that can be seen
DESIGNS = 1200  # picture cards, and a third as many backs


@dataclass(frozen=True)
class Recipe:
    """What a run of scenes dwells on. The numbers after the sizes are chances."""

    size: tuple[int, int] = (256, 256)
    card_lengths: tuple[tuple[int, int], ...] = ((50, 95), (75, 140), (100, 170), (120, 240))
    softness: float = 0.85
    pictures: float = 0.2
    backs: float = 0.14
    jokers: float = 0.06
    board: float = 0.17
    no_cards: float = 0.1
    pieces: float = 0.45
    dice: float = 0.5  # among the pieces
    arms: float = 0.22
    grey: float = 0.07
    piece_count: tuple[int, int] = (1, 5)  # the fewest and most, where there are any


@dataclass(frozen=True)
class Scene:
    picture: Array
    labels: list[Label]
    decoys: list[Box]  # clutter and a board's empty spaces
    card_length: float  # in pixels, in the middle of the picture


_deck = lru_cache(maxsize=32)(StandardDeck)


@lru_cache(maxsize=2 * DESIGNS)
def _design(art: Art, number: int, back: bool) -> Face:
    return (card_back if back else picture_card)(art, Random(number))


def _shows(picture: Array, label: Label) -> bool:
    """To learn a piece or a hand that is lost in the dark is to learn to see them in stains."""
    if label.kind not in ("marker", "die", "hand"):
        return True
    box = label.box
    patch = cv2.getRectSubPix(picture, (round(box.length * 1.2),) * 2, (box.x, box.y))
    return bool(cv2.meanStdDev(cv2.blur(patch, (4, 4)))[1].max() > FAINTEST)


class _Director:
    def __init__(self, art: Art, seed: int, recipe: Recipe) -> None:
        rng = self.rng = Random(seed)
        self.art, self.recipe = art, recipe
        # Held-out scenes have decks, designs and tables of their own.
        self.stock = HELD_OUT if seed >= HELD_OUT else 0
        # Runs of seeds share sixteen decks, since composing faces costs more than laying them.
        self.deck = _deck(art, seed // 96 * 16 + seed % 16)
        self.card_length = rng.uniform(*rng.choice(recipe.card_lengths))
        card_width = self.card_length / self.deck.aspect
        self.reach = (recipe.size[0] / 2 / card_width, recipe.size[1] / 2 / card_width)
        view = camera.viewpoint(rng, recipe.size, card_width, steep=rng.random() < 0.25)
        self.stage = Stage(rng, self._table(), view)
        self.pictures = rng.random() < recipe.pictures
        self.back = _design(art, self.stock + rng.randrange(DESIGNS // 3), True)

    def _spot(self, share: float = 1.0) -> tuple[float, float]:
        """A point of the table within the middle `share` of the picture."""
        pixel = [side / 2 * (1 + share * self.rng.uniform(-1, 1)) for side in self.recipe.size]
        x, y = project(np.linalg.inv(self.stage.view), np.array(pixel))
        return float(x), float(y)

    def _table(self) -> Array:
        rng, (width, height) = self.rng, self.recipe.size

        def top() -> Array:
            texture = tables.table_top(self.art, self.stock + rng.randrange(tables.TABLE_TOPS))
            zoom = rng.uniform(0.7, 2) * max(1, width / 700)
            turn = cv2.getRotationMatrix2D((rng.uniform(0, 384), 192), rng.uniform(0, 360), zoom)
            return cv2.warpAffine(texture, turn, (width, height), borderMode=cv2.BORDER_REFLECT)

        table = top()
        if rng.random() < 0.2:  # the table's edge, or a mat
            mat = Box(
                rng.uniform(0, width), rng.uniform(0, height), width, 2 * height, rng.uniform(0, 7)
            )
            mask = np.zeros((height, width), np.uint8)
            cv2.fillPoly(mask, [mat.corners.astype(np.int32)], (255,), cv2.LINE_AA)
            table = paint.blend(table, top(), mask)
        return table

    def _face(self) -> Face:
        rng = self.rng
        if self.pictures:
            return _design(self.art, self.stock + rng.randrange(DESIGNS), False)
        return self.deck.face(JOKER if rng.random() < self.recipe.jokers else rng.choice(FACES))

    def _in_sight(self, place: Box) -> bool:
        return math.hypot(place.x, place.y) < math.hypot(*self.reach) * 1.15 + 0.7

    def piles(self) -> None:
        rng = self.rng
        ways = [
            layouts.single,
            layouts.heap,
            layouts.row,
            layouts.splayed,
            layouts.squared,
            layouts.fan,
        ]
        weights = [3, 1, 1, 5, 2, 0.3] if self.pictures else [3, 2, 2, 3, 0.6, 2.5]
        room = self.reach[0] * self.reach[1]
        for _ in range(rng.randint(1, min(10, 2 + int(room * 0.6)))):
            angle = rng.choice([rng.gauss(0, 0.08), rng.uniform(0, math.tau)])
            first = Box(*self._spot(0.8), 1, self.deck.aspect, angle)
            face_down, face = rng.random() < self.recipe.backs, self._face()
            way = rng.choices(ways, [5, 1, 2, 1, 3, 0.5] if face_down else weights)[0]
            for place in filter(self._in_sight, way(rng, first)):
                if not self.pictures or way in (layouts.row, layouts.heap):
                    face = self._face()
                self.stage.card(self.back if face_down else face, place, rng.uniform(0.004, 0.025))

    def board(self) -> None:
        rng, stage = self.rng, self.stage
        x, y = (
            rng.uniform(-1, 1) * max(0.3, 7 - self.reach[0]),
            rng.uniform(-1, 1) * max(0.3, 4 - self.reach[1]),
        )
        spaces = [replace(s, x=s.x + x, y=s.y + y) for s in layouts.grid(rng, self.deck.aspect)]
        spaces = list(filter(self._in_sight, spaces))
        if rng.random() < 0.7:
            self._print_board(spaces)
        dealt = rng.choice([0.15, 0.6, 0.9, 1])
        for space in spaces:
            if rng.random() < dealt:
                stage.card(self._face(), layouts.nudged(rng, space))

    def _print_board(self, spaces: list[Box]) -> None:
        rng, stage = self.rng, self.stage
        ground = rng.choice([paint.dark_colour(rng), paint.any_colour(rng)])
        stage.picture[:] = cv2.addWeighted(
            stage.picture, 0.06, paint.flat(*self.recipe.size, ground), 0.94, 0
        )
        plain = rng.choice([paint.any_colour(rng), paint.hsv(48, rng.uniform(0.15, 0.5), 0.85)])
        line, inset = rng.choice([paint.WHITE, plain, paint.dark_colour(rng)]), rng.choice([4, 8])
        for space in spaces:
            sheet = paint.flat(100, 140, line)
            colour = pieces.plastic(rng, "red") if rng.random() < 0.25 else plain
            paint.paste(
                sheet, paint.inked(paint.rounded(100 - inset, 140 - inset, 6), colour), 50, 70
            )
            if rng.random() < 0.2:
                printed.write(
                    rng, self.art, sheet, rng.choice(printed.SPACE_WORDS), rng.uniform(0.6, 0.9)
                )
            if rng.random() < 0.1:  # where the board folds
                sheet[:, 50] //= 2
            sprite = paint.with_alpha(sheet, paint.rounded(100, 140, 8))
            stage.decoy(sprite, replace(space, width=1.06, length=space.length + 0.06))

    def _start_space(self, x: float, y: float, colour: str) -> None:
        rng = self.rng
        sheet = paint.flat(80, 80, pieces.plastic(rng, colour))
        cv2.circle(sheet, (40, 40), 39, paint.WHITE, rng.randint(1, 5), cv2.LINE_AA)
        word = paint.fitted(lettering("START", self.art.font(rng)), 60, 20)
        paint.paste(sheet, paint.inked(word, rng.choice([paint.WHITE, (20, 20, 20)])), 40, 40)
        sprite = paint.with_alpha(sheet, paint.rounded(80, 80, rng.choice([40, 40, 6])))
        self.stage.decoy(sprite, placed(sprite, x, y, rng.uniform(0.7, 1.1), rng.uniform(0, 7)))

    def _print_under(self, x: float, y: float, colour: str) -> None:
        """What a marker is hardest to see on: a START or a space of its own colour."""
        rng = self.rng
        if rng.random() < 0.5:
            self._start_space(x + rng.gauss(0, 0.15), y, rng.choice([colour, colour, "blue"]))
        else:
            patch = paint.with_alpha(paint.flat(40, 56, pieces.plastic(rng, colour)))
            self.stage.decoy(patch, placed(patch, x, y + rng.gauss(0, 0.2), 1.5, rng.uniform(0, 7)))

    def other_board(self) -> None:
        rng = self.rng
        sheet = paint.with_alpha(printed.track(rng, 300, 300, step := rng.randint(26, 50)))
        length = 300 / step * rng.uniform(0.3, 0.65)
        place = placed(sheet, *self._spot(0.5), length, rng.uniform(0, 7))
        dots = rng.sample(
            [(x, y) for x in range(step, 270, step) for y in range(step, 270, step)], 20
        )
        self.stage.decoy(
            sheet, place, 0.01, [((UNIT - 0.5) * step * 0.85 + dot) / 300 for dot in dots]
        )

    def pieces(self, zoom: float) -> None:
        rng, spots = self.rng, list[tuple[float, float]]()
        for spot in (self._spot(0.84) for _ in range(rng.randint(*self.recipe.piece_count))):
            if all(math.dist(spot, other) > 0.36 * zoom for other in spots):
                spots.append(spot)
        often = [3, 1, 3, 3, 3, 1, 1, 1, 1, 1.7]
        colours = [
            None if rng.random() < self.recipe.dice else rng.choices(COLOURS, often)[0]
            for _ in spots
        ]
        for (x, y), colour in zip(spots, colours, strict=True):
            if colour and zoom == 1 and rng.random() < 0.25:
                self._print_under(x, y, colour)
        for (x, y), colour in zip(spots, colours, strict=True):
            ground = self.stage.colour_at(x, y)
            piece = pieces.marker(rng, colour, ground) if colour else pieces.die(rng, ground)
            # A camera that leans far is propped upright, so things lean up its picture.
            propped = piece.lean > rng.uniform(*ANY_WAY_UP)
            angle = rng.gauss(0, 0.4) if propped else rng.uniform(0, math.tau)
            self.stage.piece(piece, x, y, angle, zoom)

    def stains(self) -> None:
        rng = self.rng
        for _ in range(rng.randint(2, 9)):
            sprite = tables.stain(rng)
            self.stage.decoy(
                sprite, placed(sprite, *self._spot(), rng.uniform(0.1, 0.6), rng.uniform(0, 7))
            )

    def clutter(self, count: int) -> None:
        rng = self.rng
        for _ in range(count):
            sprite, length = tables.clutter(self.art, self.stock + rng.randrange(1500))
            self.stage.decoy(sprite, placed(sprite, *self._spot(), length, rng.uniform(0, 7)), 0.03)

    def arm(self) -> None:
        rng = self.rng
        sprite, hand = arms.any_arm(rng, self.art)
        place = placed(sprite, 0, 0, arms.LENGTH * rng.uniform(0.7, 1.3), rng.uniform(0, math.tau))
        place = replace(place, width=place.width * rng.uniform(0.8, 1.12))
        offset = (hand.mean(0) - 0.5) * (place.width, place.length) @ place.axes
        middle = np.array(self._spot(0.8))
        x, y = middle - offset
        reach = (hand[2, 1] - hand[0, 1]) * place.length / 2
        holds, palm_down = rng.random() < 0.4, rng.random() < 0.65
        if holds and palm_down:
            self._hold(middle - place.axes[1] * reach * rng.uniform(0.6, 1.3), place.angle)
        self.stage.arm(sprite, replace(place, x=x, y=y), hand)
        if holds and not palm_down:
            self._hold(middle - place.axes[1] * (reach + rng.uniform(0, 0.5)), place.angle)

    def _hold(self, at: Array, angle: float) -> None:
        """A card, a fan of them or anything else, in the air and so a little larger."""
        rng, size = self.rng, self.rng.uniform(1, 1.25)
        first = Box(at[0], at[1], size, size * self.deck.aspect, angle + rng.gauss(0, 0.5))
        if rng.random() < 0.25:
            sprite, length = tables.clutter(self.art, self.stock + rng.randrange(1500))
            self.stage.decoy(
                sprite, placed(sprite, first.x, first.y, length, rng.uniform(0, 7)), 0.1
            )
            return
        face_down = rng.random() < 0.35
        for n, place in enumerate(rng.choice([layouts.single, layouts.fan])(rng, first)):
            self.stage.card(self.back if face_down else self._face(), place, 0.01 if n else 0.2)

    def shoot(self) -> Scene:
        rng, recipe = self.rng, self.recipe
        bare = rng.random() < recipe.no_cards
        if rng.random() < (0.4 if bare else 0.15):
            self.stains()
        if rng.random() < (0.3 if bare else 0.03):
            self.other_board()
        self.clutter(rng.choice([0, 0, 1, 2, 3]) + bare)
        if not bare:
            (self.board if rng.random() < recipe.board else self.piles)()
        self.clutter(rng.random() < 0.1)
        if rng.random() < recipe.pieces + 0.3 * bare:
            self.pieces(rng.choice([1, rng.uniform(1, 2.3)]) if bare else 1)
        # A hand is two cards long, and seldom fits into a close-up.
        chance = recipe.arms * (2 if min(self.reach) > 1.8 else 0.35)
        for _ in range((rng.random() < chance) + (rng.random() < chance / 4)):
            self.arm()
        softness = recipe.softness * min(1.6, max(0.7, self.card_length / 170))
        picture = camera.develop(rng, self.stage.picture, softness, recipe.grey)
        labels = self.stage.labels()
        things = [label for label in labels if label.kind != DECOY and _shows(picture, label)]
        decoys = [label.box for label in labels if label.kind == DECOY]
        return Scene(picture, things, decoys, self.card_length)


def scene(art: Art, seed: int, recipe: Recipe | None = None) -> Scene:
    return _Director(art, seed, recipe or Recipe()).shoot()
