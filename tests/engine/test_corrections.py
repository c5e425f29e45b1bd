"""A game is its log: corrections, removals, insertions and undo are all just more entries."""

import contextlib
import json
import random

import pytest
from bots import RuckusBots, RumbleBots
from scripted import ANN, BO, EYE, PIG, ROBOT, RuckusTable

from companion.engine.codec import write_play
from companion.engine.entries import Entry, Source
from companion.engine.errors import Refusal
from companion.engine.game import Game
from companion.engine.plays import Finish, Question, Remove, Ruling, Undo, Verdict
from companion.engine.record import write_record
from companion.games.registry import read_record
from companion.store.footage import Footage
from companion.view.public import public_view

CAMERA = {"source": Source.CAMERA}


def instead_of(event):
    return {"supersedes": (event.entry.id,)}


def test_a_correction_scores_everything_after_it_again_and_keeps_the_piles_name():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT)
    table.steal(BO, robots)
    corrected = table.lay(ANN, PIG, 4, entry=instead_of(robots))
    assert (corrected.id, table.piles(BO)) == (robots.id, {PIG: "5"})
    table.lay(ANN, EYE, 3, entry=instead_of(corrected))
    assert (table.piles(BO), len(table.events)) == ({EYE: "4"}, 3)


def test_a_play_that_no_longer_fits_becomes_a_question_until_that_is_undone():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT)
    steal = table.steal(BO, robots)
    table.play("remove", entry=instead_of(robots))
    assert table.event(steal.id).why.endswith("is left out. That pile is not on the table.")
    table.undo()
    assert (table.piles(BO), table.flags) == ({ROBOT: "3"}, [])


def test_inserting_a_missed_deal_clears_the_question_that_it_caused():
    table = RuckusTable()
    robots = table.lay(ANN, ROBOT)
    build = table.play("build", ANN, pile=robots.id)
    table.play("deal", entry={"before": build.id})
    assert ([event.kind for event in table.events], table.flags) == (
        ["deal", "set", "deal", "build"],
        [],
    )


def test_correcting_an_early_round_can_take_a_win_back():
    table = RuckusTable(goal=20, deal=False)
    first = table.play("totals", ANN, piles=[9, 4], left=[0, 1])
    table.play("totals", ANN, piles=[2, 4], left=[0, 1])
    assert table.match.winners() == [ANN]
    table.play("totals", ANN, piles=[6, 4], left=[0, 1], entry=instead_of(first))
    assert (table.match.scores(), table.match.winners()) == ([18, 6], [])


def test_every_ruling_can_be_undone_however_long_ago():
    table = RuckusTable()
    short = table.lay(ANN, ROBOT, 1)
    ruling = table.rule(short, "put-back")
    table.lay(BO, PIG)
    table.play("remove", entry=instead_of(ruling))
    assert (table.piles(ANN), len(table.event(short.id).answers)) == ({ROBOT: "1"}, 3)


def test_a_ruling_does_not_outlive_the_play_that_it_was_about():
    table = RuckusTable()
    short = table.lay(ANN, ROBOT, 1)
    table.rule(short, "put-back")
    table.lay(ANN, ROBOT, 2, entry=instead_of(short))
    assert table.piles(ANN) == {ROBOT: "2"}


def test_undo_goes_back_one_entry_at_a_time_and_loses_none():
    table = RuckusTable()
    table.lay(ANN, PIG, entry=instead_of(table.lay(ANN, ROBOT)))
    table.undo()
    assert table.piles(ANN) == {ROBOT: "2"}
    table.undo()
    assert (table.piles(ANN), len(table.entries)) == ({}, 5)


def test_a_tap_that_does_not_fit_is_refused_but_the_cameras_becomes_a_question():
    table = RuckusTable()
    with pytest.raises(Refusal, match="not on the table"):
        table.play("steal", BO, pile=9)
    assert len(table.entries) == 1
    assert table.play("steal", BO, pile=9, entry=CAMERA).question == "misfit"


def test_the_camera_may_revise_itself_but_never_what_a_person_made_or_ruled_on():
    table = RuckusTable()
    seen = table.lay(ANN, ROBOT, entry=CAMERA)
    revised = table.lay(ANN, ROBOT, 1, entry=CAMERA | instead_of(seen))
    table.rule(revised, "stands")
    removed = table.lay(BO, EYE, entry=CAMERA)
    table.play("remove", entry=instead_of(removed))
    for event in (seen, revised, removed, table.lay(BO, PIG)):
        with pytest.raises(Refusal, match="camera cannot change"):
            table.lay(ANN, EYE, entry=CAMERA | instead_of(event))


def test_the_cameras_question_accuses_nobody_until_the_table_says_yes():
    table = RuckusTable()
    steal = table.steal(BO, table.lay(ANN, ROBOT), entry=CAMERA)
    asked = table.play("question", BO, about="no-card", on=steal.id, entry=CAMERA)
    assert (asked.foul, asked.question) == (None, "no-card")
    table.rule(asked, "put-back")
    assert (table.event(asked.id).foul, table.piles(ANN)) == ("no-card", {ROBOT: "2"})


def meddle(table, dice):
    """One edit that pays no heed to sense."""
    event = dice.choice(table.events)
    others = [entry.play for entry in table.entries if not isinstance(entry.play, Remove | Undo)]
    play, how = dice.choice(
        [
            (dice.choice(others), {}),
            (dice.choice(others), instead_of(event)),
            (dice.choice(others), {"before": event.id}),
            (Remove(), instead_of(event)),
            (Ruling(event.id, dice.choice(list(Verdict))), {}),
            (Question("wrong-card", 0, event.id), {}),
            (Finish(), {"before": event.id}) if dice.random() < 0.1 else (Remove(), {}),
        ]
    )
    with contextlib.suppress(Refusal):
        table.add(Entry(table.next_id, event.entry.t, play, dice.choice(list(Source)), **how))


def story(game):
    events = [
        (e.text, e.foul, e.question, e.verdict, write_play(e.entry.play))
        for e in game.events
        if e.kind != "ruling"
    ]
    return events, game.match.results(), game.match.winners()


@pytest.mark.parametrize("seed", range(40))
def test_no_edits_can_break_the_fold_the_view_the_record_or_undo(seed, tmp_path):
    dice = random.Random(seed)
    if seed % 2:
        bots = RuckusBots(dice, squared=seed % 4 == 1)
        for _ in range(1 + 2 * (seed % 8 == 3)):
            bots.play_round()
    else:
        bots = RumbleBots(dice)
        bots.try_to_end([bots.take_turn() for _ in range(20)][-1])
    table, before, played = bots.table, story(bots.table), len(bots.table.entries)
    for _ in range(15):
        meddle(table, dice)
        view = json.loads(json.dumps(public_view(1, table, Footage(tmp_path))))
        assert view["seen"] == len(table.entries)
        assert Game(table.setup, table.entries).events == table.events
    assert story(Game(table.setup, table.entries)) == story(table)
    assert story(read_record(write_record(table), tmp_path)[0]) == story(table)
    for _ in range(len(table.entries) - played):
        table.undo()
    assert story(table) == before
