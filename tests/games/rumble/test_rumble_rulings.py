"""Where the Rummy Rumble rulebook is silent: the boards, fouls, and when a knock is judged."""

import pytest
from scripted import ANN, BO, CLASSIC, CORNERS, CY, RumbleTable, dealt_rows

from companion.engine.entries import Source
from companion.engine.errors import Refusal
from companion.engine.setup import MARKERS
from companion.games.rumble.rules.board import ROLLS, draw_board
from companion.games.rumble.rules.deck import DECK

FIVE = "7H 8H 9H KS KD KC 5C"
NINE = "2S 3S 4S QS QD QC 9C"


def test_the_default_board():
    assert (CLASSIC.rows, CLASSIC.columns, CLASSIC.go_again) == (5, 11, (2, 5))
    starts = [CLASSIC.starts[marker] for marker in MARKERS]
    assert starts == [((0, -1),), ((0, 11),), ((4, 11),), ((4, -1),)]
    assert (len(CLASSIC.red), {column for _, column in CLASSIC.red}) == (20, {0, 1, 9, 10})


def test_the_second_board_is_7_by_9_with_a_two_space_start_in_each_corner():
    assert (CORNERS.rows, CORNERS.columns, len(CORNERS.red)) == (7, 9, 20)
    assert [len(CORNERS.starts[marker]) for marker in MARKERS] == [2] * 4


def test_the_number_of_legal_moves_for_each_roll():
    pairs = [sum(len(CLASSIC.landings("red", at, roll)) for at in CLASSIC.spaces) for roll in ROLLS]
    assert pairs == [188, 316, 388, 408, 380, 330]


@pytest.mark.parametrize("marker", MARKERS)
def test_the_number_of_legal_moves_from_a_start(marker):
    assert [len(CLASSIC.landings(marker, None, roll)) for roll in ROLLS] == [1, 2, 3, 4, 5, 5]


def test_a_move_that_needs_a_zig_zag_round_holes_is_a_foul():
    holed = (
        "rooooooooooob",
        ".oo.oooooooo.",
        ".ooooo*ooooo.",
        ".o.ooooooooo.",
        "yooooooooooog",
        ".oo..........",
    )
    table = RumbleTable(deal="unread", board=draw_board("Holes", holed))
    table.play("marker", ANN, at="B2")
    assert "neither straight nor one L" in table.move(ANN, 3, "D3").why


def test_nothing_blocks_and_empty_spaces_count():
    table = RumbleTable()
    table.play("marker", BO, at="A1")
    table.play("space", at="A2")
    assert table.move(ANN, 3, "A3").topic is None


def test_with_the_die_not_seen_the_distance_is_the_roll_and_is_marked_unverified():
    move = RumbleTable().move(ANN, None, "B3")
    assert (move.facts["roll"], move.facts["roll_seen"], move.topic) == (4, False, None)
    assert RumbleTable().move(ANN, None, "A7").foul == "wrong-distance"


@pytest.mark.parametrize(("go_again", "next_up"), [(True, ANN), (False, BO)])
def test_go_again_gives_another_roll_and_is_a_switch(go_again, next_up):
    table = RumbleTable(go_again=go_again)
    table.play("marker", ANN, at="C5")
    table.move(ANN, 1, "C6")
    assert table.now.turn == next_up


def test_a_wrong_distance_shows_the_spaces_that_were_legal():
    assert RumbleTable().move(ANN, 2, "A3").facts["legal"] == [(0, 1), (1, 0)]


def test_after_a_move_out_of_turn_that_stands_the_player_after_the_mover_is_next():
    table = RumbleTable(3)
    move = table.move(BO, 1, "A11")
    assert move.why.startswith("Bo moved, but it was Ann's turn.")
    table.rule(move, "stands")
    assert table.now.turn == CY


def test_a_move_put_back_returns_the_marker_the_card_and_the_turn():
    table = RumbleTable()
    table.rule(table.move(ANN, 2, "A3"), "put-back")
    assert (table.now.markers, table.now.turn, table.now.cards[0, 2]) == ([None, None], ANN, "3S")


