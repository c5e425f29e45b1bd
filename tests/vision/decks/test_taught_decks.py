"""Teaching a picture deck, and reading its piles."""

import json
import math
from collections import Counter
from random import Random

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from companion.cli import railbird
from companion.engine.errors import Refusal
from companion.pictures import teaching
from companion.store.decks import Decks
from datasets.scenes import paint
from datasets.scenes.art import Art
from datasets.scenes.faces import Face, cut_out
from datasets.scenes.picture_cards import card_back, picture_card
from datasets.scenes.still_life import StillLife
from vision.capture.photos import save_photo
from vision.decks import enrolment
from vision.decks.designs import MATCHING, Deck
from vision.decks.enrolment import subject
from vision.decks.piles import read_piles
from vision.decks.splays import Surroundings, peel
from vision.decks.templates import Template
from vision.detection.detector import Detection
from vision.geometry.boxes import Box, Cropper

FACES = {name: picture_card(Art(), Random(name)) for name in ("fox", "owl", "Zoë's cat", "elk")}
FACES["back"] = card_back(Art(), Random(0))
STRANGER = picture_card(Art(), Random("stranger"))


def run(*words):
    return CliRunner().invoke(railbird, list(map(str, words)), catch_exceptions=False)


def lay(table, faces, x, y, angle=0.0, step=0.22):
    """A pile, bottom card first."""
    for n, face in enumerate(faces):
        across, down = np.array([n * step, 0]) @ Box(0, 0, 1, 1, angle).axes
        table.stage.card(face, Box(x + across, y + down, 1, 1.4, angle + table.rng.gauss(0, 0.03)))


@pytest.fixture(scope="module")
def lessons(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    for n, (name, face) in enumerate(FACES.items()):
        table = StillLife((640, 480), 220)
        lay(table, [face], 0.2, 0, n * 0.7)
        save_photo(table.photo(), folder / f"{name}{'.png' if n else '.HEIC'}")
    (folder / "Thumbs.db").touch()
    (folder / "._fox.jpg").touch()
    return folder


@pytest.fixture(scope="module")
def deck(recognizer, lessons):
    return Deck(teaching.faces_in_folder(recognizer, lessons))


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RAILBIRD_HOME", str(tmp_path))
    return tmp_path


def test_a_lesson_is_cut_to_the_cards_own_edge(deck):
    printed = Deck({name: face.sprite[..., :3] for name, face in FACES.items()})
    for name in deck.faces:
        design = Template(printed.shrunk("back" if name == "BACK" else name, MATCHING.size))
        ways = (deck.shrunk(name, MATCHING.size)[::way, ::way].copy() for way in (1, -1))
        assert max(design.likeness(Template(learnt)) for learnt in ways) > 0.7, name


def test_a_deck_is_learnt_kept_and_used_and_a_stranger_is_unknown(home, lessons):
    assert "4 designs and the back" in run("deck", "learn", "../Our: deck", lessons).stdout
    assert run("deck", "list").stdout == "../Our: deck: 4 designs and the back\n"
    assert [path.parent.name for path in home.rglob("*.json") if path.name != "table.json"] == [
        "decks"
    ]
    table = StillLife((1280, 480))
    for n, face in enumerate([FACES["owl"], FACES["Zoë's cat"], FACES["back"], STRANGER]):
        lay(table, [face], n * 2 - 4, 0, n * 2.1)
    table.card("QS", 4, 0)
    save_photo(cv2.convertScaleAbs(table.photo(), alpha=0.6), home / "dusk.jpg")
    said = json.loads(run("read", home / "dusk.jpg", "--deck", "../our:  DECK", "--json").stdout)
    cards = sorted(said["cards"], key=lambda card: card["center"])
    assert [card["card"] for card in cards] == ["owl", "Zoë's cat", "BACK", "?", "?"]


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 6])
def test_a_splayed_pile_is_counted_by_sight(recognizer, deck, size):
    table = StillLife((720, 540))
    name = list(FACES)[size % 4]
    lay(table, [FACES[name]] * size, -0.3, -0.2, size * 0.4)
    cards = recognizer.observe(table.photo(), deck=deck).all("card")
    assert Counter(card.name for card in cards) == {name: size}
    assert [bool(card.covered_by) for card in cards] == [False] + [True] * (size - 1)


