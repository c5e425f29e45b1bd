"""Each foul, from observations: called when it is seen, and asked about when it is deduced."""

from ruckus_table import (
    ANN,
    BO,
    CY,
    EYE,
    FISH,
    MIDDLE,
    PIG,
    ROBOT,
    TEA,
    Lying,
    ann_on_her_last_card,
    dealt,
)

from companion.engine.plays import Remove
from companion.engine.races import race_of
from companion.games.ruckus.rules.races import rivals

WITHIN_S = 2


def opened(**how):
    table = dealt(**how)
    table.set(BO, EYE, EYE)
    return table, table.set(ANN, PIG, PIG)


def test_a_wrong_card_is_called_within_two_seconds_with_who_what_and_why():
    table, pigs = opened()
    table.steal(BO, pigs, TEA, then=WITHIN_S)
    assert table.fouls == [("wrong-card", BO)]
    assert table.game.events[-1].why.startswith("Bo stole with a card that does not match. You")


def test_a_wrong_card_that_hides_a_squared_pile_is_asked_about():
    table, pigs = opened(squared=True)
    table.steal(BO, pigs, TEA, then=WITHIN_S)
    assert (table.questions, table.accused) == ([("wrong-card", BO)], set())


def test_a_fair_steal_of_a_pile_with_a_wrong_card_in_it_is_fair():
    table, pigs = opened()
    table.steal(BO, pigs, TEA)
    table.steal(ANN, pigs, PIG)
    assert (table.fouls, table.plays[-1]) == ([("wrong-card", BO)], ("steal", ANN, 4))


def test_a_steal_with_a_pair_is_called():
    table, pigs = opened()
    table.steal(BO, pigs, PIG, PIG, then=WITHIN_S)
    assert table.fouls == [("set-steal", BO)]


def test_a_steal_with_one_of_a_pair_is_asked_about_when_the_other_follows():
    table, pigs = opened()
    table.steal(BO, pigs, PIG)
    table.build(BO, pigs, PIG)
    assert (table.questions, table.accused) == ([("set-steal", BO)], set())


def test_a_steal_with_no_card_is_asked_about_and_called_once_the_hand_count_agrees():
    table, eyes = ann_on_her_last_card()
    table.steal(ANN, eyes, then=WITHIN_S)
    assert (table.questions, table.accused) == ([("no-card", ANN)], set())
    table.out(ANN)
    assert (table.fouls, table.questions) == ([("no-card", ANN)], [])


def test_no_count_accuses_while_a_pile_cannot_be_read():
    table, eyes = ann_on_her_last_card()
    smudged = next(pile for pile in table.lying if pile is not eyes)
    smudged.cards[:] = ["?"] * len(smudged.cards)
    table.drag(ANN, smudged, smudged.pose.then(0.3, 0), then=8)
    table.steal(ANN, eyes, then=WITHIN_S)
    table.out(ANN)
    assert (("no-card", ANN) in table.questions, table.accused) == (True, set())


def test_a_card_that_lay_exactly_under_another_clears_the_thief():
    table, pigs = opened()
    table.steal(BO, pigs, then=WITHIN_S)
    table.set(BO, TEA, TEA, TEA)
    table.out(BO)
    table.leftovers(ANN, 5)
    assert (table.questions, table.accused, table.score) == ([], set(), ([0, 13], True))


def test_no_card_on_a_squared_pile_is_deduced_from_the_leftovers():
    table, _eyes = ann_on_her_last_card(squared=True)
    table.steal(BO, table.lying[-1])
    table.out(ANN)
    table.leftovers(BO, 5)
    assert (("no-card", BO) in table.questions, table.accused) == (True, set())


def test_a_short_set_is_asked_about_since_a_pair_may_lie_squared():
    table, _ = opened()
    table.set(BO, TEA)
    assert (table.questions, table.accused) == ([("short-set", BO)], set())


