"""How each field of a Ruckus play is read and written."""

from typing import TYPE_CHECKING

from companion.engine.codec import ENTRY_NUMBER, LONGEST_LIST, SEAT, read_each_player
from companion.engine.errors import Refusal, quoted
from companion.engine.fields import Field
from companion.engine.setup import Setup, read_seat
from companion.engine.values import UNKNOWN, plain, read_choice, read_list, read_span, read_whole

if TYPE_CHECKING:
    from companion.games.ruckus.rules.setup import RuckusSetup

MOST_CARDS = 240  # a deck with the most designs allowed


def _seats(value: object, setup: Setup) -> tuple[int, ...]:
    players = read_list(value, "Players", len(setup.seats))
    return tuple(sorted({read_seat(player, setup.names) for player in players}))


def _design(value: object, setup: "RuckusSetup") -> str:
    for design in (*setup.designs, UNKNOWN):
        if isinstance(value, str) and plain(value) == plain(design):
            return design
    raise Refusal(f"{quoted(value)} is not a design in this deck.")


def _odd(value: object, setup: "RuckusSetup") -> tuple[str, ...]:
    return tuple(_design(each, setup) for each in read_list(value, "The odd cards", LONGEST_LIST))


def _number(value: object) -> int:
    return read_whole(value, "A number of cards", 0, MOST_CARDS)


_RANGE = Field(
    lambda value, _: read_span(value, "A number of cards", MOST_CARDS),
    lambda ends, _: str(ends) if isinstance(ends, int) else f"{ends[0]}-{ends[1]}",
)
_TOTALS = Field(
    lambda value, setup: tuple(map(_number, read_each_player(value, setup, "number", None))),
    commas=True,
)
FIELDS = {
    "only": Field(
        _seats, lambda seats, setup: " ".join(SEAT.say(seat, setup) for seat in seats), names=True
    ),
    "pile": ENTRY_NUMBER,
    "design": Field(_design),
    "odd": Field(_odd, names=True),
    "count": _RANGE,
    "size": _RANGE,
    "by": Field(lambda value, _: read_choice(value, "The way out", ("discard", "play"))),
    "kept": Field(lambda value, _: _number(value)),
    "piles": _TOTALS,
    "left": _TOTALS,
}
