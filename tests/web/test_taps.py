"""Taps, the state that they make, and the pages that look back on it."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from companion.engine.codec import kinds_of
from companion.engine.entries import Entry, Source
from companion.games.registry import GAMES
from companion.games.ruckus.rules.plays import Deal
from companion.web.api import MOST_SCREENS

DEAL = {"play": {"kind": "deal"}}
SEVEN = "2H 3H 4H JH JD JS JC"


def test_the_state_has_the_promised_shape(screen):
    assert (screen.state()["players"], screen.state()["events"]) == ([], [])
    screen.start("ruckus")
    screen.play("deal")
    screen.play("set", player=0, design="eye-box", count=1)
    screen.play("totals", player=1, piles=[3, 4], left=[1, 0])
    state = screen.state()
    assert [(p["name"], p["score"]) for p in state["players"]] == [("Ann", 2), ("Bo", 9)]
    events = [(e["id"], e["kind"], e["foul"], e["replay"]) for e in state["events"]]
    assert events == [
        (1, "deal", None, None),
        (2, "set", "short-set", None),
        (3, "totals", None, None),
    ]


def test_a_tap_repeated_counts_once(screen):
    start = screen.basis() | {"setup": {"game": "ruckus", "players": ["Ann", "Bo"]}}
    assert [screen.post("/api/games", json=start).json["game"] for _ in range(2)] == [1, 1]
    deal = screen.basis() | DEAL
    assert [screen.post("/api/taps", json=deal).json["seen"] for _ in range(2)] == [1, 1]


@pytest.mark.parametrize("tap", [DEAL, {"action": "undo"}, {"action": "remove", "event": 1}])
def test_a_tap_on_a_stale_screen_does_not_count(screen, tap):
    screen.start("ruckus")
    screen.play("deal")
    stale = screen.basis()
    screen.play("deal")
    assert screen.post("/api/taps", json=stale | tap).status_code == 409
    assert screen.state()["seen"] == 2


def test_a_tap_meant_for_the_last_game_does_not_land_in_the_next(screen):
    screen.start("ruckus")
    stale = screen.basis()
    screen.send("/api/games")
    assert screen.post("/api/taps", json=stale | DEAL).status_code == 409
    assert screen.post("/api/games", json=stale).status_code == 409


def test_a_ruling_is_not_made_stale_by_the_camera_seeing_other_plays(screen, keeper):
    screen.start("ruckus")
    screen.play("deal")
    screen.play("set", player=0, design="eye-box", count=1)
    ruling = screen.basis() | {"play": {"kind": "ruling", "on": 2, "verdict": "put-back"}}
    keeper.enter(lambda game, now: [Entry(game.next_id, now, Deal(), Source.CAMERA)])
    assert screen.post("/api/taps", json=ruling).json["table"]["piles"] == []


def round_of(piles):
    return {"kind": "totals", "player": 0, "piles": [piles, 0], "left": [0, 1]}


def test_correct_insert_remove_and_undo(screen):
    screen.start("ruckus")
    taps = [
        {"play": round_of(1)},
        {"action": "correct", "event": 1, "play": round_of(2)},
        {"action": "insert", "event": 1, "play": round_of(3)},
        {"action": "remove", "event": 1},
        {"action": "undo"},
    ]
    rounds = [[each["scores"][0] for each in screen.send(**tap).json["rounds"]] for tap in taps]
    assert rounds == [[6], [7], [8, 7], [8], [8, 7]]


def test_same_as_last_time_and_carrying_on_with_an_earlier_game(screen):
    assert "No game has been started" in screen.send("/api/games").json["error"]
    first = screen.start("rumble", board="corners", knocking=True, ace_high=True).json
    screen.play("deal")
    again = screen.send("/api/games").json
    assert (again["game"], again["setup"], again["events"]) == (2, first["setup"], [])
    assert screen.send("/api/games/1/resume").json["table"]["turn"] == 0


@pytest.mark.parametrize(
    ("setup", "sentence"),
    [
        ({"players": ["Ann", " ann "]}, "Two players are called ann"),
        ({"players": ["Ann", " "]}, "name cannot be empty"),
        ({"players": ["Ann", "B" * 21]}, "at most 20 characters"),
        ({"players": ["Ann", "B\ud800"]}, "cannot be shown"),
        ({"players": ["Ann"], "knocking": True}, "Knocking needs at least two"),
        ({"goal": 2.5}, "whole number"),
        ({"board": "Chess"}, "must be Classic or Corners"),
    ],
)
def test_a_bad_set_up_gets_a_sentence_and_starts_nothing(screen, setup, sentence):
    assert sentence in screen.start("rumble", **setup).json["error"]
    assert screen.state()["game"] is None


@pytest.mark.parametrize(
    ("body", "status"),
    [("{", 400), ("[]", 422), ("[" * 50_000, 400), (" " * 100_001, 413)],
    ids=range(4),
)
def test_a_bad_request_gets_a_sentence(screen, body, status):
    response = screen.post("/api/taps", data=body, content_type="application/json")
    assert (response.status_code, response.json["error"][-1]) == (status, ".")


VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-1, 8)
    | st.floats()
    | st.sampled_from(["AS", "A1", "Ann", "eye-box", "?", ""]),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@pytest.mark.parametrize("game", GAMES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(data=st.data())
def test_any_play_is_taken_or_refused_and_never_crashes(screen, game, data):
    if not screen.state()["game"]:
        screen.start(game)
        screen.play("deal")
    kinds = kinds_of(GAMES[game].setup)
    kind = data.draw(st.sampled_from(sorted(set(kinds) - {"finish"})))
    fields = {name: VALUES for name in kinds[kind].__dataclass_fields__ if name != "kind"}
    play = data.draw(st.fixed_dictionaries(fields))
    assert screen.send(play=play | {"kind": kind}).status_code in (200, 422)


def test_the_stream_opens_with_the_state_and_has_a_stated_cap(screen):
    screen.start("ruckus")
    assert '"name": "Ann"' in screen.first_message()
    streams = [screen.get("/api/stream") for _ in range(MOST_SCREENS)]
    assert f"{MOST_SCREENS} screens" in screen.get("/api/stream").json["error"]
    for stream in streams:
        stream.close()
    assert screen.first_message().startswith("event: state")


def test_history_and_records_add_up_over_games_and_names_stay_text(screen):
    for name in ("<b>Ann</b>", "<B>ANN</B>"):
        screen.start("ruckus", [name, "Bo"], goal=10)
        screen.play("totals", player=0, piles=[12, 4], left=[0, 1])
    history, players = screen.get("/history").text, screen.get("/players").text
    assert history.count('class="chip winner"') == 2
    assert ("<dd>2 of 2</dd>" in players, "<dd>17</dd>" in players) == (True, True)
    assert "<b>ann" not in (history + players + screen.get("/new").text).lower()


def test_solitaire_keeps_the_best_over_every_sitting(screen):
    for turns in (12, 9, 15):
        screen.start("rumble", ["Ann"])
        state = screen.play("hands", player=0, hands=[SEVEN], turns=turns)
    assert state["best"] == 9
    assert "<dt>fewest turns, 7 cards</dt><dd>9</dd>" in screen.get("/players").text


def test_a_game_that_does_not_exist_is_a_404(screen):
    assert screen.get("/api/games/7").json == {"error": "There is no game number 7."}
    assert [screen.get(f"/games/{number}").status_code for number in (7, 10**30)] == [404, 404]
