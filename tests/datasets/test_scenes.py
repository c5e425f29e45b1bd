"""The scene generator, without the art packages."""

import json
from collections import Counter
from random import Random

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from datasets.__main__ import main
from datasets.scenes import arms, pieces, real_hands
from datasets.scenes.art import Art, chosen_art
from datasets.scenes.compose import scene
from datasets.scenes.faces import PIPS, StandardDeck
from datasets.scenes.still_life import StillLife
from vision.labels import KINDS


def test_a_seed_gives_the_same_scene_whatever_was_drawn_before():
    first, art = scene(Art(), 7), Art()
    for seed in Random(0).sample(range(96), 20):
        scene(art, seed)
    assert np.array_equal(scene(art, 7).picture, first.picture)
    assert not np.array_equal(scene(art, 8).picture, first.picture)


def test_scenes_hold_every_class():
    art = Art()
    kinds = Counter(label.kind for seed in range(60) for label in scene(art, seed).labels)
    assert set(kinds) == set(KINDS)


@pytest.mark.parametrize("rank", PIPS)
def test_a_number_card_has_as_many_pips_as_its_rank(rank):
    deck = StandardDeck(Art(), 0)
    deck.pip_width = deck.pip_height = 16
    face = deck.face(rank + "D")
    ink = (face.sprite[..., 1] < 140).astype(np.uint8)
    for index in face.indices:
        corners = (index.corners * ink.shape[::-1]).round().astype(np.int32)
        cv2.rectangle(ink, corners.min(0) - 2, corners.max(0) + 2, 0, -1)
    assert cv2.connectedComponents(ink)[0] - 1 == int(rank)


def test_only_what_shows_is_labelled():
    table = StillLife((400, 400))
    table.card("AS", 0, 0)
    table.card("2S", 0, 0)
    table.card("3S", 0.4, 0)
    labels = table.stage.labels()
    assert {label.name for label in labels} == {"2S", "3S"}
    assert [round(label.visible, 1) for label in labels if label.kind == "card"] == [0.4, 1]


def test_scenes_are_written_in_ultralytics_format(tmp_path):
    assert CliRunner().invoke(main, [str(tmp_path), "--count", "5", "--plain"]).exit_code == 0
    assert json.loads((tmp_path / "data.yaml").read_text())["names"] == list(KINDS)
    assert [len(list(tmp_path.glob(f"images/{split}/*.png"))) for split in ("train", "val")] == [
        5,
        1,
    ]
    for seed in range(5):
        rows = [
            line.split()
            for line in (tmp_path / f"labels/train/{seed}.txt").read_text().splitlines()
        ]
        assert [KINDS[int(row[0])] for row in rows] == [
            label.kind for label in scene(Art(), seed).labels
        ]
        assert all(len(row) == 9 and 0 <= float(value) <= 1 for row in rows for value in row[1:])


def test_a_traced_piece_darkens_the_table_beside_it_and_no_further():
    for seed in range(10):
        shadow = pieces.marker(Random(seed), "red").look.shadow
        assert shadow.min() < 200 and np.median(shadow) > 245


def test_photographed_hands_get_a_forearm_and_a_new_skin(tmp_path):
    photo = np.zeros((200, 300, 4), np.uint8)
    cv2.ellipse(photo, (200, 100), (150, 55), 0, 0, 360, (140, 170, 220, 255), -1)
    cv2.imwrite(str(tmp_path / "hand.png"), photo)
    (tmp_path / "credits.txt").write_text("not a picture")
    art = chosen_art(True, tmp_path)
    (hand,) = art.hands
    sprite = real_hands.with_forearm(hand, (arms.WIDTH, arms.HEIGHT), arms.WRIST, arms.WIDTH / 2)
    assert np.count_nonzero(sprite[arms.WRIST :, :, 3], axis=1).min() > 40
    drawn = (arms.any_arm(Random(seed), art)[0] for seed in range(30))
    reds = [sprite[arms.WRIST - 30, arms.WIDTH // 2, 2] for sprite in drawn]
    assert min(reds) < 100 and max(reds) > 200


def test_a_folder_with_no_hands_gets_a_sentence(tmp_path):
    done = CliRunner().invoke(main, [str(tmp_path / "out"), "--plain", "--hands", str(tmp_path)])
    assert done.exit_code == 1 and "holds no cut-out hands" in done.stderr