def test_a_squared_pile_shows_one_card_and_a_mixed_one_shows_both_designs(recognizer, deck):
    table = StillLife((960, 480))
    lay(table, [FACES["fox"]] * 3, -2, 0, step=0.01)
    lay(table, [FACES["owl"], FACES["elk"]], 1, 0, step=0.45)
    cards = sorted(
        recognizer.observe(table.photo(), deck=deck).things, key=lambda card: card.center
    )
    assert [(card.name, bool(card.covered_by)) for card in cards] == [
        ("fox", False),
        ("owl", True),
        ("elk", False),
    ]


@pytest.mark.parametrize("turn", [0, 0.17, math.pi - 0.17])
def test_a_wrong_card_under_a_pile_is_named_askew_and_either_way_up(recognizer, deck, turn):
    table = StillLife((720, 540))
    table.stage.card(FACES["owl"], Box(-0.4, 0, 1, 1.4, turn))
    table.stage.card(FACES["elk"], Box(0, 0, 1, 1.4, 0))
    assert [card.name for card in recognizer.observe(table.photo(), deck=deck).things] == [
        "elk",
        "owl",
    ]


def test_designs_that_look_too_alike_get_a_warning(deck):
    twin = deck.faces["fox"].copy()
    twin[20:40, 20:40] = 0
    assert teaching.warnings_about(deck.faces) == []
    (warning,) = teaching.warnings_about(deck.faces | {"vixen": paint.half_turn(twin)})
    assert warning.startswith("Fox and Vixen look too alike")


def test_art_too_plain_for_features_is_still_named(recognizer):
    def plain(hue, corners):
        sheet = paint.flat(200, 280, paint.WHITE)
        sheet[12:-12, 12:-12] = paint.hsv(hue, 0.8, 0.8)
        cv2.fillPoly(sheet, [np.array(corners)], paint.WHITE)
        return Face("?", cut_out(sheet, 10, 30))

    faces = {
        "up": plain(0, [(100, 50), (170, 230), (30, 230)]),
        "bar": plain(200, [(30, 110), (170, 110), (170, 170), (30, 170)]),
    }
    table = StillLife((720, 400))
    for n, face in enumerate(faces.values()):
        lay(table, [face], n * 2 - 1, 0, 0.3)
    seen = recognizer.observe(
        table.photo(), deck=Deck({n: face.sprite[..., :3] for n, face in faces.items()})
    )
    assert [card.name for card in sorted(seen.things, key=lambda card: card.center)] == [
        "up",
        "bar",
    ]


def test_a_bad_folder_gets_a_sentence_and_the_deck_before_it_is_kept(home, lessons, tmp_path):
    run("deck", "learn", "ours", lessons)
    folder = tmp_path / "photos"
    assert "no folder" in run("deck", "learn", "ours", folder).stderr
    folder.mkdir()
    assert "no photos" in run("deck", "learn", "ours", folder).stderr
    save_photo(paint.flat(640, 480, (90, 120, 60)), folder / "fox.jpg")
    assert "No card was found in" in run("deck", "learn", "ours", folder).stderr
    save_photo(paint.flat(640, 480, (90, 120, 60)), folder / "FOX.png")
    assert "Two designs are called" in run("deck", "learn", "ours", folder).stderr
    assert len(Decks(home).named("ours").designs) == 4
    assert 'choose "ours"' in run("read", folder / "fox.jpg", "--deck", "theirs").stderr


def test_a_damaged_or_newer_deck_is_refused_and_left_alone(home):
    Decks(home).save("ours", {"fox": b"jpeg"})
    (path,) = home.glob("decks/*")
    for text, cause in [('{"format": 2}', "newer Railbird"), ("{", "damaged")]:
        path.write_text(text)
        with pytest.raises(Refusal, match=cause):
            Decks(home).named("ours")
        assert (Decks(home).all(), path.read_text()) == ([], text)


