"""The printed rules of Rummy Rumble, a sentence a test, in the rulebook's order."""

import pytest
from scripted import ANN, BO, CLASSIC, CORNERS, CY, DI, NAMES, RumbleTable, dealt_rows

from companion.engine.cards import WILD, parse_cards
from companion.engine.errors import Refusal
from companion.games.rumble.rules.deck import DECK, points
from companion.games.rumble.rules.melds import best_melding

SEVEN = "2H 3H 4H JH JD JS JC"
TEN = SEVEN + " 7C 8C 9C"
CENTRE = (2, 5)


def melded(text):
    melding = best_melding(parse_cards(text))
    return [meld.kind for meld in melding.melds] if not melding.extra else None


def beginners(players):
    return RumbleTable([{"name": name, "beginner": True} for name in NAMES[:players]], "unread")


def extra(points_left, seat):
    """Seven cards, different for each seat, with that many points in extra cards."""
    suit = "SHDC"[seat]
    run = " ".join(rank + suit for rank in ("J", "Q", "K"))
    triple = " ".join(("A", "3", "6", "10")[seat] + each for each in "SHD")
    loose = {2: "2", 4: "4", 5: "5", 7: "7", 8: "8", 9: "9"}
    parts = [points_left] if points_left in loose else [points_left - 8, 8]
    return " ".join([run, triple, *(loose[part] + suit for part in parts)])


def knock(*points_left):
    table = RumbleTable(len(points_left), deal=False, knocking=True)
    table.play("hands", ANN, hands=[extra(left, seat) for seat, left in enumerate(points_left)])
    assert tuple(hand.points for hand in table.result.hands) == points_left
    return table.result


def ann_lands_on_bo(players=2):
    table = RumbleTable(players)
    table.wander(1)
    for rival in range(1, players):
        table.play("marker", rival, at="A4")
    table.play("space", at="A4")
    table.move(ANN, 3, "A4")
    return table


def test_players_two_to_four():
    assert [len(RumbleTable(players).now.hands) for players in (2, 3, 4)] == [2, 3, 4]
    with pytest.raises(Refusal, match="to 4 players"):
        RumbleTable([*NAMES, "Ed"])


def test_the_object_is_to_be_the_first_player_to_complete_a_7_card_rummy_hand():
    table = RumbleTable()
    table.play("show", BO, cards=SEVEN)
    assert (table.result.headline, table.result.scores) == (
        "Bo completes a 7-card hand and wins.",
        (0, 1),
    )


def test_equipment_is_52_game_cards_2_wild_cards_4_markers_and_1_die():
    assert (len(set(DECK) - {WILD}), DECK.count(WILD), len(CLASSIC.starts)) == (52, 2, 4)
    with pytest.raises(Refusal, match="from 1 to 6"):
        RumbleTable().move(ANN, 7, "A7")


def test_first_time_players_may_play_face_up_but_cards_are_normally_concealed():
    assert (RumbleTable().setup.face_up, RumbleTable(face_up=True).setup.face_up) == (False, True)


def test_all_cards_are_placed_on_the_game_board_face_up():
    assert sorted(RumbleTable().now.cards.values()) == sorted(DECK)


def test_each_player_in_turn_rolls_the_die_moves_and_picks_up_the_card_landed_on():
    table = RumbleTable()
    assert table.move(ANN, 2, "A2").text == "Ann rolls 2, lands on A2 and takes 2♠."
    assert table.move(BO, 1, "A11").text == "Bo rolls 1, lands on A11 and takes J♠."


def test_players_use_each_turn_to_land_on_cards_to_build_their_winning_hands():
    table = RumbleTable(1)
    for column in range(1, 8):
        table.move(ANN, 1, f"A{column}")
    table.play("show", ANN)
    assert table.result.hands[ANN].complete.melds[0].cards == DECK[:7]


def test_runs_are_3_or_more_cards_of_the_same_suit_in_sequence():
    assert [melded(hand) for hand in ("2H 3H", "2H 3H 4S", "2H 3H 5H")] == [None] * 3


def test_2_3_and_4_of_hearts_and_7_8_9_and_10_of_clubs_are_runs():
    assert melded("2H 3H 4H") == melded("7C 8C 9C 10C") == ["run"]


def test_sets_are_3_or_4_of_the_same_number_but_different_suits():
    assert melded("6H 6D") is None
    assert melded("6H 6D 6S 6C wild") is None


def test_three_sixes_and_four_jacks_are_sets():
    assert melded("6H 6D 6S") == melded("JH JD JS JC") == ["set"]


def test_a_rummy_hand_may_contain_combinations_of_both_runs_and_sets():
    assert melded(SEVEN) == ["run", "set"]


def test_a_wild_card_may_represent_any_card_of_any_suit():
    assert (melded("2H wild 4H"), melded("KS KD wild")) == (["run"], ["set"])


def test_before_playing_remove_the_2_promotion_cards_from_the_deck():
    assert len(DECK) == len(CLASSIC.spaces) - 1 == len(CORNERS.spaces) - 1 == 54


