"""The shipped weights, on tables whose contents are known."""

import json
import math
from collections import Counter
from random import Random

import cv2
import numpy as np
import pytest

from companion.pictures.advice import advice
from datasets.scenes import arms, layouts, paint, pieces, tables
from datasets.scenes.art import Art
from datasets.scenes.faces import StandardDeck
from datasets.scenes.picture_cards import card_back, picture_card
from datasets.scenes.stage import placed
from datasets.scenes.still_life import StillLife
from vision.geometry.boxes import Box
from vision.labels import FACES
from vision.observation import Observation

FOUR_CORNERS = next(n for n in range(99) if StandardDeck(Art(), n).four_corners)
MARKED_JOKER = next(n for n in range(99) if StandardDeck(Art(), n).face("JOKER").indices)
TWO_CORNERS = next(n for n in range(99) if not StandardDeck(Art(), n).four_corners)


def names(seen, kind="card"):
    return Counter(thing.name for thing in seen.all(kind))


def small_table(**options):
    return StillLife((960, 640), **options)


def row_of(*cards, **options):
    table = small_table(**options)
    for n, card in enumerate(cards):
        table.card(card, (n - (len(cards) - 1) / 2) * 1.15, 0)
    return table


def test_a_whole_deck_in_1080p_is_read_with_each_card_in_its_place(recognizer):
    table, deck = StillLife(card_length=165), [*FACES, "JOKER"]
    Random(1).shuffle(deck)
    for card, space in zip(deck, layouts.grid(Random(3), table.deck.aspect), strict=False):
        table.card(card, space.x, space.y, layouts.nudged(table.rng, space).angle)
    seen = recognizer.observe(table.photo())
    assert names(seen) == Counter(deck)
    assert seen.card_length == pytest.approx(165, rel=0.06)
    truth = [label for label in table.stage.labels() if label.kind == "card"]
    for card in seen.all("card"):
        assert any(t.name == card.name and t.box.holds(card.center, -0.7) for t in truth)


@pytest.mark.parametrize("card_length", [120, 300, 760])
def test_the_scale_is_found_up_to_a_card_that_fills_the_picture(recognizer, card_length):
    table = StillLife((600, 800), card_length)
    table.card("QD", 0, 0)
    assert names(recognizer.observe(table.photo())) == {"QD": 1}


@pytest.mark.parametrize("deck", [TWO_CORNERS, FOUR_CORNERS])
def test_corners_count_once_and_two_real_copies_stay_two(recognizer, deck):
    seen = recognizer.observe(row_of("9S", "9S", "6H", "KC", deck=deck).photo())
    assert names(seen) == {"9S": 2, "6H": 1, "KC": 1}


