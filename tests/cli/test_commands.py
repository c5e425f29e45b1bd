"""`railbird read` and `railbird matchup`, on photos as people really save them."""

import json

import cv2
import numpy as np
import pytest
from click.testing import CliRunner
from PIL import ExifTags, Image

from companion.cli import railbird
from companion.engine.errors import Refusal
from companion.pictures.loading import seeing
from datasets.scenes.still_life import StillLife
from vision.capture.photos import open_photo

KNOCKER, RIVAL = ["7H 8H 9H", "2C 2D JOKER", "3S"], ["KS QS JS", "4D 4C", "9C", "AD"]


def run(*words):
    return CliRunner().invoke(railbird, list(map(str, words)), catch_exceptions=False)


def refusal(*words):
    done = run(*words)
    assert (done.exit_code, done.stdout) == (1, "")
    assert len(done.stderr.splitlines()) == 1
    return done.stderr


def hand_photo(melds):
    table = StillLife((1200, 400), 200)
    table.hand(melds)
    return Image.fromarray(cv2.cvtColor(table.photo(), cv2.COLOR_BGR2RGB))


@pytest.fixture
def knocker(tmp_path):
    hand_photo(KNOCKER).save(tmp_path / "knocker.jpg")
    return tmp_path / "knocker.jpg"


def on_its_side(photo, path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    photo.rotate(90, expand=True).save(path, exif=exif.tobytes())


def huge(photo, path):
    sheet = Image.new("RGB", (8000, 6000), photo.getpixel((0, 0)))
    sheet.paste(photo.resize((8000, 2667)))
    sheet.save(path)


SAVED = {
    "turned.jpg": on_its_side,
    "IMG_0001.HEIC": lambda photo, path: photo.save(path),
    "turned.heic": on_its_side,
    "clear.png": lambda photo, path: photo.convert("RGBA").save(path),
    "grey.jpg": lambda photo, path: photo.convert("L").save(path),
    "deep.png": lambda photo, path: Image.fromarray(
        np.asarray(photo.convert("L"), np.uint16) * 257
    ).save(path),
    "print.jpg": lambda photo, path: photo.convert("CMYK").save(path),
    "Zoë の 手札.webp": lambda photo, path: photo.save(path),
    "no ending": lambda photo, path: photo.save(path, "PNG"),
    "48 megapixels.jpg": huge,
}


@pytest.mark.parametrize("name", SAVED)
def test_a_photo_is_read_however_it_was_saved(tmp_path, name):
    SAVED[name](hand_photo(KNOCKER), tmp_path / name)
    cards = json.loads(run("read", tmp_path / name, "--json").stdout)["cards"]
    assert [card["card"] for card in sorted(cards, key=lambda c: c["center"])] == " ".join(
        KNOCKER
    ).split()
    assert all(0.6 <= card["confidence"] <= 1 for card in cards)


def test_read_speaks_plainly_and_draws(knocker, tmp_path):
    for _ in range(2):  # its own drawing may be replaced
        said = run("read", knocker, "--draw", tmp_path / "out.png").stdout
    assert "7 cards: 7H 8H 9H 2C 2D JOKER 3S" in said
    changed = cv2.absdiff(open_photo(tmp_path / "out.png"), open_photo(knocker)).max(2) > 60
    assert 0.01 < changed.mean() < 0.3


def test_draw_never_overwrites_a_photo(knocker, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = knocker.read_bytes()
    hand_photo(RIVAL).save("rival.jpg")
    assert run("read", "--draw", knocker, "rival.jpg").exit_code == 0
    assert knocker.read_bytes() == before
    assert {path.name for path in tmp_path.glob("*-read.jpg")} == {
        "knocker-read.jpg",
        "rival-read.jpg",
    }


def test_a_file_that_is_no_picture_gets_a_sentence(knocker, tmp_path):
    (tmp_path / "notes.jpg").write_text("not a picture")
    (tmp_path / "empty.png").touch()
    (tmp_path / "half.jpg").write_bytes(knocker.read_bytes()[:3000])
    Image.new("1", (12_000, 11_000)).save(tmp_path / "vast.png")
    Image.new("L", (3, 3)).save(tmp_path / "speck.png")
    causes = {"notes.jpg": "not a picture", "empty.png": "not a picture", "half.jpg": "cut short"}
    causes |= {
        "vast.png": "120 megapixels",
        "speck.png": "too small",
        "gone.jpg": "no file",
        "": "folder",
    }
    for name, cause in causes.items():
        assert cause in refusal("read", tmp_path / name, "--json")
        assert cause in refusal("matchup", tmp_path / name, "AS")


def test_one_bad_photo_does_not_lose_the_others(knocker, tmp_path):
    done = run("read", tmp_path / "gone.jpg", knocker, "--json")
    first, second = map(json.loads, done.stdout.splitlines())
    assert (done.exit_code, "no file" in first["error"], len(second["cards"])) == (1, True, 7)


def test_photographed_and_typed_hands_score_alike(knocker, tmp_path):
    hand_photo(RIVAL).save(tmp_path / "rival.png")
    for hands in [
        (knocker, tmp_path / "rival.png"),
        (" 7h,8h , 9♥ 2c 2d wild 3s", " ".join(RIVAL)),
    ]:
        said = json.loads(run("matchup", *hands, "--json").stdout)
        assert (said["outcome"], said["deadwood"], said["scores"]) == ("knock", [3, 18], [15, 0])
    assert "18 - 3 = 15" in run("matchup", knocker, " ".join(RIVAL)).stdout


def test_each_hand_can_have_its_own_size_and_a_refused_knock_still_has_numbers():
    said = json.loads(
        run("matchup", "--size", "7,10", " ".join(KNOCKER), " ".join(RIVAL), "--json").stdout
    )
    assert (said["outcome"], said["deadwood"], said["scores"]) == ("refused", [3, 18], [0, 0])


def test_house_rules_are_options():
    hands = "QH KH AH 2C 2D 2S 5S", " ".join(RIVAL)
    assert json.loads(run("matchup", *hands, "--json").stdout)["outcome"] == "refused"
    assert json.loads(run("matchup", *hands, "--ace-high", "--json").stdout)["scores"] == [13, 0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["7H 11H", "AS"], '"11H" is not a card'),
        (["7H 7h", "AS"], "7H twice"),
        (["7H", "7H"], "both have 7H"),
        (["wild wild", "joker"], "3 wild cards"),
        (["7H"], "at least two hands"),
        (["7H " * 2000, "AS"], "too long"),
        (["--size", "8", "7H", "AS"], "7 or 10"),
        (["--size", "seven", "7H", "AS"], "--size"),
        (["--size", "7,7,7", "7H", "AS"], "one hand size for each"),
    ],
)
def test_bad_hands_get_a_sentence_and_no_score(words, cause):
    assert cause in refusal("matchup", *words, "--json")