def test_each_player_chooses_a_marker_colour_and_places_it_on_the_matching_start():
    table = RumbleTable([{"name": "Ann", "marker": "green"}, "Bo"])
    assert table.match.landings(table.now, ANN, 1) == {(4, 10)}


def test_high_roll_of_the_die_determines_the_first_dealer():
    assert RumbleTable(3, dealer="Bo").events[0].text == "Bo deals the board."


def test_do_not_place_a_card_in_the_go_again_space_which_cannot_be_covered():
    table, rows = RumbleTable(deal=False), dealt_rows()
    rows[2][5], rows[0][0] = rows[0][0], None
    assert table.play("deal", rows=rows).foul == "bad-setup"
    with pytest.raises(Refusal, match="GO AGAIN"):
        table.play("space", at=list(CENTRE), card="AS")


def test_for_beginners_deal_5_cards_to_each_player_face_down_and_the_rest_on_the_board():
    table = beginners(2)
    assert (table.now.hands, len(table.now.cards)) == ([["?"] * 5] * 2, 44)


def test_place_cards_in_the_red_spaces_last_so_with_4_players_they_are_empty():
    assert set(beginners(4).now.cards) == CLASSIC.spaces - CLASSIC.red - {CENTRE}


def test_the_player_to_the_left_of_the_dealer_goes_first():
    assert RumbleTable(3, dealer=BO).now.turn == CY


def test_the_first_player_moves_the_number_of_spaces_shown_on_the_die_from_the_start():
    assert RumbleTable().move(ANN, 4, "A4").topic is None
    assert RumbleTable().move(ANN, 4, "A5").why.startswith("Ann rolled 4 but moved 5.")


def test_moves_can_be_horizontal_vertical_or_both_but_never_diagonal():
    assert CLASSIC.landings("red", CENTRE, 1) == {(1, 5), (3, 5), (2, 4), (2, 6)}


def test_a_horizontal_and_vertical_combination_must_look_like_an_l():
    # Both Ls from A3 to C1 have the right length, but only one stays clear of the START.
    assert (2, 0) in CORNERS.landings("red", (0, 2), 4)
    assert (0, 6) not in CORNERS.landings("red", (1, 0), 5)


def test_a_6_may_go_6_spaces_straight_or_any_two_directions_that_add_up_to_6():
    assert CLASSIC.landings("red", (0, 0), 6) == {(0, 6), (1, 5), (2, 4), (3, 3), (4, 2)}


def test_a_player_may_not_zig_zag_nor_land_on_the_same_space_twice():
    assert CLASSIC.landings("red", CENTRE, 4).isdisjoint({CENTRE, (2, 7), (1, 6)})


def test_when_going_from_the_start_space_a_player_may_take_any_adjacent_path():
    assert CORNERS.landings("red", None, 1) == {(1, 0), (1, 1), (0, 2)}


def test_when_a_player_lands_on_a_card_he_takes_it_from_the_board_into_his_hand():
    table = RumbleTable()
    table.move(ANN, 1, "A1")
    assert (table.now.hands[ANN], (0, 0) in table.now.cards) == (["AS"], False)


def test_after_the_first_player_takes_a_card_the_player_to_the_left_goes_next():
    table = RumbleTable(3)
    table.move(ANN, 1, "A1")
    assert table.now.turn == BO


def test_landing_on_other_players_he_may_ask_any_or_all_of_them_for_one_card_each():
    table = ann_lands_on_bo(3)
    assert table.now.askable() == [BO, CY]
    table.play("pass", ANN, giver=BO)
    table.play("pass", ANN, giver=CY)
    assert (len(table.now.hands[ANN]), table.flags) == (3, [])


def test_if_an_opponent_has_the_card_specified_he_gives_it_to_the_player():
    table = ann_lands_on_bo()
    table.play("pass", ANN, giver=BO, card="JS")
    assert table.now.hands == [["AS", "JS"], []]


def test_if_the_opponent_does_not_have_the_card_the_turn_passes_to_the_next_player():
    table = ann_lands_on_bo()
    assert (table.move(BO, 1, "A5").topic, table.now.hands[ANN]) == (None, ["AS"])


def test_when_a_player_lands_on_an_empty_space_nothing_happens_and_play_passes():
    table = RumbleTable()
    table.play("space", at="A2")
    assert table.move(ANN, 2, "A2").text == "Ann rolls 2, lands on A2."
    assert (table.now.hands[ANN], table.now.turn) == ([], BO)


def test_play_continues_until_the_first_player_correctly_completes_a_hand():
    table = RumbleTable()
    assert "not complete" in table.play("show", ANN, cards="2H 3H 4H JH JD JS QC").text
    assert table.move(ANN, 1, "A1").counts
    table.play("show", BO, cards="5D 6D 7D 8D 9S 9H 9C")
    assert table.result.ender == BO


