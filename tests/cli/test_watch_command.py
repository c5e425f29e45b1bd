"""`railbird watch`, on the bundled films and on options that make no sense."""

import json

import pytest
from click.testing import CliRunner

from companion.cli import railbird
from companion.cli.game_options import GameOptions
from companion.games.registry import GAMES
from companion.games.rumble.rules.plays import Knock

RUCKUS = GAMES["ruckus"].folder / "demo"
RUMBLE = ["--game", "rumble", "--markers", "red,blue"]


def run(*words):
    return CliRunner().invoke(railbird, list(map(str, words)), catch_exceptions=False)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("RAILBIRD_HOME", str(tmp_path))
    return tmp_path


def test_a_recording_gives_its_plays_and_scores_and_leaves_no_history(home):
    truth = json.loads((RUCKUS / "truth.json").read_text())
    run("deck", "learn", "demo", RUCKUS / "deck")
    options = [
        "--seats",
        ",".join(truth["seats"]),
        "--out-on-play" if truth["out_on_play"] else "--no-out-on-play",
    ]
    options += ["--game", "ruckus", "--json"]
    saved = home / "seen.jsonl"
    printed = run("watch", RUCKUS / "film.mp4", *options, "--observations", saved).stdout
    assert run("watch", saved, *options).stdout == printed
    said = json.loads(printed)

    def plays(events):
        keys = ("kind", "player", "from", "design", "size", "foul")
        return sorted(
            str([event.get(key) for key in keys]) for event in events if event["kind"] != "deal"
        )

    assert plays(said["events"]) == plays(truth["events"])
    assert (said["scores"], said["sure"], said["questions"]) == (truth["scores"], True, [])
    assert not (home / "games.sqlite3").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([], "--game ruckus or --game rumble"),
        (["--game", "ruckus", "--seats", "top,left"], "No deck has been taught"),
        (["--game", "ruckus", "--markers", "red"], "--markers is not an option of ruckus"),
        (["--game", "rumble"], "--markers red,blue"),
        (["--game", "rumble", "--markers", "red,mauve"], '"mauve"'),
        (["--game", "rumble", "--markers", "red,red"], "both be red"),
        ([*RUMBLE, "--first", "green"], "--first must be red or blue"),
        ([*RUMBLE, "--knock", "9:red"], "needs --variation knocking"),
        ([*RUMBLE, "--variation", "knocking", "--knock", "red"], "seconds and a marker"),
        ([*RUMBLE, "--variation", "solitaire"], "one marker"),
        ([*RUMBLE, "--size", "7,7,7"], "one for each marker"),
        ([*RUMBLE, "--board", "Round"], "Classic or Corners"),
        ([*RUMBLE, "--players", "Ann"], "one name for each marker"),
        ([*RUMBLE, "--players", "Ann,ann"], "Two players are called"),
        (RUMBLE, "neither a picture nor a video"),
    ],
)
def test_what_cannot_be_watched_gets_a_sentence(home, words, cause):
    (home / "notes.mp4").write_text("no film")
    done = run("watch", home / "notes.mp4", *words)
    assert (done.exit_code, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr


def test_options_are_forgiven_their_case_and_spacing(home):
    options = GameOptions(
        "rumble",
        {
            "markers": " Blue, RED ",
            "first": "red",
            "variation": "knocking",
            "size": "10, 7",
            "beginners": "Red",
            "knock": "93,5s: blue",
            "players": "Zoë, Mary Jo ",
        },
    )
    table = options.table(home)
    assert [(p.marker, p.size, p.beginner) for p in table.setup.players] == [
        ("blue", 10, False),
        ("red", 7, True),
    ]
    assert list(table.setup.names) == ["Zoë", "Mary Jo"]
    assert (table.setup.left_of(table.setup.dealer), table.taps) == (1, ((93.5, Knock(0)),))