@pytest.mark.parametrize(
    ("how", "foul", "hand"),
    [
        ({"card": "5S"}, "wrong-card", ["5S"]),
        ({"took": "A5"}, "wrong-card", ["5S"]),
        ({"card": None}, "card-left", []),
    ],
)
def test_the_card_landed_on_must_be_the_card_taken(how, foul, hand):
    table = RumbleTable()
    move = table.move(ANN, 1, "A1", **how)
    assert (move.foul, table.now.hands[ANN]) == (foul, hand)
    table.rule(move, "dismissed")
    assert (table.now.hands[ANN], table.flags) == (["AS"], [(None, None)])


def test_a_card_may_not_pass_between_players_on_different_spaces_nor_twice_a_landing():
    table = RumbleTable()
    table.wander(3)
    assert "on another space" in table.play("pass", BO, giver=ANN).why
    table.play("marker", ANN, at=list(table.now.markers[BO]))
    assert table.play("pass", BO, giver=ANN).foul == "bad-ask"


def test_a_card_twice_is_a_foul_when_tapped_and_a_question_from_the_camera():
    rows = dealt_rows(["2S", *DECK[1:]])
    assert RumbleTable(deal=False).play("deal", rows=rows).foul == "bad-setup"
    seen = RumbleTable(deal=False).play("deal", rows=rows, entry={"source": Source.CAMERA})
    assert (seen.foul, seen.question) == (None, "bad-setup")


def test_a_card_passed_face_down_is_unknown_until_shown():
    table = RumbleTable()
    table.wander(3)
    table.play("pass", BO, giver=ANN)
    assert (table.now.hands[ANN], table.now.hands[BO][-1]) == (["?", "?"], "?")
    with pytest.raises(Refusal, match="enter the hand"):
        table.play("show", BO)


def test_a_card_that_was_never_named_can_be_named_as_it_is_taken():
    table = RumbleTable(deal="unread")
    table.move(ANN, 1, "A1", card="qh")
    table.move(BO, 1, "A11")
    assert table.now.hands == [["QH"], ["?"]]


def full_hands():
    table = RumbleTable(knocking=True)
    table.wander(7)
    return table


def test_a_knock_follows_the_knockers_own_move():
    with pytest.raises(Refusal, match="just after their own move"):
        full_hands().play("knock", ANN)


def test_the_knockers_points_are_judged_before_the_others_show_theirs():
    table = full_hands()
    table.play("knock", BO)
    with pytest.raises(Refusal, match="that hand goes down first"):
        table.play("show", ANN, cards=NINE)
    assert "come to 11 points" in table.play("show", BO, cards=FIVE + " 6D").text
    assert (table.now.knocker, table.now.turn, table.result.over) == (None, ANN, False)


def test_a_complete_hand_needs_no_other_full_hand_and_no_knock():
    table = RumbleTable(knocking=True)
    table.play("show", ANN, cards=FIVE + " KH")
    table.play("show", BO, cards="4D")
    assert (table.result.outcome, table.result.scores) == ("complete", (29, 0))


def test_there_is_no_knocking_in_the_other_variations():
    with pytest.raises(Refusal, match="no knocking"):
        RumbleTable().play("knock", ANN)


def test_a_match_keeps_running_totals_to_a_target_and_the_deal_moves_left():
    table = RumbleTable(deal=False, knocking=True, goal=8)
    table.play("hands", ANN, hands=[FIVE, NINE])
    assert (table.match.winners(), table.play("deal").player) == ([], ANN)
    table.play("hands", ANN, hands=[FIVE, NINE])
    assert (table.match.scores(), table.match.winners()) == ([8, 0], [ANN])


def test_the_table_may_call_a_draw():
    table = RumbleTable()
    table.play("draw")
    assert (table.result.over, table.result.scores) == (True, (0, 0))


def test_the_scoring_switches_reach_the_matchup():
    table = RumbleTable(deal=False, knocking=True, tie_undercuts=True, ace_high=True)
    table.play("hands", ANN, hands=[FIVE, "QH KH AH 2S 3S 4S 5D"])
    assert table.result.scores == (0, 25)