def test_beginners_rummy_rumble_deals_out_5_cards_to_each_player_at_the_start():
    table = beginners(3)
    assert (table.setup.title, list(map(len, table.now.hands))) == (
        "Beginner's Rummy Rumble",
        [5] * 3,
    )


def test_in_advanced_rummy_rumble_the_winner_must_complete_a_10_card_hand():
    table = RumbleTable([{"name": name, "size": 10} for name in NAMES[:2]])
    assert "a win takes 10" in table.play("show", ANN, cards=SEVEN).text
    table.play("show", ANN, cards=TEN)
    assert (table.setup.title, table.result.ender) == ("Advanced Rummy Rumble", ANN)


def test_players_of_varying_levels_of_skill_use_a_mix_of_variations():
    table = RumbleTable([{"name": "Ann", "size": 10}, {"name": "Bo", "beginner": True}], "unread")
    assert (table.setup.variation, list(map(len, table.now.hands))) == ("mixed", [0, 5])
    table.play("show", ANN, cards=SEVEN)
    table.play("show", BO, cards=SEVEN)
    assert table.result.ender == BO


def test_in_solitaire_try_to_complete_a_hand_in_the_fewest_number_of_turns():
    table = RumbleTable(1)
    table.move(ANN, 6, "A6")
    table.move(ANN, 2, list(CENTRE))
    table.move(ANN, 1, "B6")  # the same turn, after GO AGAIN
    table.play("show", ANN, cards=SEVEN)
    assert table.result.headline == "Ann completes a 7-card hand in 2 turns."


def test_knocking_may_be_played_with_7_or_10_for_a_winning_hand():
    table = RumbleTable([{"name": name, "size": 10} for name in NAMES[:2]], False, knocking=True)
    with pytest.raises(Refusal, match="it takes 10 cards"):
        table.play("hands", ANN, hands=[extra(2, ANN), extra(5, BO)])


def test_with_the_required_cards_and_10_points_or_less_extra_the_player_may_knock():
    assert knock(10, 12).outcome == "knock"
    with pytest.raises(Refusal, match="come to 12 points"):
        knock(12, 15)


def test_when_a_player_knocks_all_play_stops_and_all_players_lay_down_their_hands():
    table = RumbleTable(knocking=True)
    table.wander(7)
    table.play("knock", BO)
    with pytest.raises(Refusal, match="Play has stopped"):
        table.move(ANN, 1, "E1")
    table.play("show", BO, cards=extra(4, BO))
    assert not table.result.over
    table.play("show", ANN, cards=extra(9, ANN))
    assert table.result.scores == (0, 5)


def test_all_players_compare_the_value_of_the_extra_cards_not_part_of_any_runs_or_sets():
    assert [hand.melding.extra for hand in knock(4, 7).hands] == [("4S",), ("7H",)]


def test_players_that_have_not_reached_the_required_cards_may_not_participate():
    table = RumbleTable(3, deal=False, knocking=True)
    table.play("hands", ANN, hands=[extra(5, ANN), extra(7, BO), "AC"])
    assert table.result.scores == (2, 0, 0)


def test_no_player_may_knock_unless_another_has_reached_the_required_cards():
    table = RumbleTable(knocking=True)
    table.wander(6)
    table.move(ANN, 2, "C2")
    assert list(map(len, table.now.hands)) == [7, 6]
    with pytest.raises(Refusal, match="nobody else holds enough cards"):
        table.play("knock", ANN)


def test_picture_cards_are_10_points():
    assert [points(card, 0) for card in ("JS", "QH", "KD")] == [10, 10, 10]


def test_aces_are_1_point():
    assert points("AC", 0) == 1


def test_wild_cards_are_10_points():
    assert best_melding([WILD]).points == 10


def test_all_other_cards_count_as_their_actual_numerical_value():
    assert [points(f"{rank}C", 0) for rank in range(2, 11)] == list(range(2, 11))


def test_a_knocker_with_a_lower_total_scores_the_difference_from_each_player():
    assert knock(2, 5, 9).scores == (3 + 7, 0, 0)


def test_a_complete_hand_scores_25_plus_the_extra_cards_held_by_each_opponent():
    table = RumbleTable(3, deal=False, knocking=True)
    table.play("hands", ANN, hands=["AC 2C 3C 4C 5C 6C 7C", extra(9, BO), "8D 5S"])
    assert table.result.scores == (25 + 9 + 13, 0, 0)


def test_example_of_knocking_a_receives_3_from_b_2_from_c_and_10_from_d():
    assert knock(2, 5, 4, 12).working[-1] == "Ann scores 3 + 2 + 10 = 15."


def test_example_of_undercut_a_receives_4_from_b_and_8_from_c_and_d_a_25_point_bonus():
    assert knock(5, 9, 13, 2).scores == (12, 0, 0, 25)


def test_any_player_with_a_lower_score_than_the_knocker_receives_a_25_point_bonus():
    result = knock(9, 2, 4, 12)
    assert (result.scores[BO], result.scores[CY], result.scores[DI]) == (25, 25, 0)
