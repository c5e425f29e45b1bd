"""Where the Ruckus rulebook is silent: merges, fouls, rulings and card counting."""

import pytest
from scripted import ANN, BO, CY, EYE, FISH, PIG, ROBOT, RuckusTable

from companion.engine.entries import Source
from companion.engine.errors import Refusal


def test_a_stolen_pile_merges_with_ones_own_and_answers_to_either_name():
    table = RuckusTable()
    anns, _ = table.lay(ANN, ROBOT), table.lay(BO, ROBOT)
    table.play("deal")
    assert table.steal(BO, anns).facts["size"] == 5
    table.steal(ANN, anns)
    assert (table.piles(ANN), table.piles(BO)) == ({ROBOT: "6"}, {})


def test_of_two_players_stealing_at_once_the_second_steals_it_on():
    table = RuckusTable(3)
    robots = table.lay(ANN, ROBOT)
    table.steal(BO, robots)
    assert table.steal(CY, robots).facts["from"] == BO


def test_where_going_out_on_a_play_is_barred_an_empty_hand_waits_for_the_next_deal():
    table = RuckusTable(out_on_play=False)
    table.lay(ANN, ROBOT, 4)
    table.lay(ANN, PIG, 3)
    table.play("deal")
    table.play("out", ANN)
    assert (table.result.scores[ANN], table.flags) == (12, [])


def test_the_highest_past_the_goal_wins_and_a_tie_plays_another_round():
    table = RuckusTable(goal=10, deal=False)
    table.play("totals", ANN, piles=[7, 13], left=[0, 1])
    assert (table.match.scores(), table.match.winners()) == ([12, 12], [])
    table.play("totals", ANN, piles=[2, 13], left=[0, 1])
    assert table.match.winners() == [BO]


def test_when_the_stock_runs_out_the_round_is_scored_with_no_bonus():
    table = RuckusTable(4)
    for _ in range(11):
        table.play("deal")
    with pytest.raises(Refusal, match="stock has run out"):
        table.play("deal")
    for design in (ROBOT, PIG):
        table.lay(ANN, design, 6)
    table.play("stop")
    assert table.result.scores == (12 - 6, 0, 0, 0)


def test_the_next_dealer_is_the_player_on_the_left():
    table = RuckusTable(3, dealer=CY)
    table.play("stop")
    assert table.play("deal").player == ANN


def test_a_deal_counts_for_a_player_once_it_is_picked_up():
    table = RuckusTable()
    table.play("deal", only=[BO])
    assert table.held() == ["7", "8"]


def test_the_players_may_stop_early_and_the_leader_wins():
    table = RuckusTable(deal=False)
    table.play("totals", BO, piles=[3, 4], left=[1, 0])
    table.play("finish")
    assert table.match.winners() == [BO]


@pytest.mark.parametrize(
    ("totals", "reason"),
    [
        ({"piles": [5, 5], "left": [1, 1]}, "Ann went out, so has no cards left"),
        ({"piles": [70, 5], "left": [0, 1]}, "76 cards, but the deck has 72"),
        ({"piles": [5], "left": [0, 1]}, "1 number for 2 players"),
        ({"piles": [5, -1], "left": [0, 1]}, "whole number from 0"),
    ],
)
def test_impossible_totals_are_refused(totals, reason):
    with pytest.raises(Refusal, match=reason):
        RuckusTable().play("totals", ANN, **totals)


def test_a_mixed_set_is_a_foul_in_a_new_pile_or_an_old_one():
    table = RuckusTable()
    mixed = table.lay(ANN, ROBOT, odd=[PIG])
    assert (
        mixed.why
        == "Ann put different pictures in one pile. Every card in a pile must be the same."
    )
    assert table.play("build", ANN, pile=mixed.id, odd=[EYE]).foul == "mixed-set"


def test_playing_a_design_again_after_stealing_with_it_asks_one_question():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT)
    table.steal(BO, robots)
    again = table.play("build", BO, pile=robots.id)
    table.play("build", BO, pile=robots.id)
    assert table.flags == [(None, "set-steal")]
    assert again.why.startswith("Did Bo steal while holding a pair?")


def test_going_out_with_cards_in_hand_is_asked_when_counted_and_called_when_seen():
    assert RuckusTable().play("out", ANN).question == "false-out"
    assert RuckusTable().play("out", ANN, kept=2).foul == "false-out"


def test_a_foul_that_the_camera_is_unsure_of_is_only_a_question():
    table = RuckusTable()
    doubt = {"source": Source.CAMERA, "confidence": 0.6}
    steal = table.steal(BO, table.lay(ANN, ROBOT), count=2, entry=doubt)
    assert (steal.foul, steal.question, table.result.sure) == (None, "set-steal", False)
    table.rule(steal, "stands")
    assert (table.flags, table.result.sure) == ([("set-steal", None)], True)


def test_a_seventh_copy_is_a_misread_before_it_is_a_foul():
    table = RuckusTable()
    steal = table.steal(BO, table.lay(ANN, ROBOT, 5), count=2)
    assert (steal.foul, steal.question) == (None, "misread")


@pytest.mark.parametrize(
    ("verdict", "piles", "held", "foul"),
    [
        (None, {ROBOT: "4"}, "5", "set-steal"),
        ("stands", {ROBOT: "4"}, "5", "set-steal"),
        ("put-back", {}, "7", "set-steal"),
        ("dismissed", {ROBOT: "3"}, "6", None),
    ],
)
def test_the_table_rules_on_a_foul(verdict, piles, held, foul):
    table = RuckusTable()
    steal = table.steal(BO, table.lay(ANN, ROBOT), count=2)
    if verdict:
        table.rule(steal, verdict)
    assert (table.piles(BO), table.held()[BO], table.event(steal.id).foul) == (piles, held, foul)


