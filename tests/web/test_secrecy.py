"""Concealed hands never leave the server."""

import re
from contextlib import closing

import pytest
from scripted import dealt_rows

from companion.engine.cards import spoken
from companion.games.rumble.rules.deck import DECK
from companion.live.keeper import Scorekeeper
from companion.web.app import create_app

# Ann and Bo take turns along the top two rows; each pair is their cards' spaces.
TURNS = [
    ("A1", "A11"),
    ("A2", "A10"),
    ("A3", "A9"),
    ("A4", "A8"),
    ("B4", "B8"),
    ("B3", "B9"),
    ("B2", "B10"),
]


def play_seven_turns(screen, cards=DECK, **rules):
    screen.start("rumble", knocking=True, **rules)
    screen.play("deal", rows=dealt_rows(cards))
    for spaces in TURNS:
        for player, to in enumerate(spaces):
            state = screen.play("move", player=player, roll=1, to=to)
    lying = {each["card"] for each in state["table"]["cards"]}
    return set(cards) - lying - {state["events"][-1]["card"]}


def everything(screen, routes):
    """What every route that can be read gives, and what a refused tap says."""
    pages = [
        screen.get(path).text
        for method, path in routes
        if method == "GET" and "stream" not in path and "camera" not in path
    ]
    refused = [
        screen.send(action="remove", event=2).text,
        screen.send(play={"kind": "knock", "player": 0}).text,
    ]
    return "\n".join([*pages, screen.first_message(), *refused])


def named_in(text, cards):
    escaped = {card: spoken(card).encode("unicode_escape").decode() for card in cards}
    return {
        card
        for card in cards
        if re.search(rf"\b{card}\b", text) or spoken(card) in text or escaped[card] in text
    }


def test_no_route_and_no_stream_names_a_card_that_was_taken(screen, routes):
    held = play_seven_turns(screen)
    screen.play("pass", player=1, giver=0, card="AS")
    screen.play("space", at="A2", card="2S")
    screen.play("space", at="A2")
    assert len(held) == 13
    assert named_in(everything(screen, routes), held) == set()


def test_two_games_that_differ_only_in_the_hands_look_exactly_alike(app, key, routes, tmp_path):
    """Whatever would give away points, or that a knock is on, would differ between the two."""
    seen = []
    shuffled = list(DECK)
    shuffled[0], shuffled[10] = shuffled[10], shuffled[0]
    shuffled[2], shuffled[18] = shuffled[18], shuffled[2]
    for number, cards in enumerate((DECK, shuffled)):
        with closing(Scorekeeper(tmp_path / str(number))) as keeper:
            other = create_app(keeper, key)
            other.test_client_class = app.test_client_class
            screen = other.test_client()
            play_seven_turns(screen, cards)
            seen.append(
                re.sub(r'"t": ?[\d.]+|\w+ \d+ \w+ \d{4}, \d\d:\d\d', "", everything(screen, routes))
            )
    assert seen[0] == seen[1]


def test_moves_before_the_last_show_only_the_player_and_the_roll(screen):
    play_seven_turns(screen)
    *_, earlier, last = screen.state()["events"]
    assert (earlier["text"], earlier["play"], "to" in earlier) == ("Ann rolls 1.", None, False)
    assert last["text"] == "Bo rolls 1, lands on B10 and takes 8♥."
    assert screen.state()["table"]["held"] == [7, 7]


def test_export_and_changes_to_concealed_plays_are_refused(screen):
    play_seven_turns(screen)
    assert "still concealed" in screen.get("/api/games/1/record").json["error"]
    assert "open the record" in screen.send(action="remove", event=2).json["error"]


def test_a_game_put_aside_stays_concealed_in_the_history(screen, routes):
    held = play_seven_turns(screen)
    screen.start("ruckus")
    assert named_in(everything(screen, routes), held) == set()


def test_opening_the_record_shows_everything_and_is_never_forgotten(screen, routes):
    held = play_seven_turns(screen)
    assert screen.play("open")["opened"]
    assert named_in(screen.get("/api/games/1/record").text, held) == held
    assert screen.state()["table"]["hands"][0][:2] == ["AS", "2S"]
    assert screen.send(action="undo").json["opened"]
    assert named_in(everything(screen, routes), held) == set()


def test_ending_the_game_and_undoing_that_is_no_way_to_peek_unnoticed(screen):
    play_seven_turns(screen)
    assert not screen.play("draw")["concealed"]
    state = screen.send(action="undo").json
    assert (state["concealed"], state["opened"]) == (True, True)


def test_after_a_knock_each_hand_shows_only_once_it_is_down(screen):
    play_seven_turns(screen)
    assert screen.play("knock", player=1)["table"]["hands"] == [None, None]
    anns, bos = screen.play("show", player=1)["table"]["hands"]
    assert (anns, len(bos)) == (None, 7)
    assert not screen.play("show", player=0)["concealed"]
    assert "to A1" in screen.get("/api/games/1/record").text


def test_a_refused_hand_is_concealed_again_after_the_next_move(screen, routes):
    held = play_seven_turns(screen)
    assert "not complete" in screen.play("show", player=0)["table"]["refusal"]
    screen.play("move", player=0, roll=1, to="C2")
    assert named_in(everything(screen, routes), held) == set()


@pytest.mark.parametrize("face_up", [True, False])
def test_a_game_played_face_up_hides_nothing(screen, face_up):
    held = play_seven_turns(screen, face_up=face_up)
    assert named_in(screen.get("/api/state").text, held) == (held if face_up else set())
