"""Each thing that spoils a picture is named, and a good picture is left alone."""

import json
import os
import subprocess
import sys

import cv2
import numpy as np
import pytest

from companion.engine.errors import Refusal
from companion.games.rumble.rules.deck import DECK
from companion.pictures.advice import set_up_tips
from companion.store.camera_settings import read_source
from datasets.scenes.still_life import StillLife
from vision.capture.framing import Framing
from vision.capture.photos import save_photo
from vision.capture.quality import measure
from vision.capture.video import Frame
from vision.tracking.rests import Rests


def laid(names=("7H", "KS", "AD"), shift=0.0):
    table = StillLife((960, 540))
    for n, name in enumerate(names):
        table.card(name, 1.5 * n - 1.5 + shift, 0)
    return table.photo()


def tips(recognizer, picture):
    seen = recognizer.observe(picture)
    quality = measure(Frame(picture, 0), seen)
    return {tip.about: tip.text for tip in set_up_tips(seen, quality)}


@pytest.mark.parametrize(
    ("spoil", "about"),
    [
        (lambda picture: picture, []),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=1.3), []),  # white cards are no glare
        (lambda picture: picture // 5, ["dark"]),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3.5), ["blur"]),
        (lambda picture: cv2.resize(picture, None, fx=0.5, fy=0.5), ["far"]),
        (lambda picture: cv2.flip(picture, 1), ["mirrored"]),
    ],
)
def test_advice_names_what_is_wrong_and_nothing_else(recognizer, spoil, about):
    assert list(tips(recognizer, spoil(laid()))) == about


def test_glare_is_placed(recognizer):
    picture = cv2.circle(laid(), (860, 80), 75, (255, 255, 255), -1)
    assert tips(recognizer, picture) == {
        "glare": "There is glare at the top right: move or dim the lamp."
    }


def test_a_board_that_runs_out_of_the_picture_is_cut_off_there(recognizer):
    table = StillLife((1000, 620), 125)
    for n, name in enumerate(DECK[:32]):
        table.card(name, n % 8 * 1.15 - 4, n // 8 * 1.55 - 2.3)
    assert tips(recognizer, whole := table.photo()) == {}
    assert (
        "cut off at the left:" in tips(recognizer, np.ascontiguousarray(whole[:, 130:]))["cut-off"]
    )


def test_a_picture_is_flipped_then_turned_then_cut_to_the_table():
    picture = np.arange(8, dtype=np.uint8).reshape(2, 4, 1).repeat(3, 2)
    assert Framing(True, 1, (0, 0, 1, 0.5)).table(picture)[..., 0].tolist() == [[7, 3], [6, 2]]


def test_the_last_good_picture_is_the_one_before_the_spill():
    rests, tidy, spilt = Rests(), laid(), laid(shift=0.7)
    fiddled = cv2.circle(spilt.copy(), (60, 60), 25, (0, 0, 255), -1)
    for t, picture in ((10, laid(("7H",))), (200, tidy), (210, tidy), (300, spilt), (305, fiddled)):
        rests.see(t - 1, Frame(picture, t), at_rest=False)
        rests.see(t, Frame(picture, t), at_rest=True)
    assert rests.moments(310) == ([10, 200, 300, 305], 200)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (" 192.168.1.20:8080/video ", "http://192.168.1.20:8080/video"),
        ("RTSP://me:pw@phone.local/live", "rtsp://me:pw@phone.local/live"),
        ("2", "2"),
    ],
)
def test_a_streams_address_is_taken_as_people_type_it(typed, kept):
    assert read_source(typed) == kept


@pytest.mark.parametrize(
    "typed", ["/home/ann/diary.mp4", "file:///diary.mp4", "http://example.com/v", "http://[", ""]
)
def test_a_screen_cannot_choose_a_file_or_an_outside_address(typed):
    with pytest.raises(Refusal, match=r"address|home network"):
        read_source(typed)


def doctor(home, *options):
    command = [sys.executable, "-m", "companion", "doctor", *options]
    env = os.environ | {"RAILBIRD_HOME": str(home)}
    return subprocess.run(command, env=env, capture_output=True, text=True)


def test_the_doctor_gives_the_same_advice_in_a_shell(tmp_path, phone):
    save_photo(laid() // 5, tmp_path / "dark.png")
    assert "It is too dark" in doctor(tmp_path, "--source", tmp_path / "dark.png").stdout
    phone.show(laid())
    found = json.loads(doctor(tmp_path / "new", "--source", phone.url, "--json").stdout)
    assert (found["size"], found["cards"]) == ([960, 540], ["7H", "KS", "AD"])
    assert [tip["about"] for tip in found["advice"]] in ([], ["slow"])
    missing = doctor(tmp_path, "--source", "97")
    assert (missing.returncode, missing.stderr) == (1, "")
    assert "lost. There is no camera 97" in missing.stdout
