"""Films a game of Rummy Rumble."""

from pathlib import Path
from random import Random

import cv2

from companion.games.rumble.rules.board import ROLLS
from datasets.filming.motion import CARD_WIDTH
from datasets.filming.shoot import FilmCamera, Prop, Studio
from datasets.rumble.timeline import (
    BOARD,
    DIE,
    MARKER,
    PITCH,
    STANDING,
    THROWN,
    TOPPLED,
    RumbleTimeline,
)
from datasets.scenes import paint, pieces
from datasets.scenes.art import Art, lettering
from datasets.scenes.faces import StandardDeck
from datasets.scenes.picture_cards import card_back
from vision.geometry.boxes import Array
from vision.labels import BACK, FACES

PRINT = 150  # pixels for each card length of the printed board
MAT_RIM = 0.15  # card lengths


class RumbleStudio(Studio):
    def __init__(self, timeline: RumbleTimeline, art: Art, camera: FilmCamera) -> None:
        self.timeline = timeline
        super().__init__(timeline, len(timeline.style.seats), art, camera, timeline.style.tilt)

    def _props(self, art: Art) -> dict[str, Prop]:
        rng, scale = self.rng, self.timeline.scale
        deck = StandardDeck(art, rng.randrange(1 << 30))
        faces = {name: deck.face(name) for name in FACES} | {BACK: card_back(art, rng)}
        props = {name: Prop(face.sprite, CARD_WIDTH * scale, scale) for name, face in faces.items()}
        for colour in self.timeline.style.markers:
            body = pieces.plastic(rng, colour)
            for posture, fallen in ((STANDING, False), (TOPPLED, True)):
                props[posture + colour] = _piece(
                    pieces.posed_marker(rng, body, fallen), MARKER * scale * (1.3 if fallen else 1)
                )
        for value in ROLLS:
            props[f"{THROWN}{value}"] = _piece(pieces.white_die(rng, value), DIE * scale * 1.2)
        width, height = ((side + 2 * MAT_RIM) for side in self.timeline.bounds[1])
        mat = _mat(self.timeline, art, rng, round(width * PRINT), round(height * PRINT))
        return props | {BOARD: Prop(mat, width * scale, height * scale, 0.02)}


def _piece(sprite: Array, size: float) -> Prop:
    height, width = sprite.shape[:2]
    return Prop(
        sprite, size * width / max(width, height), size * height / max(width, height), size / 4
    )


def _mat(timeline: RumbleTimeline, art: Art, rng: Random, width: int, height: int) -> Array:
    """The printed board."""
    board, font = timeline.style.board, art.font(rng)
    mat = paint.flat(width, height, paint.hsv(rng.uniform(90, 260), 0.7, rng.uniform(0.15, 0.45)))
    plain = paint.hsv(rng.uniform(30, 60), rng.uniform(0.3, 0.5), rng.uniform(0.65, 0.8))
    colours = {marker: pieces.plastic(rng, marker) for marker in board.starts}
    starts = {at: marker for marker, spaces in board.starts.items() for at in spaces}
    for at in sorted({*board.spaces, *starts}):
        x, y, _ = timeline.on_board(at)
        x, y = width / 2 + x * PRINT / timeline.scale, height / 2 + y * PRINT / timeline.scale
        if at in starts:
            shape, ink = (
                paint.rounded(*[round(0.7 * PRINT)] * 2, round(0.35 * PRINT)),
                colours[starts[at]],
            )
        else:
            across, down = (round((side - 0.06) * PRINT) for side in PITCH)
            shape, ink = (
                paint.rounded(across, down, 8),
                colours["red"] if at in board.red else plain,
            )
        paint.paste(mat, paint.inked(shape, ink), x, y)
        words = ["START"] if at in starts else ["GO", "AGAIN"] * (at == board.go_again)
        for line, word in enumerate(words):
            letters = paint.fitted(lettering(word, font), 0.55 * PRINT, 0.16 * PRINT)
            below = (line - (len(words) - 1) / 2) * 0.22 * PRINT
            paint.paste(mat, paint.inked(letters, (30, 30, 30)), x, y + below)
    return paint.with_alpha(cv2.GaussianBlur(mat, (3, 3), 0))


def write_film(folder: Path, timeline: RumbleTimeline, art: Art, camera: FilmCamera) -> None:
    """Write `film.mp4` and `truth.json`."""
    RumbleStudio(timeline, art, camera).write(folder, timeline.truth())
