"""The referee measures by the cards that lie on the table, not by the first that it saw."""

from dataclasses import replace

from ruckus_table import ANN, BO, LENGTH, PIG, Table


def through(table, altered):
    judge = table.referee.judge
    table.referee.judge = lambda seen, game: judge(altered(seen), game)


def stolen(table):
    table.deal()
    table.steal(BO, table.set(ANN, PIG, PIG, PIG), PIG)
    return table.kinds, table.plays, table.accused, table.questions


def test_a_card_in_the_air_at_the_deal_does_not_fix_the_scale():
    table = Table()
    table.referee = type(table.referee)(table.seats)
    lowered = table.t + 1
    through(table, lambda s: replace(s, card_length=3 * LENGTH) if s.time < lowered else s)
    assert stolen(table) == stolen(Table())


def test_cards_of_other_lengths_under_a_leaning_camera_lose_no_track():
    table = Table()
    table.deal()
    pigs = table.set(ANN, PIG, PIG, PIG)
    table.wait(6)
    through(table, lambda seen: replace(seen, card_length=0.7 * LENGTH))
    table.steal(BO, pigs, PIG)
    assert table.plays == [("set", ANN, 3), ("steal", BO, 4)]
    assert all(event.entry.confidence > 0.9 for event in table.game.events)
