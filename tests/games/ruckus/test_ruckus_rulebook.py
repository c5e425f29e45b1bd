"""The printed rules of Ruckus, a sentence a test, in the rulebook's order."""

import pytest
from scripted import ANN, BO, CY, EYE, FISH, PIG, ROBOT, RuckusTable

from companion.engine.designs import design_title
from companion.engine.errors import Refusal


def ann_down_to_one_card(**rules):
    table = RuckusTable(**rules)
    table.lay(ANN, ROBOT, 3)
    table.lay(ANN, PIG, 3)
    return table


def test_for_two_to_four_players():
    assert [len(RuckusTable(players).held()) for players in (2, 3, 4)] == [2, 3, 4]
    with pytest.raises(Refusal, match="from 2 to 4 players"):
        RuckusTable(1)


def test_72_ruckus_cards_six_of_each_of_twelve_designs():
    table = RuckusTable()
    assert table.now.stock + 2 * 7 == 72
    titles = list(map(design_title, table.setup.designs))
    assert (len(titles), titles[0], titles[-2]) == (12, "Monkey in a Bottle", "In the Zone")
    assert table.lay(ANN, EYE, 6).topic is None
    assert table.lay(BO, EYE, 2).question == "misread"


def test_score_points_by_forming_and_stealing_sets_while_emptying_your_hand():
    table = RuckusTable()
    table.lay(ANN, ROBOT, 4)
    table.steal(ANN, table.lay(BO, PIG))
    assert table.result.scores == (4 + 3 - 2, 0)


def test_cards_left_in_your_hand_count_against_you_while_sets_score_you_points():
    table = RuckusTable(deal=False)
    table.play("totals", ANN, piles=[0, 9], left=[0, 4])
    assert table.result.working[BO] == "Bo: 9 in piles - 4 in hand = 5."


def test_the_player_to_reach_the_point_goal_first_wins_and_you_decide_the_goal():
    table = RuckusTable(goal=15, deal=False)
    table.play("totals", BO, piles=[3, 10], left=[1, 0])
    assert table.match.winners() == [BO]


def test_suggested_point_goals_are_100_75_and_50():
    assert [RuckusTable(players).setup.goal for players in (2, 3, 4)] == [100, 75, 50]


def test_the_oldest_player_will_be_the_first_dealer():
    assert RuckusTable(3, dealer="Cy").events[0].text == "Cy deals 7 cards each."


def test_deal_each_player_seven_cards():
    assert RuckusTable(3).held() == ["7", "7", "7"]


def test_there_are_no_turns_and_players_play_simultaneously():
    table = RuckusTable(3)
    for player, design in [(CY, PIG), (CY, EYE), (ANN, ROBOT), (BO, FISH)]:
        table.lay(player, design, entry={"t": 20})
    assert table.flags == []


def test_players_immediately_place_sets_of_two_or_more_in_front_of_them():
    table = RuckusTable()
    table.lay(ANN, ROBOT, 2)
    assert table.piles(ANN) == {ROBOT: "2"}
    assert table.lay(ANN, PIG, 1).foul == "short-set"


def test_you_may_never_keep_a_set_in_your_hand_or_only_play_part_of_a_set():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT, 2)
    assert table.play("build", ANN, pile=robots.id).question == "split-set"


def test_to_steal_a_set_you_must_have_one_card_of_that_set():
    table = RuckusTable()
    assert table.steal(BO, table.lay(ANN, ROBOT), odd=[PIG]).foul == "wrong-card"
    assert table.steal(BO, table.lay(ANN, FISH), count=0).foul == "no-card"


def test_place_the_matching_card_on_top_and_move_the_set_in_front_of_you_it_is_now_yours():
    table = RuckusTable()
    steal = table.steal(BO, table.lay(ANN, ROBOT))
    assert (table.piles(ANN), table.piles(BO)) == ({}, {ROBOT: "3"})
    assert steal.text == "Bo steals Happy Robot from Ann: now 3."


def test_sets_may_be_stolen_any_number_of_times():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT)
    for thief in (BO, ANN, BO, ANN):
        table.play("deal")
        table.steal(thief, robots)
    assert (table.piles(ANN), table.flags) == ({ROBOT: "6"}, [])


def test_once_play_has_stopped_the_dealer_deals_everyone_an_additional_card():
    table = RuckusTable(3)
    table.play("deal")
    assert table.held() == ["8", "8", "8"]


def test_if_activity_stops_deal_another_card_immediately_without_asking():
    table = RuckusTable()
    table.play("deal", entry={"t": 30})
    table.play("deal", entry={"t": 31})
    assert (table.held(), table.flags) == (["9", "9"], [])


def test_players_use_the_new_card_to_form_new_sets_make_new_steals_and_steal_back_sets():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT)
    table.steal(BO, robots)
    table.play("deal")
    table.steal(ANN, robots)
    table.lay(BO, PIG)
    assert (table.piles(ANN), table.piles(BO), table.flags) == ({ROBOT: "4"}, {PIG: "2"}, [])


