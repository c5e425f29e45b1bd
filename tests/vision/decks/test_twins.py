"""Designs that share a frame: each is told from its twins, taught or not."""

import cv2
import numpy as np
import pytest
from twins import CONDITIONS, counted, enrolled, framed, numbered, photo

from datasets.scenes.faces import Face, cut_out
from datasets.scenes.still_life import StillLife
from vision.decks.designs import Deck
from vision.decks.piles import as_things, read_piles
from vision.decks.splays import Surroundings
from vision.detection.detector import Detection
from vision.geometry.boxes import Box, Cropper

TAUGHT = ["red 3", "red 8", "yellow 8", "green 6"]
UNTAUGHT = ["red 6", "yellow 3", "green 8", "blue 3"]


@pytest.fixture(scope="module", params=[numbered, framed, counted])
def style(request):
    return request.param


def deck_of(style, names=TAUGHT):
    return Deck({name: enrolled(style(*name.split()), name) for name in names})


@pytest.fixture(scope="module")
def deck(style):
    return deck_of(style)


def things_in(deck, picture, box):
    found = [Detection("card", box, 0.95)]
    return as_things(read_piles(deck, Cropper(picture), found, Surroundings()))


def read(deck, style, name, condition):
    return things_in(deck, *photo(style(*name.split()), name, condition))[0]


@pytest.mark.parametrize(
    "condition", [each for each in CONDITIONS if each not in ("finger", "die")]
)
def test_taught_twins_are_told_apart(deck, style, condition):
    assert [read(deck, style, name, condition).name for name in TAUGHT] == TAUGHT


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_twin_that_was_never_taught_is_unknown(deck, style, condition):
    assert [read(deck, style, name, condition).name for name in UNTAUGHT] == ["?"] * 4


def test_a_card_in_plain_sight_is_named_surely(deck, style):
    assert min(read(deck, style, name, "lamp").confidence for name in TAUGHT) > 0.95


def test_a_twin_is_unknown_though_no_two_taught_designs_are_alike(style):
    deck = deck_of(style, ["red 8"])
    names = [read(deck, style, name, "lamp").name for name in ("red 8", "red 6", "green 8")]
    assert names == ["red 8", "?", "?"]


@pytest.mark.parametrize(("cover", "least"), [("finger", 3), ("die", 2)])
def test_a_covered_card_is_mostly_named_and_never_as_its_twin(deck, style, cover, least):
    names = [read(deck, style, name, cover).name for name in TAUGHT]
    assert all(said in (name, "?") for said, name in zip(names, TAUGHT, strict=True))
    assert len(set(names) - {"?"}) >= least


def test_a_card_with_a_neighbours_corner_on_it_is_named_but_not_surely():
    deck, face = deck_of(numbered, ["red 8"]), numbered("red", "8")
    face[270:, :90] = framed("blue", "3")[:66, -90:]
    card = things_in(deck, *photo(face, 0))[0]
    assert card.name == "red 8"
    assert card.confidence < 0.9


def splay(style, names, step):
    """The things read in a splay of `names`, top card first."""
    table = StillLife((640, 400))
    for depth, name in reversed(list(enumerate(names))):
        sheet = cv2.resize(style(*name.split()), (200, 280), interpolation=cv2.INTER_AREA)
        place = Box(-depth * step, 0, 1, 1.4, depth % 2 * (np.pi + 0.03))
        table.stage.card(Face("?", cut_out(sheet, 10, 30)), place)
    return things_in(deck_of(style), table.photo(), Box(320, 200, 121, 170, 0))


@pytest.mark.parametrize(
    "names",
    [
        ["red 8", "red 8", "red 8"],
        ["red 8", "red 3", "red 8"],
        ["red 8", "yellow 8"],
        ["red 8", "red 7"],
        ["red 6", "red 8"],
        ["green 8", "green 8"],
    ],
)
def test_a_covered_twin_is_named_by_its_corner(names):
    cards = splay(numbered, names, 0.35)
    assert [card.name for card in cards] == [name if name in TAUGHT else "?" for name in names]


def test_a_strip_that_hides_what_tells_twins_apart_is_never_sure():
    _, covered = splay(framed, ["red 8", "red 6"], 0.22)
    assert covered.confidence < 0.9