def test_where_piles_are_squared_one_card_showing_is_a_pair():
    table, _ = opened(squared=True)
    assert (table.plays, table.questions) == ([("set", BO, 2), ("set", ANN, 2)], [])


def test_a_mixed_set_is_called():
    table, _ = opened()
    table.put(BO, [TEA, FISH], table.room(BO), step=0.35)
    assert table.fouls == [("mixed-set", BO)]


def test_a_set_that_looks_mixed_by_a_sliver_is_asked_about_until_it_is_read_again():
    table, _ = opened()
    pile = table.set(BO, TEA, FISH)
    assert table.questions == [("mixed-set", BO)]
    pile.cards[0] = FISH
    table.steal(ANN, pile, FISH)
    assert (table.questions, table.accused) == ([], set())


def test_one_misreading_accuses_nobody():
    table, _ = opened()
    pile = table.put(BO, [TEA, FISH], table.room(BO), table.step, then=0.2)
    pile.cards[-1] = TEA
    table.wait(2)
    assert (table.accused, table.questions, table.piles[1]) == (set(), [], (BO, TEA, 2))


def test_a_split_set_is_asked_about():
    table, pigs = opened()
    table.build(ANN, pigs, PIG)
    assert (table.questions, table.accused) == ([("split-set", ANN)], set())


def test_a_play_after_out_is_called_and_does_not_count():
    table, _ = ann_on_her_last_card()
    fish = table.lying[-1]
    table.out(ANN)
    table.steal(BO, fish, FISH, then=WITHIN_S)
    table.leftovers(BO, 4)
    assert (table.fouls, table.score) == ([("after-out", BO)], ([11, 0], True))


def test_a_steal_whose_card_had_landed_by_out_counts():
    table, _ = ann_on_her_last_card()
    fish = table.lying[-1]
    table.wait(0.8, [(BO, fish.pose), (ANN, MIDDLE)])
    table.lying.append(Lying(["BACK"], MIDDLE))
    table.steal(BO, fish, FISH, then=3)
    assert (table.accused, table.score) == (set(), ([9, 1], True))


def test_a_false_out_is_asked_about_and_called_when_the_kept_cards_show():
    table, _ = opened()
    table.set(ANN, ROBOT, ROBOT)
    table.out(ANN)
    table.wait(2)
    assert (("false-out", ANN) in table.questions, table.accused) == (True, set())
    table.leftovers(ANN, 2)
    assert table.fouls == [("false-out", ANN)]


def test_two_last_cards_thrown_in_together_are_a_photo_finish_and_no_accusation():
    table = dealt()
    for player, designs in ((ANN, (PIG, TEA, FISH)), (BO, (EYE, ROBOT, PIG))):
        for design in designs:
            table.set(player, design, design)
    places = MIDDLE.then(0.7, 0.3), MIDDLE.then(-0.7, -0.3)
    table.wait(0.2, [(ANN, places[ANN])])
    table.wait(0.8, list(enumerate(places)))
    table.lying += [Lying(["BACK"], place) for place in places]
    table.wait(6)
    first, second = (event for event in table.game.events if event.kind == "out")
    assert (first.player, second.player, table.accused) == (ANN, BO, set())
    assert table.questions == [("after-out", BO)]
    race = race_of(table.game, second, rivals)
    assert (race.first, race.timed, race.winner, table.score[1]) == (first, True, None, False)
    table.tap(Remove(), supersedes=(first.entry.id,))
    table.wait(4)
    assert table.score[0] == [5, 11]


def test_plays_made_while_the_camera_was_lost_are_picked_up_without_an_accusation():
    table = dealt(seats=("bottom", "left", "top"))
    pile = table.set(ANN, PIG, PIG)
    table.t += 12
    pile.cards += [PIG, PIG]  # stolen, and stolen on
    pile.pose = table.room(CY)
    table.touch(CY, pile.pose)
    table.wait(12)
    assert (table.piles, table.accused) == ([(CY, PIG, 4)], set())