def test_with_three_pig_in_the_attic_cards_and_dealt_another_you_could_add_it_to_your_set():
    table = RuckusTable()
    pigs = table.lay(ANN, PIG, 3)
    table.play("deal")
    table.play("build", ANN, pile=pigs.id)
    assert (table.piles(ANN), table.flags) == ({PIG: "4"}, [])


def test_a_new_set_that_matches_one_of_your_existing_sets_is_added_to_that_pile():
    table = RuckusTable()
    table.lay(ANN, PIG)
    table.play("deal")
    assert table.lay(ANN, PIG).kind == "build"
    assert table.piles(ANN) == {PIG: "4"}


def test_continue_dealing_until_a_player_goes_out():
    table = ann_down_to_one_card()
    table.play("deal")
    assert (table.match.round_number, table.result.over) == (1, False)
    table.lay(ANN, EYE)
    table.play("out", ANN, by="play")
    table.play("deal")
    assert (table.match.round_number, table.held()) == (2, ["7", "7"])


def test_a_player_down_to_a_single_card_may_place_it_face_down_and_say_out():
    table = ann_down_to_one_card()
    table.play("out", ANN)
    assert (table.result.over, table.result.ender, table.flags) == (True, ANN, [])


def test_play_stops_and_cards_left_in_other_hands_count_against_them():
    table = ann_down_to_one_card()
    table.lay(BO, EYE, 5)
    table.play("out", ANN)
    assert table.result.scores[BO] == 5 - 2


def test_players_may_also_be_allowed_to_go_out_on_a_steal_or_a_set():
    table = ann_down_to_one_card()
    table.steal(ANN, table.lay(BO, EYE))
    table.play("out", ANN, by="play")
    assert (table.result.scores[ANN], table.flags) == (9 + 5, [])


def test_decide_before_the_game_if_you_will_restrict_it_to_the_discard_method():
    table = ann_down_to_one_card(out_on_play=False)
    table.steal(ANN, table.lay(BO, EYE))
    out = table.play("out", ANN, by="play")
    assert out.foul == "false-out"
    assert "must go face down" in out.why


def test_play_always_stops_on_an_out():
    table = ann_down_to_one_card()
    table.play("out", ANN)
    assert table.steal(BO, table.events[1]).foul == "after-out"
    assert table.result.scores == (11, 0)


def test_you_earn_one_point_per_card_in_a_set_and_lose_one_for_each_card_in_your_hand():
    table = RuckusTable(3, deal=False)
    table.play("totals", ANN, piles=[2, 8, 8], left=[0, 1, 2])
    assert table.result.scores[1:] == (7, 6)


def test_you_cannot_go_negative_cumulatively_or_for_a_round():
    table = RuckusTable(deal=False)
    table.play("totals", ANN, piles=[6, 5], left=[0, 1])
    table.play("totals", ANN, piles=[6, 0], left=[0, 7])
    assert (table.result.scores[BO], table.match.scores()[BO]) == (0, 4)
    assert table.result.working[BO].endswith("= 0, because nobody goes below 0.")


def test_the_player_who_ended_the_round_gains_their_set_total_plus_five():
    table = ann_down_to_one_card()
    table.play("out", ANN)
    assert table.result.working[ANN] == "Ann: 6 in piles + 5 for going out = 11."


def test_keep_a_running_total_and_the_winner_is_the_player_who_first_reaches_the_goal():
    table = RuckusTable(deal=False)
    for _ in range(4):
        table.play("totals", ANN, piles=[20, 9], left=[0, 2])
    assert (table.match.scores(), table.match.winners()) == ([100, 28], [ANN])
    with pytest.raises(Refusal, match="match is over"):
        table.play("deal")


def test_if_a_player_has_not_reached_the_goal_at_the_end_of_the_round_play_continues():
    table = ann_down_to_one_card(goal=12)
    table.play("out", ANN)
    assert table.match.winners() == []
    assert table.play("deal").round == 2


def test_you_can_hold_on_to_single_cards_and_need_not_steal_immediately():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT)
    table.play("deal")
    table.play("deal")
    assert table.steal(BO, robots).topic is None


def test_you_can_never_steal_a_set_with_a_set_only_single_cards_can_steal():
    table = RuckusTable()
    assert table.steal(BO, table.lay(ANN, ROBOT), count=2).foul == "set-steal"


def test_if_two_players_draw_the_same_set_they_play_their_own_individual_sets():
    table = RuckusTable()
    table.lay(ANN, "monkey-in-a-bottle")
    table.lay(BO, "monkey-in-a-bottle")
    assert table.piles(ANN) == table.piles(BO) == {"monkey-in-a-bottle": "2"}


def test_you_have_all_agreed_to_the_rules_so_it_is_not_really_stealing():
    table = RuckusTable(penalty=5)
    table.steal(BO, table.lay(ANN, ROBOT, 5))
    assert (table.result.scores[BO], table.flags) == (6 - 6, [])
