"""What the camera is told about this table. It is kept from one game to the next."""

import json
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from companion.engine.errors import Refusal
from companion.engine.setup import MOST_PLAYERS
from companion.engine.values import (
    LONGEST_NAME,
    read_choice,
    read_fields,
    read_list,
    read_switch,
    read_text,
)
from companion.store.decks import Decks, TaughtDeck
from companion.store.home import write_whole

FORMAT = 1
EDGES = ("bottom", "left", "top", "right")
FILE = "table.json"
Corners = tuple[tuple[float, float], ...]  # as fractions of the picture


@dataclass(frozen=True)
class Placing:
    deck: str | None = None  # None for the one taught last
    seats: tuple[str, ...] | None = None  # an edge of the picture each; None to find them
    refereeing: bool = True
    corners: Corners | None = None  # of a board, if it must be pointed out

    def taught(self, home: Path) -> TaughtDeck | None:
        decks = Decks(home).all()
        return next((deck for deck in decks if deck.name == self.deck), decks[0] if decks else None)


def read_seats(value: object) -> tuple[str, ...]:
    seats = read_list(value, "The seats", MOST_PLAYERS, ",")
    return tuple(read_choice(seat, "A seat", EDGES) for seat in seats)


def _read_corners(value: object) -> Corners:
    points = [read_list(point, "A corner", 2) for point in read_list(value, "The corners", 4)]
    numbers = [n for point in points for n in point if isinstance(n, int | float) and 0 <= n <= 1]
    if len(numbers) != 8:
        raise Refusal("The corners must be four points inside the picture.")
    corners = [complex(x, y) for x, y in zip(numbers[::2], numbers[1::2], strict=True)]
    sides = [corners[n] - corners[n - 1] for n in range(4)]
    turns = [(sides[n - 1].conjugate() * sides[n]).imag for n in range(4)]
    if min(turns) <= 0:
        raise Refusal("The corners must go clockwise round the board, without crossing.")
    return tuple((corner.real, corner.imag) for corner in corners)


def read_placing(value: object) -> Placing:
    given = read_fields(value, "The table", [field.name for field in fields(Placing)])
    deck, seats, corners = map(given.get, ("deck", "seats", "corners"))
    return Placing(
        None if deck is None else read_text(deck, "A deck's name", LONGEST_NAME),
        None if seats is None else read_seats(seats),
        read_switch(given.get("refereeing", True), "Refereeing"),
        None if corners is None else _read_corners(corners),
    )


def load_placing(home: Path) -> Placing:
    """The stored placing, or the default if it cannot be read: a tap sets it again."""
    try:
        return read_placing(json.loads((home / FILE).read_bytes())["table"])
    except (OSError, ValueError, KeyError, TypeError):
        return Placing()


def save_placing(home: Path, placing: Placing) -> None:
    write_whole(home / FILE, json.dumps({"format": FORMAT, "table": asdict(placing)}))