def test_cards_are_read_at_every_angle(recognizer):
    table, cards = StillLife(), FACES[1::2][:24]
    for n, card in enumerate(cards):
        table.card(card, (n % 8 - 3.5) * 1.85, (n // 8 - 1) * 2, n * math.tau / 24)
    assert names(recognizer.observe(table.photo())) == Counter(cards)


def test_a_splayed_meld_says_which_card_covers_which(recognizer):
    table = small_table(deck=MARKED_JOKER)
    table.hand(["5H 6H JOKER 8H"])
    seen = recognizer.observe(table.photo())
    cards = {card.name: card for card in seen.things}
    assert set(cards) == {"5H", "6H", "JOKER", "8H"}
    assert "8H" in {seen.things[n].name for n in cards["JOKER"].covered_by}
    assert "5H" not in {seen.things[n].name for n in cards["6H"].covered_by}
    assert cards["8H"].covered_by == ()


def test_backs_and_unknown_pictures_are_not_given_a_face(recognizer):
    table = row_of("3C")
    table.stage.card(card_back(Art(), Random(2)), Box(-2, 0, 1, 1.4, 0.2))
    table.stage.card(picture_card(Art(), Random(5)), Box(2, 0, 1, 1.4, -0.1))
    assert names(recognizer.observe(table.photo())) == {"3C": 1, "BACK": 1, "?": 1}


def test_dice_and_markers_are_named_and_cover_what_they_stand_on(recognizer):
    table, rng = row_of("2C", "AD"), Random(5)
    rolls = []
    for x in (-2, 0, 2):
        table.stage.piece(die := pieces.die(rng), x, -1.7)
        rolls.append(die.name)
    for colour, x, y in [("blue", -0.57, 0), ("red", 2, 1), ("yellow", -2, 1)]:
        table.stage.piece(pieces.marker(rng, colour), x, y)
    seen = recognizer.observe(table.photo())
    assert names(seen, "die") == Counter(rolls)
    assert names(seen, "marker") == {"blue": 1, "red": 1, "yellow": 1}
    (two,) = (card for card in seen.things if card.name == "2C")
    assert [seen.things[n].name for n in two.covered_by] == ["blue"]


@pytest.mark.parametrize(
    ("edge", "quarters"), [("bottom", 0), ("left", 1), ("top", 2), ("right", 3)]
)
def test_an_arm_is_traced_to_its_edge_and_hides_what_is_under_it(recognizer, edge, quarters):
    table = StillLife((1080, 1080))
    table.card("4S", -3, -3)
    sprite, hand = arms.arm(Random(quarters))
    reach = Box(0, 0, 1, 1, quarters * math.pi / 2)
    place = placed(sprite, *(reach.axes[1] * 3), arms.LENGTH, reach.angle)
    table.stage.arm(sprite, place, hand)
    seen = recognizer.observe(table.photo())
    assert [arm.edge for arm in seen.arms] == [edge]
    (hand,) = (label.box for label in table.stage.labels() if label.kind == "hand")
    wrist = tuple(hand.center + reach.axes[1] * hand.length / 2)
    assert cv2.pointPolygonTest(np.float32(seen.hidden[0]), wrist, False) > 0


def test_clutter_is_nothing(recognizer):
    table = StillLife()
    for n in range(12):
        sprite, length = tables.clutter(Art(), n)
        table.stage.decoy(
            sprite, placed(sprite, (n % 4 - 1.5) * 3.8, (n // 4 - 1) * 3, length, n), 0.03
        )
    assert recognizer.observe(table.photo()).things == ()


@pytest.mark.parametrize("size", [(32, 32), (4000, 40), (640, 480)])
def test_a_blank_picture_of_any_shape_is_empty(recognizer, size):
    assert recognizer.observe(paint.flat(*size, (0, 0, 0))) == Observation(0, size, None)


def test_a_mirrored_camera_is_noticed_and_read_the_right_way_round(recognizer):
    seen = recognizer.observe(cv2.flip(row_of("2S", "5H", "JD", "7C").photo(), 1))
    assert seen.mirrored
    assert [card.name for card in sorted(seen.things, key=lambda c: c.center)] == [
        "7C",
        "JD",
        "5H",
        "2S",
    ]


def test_cards_that_are_too_small_get_a_warning(recognizer):
    assert advice(recognizer.observe(row_of("2S", "5H", "JD").photo())) == []
    assert (
        "closer" in advice(recognizer.observe(row_of("2S", "5H", "JD", card_length=65).photo()))[0]
    )


def test_an_observation_survives_json(recognizer):
    seen = recognizer.observe(row_of("2S", "5H").photo(), time=4.5)
    assert len(seen.things) == 2
    assert Observation.from_dict(json.loads(json.dumps(seen.to_dict()))) == seen
    with pytest.raises(ValueError, match="newer"):
        Observation.from_dict(seen.to_dict() | {"version": 2})


def test_boxes_that_all_but_coincide_overlap_wholly():
    one = Box(507.62884521484375, 390.3028259277344, 105.89051055908203, 147.078094, 3.13968868)
    assert one.overlap(Box(one.x, one.y, one.width, 147.078063, one.angle)) > 0.99