def test_a_play_after_out_counts_only_if_the_table_lets_it():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT, 5)
    table.play("hand", ANN, size=1)
    table.play("out", ANN)
    late = table.steal(BO, robots)
    assert table.result.scores[ANN] == 10
    table.rule(late, "stands")
    assert table.result.scores[ANN] == 5


def test_a_penalty_in_points_is_a_switch():
    table = RuckusTable(penalty=2)
    table.lay(BO, PIG, 5)
    short = table.lay(BO, EYE, 1)
    table.play("stop")
    assert table.result.working[BO] == "Bo: 6 in piles - 1 in hand - 2 for 1 foul = 3."
    table.rule(short, "dismissed")
    assert table.result.scores[BO] == 7


def squared(players=2):
    """Ann opens with two sets that nobody counted, and Bo with one."""
    table = RuckusTable(players)
    return table, [table.lay(*each, None) for each in ((ANN, ROBOT), (ANN, PIG), (BO, EYE))]


def test_an_uncounted_opening_set_is_a_range_that_the_hand_narrows():
    table, _ = squared()
    assert table.piles(ANN) == {ROBOT: "2 to 5", PIG: "2 to 5"}
    assert table.held() == ["0 to 3", "1 to 5"]


def test_a_design_has_only_six_cards_to_share_out():
    table, _ = squared()
    table.lay(ANN, EYE, 3)
    assert (table.piles(BO), table.piles(ANN)[ROBOT]) == ({EYE: "2 to 3"}, "2")


def test_after_the_opening_a_new_set_is_two_and_more_only_after_two_quick_deals():
    table = RuckusTable()
    table.play("deal", entry={"t": 30})
    table.lay(ANN, ROBOT, None, entry={"t": 30.5})
    table.play("deal", entry={"t": 31})
    table.lay(BO, PIG, None)
    table.lay(ANN, FISH, None)
    assert (table.piles(ANN), table.piles(BO)) == ({ROBOT: "2", FISH: "2"}, {PIG: "2 to 3"})


def test_a_score_can_be_certain_though_its_piles_are_not():
    table, _ = squared()
    table.play("out", ANN)
    table.play("hand", BO, size=3)
    assert table.piles(ANN) == {ROBOT: "2 to 4", PIG: "2 to 4"}
    assert (table.result.scores, table.result.sure) == ((11, 1), True)
    assert table.now.to_count() == ([], [])


def test_it_knows_which_pile_would_settle_the_score():
    table, (robots, pigs, _) = squared()
    table.steal(BO, robots)
    table.play("out", ANN)
    table.play("hand", BO, size=4)
    assert (table.result.ranges, table.result.sure) == (((7, 9), (1, 3)), False)
    assert table.now.to_count() == ([pigs.id], [])
    table.play("pile", ANN, pile=pigs.id, size=3)
    assert (table.result.scores, table.result.sure) == ((8, 2), True)


def test_nobody_wins_on_a_score_that_is_not_certain():
    table = RuckusTable(goal=5)
    table.lay(ANN, ROBOT, 6)
    table.lay(BO, PIG, None)
    table.play("out", ANN)
    assert table.match.winners() == []
    table.play("hand", BO, size=5)
    assert table.match.winners() == [ANN]


@pytest.mark.parametrize(("left", "about"), [(7, "no-card"), (5, "set-steal"), (6, None)])
def test_an_uncounted_steal_is_asked_about_when_the_count_does_not_add_up(left, about):
    table = RuckusTable()
    table.steal(BO, table.lay(ANN, ROBOT), count=None)
    assert table.play("hand", BO, size=left).question == about


def test_an_uncounted_set_is_asked_about_when_too_many_cards_are_left():
    table = RuckusTable()
    table.lay(ANN, ROBOT, None)
    assert table.play("hand", ANN, size=6).question == "short-set"


def test_playing_more_cards_than_were_dealt_asks_about_a_missed_deal():
    table = RuckusTable()
    table.lay(ANN, ROBOT, 6)
    assert "Was a deal missed?" in table.lay(ANN, PIG).why


def test_the_table_is_right_about_a_pile_that_is_new_moved_or_gone():
    table = RuckusTable()
    robots, pigs = table.lay(ANN, ROBOT), table.lay(ANN, PIG)
    table.play("pile", BO, design=FISH, size=3)
    table.play("pile", BO, pile=robots.id, size=5)
    table.play("pile", ANN, pile=pigs.id, size=0)
    assert (table.piles(ANN), table.piles(BO)) == ({}, {FISH: "3", ROBOT: "5"})


def test_a_round_of_nothing_but_guesses_is_told_to_enter_its_totals():
    table = RuckusTable()
    with pytest.raises(Refusal, match="enter its totals"):
        for _ in range(300):
            table.play("hand", ANN, size=[0, 200])
    table.play("totals", ANN, piles=[1, 1], left=[0, 1])
    assert table.result.sure


def test_more_unknowns_than_can_be_counted_give_a_wide_range_and_not_a_hang():
    table = RuckusTable(4)
    for at, design in enumerate(table.setup.designs * 2):
        table.play("deal", only=[at % 4])
        table.lay((at + at // 12) % 4, design, [1, 3])
    table.play("stop")
    assert not table.result.sure
    assert table.now.to_count()[0]
