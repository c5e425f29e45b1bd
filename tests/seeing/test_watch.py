"""Following a table region by region."""

import math
from random import Random

import cv2
import numpy as np

from datasets import arms, pieces
from datasets.art import Art
from datasets.picture_cards import picture_card
from datasets.stage import placed
from datasets.still_life import StillLife
from vision.board_memory import BoardMemory
from vision.boxes import Box
from vision.designs import Deck
from vision.pile_memory import PileMemory
from vision.video import Frame
from vision.watch import Watch

FOX, OWL = (picture_card(Art(), Random(name)) for name in ("fox", "owl"))


class Film:
    def __init__(self, watch):
        self.watch, self.time = watch, 0.0

    def show(self, picture, frames=1):
        for _ in range(frames):
            self.time += 0.2
            self.seen = self.watch.see(Frame(picture, self.time))
        return sorted(thing.name for thing in self.seen.things)

    def hides(self, x, y):
        regions = (np.float32(region) for region in self.seen.hidden)
        return any(cv2.pointPolygonTest(region, (x, y), False) > 0 for region in regions)


def reach_in(table, x, y):
    """From the right."""
    sprite, _ = arms.arm(Random(3))
    table.stage.thing("hand", "", sprite, placed(sprite, x + 3, y, arms.LENGTH, -math.pi / 2))
    return table.photo()


def piles(foxes):
    table = StillLife((1280, 720), 150)
    for n in range(foxes):
        table.stage.card(FOX, Box(2 + n * 0.25, 1, 1, 1.4, 0))
    for n in range(2):
        table.stage.card(OWL, Box(-3 + n * 0.25, -1.5, 1, 1.4, 0))
    return table


def test_a_pile_under_an_arm_is_hidden_not_gone_and_is_read_again_after(eye):
    film = Film(
        Watch(eye, PileMemory(eye, Deck({"fox": FOX.sprite[..., :3], "owl": OWL.sprite[..., :3]})))
    )
    assert film.show(piles(2).photo(), 2) == ["fox"] * 2 + ["owl"] * 2
    assert film.show(reach_in(piles(2), 2, 1), 6) == ["owl"] * 2
    assert film.hides(640 + 2 * 107, 360 + 107)
    assert [arm.edge for arm in film.seen.arms] == ["right"]
    assert film.show(piles(3).photo(), 6) == ["fox"] * 3 + ["owl"] * 2
    assert (film.seen.hidden, film.seen.moving, film.seen.arms) == ((), (), ())


def board(cards, marker_at, die):
    table = StillLife((1280, 720), 150)
    for n, card in enumerate(["2C", "9H", "KS", "5D"]):
        if card in cards:
            table.card(card, n * 1.2 - 1.8, 0)
    sprite = pieces.marker(Random(4), "blue")
    table.stage.thing("marker", "blue", sprite, placed(sprite, marker_at, 0, sprite.shape[0] / 95))
    sprite, value = pieces.die(Random(die))
    table.stage.thing("die", str(value), sprite, placed(sprite, -3, 2, 0.4))
    return table, str(value)


def test_a_move_a_taken_card_and_a_new_roll_are_seen(eye):
    film = Film(Watch(eye, BoardMemory(eye)))
    table, first = board(["2C", "9H", "KS", "5D"], -3.2, 1)
    assert film.show(table.photo(), 2) == sorted(["2C", "9H", "KS", "5D", "blue", first])
    assert "5D" not in film.show(reach_in(table, 1.8, 0), 2)
    table, second = board(["2C", "9H", "KS"], 1.8, 2)
    assert first != second
    assert film.show(table.photo(), 8) == sorted(["2C", "9H", "KS", "blue", second])
    assert film.seen.all("marker")[0].center[0] > 800


def test_a_still_table_costs_no_looks_even_as_the_light_changes(eye, monkeypatch):
    film = Film(Watch(eye, BoardMemory(eye)))
    picture = board(["2C", "9H"], -3.2, 1)[0].photo()
    before = film.show(picture, 8)
    monkeypatch.setattr(eye.detector, "detect", None)
    assert film.show(cv2.convertScaleAbs(picture, alpha=0.8), 5) == before
