"""The examples in the manual are real."""

import re
from pathlib import Path

from companion.engine.fouls import Foul
from companion.engine.plays import KINDS
from companion.engine.record import parse_record
from companion.games.rumble.rules.board import parse_board

DOCS = Path(__file__).parents[2] / "docs"
FORMATS = (DOCS / "formats.md").read_text("utf-8")


def test_the_example_record_and_board_can_be_read():
    record, board = re.findall(r"```\n(Railbird .*?)```", FORMATS, re.S)
    assert parse_record(record, None)[0].match.scores() == [4, 17]
    assert parse_board(board).name == "Kitchen table"


def test_every_play_and_foul_is_in_the_manual():
    games = "".join((DOCS / name).read_text("utf-8") for name in ("ruckus.md", "rummy-rumble.md"))
    assert [foul for foul in Foul if f"`{foul}`" not in games] == []
    assert [kind for kinds in KINDS.values() for kind in kinds if f"`{kind}`" not in FORMATS] == []
