"""The scorekeeper's memory never runs ahead of its disk."""

from contextlib import closing

import pytest
from filming import seen

from companion.engine.plays import Gap
from companion.games.ruckus.rules.match import Ruckus
from companion.live.keeper import Scorekeeper
from companion.live.taps import Tap

SETUP = {"game": "ruckus", "players": ["Ann", "Bo"]}
DEAL = {"play": {"kind": "deal"}}


def test_a_fold_that_fails_leaves_nothing_in_memory(tmp_path, monkeypatch):
    judge = Ruckus.judge

    def half_done(match, step):
        judged = judge(match, step)
        if step.id == 2:
            judged.effect()
            raise ZeroDivisionError
        return judged

    with closing(Scorekeeper(tmp_path)) as keeper:
        keeper.start(Tap("start", None, 0, {"setup": SETUP}))
        before = keeper.tap(Tap("first", 1, 0, DEAL))
        with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
            patch.setattr(Ruckus, "judge", half_done)
            keeper.tap(Tap("second", 1, 1, DEAL))
        assert keeper.state() == before
        keeper.tap(Tap("second", 1, 1, DEAL))
        assert seen(keeper, 9.0, Gap()) == 3
        shown = keeper.state()
    with closing(Scorekeeper(tmp_path)) as keeper:
        assert keeper.state() == shown
