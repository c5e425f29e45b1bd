"""What the camera is told about this table. It is kept from one game to the next."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from companion.rules.matchup import MOST_PLAYERS
from companion.rules.values import read_choice, read_fields, read_list, read_switch, read_text
from companion.store.decks import LONGEST_NAME, Decks, TaughtDeck
from companion.store.home import write_whole

FORMAT = 1
EDGES = ("bottom", "left", "top", "right")
FILE = "table.json"


@dataclass(frozen=True)
class Placing:
    deck: str | None = None  # None for the one taught last
    seats: tuple[str, ...] | None = None  # an edge of the picture each; None to find them
    refereeing: bool = True

    def taught(self, home: Path) -> TaughtDeck | None:
        decks = Decks(home).all()
        return next((deck for deck in decks if deck.name == self.deck), decks[0] if decks else None)


def read_seats(value: object) -> tuple[str, ...]:
    seats = read_list(value, "The seats", MOST_PLAYERS, ",")
    return tuple(read_choice(seat, "A seat", EDGES) for seat in seats)


def read_placing(value: object) -> Placing:
    given = read_fields(value, "The table", ("deck", "seats", "refereeing"))
    deck, seats = given.get("deck"), given.get("seats")
    return Placing(
        None if deck is None else read_text(deck, "A deck's name", LONGEST_NAME),
        None if seats is None else read_seats(seats),
        read_switch(given.get("refereeing", True), "Refereeing"),
    )


def load_placing(home: Path) -> Placing:
    """One that cannot be read is as good as none: a tap sets it again."""
    try:
        return read_placing(json.loads((home / FILE).read_bytes())["table"])
    except (OSError, ValueError, KeyError, TypeError):
        return Placing()


def save_placing(home: Path, placing: Placing) -> None:
    write_whole(home / FILE, json.dumps({"format": FORMAT, "table": asdict(placing)}))
