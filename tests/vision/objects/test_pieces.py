"""Dice, markers and hands of the kinds that game boxes hold, and what only looks like them."""

from collections import Counter
from random import Random

import cv2
import numpy as np
import pytest

from datasets.scenes import arms, layouts, paint, pieces, printed, tables
from datasets.scenes.art import Art
from datasets.scenes.cloths import lace, woven
from datasets.scenes.picture_cards import card_back
from datasets.scenes.stage import placed
from datasets.scenes.still_life import StillLife
from vision.geometry.boxes import Box, Cropper
from vision.labels import COLOURS
from vision.objects.pips import count_pips

PLACES = [(x, y) for y in (-1.9, -1, 1.3, 2.1) for x in np.linspace(-3.3, 3.3, 7)]


def table_with_cards(ground=None):
    table = StillLife((1000, 640), 170)
    if ground is not None:
        table.stage.picture[:] = ground
    for n, card in enumerate(["7H", "KS", "4C"]):
        table.card(card, n * 1.2 - 1.2, 0.15)
    return table


def readings(table, seen, kind):
    """Each piece's true name, with the things that were read in its place."""
    labels = (label for label in table.stage.labels() if label.kind == kind)
    return [(each.name, [t for t in seen.all(kind) if each.box.holds(t.center)]) for each in labels]


def thrown(seed):
    table, rng = table_with_cards(), Random(seed)
    for place in PLACES:
        table.stage.piece(pieces.die(rng), *place)
    return table


@pytest.mark.parametrize("seed", range(2))
def test_dice_of_any_make_and_slant_are_read_and_none_surely_wrong(recognizer, seed):
    table = thrown(seed)
    read = readings(table, recognizer.observe(table.photo()), "die")
    assert sum([die.name for die in dice] == [value] for value, dice in read) >= 0.85 * len(PLACES)
    assert all(die.confidence < 0.9 for value, dice in read for die in dice if die.name != value)


def test_the_pips_of_the_top_face_are_counted_with_no_network():
    counts = Counter()
    for table in map(thrown, range(3)):
        cropper = Cropper(table.photo())
        for label in table.stage.labels():
            if label.kind == "die":
                counted = count_pips(cropper, label.box)
                counts[counted and counted == int(label.name)] += 1
    assert counts[True] >= 0.8 * counts.total() and counts[False] <= 0.08 * counts.total()


def test_a_bare_table_has_no_pips():
    assert count_pips(Cropper(paint.flat(99, 99, paint.WHITE)), Box(50, 50, 40, 40, 0)) is None


@pytest.mark.parametrize("ground", [(235, 235, 235), (60, 90, 130)])
def test_markers_of_any_shape_and_colour_are_named(recognizer, ground):
    table, rng = table_with_cards(ground), Random(1)
    for n, place in enumerate(PLACES):
        table.stage.piece(pieces.marker(rng, COLOURS[n % 7], ground), *place)
    read = readings(table, seen := recognizer.observe(table.photo()), "marker")
    assert sum([m.name for m in found] == [colour] for colour, found in read) >= 0.85 * len(PLACES)
    assert all(m.confidence < 0.9 for colour, found in read for m in found if m.name != colour)
    assert not seen.all("die")


def test_the_dots_of_a_printed_board_and_stains_are_no_markers(recognizer):
    table, rng = table_with_cards(printed.track(Random(2), 1000, 640, 48)), Random(0)
    for place in PLACES[:7]:
        sprite = tables.stain(rng)
        table.stage.decoy(sprite, placed(sprite, *place, 0.4))
    assert [thing.name for thing in recognizer.observe(table.photo()).things] == ["7H", "KS", "4C"]


@pytest.mark.parametrize("seed", range(6))
def test_a_sheet_of_paper_is_no_card_and_does_not_set_the_scale(recognizer, seed):
    table = StillLife((1280, 720), 140)
    sheet = printed.paper(Random(seed), Art())
    table.stage.decoy(sheet, placed(sheet, -2.5, 0, 5, 0.1), 0.01)
    table.card("9D", 3, 0)
    seen = recognizer.observe(table.photo())
    assert [card.name for card in seen.all("card")] == ["9D"]
    assert seen.card_length == pytest.approx(140, rel=0.08)


@pytest.mark.parametrize("seed", range(4))
def test_a_boards_words_and_lace_are_no_wild(recognizer, seed):
    table, rng = table_with_cards(), Random(seed)
    space = paint.flat(100, 140, (150, 200, 215))
    printed.write(rng, Art(), space, "GO AGAIN", 0.8)
    table.stage.decoy(
        paint.with_alpha(space, paint.rounded(100, 140, 8)), Box(2.4, 0.15, 1, 1.4, 0)
    )
    doily = paint.inked(lace(rng, 200, 400), paint.WHITE)
    table.stage.decoy(doily, placed(doily, -3.4, 0, 4.5))
    named = {card.name for card in recognizer.observe(table.photo()).all("card")} - {"?"}
    assert named == {"7H", "KS", "4C"}


def test_backs_are_found_on_checked_cloths(recognizer):
    found = 0
    for seed in range(8):
        rng, table = Random(seed), StillLife((640, 640), 170)
        table.stage.picture[:] = woven(rng, 640)
        back = card_back(Art(), rng)
        for place in layouts.squared(rng, Box(0, 0, 1, 1.4, seed)):
            table.stage.card(back, place, 0.02)
        seen = recognizer.observe(table.photo())
        found += [card.name for card in seen.all("card")] == ["BACK"]
        assert not [marker for marker in seen.all("marker") if marker.name != "?"]
    assert found >= 5  # the three others have no border, or no pattern


@pytest.mark.parametrize("gains", [(1, 1, 1), (0.45, 0.8, 1), (1, 0.7, 0.55), (0.9, 0.55, 1)])
def test_a_hand_with_a_fan_of_cards_is_one_hand_in_any_light(recognizer, gains):
    table, rng = StillLife((1080, 1080)), Random(5)
    table.card("4S", -3, -3)
    for n, place in enumerate(layouts.fan(rng, Box(0, -1.8, 1.1, 1.54, 0))[:5]):
        table.stage.card(table.deck.face(f"{n + 2}H"), place)
    sprite, hand = arms.arm(rng)
    table.stage.arm(sprite, placed(sprite, 0, 3, arms.LENGTH), hand)
    seen = recognizer.observe(cv2.transform(table.photo(), np.diag(gains)))
    assert [(arm.edge, arm.confidence > 0.5) for arm in seen.arms] == [("bottom", True)]
