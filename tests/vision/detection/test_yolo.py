"""What needs PyTorch: the second runner, and the training recipe."""

from importlib.util import find_spec

import numpy as np
import pytest
from click.testing import CliRunner

from datasets.scenes.still_life import StillLife
from vision.detection.detector import Detector
from vision.recognizer import Recognizer

pytestmark = pytest.mark.skipif(
    not (find_spec("ultralytics") and find_spec("onnxslim")), reason="needs the train extra"
)


@pytest.fixture(scope="module")
def photo():
    table = StillLife((900, 500), 150)
    table.hand(["7H 8H 9H", "2C JOKER", "3S"])
    table.card("KD", 1, -1, 0.7)
    return table.photo()


def test_both_runners_give_the_same_detections(photo):
    onnx, ultralytics = (Detector(runner).detect(photo) for runner in ("onnx", "ultralytics"))
    assert len(onnx) == len(ultralytics) >= 14
    for ours, theirs in zip(onnx, ultralytics, strict=True):
        assert (ours.kind, ours.score) == (theirs.kind, pytest.approx(theirs.score, abs=0.002))
        assert ours.box.overlap(theirs.box) > 0.99


def test_both_runners_name_the_same_cards(photo, recognizer):
    for each in (recognizer, Recognizer("ultralytics")):
        names = sorted(card.name for card in each.observe(photo).things)
        assert names == ["2C", "3S", "7H", "8H", "9H", "JOKER", "KD"]


def test_one_command_trains_resumes_and_exports_every_network(tmp_path, photo):
    from models.__main__ import main

    command = [
        "train",
        "--plain",
        "--no-imagenet",
        "--runs",
        str(tmp_path / "runs"),
        "--weights",
        str(tmp_path),
    ]
    CliRunner().invoke(main, [*command, "--steps", "1"], catch_exceptions=False)
    before = (tmp_path / "index.onnx").read_bytes()
    done = CliRunner().invoke(main, [*command, "--steps", "2", "index"], catch_exceptions=False)
    assert "index 2/2" in done.stdout
    assert (tmp_path / "index.onnx").read_bytes() != before
    for runner in ("onnx", "ultralytics"):
        assert Recognizer(runner, weights=tmp_path).observe(photo).size == (900, 500)


def test_training_labels_follow_the_picture_when_it_is_turned():
    from datasets.scenes.compose import Scene
    from models.detector import _turned

    table = StillLife((256, 256), 100)
    table.card("AS", 0.8, -0.6, 0.3)
    shot = Scene(table.photo(), table.stage.labels()[:1], [], 100)
    for quarters in range(4):
        picture, [[_, x, y, *_]] = _turned(shot, quarters)
        rows, columns = np.nonzero(picture.min(2) > 200)
        assert (x * 256, y * 256) == pytest.approx((columns.mean(), rows.mean()), abs=3)
