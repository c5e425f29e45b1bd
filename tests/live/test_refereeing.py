"""Nothing waits for the referee, and it still gives the game that it would have given."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from live_table import LiveTable, observations

from companion.engine.entries import Source
from companion.games.registry import GAMES
from companion.live.taps import Tap
from companion.store.placing import Placing, load_placing
from vision.tracking.tracker import Tracker

PATIENCE = 30  # seconds; only a test that fails waits for them


@pytest.fixture
def screen():
    """Does something on another thread, as a screen would, and fails if that has to wait."""
    with ThreadPoolExecutor(1) as thread:
        yield lambda action, *given: thread.submit(action, *given).result(PATIENCE)


def while_judging(monkeypatch, game, action):
    """Calls `action` with the observation each time that the referee has thought of an entry."""
    referee = type(GAMES[game].referee(Placing()))
    judge = referee.judge

    def interrupted(self, seen, game):
        for entry in judge(self, seen, game):
            action(seen)
            yield entry

    monkeypatch.setattr(referee, "judge", interrupted)


def untimed(entries):
    """A tap is timed by the wall clock."""
    return [replace(each, t=0) if each.source is Source.TAP else each for each in entries]


@pytest.mark.parametrize("game", ["ruckus", "rumble"])
def test_a_tap_that_overtakes_the_referee_gives_the_game_of_a_tap_just_before(
    tmp_path, monkeypatch, screen, game
):
    tapped = set()
    with closing(LiveTable(tmp_path / "racing", game)) as racing, monkeypatch.context() as patch:

        def tap(seen):
            if seen.time not in tapped:
                tapped.add(seen.time)
                assert screen(racing.tap, "gap")["events"][-1]["kind"] == "gap"

        while_judging(patch, game, tap)
        racing.show()
        raced = racing.entries
    with closing(LiveTable(tmp_path / "calm", game)) as calm:
        for seen in observations(game):
            if seen.time in tapped:
                calm.tap("gap")
            calm.see(seen)
        assert untimed(raced) == untimed(calm.entries)
    sources = [entry.source for entry in raced]
    assert sources.count(Source.CAMERA) >= sources.count(Source.TAP) == len(tapped) >= 4


def test_a_game_started_while_the_referee_is_judging_gets_none_of_its_entries(
    tmp_path, monkeypatch, screen
):
    with closing(LiveTable(tmp_path, "rumble")) as table:
        start = Tap("again", 1, 0, {})
        while_judging(monkeypatch, "rumble", lambda _: screen(table.keeper.start, start))
        looks = iter(observations("rumble"))
        while table.keeper.on_table.number == 1:
            table.see(next(looks))
        assert (table.entries, table.keeper.state()["seen"]) == ([], 0)


def test_the_table_can_be_changed_during_inference_and_that_look_is_dropped(tmp_path, screen):
    with closing(LiveTable(tmp_path, "ruckus")) as table:
        table.show(until=20)
        before, off = table.entries, Placing(refereeing=False)
        table.see(observations("ruckus")[-1], lambda: screen(table.refereeing.place, off))
        table.show(since=20)
        assert (table.entries, load_placing(tmp_path)) == (before, off)


def test_seats_that_the_referee_finds_are_saved(tmp_path):
    with closing(LiveTable(tmp_path, "ruckus")) as table:
        table.show(until=20)
    assert load_placing(tmp_path).seats == ("left", "top", "right")


def test_only_the_thread_that_tracks_tells_the_tracker_where_to_look_again(tmp_path, monkeypatch):
    asked = set()
    monkeypatch.setattr(Tracker, "look_again", lambda *_: asked.add(threading.current_thread()))
    with closing(LiveTable(tmp_path, "rumble")) as table:
        table.show(until=2)
    assert asked == {threading.current_thread()}
