"""Plays to and from plain data. Each field is read by its name, from JSON or from words."""

import json
from collections.abc import Callable
from dataclasses import MISSING, fields
from typing import Any

from companion.engine.errors import Refusal, quoted
from companion.engine.plays import KINDS, Play, Verdict
from companion.engine.setup import RuckusSetup, RumbleSetup, Setup, read_seat
from companion.engine.values import (
    Span,
    plain,
    read_choice,
    read_fields,
    read_list,
    read_span,
    read_text,
    read_whole,
)
from companion.engine.words import counted
from companion.games.rumble.rules.board import LONGEST_NAME, Board, Space, read_space
from companion.games.rumble.rules.cards import DECK, UNKNOWN, parse_card, parse_cards

MOST_CARDS = 240  # a Ruckus deck with the most designs allowed
MOST_TURNS = 9999
LAST_ENTRY = 999_999_999
LONGEST_QUESTION = 200
NO_CARD = ("none", "-")


def read_play(data: object, setup: Setup) -> Play:
    """Check that a play is well formed. Whether it fits the game is for the rules to say."""
    if not isinstance(data, dict):
        raise Refusal("A play must be given as named values.")
    kinds = KINDS[setup.game]
    kind = read_choice(data.get("kind"), "A play", list(kinds))
    wanted = fields(kinds[kind])
    rest = {key: value for key, value in data.items() if key != "kind"}
    given = read_fields(rest, f'The play "{kind}"', [field.name for field in wanted])
    values = {}
    for field in wanted:
        value = given.get(field.name)
        if value is not None or (field.name == "card" and "card" in given):
            values[field.name] = _READERS[field.name](value, setup)
        elif field.default is MISSING:
            raise Refusal(f'The play "{kind}" needs its {field.name}.')
    return kinds[kind](**values)


def write_play(play: Play) -> dict[str, Any]:
    """The JSON that `read_play` reads, without the fields that are at their defaults."""
    data: dict[str, Any] = {"kind": play.kind}
    for field in fields(play):
        value = getattr(play, field.name)
        if value != field.default:
            data[field.name] = value.least if isinstance(value, Span) and value.sure else value
    return dict(json.loads(json.dumps(data)))  # tuples become lists


def _seat(value: object, setup: Setup) -> int:
    return read_seat(value, setup.names)


def _seats(value: object, setup: Setup) -> tuple[int, ...]:
    return tuple(sorted({_seat(v, setup) for v in read_list(value, "Players", len(setup.seats))}))


def _entry(value: object, _: Setup) -> int:
    return read_whole(value, "The number of a play", 1, LAST_ENTRY)


def _number_of_cards(value: object, _: Setup) -> Span:
    return read_span(value, "A number of cards", MOST_CARDS)


def _design(value: object, setup: Setup) -> str:
    assert isinstance(setup, RuckusSetup)
    for design in (*setup.designs, UNKNOWN):
        if isinstance(value, str) and plain(value) == plain(design):
            return design
    raise Refusal(f"{quoted(value)} is not a design in this deck.")


def _each_player(value: object, setup: Setup, noun: str, separator: str | None) -> list[object]:
    items = read_list(value, f"The {noun}s", len(DECK), separator)
    if len(items) != len(setup.seats):
        raise Refusal(
            f"Give one {noun} for each player: "
            f"that is {counted(len(items), noun)} for {counted(len(setup.seats), 'player')}."
        )
    return items


def _totals(value: object, setup: Setup) -> tuple[int, ...]:
    numbers = _each_player(value, setup, "number", None)
    return tuple(read_whole(number, "A number of cards", 0, MOST_CARDS) for number in numbers)


def _board(setup: Setup) -> Board:
    assert isinstance(setup, RumbleSetup)
    return setup.board


def _space(value: object, setup: Setup) -> Space:
    return read_space(value, _board(setup))


def _card(value: object, _: Setup) -> str | None:
    return None if value is None or plain(str(value)) in NO_CARD else parse_card(str(value))


def _hand(value: object, setup: Setup) -> tuple[str, ...]:
    if not isinstance(value, str):
        return tuple(parse_card(str(card)) for card in read_list(value, "A hand", len(DECK)))
    return () if plain(value) in NO_CARD else _hand(parse_cards(value), setup)


def _rows(value: object, setup: Setup) -> tuple[tuple[str | None, ...], ...]:
    board = _board(setup)
    lines = read_list(value, "The board's rows", board.rows, "/")
    rows = [read_list(line, "A row of the board", board.columns) for line in lines]
    if len(rows) != board.rows or any(len(row) != board.columns for row in rows):
        raise Refusal(
            f"This board has {board.rows} rows of {board.columns}: write - for an empty space."
        )
    return tuple(tuple(_card(card, setup) for card in row) for row in rows)


_READERS: dict[str, Callable[[object, Setup], object]] = {
    "player": _seat,
    "giver": _seat,
    "only": _seats,
    "on": _entry,
    "pile": _entry,
    "verdict": lambda value, _: read_choice(value, "A verdict", list(Verdict)),
    "about": lambda value, _: plain(read_text(value, "A question's topic", LONGEST_NAME)),
    "text": lambda value, _: read_text(value, "A question", LONGEST_QUESTION),
    "design": _design,
    "odd": lambda value, setup: tuple(
        _design(design, setup) for design in read_list(value, "The odd cards", len(DECK))
    ),
    "count": _number_of_cards,
    "size": _number_of_cards,
    "by": lambda value, _: read_choice(value, "The way out", ("discard", "play")),
    "kept": lambda value, _: read_whole(value, "A number of cards", 0, MOST_CARDS),
    "piles": _totals,
    "left": _totals,
    "rows": _rows,
    "to": _space,
    "at": _space,
    "took": _space,
    "roll": lambda value, _: read_whole(value, "A roll", 1, 6),
    "turns": lambda value, _: read_whole(value, "The number of turns", 1, MOST_TURNS),
    "seconds": lambda value, _: read_whole(value, "The seconds", 0, LAST_ENTRY),
    "card": _card,
    "cards": _hand,
    "hands": lambda value, setup: tuple(
        _hand(hand, setup) for hand in _each_player(value, setup, "hand", "/")
    ),
}