def test_a_patterned_cloth_is_not_counted_as_more_cards(deck):
    table = StillLife((800, 600))
    pattern = paint.resized(FACES["fox"].sprite[20:-20, 20:-20, :3].copy(), 40, 30)
    table.stage.picture[:] = cv2.resize(pattern, (800, 600), interpolation=cv2.INTER_NEAREST)
    bare = Cropper(table.photo())
    lay(table, [FACES["fox"]] * 3, -0.44, 0)
    cropper = Cropper(table.photo())
    top = deck.match(cropper, Box(400, 300, 170 / 1.4, 170, 0))
    pile = peel(deck, cropper, top, Surroundings(bare=bare))
    assert [next(iter(layer.names)) for layer in pile] == ["fox"] * 3


def test_picture_cards_never_make_a_picture_a_mirror_image(recognizer, monkeypatch):
    monkeypatch.setattr("vision.recognizer.looks_mirrored", lambda *_: True)
    table = StillLife((800, 450))
    lay(table, [FACES["fox"], FACES["owl"]], -1, 0, step=1.5)
    assert not recognizer.observe(table.photo()).mirrored


def test_a_lesson_that_caught_only_part_of_its_card_is_warned_of(deck):
    assert teaching.warnings_about(deck.faces) == []
    (warning,) = teaching.warnings_about(deck.faces | {"owl": deck.faces["owl"][:250]})
    assert warning.startswith("Owl is not the shape of the others")


def test_a_lesson_is_the_card_and_not_the_picture_in_its_frame():
    inner = Detection("card", Box(368, 304, 77, 96, 0), 0.93)
    outer = Detection("card", Box(341, 293, 121, 172, 0), 0.78)
    assert subject([inner], [inner, outer]) == outer.box
    assert subject([outer], [inner, outer]) == outer.box
    faint = [Detection("back", Box(x, 158, 110, 170, 0), 0.2) for x in (161, 170)]
    assert (subject([], faint), subject([], faint[:1])) == (faint[0].box, None)


def test_a_lesson_is_the_card_and_not_the_check_of_the_cloth_under_it():
    check = Detection("card", Box(400, 300, 480, 484, 0), 0.9)
    card = Detection("card", Box(450, 270, 121, 170, 0.3), 0.95)
    assert subject([check], [check, card]) == card.box


def test_a_find_that_hangs_off_the_end_of_a_splay_is_not_one_more_card(deck):
    table = StillLife((800, 600))
    lay(table, [FACES["owl"]] * 3, -0.44, 0)
    top, tail = (Detection("card", Box(x, 300, 121, 170, 0), 0.9) for x in (400, 260))
    (pile,) = read_piles(deck, Cropper(table.photo()), [top, tail], Surroundings(), 170)
    assert len(pile) == 3


def test_a_card_with_most_of_it_off_the_picture_is_not_named(deck):
    table = StillLife((800, 600))
    lay(table, [FACES["owl"]], 0, 0)
    picture, box = table.photo(), Box(400, 300, 121, 170, 0)
    assert deck.match(Cropper(picture[:335]), box).name == "owl"
    assert deck.match(Cropper(picture[:275]), box) is None


def test_a_splay_that_is_found_as_one_wide_card_is_read_from_its_end(deck):
    table = StillLife((800, 600))
    lay(table, [FACES["owl"]] * 5, -0.44, 0)
    wide = Detection("card", Box(400, 300, 170, 228, np.pi / 2), 0.9)
    (pile,) = read_piles(deck, Cropper(table.photo()), [wide], Surroundings(), 170)
    assert [next(iter(layer.names)) for layer in pile] == ["owl"] * 5


def test_a_lesson_that_runs_off_the_photo_keeps_its_shape():
    table = StillLife((400, 480), 440)
    table.card("JD", 0, 0.08)
    (card,) = (label.box for label in table.stage.labels() if label.kind == "card")
    height, width = enrolment.cut_out(table.photo(), card).shape[:2]
    assert height / width == pytest.approx(table.deck.aspect, rel=0.03)
