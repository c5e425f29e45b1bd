"""`format-1` is a data folder as format 1 wrote it. It must open whole in every release."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from phone import frames_of, stamp_of

from companion.games.registry import read_record
from companion.games.rumble.boards import Boards
from companion.live.keeper import Scorekeeper
from companion.live.taps import Tap
from companion.pictures.teaching import recognising
from companion.replay.replays import Replays
from companion.store.camera_settings import load_settings
from companion.store.placing import load_placing


@pytest.fixture
def home(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "home")


def test_its_games_open_and_can_be_played_on(home):
    with closing(Scorekeeper(home)) as keeper:
        assert keeper.notice is None
        assert [[p["score"] for p in game["players"]] for game in keeper.history()] == [
            ["3", "9"],
            ["0", "4"],
        ]
        assert keeper.past_game(1)["table"]["board"]["name"] == "Kitchen"
        state = keeper.state()
        assert [(e["kind"], e["foul"], e["verdict"]) for e in state["events"]] == [
            *(("deal", None, None), ("set", None, None), ("steal", "wrong-card", "stands")),
            *(("gap", None, None), ("ruling", None, None), ("totals", None, None)),
        ]
        assert state["events"][1]["text"] == "Zoë lays 3 Happy Robot."
        more = keeper.tap(Tap("new", 2, state["seen"], {"play": {"kind": "deal"}}))
        assert len(more["rounds"]) == 2


def test_its_footage_replays_with_what_the_referee_saw(home):
    with closing(Scorekeeper(home)) as keeper:
        replay = Replays(keeper).describe(2, event=3, at=None)
        frames = frames_of(Replays(keeper).video_of(2, 3))
    assert [stamp_of(picture) for _, picture in frames] == pytest.approx(replay["frames"])
    assert (replay["frames"][0], replay["began"], replay["place"]) == (8, 9, (0.5, 0.2))
    assert replay["sightings"][0]["marks"][0]["count"] == 2


def test_its_deck_board_record_and_settings_open(home):
    placing, settings = load_placing(home), load_settings(home)
    deck = recognising(placing.taught(home))
    assert list(deck.faces) == ["happy-robot", "pig-in-the-attic", "BACK"]
    assert (placing.seats, placing.corners[2]) == (("bottom", "top"), (0.9, 0.9))
    assert (Boards(home).named("Kitchen").rows, Boards(home).problems) == (7, [])
    assert (settings.name, settings.cap_mb) == ("On the arm", 2000)
    assert settings.framings["On the arm"] == {"flip": True, "turn": 2, "area": (0.1, 0, 0.9, 1)}
    game, _ = read_record((home / "record.txt").read_text("utf-8"), home)
    assert game.match.scores() == [3, 9]