def test_an_unreadable_card_in_a_photo_gives_no_score(tmp_path):
    table = StillLife((1200, 400), 200)
    for n, card in enumerate(["7H", "8H", "9H", "4C"]):
        table.card(card, n * 1.3 - 2, 0)
    photo = table.photo()
    for label in table.stage.labels():
        if label.kind == "index" and label.name == "8H":
            cv2.fillPoly(photo, [label.corners.astype(np.int32)], (235, 235, 235))
            cv2.polylines(photo, [label.corners.astype(np.int32)], True, (235, 235, 235), 5)
    cv2.imwrite(str(tmp_path / "worn.png"), photo)
    assert "1 card in" in refusal("matchup", tmp_path / "worn.png", " ".join(RIVAL))


def test_a_wrong_model_is_named(knocker, tmp_path):
    (tmp_path / "mine.pt").touch()
    assert "--runner ultralytics" in refusal("read", knocker, "--model", tmp_path / "mine.pt")
    assert "ONNX" in refusal("read", knocker, "--model", knocker)
    assert "no model file" in refusal("read", knocker, "--model", tmp_path / "gone.onnx")


def test_a_missing_libgl_says_what_to_install():
    with pytest.raises(Refusal, match="apt install libgl1"), seeing():
        raise ImportError("libGL.so.1: cannot open shared object file: No such file or directory")
