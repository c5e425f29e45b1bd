"""The scale, a marker that the detector misses, and cards that are laid under a shaky camera."""

from random import Random

import numpy as np
import pytest

from datasets.scenes import pieces
from datasets.scenes.still_life import StillLife
from vision.capture.video import Frame
from vision.geometry.boxes import Box
from vision.tracking.board_tracks import BoardTracks
from vision.tracking.scale import agreeing
from vision.tracking.tracker import Tracker


def followed(recognizer, pictures):
    frames = (Frame(picture, n / 5) for n, picture in enumerate(pictures))
    return list(Tracker(recognizer, BoardTracks(recognizer)).follow(frames))


def row(length, marker_at=None):
    table = StillLife((1280, 720), length)
    for n, card in enumerate(["2C", "9H", "KS"]):
        table.card(card, n * 1.2 - 1.2, 0)
    if marker_at:
        table.stage.piece(pieces.marker(Random(4), "purple"), *marker_at)
    return table


def test_the_lengths_that_agree_win_and_a_tie_goes_to_the_shorter():
    assert agreeing([400, 150, 155, 146, 90]) == [150, 155, 146]
    assert agreeing([200, 150]) == [150]


def test_a_card_in_the_air_gives_way_to_those_on_the_table(recognizer):
    held = StillLife((1280, 720), 150)
    held.stage.card(held.deck.face("5D"), Box(3, 0, 1.5, 2.1, 0.2))
    seen = followed(recognizer, [held.photo()] * 2 + [row(150).photo()] * 25)
    assert seen[0].card_length > 200 and seen[-1].card_length == pytest.approx(150, rel=0.05)


def test_the_scale_follows_a_camera_that_is_raised(recognizer):
    seen = followed(recognizer, [row(190).photo()] * 15 + [row(130).photo()] * 25)
    assert seen[14].card_length == pytest.approx(190, rel=0.05)
    assert seen[-1].card_length == pytest.approx(130, rel=0.05)
    assert sorted(card.name for card in seen[-1].things) == ["2C", "9H", "KS"]


def test_a_known_marker_is_found_by_its_looks_where_the_detector_misses_it(recognizer, monkeypatch):
    tracker = Tracker(recognizer, BoardTracks(recognizer))
    for n in range(5):
        tracker.see(Frame(row(150, (-3, 1.5)).photo(), n / 5))
    detect = recognizer.detector.detect
    monkeypatch.setattr(
        recognizer.detector, "detect", lambda p: [f for f in detect(p) if f.kind != "marker"]
    )
    for n in range(5, 15):
        seen = tracker.see(Frame(row(150, (3, -1.5)).photo(), n / 5))
    (marker,) = seen.all("marker")
    assert marker.name == "purple" and marker.center == pytest.approx((961, 199), abs=10)


def test_a_card_laid_at_the_edge_under_a_near_shaky_camera_is_named_at_once(recognizer):
    table, rng = StillLife((720, 784), 230), Random(0)
    table.card("AS", 0, -1)
    before = table.photo()
    table.card("3C", 0.5, 1.68)
    pictures = [before] * 8 + [table.photo()] * 12
    seen = followed(recognizer, [np.roll(p, rng.randint(-2, 2), 1) for p in pictures])
    assert all(sorted(card.name for card in each.things) == ["3C", "AS"] for each in seen[10:])
