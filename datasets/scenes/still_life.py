"""Tables that are laid to order, for tests and demonstrations."""

import math
from collections.abc import Sequence
from random import Random

import cv2
import numpy as np

from datasets.scenes import paint
from datasets.scenes.art import Art
from datasets.scenes.faces import StandardDeck
from datasets.scenes.stage import Stage
from vision.geometry.boxes import Array, Box

FELT = (70, 105, 45)
OVERLAPPED, BETWEEN_MELDS = 0.36, 0.3  # card widths
SEATS = {"bottom": 0.0, "left": math.pi / 2, "top": math.pi, "right": -math.pi / 2}


class StillLife:
    """A plain table seen from straight above. Places are in card widths from its middle."""

    def __init__(
        self, size: tuple[int, int] = (1920, 1080), card_length: float = 170, deck: int = 0
    ) -> None:
        self.rng, self.deck = Random(deck), StandardDeck(Art(), deck)
        unit = card_length / self.deck.aspect
        self.reach = (size[0] / 2 / unit, size[1] / 2 / unit)
        view = np.array([[unit, 0, size[0] / 2], [0, unit, size[1] / 2], [0, 0, 1]])
        self.stage = Stage(self.rng, paint.flat(*size, FELT), view)

    def card(self, name: str, x: float, y: float, angle: float = 0.0) -> None:
        self.stage.card(self.deck.face(name), Box(x, y, 1, self.deck.aspect, angle), 0.02)

    def hand(self, melds: Sequence[str], seat: str = "bottom", shift: float = 0.0) -> None:
        """Lay melds such as "7H 8H 9H" side by side along an edge, facing its player."""
        facing = Box(0, 0, 1, 1, SEATS[seat])
        depth = self.reach[seat in ("bottom", "top")] - self.deck.aspect * 0.75
        cards, across = [], 0.0
        for meld in melds:
            for name in meld.split():
                cards.append((name, across))
                across += OVERLAPPED
            across += 1 - OVERLAPPED + BETWEEN_MELDS
        for name, at in cards:
            x, y = np.array([at - cards[-1][1] / 2 + shift, depth]) @ facing.axes
            self.card(name, x, y, facing.angle + self.rng.gauss(0, 0.015))

    def photo(self) -> Array:
        return cv2.GaussianBlur(self.stage.picture, (0, 0), 0.6)
