"""Who is playing what, and by which house rules. A game's set-up never changes."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from companion.engine.errors import Refusal, quoted
from companion.engine.values import (
    plain,
    read_choice,
    read_fields,
    read_list,
    read_switch,
    read_text,
    read_whole,
)
from companion.games.rumble.rules.board import (
    LONGEST_NAME,
    LONGEST_SIDE,
    MARKERS,
    Board,
    draw_board,
    read_row,
)
from companion.games.rumble.rules.matchup import HAND_SIZES, MOST_PLAYERS, Scoring

GAMES = ("ruckus", "rumble")
LONGEST_PLAYER_NAME = 20
MOST_POINTS = 9999
MOST_PENALTY = 50
MOST_DESIGNS = 40
GOALS = {2: 100, 3: 75, 4: 50}
RULEBOOK_DESIGNS = (
    "monkey-in-a-bottle",
    "pig-in-the-attic",
    "elephant-tea",
    "fish-manifestations",
    "head-monster",
    "around-the-block",
    "solar-power",
    "jump-time",
    "happy-robot",
    "outta-this-world",
    "in-the-zone",
    "eye-box",
)


@dataclass(frozen=True)
class Player:
    """Ruckus uses only the name, and the marker as that player's colour on screen."""

    name: str
    marker: str
    size: int = HAND_SIZES[0]
    beginner: bool = False


@dataclass(frozen=True)
class _Seating:
    players: tuple[Player, ...]  # in the order of play: each sits to the left of the one before
    dealer: int

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def seats(self) -> range:
        return range(len(self.players))

    def left_of(self, seat: int) -> int:
        return (seat + 1) % len(self.players)


@dataclass(frozen=True)
class RuckusSetup(_Seating):
    goal: int
    out_on_play: bool = True
    penalty: int = 0
    designs: tuple[str, ...] = RULEBOOK_DESIGNS

    game = "ruckus"
    title = "Ruckus"
    variation = None


@dataclass(frozen=True)
class RumbleSetup(_Seating):
    board: Board
    goal: int | None = None
    knocking: bool = False
    face_up: bool = False
    go_again: bool = True
    ace_high: bool = Scoring.ace_high
    wild_points: int = Scoring.wild_points
    best_cards_only: bool = Scoring.best_cards_only
    tie_undercuts: bool = Scoring.tie_undercuts

    game = "rumble"

    @property
    def scoring(self) -> Scoring:
        return Scoring(self.ace_high, self.wild_points, self.best_cards_only, self.tie_undercuts)

    @property
    def sizes(self) -> list[int]:
        return [player.size for player in self.players]

    @property
    def solitaire(self) -> bool:
        return len(self.players) == 1

    @property
    def variation(self) -> str:
        first = self.players[0]
        if self.solitaire:
            return "solitaire"
        if self.knocking:
            return "knocking"
        advanced = first.size != HAND_SIZES[0]
        skills = {(player.size, player.beginner) for player in self.players}
        if len(skills) > 1 or (advanced and first.beginner):
            return "mixed"
        return "beginner" if first.beginner else "advanced" if advanced else "regular"

    @property
    def title(self) -> str:
        words = {"regular": "", "beginner": "Beginner's ", "mixed": "Mixed-skill "}
        return f"{words.get(self.variation, self.variation.capitalize() + ' ')}Rummy Rumble"


Setup = RuckusSetup | RumbleSetup


def read_seat(value: object, names: Sequence[str]) -> int:
    """A player, by number from 0 or by name."""
    if not isinstance(value, str):
        return read_whole(value, "A player's number", 0, len(names) - 1)
    for seat, name in enumerate(names):
        if plain(name) == plain(value):
            return seat
    raise Refusal(f"Nobody called {quoted(value)} is playing.")


def read_player(value: object, seated: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """One more player to join those `seated`: a name, perhaps with a marker and a skill."""
    if len(seated) == MOST_PLAYERS:
        raise Refusal(f"A game takes up to {MOST_PLAYERS} players.")
    known = [field.name for field in fields(Player)]
    given = read_fields({"name": value} if isinstance(value, str) else value, "A player", known)
    player: dict[str, Any] = {
        "name": read_text(given.get("name"), "A player's name", LONGEST_PLAYER_NAME),
        "size": read_whole(given.get("size", HAND_SIZES[0]), "A hand size", *HAND_SIZES),
        "beginner": read_switch(given.get("beginner", False), "The beginner's deal"),
    }
    if player["size"] not in HAND_SIZES:
        raise Refusal(f"A winning hand has 7 or 10 cards, not {player['size']}.")
    if given.get("marker") is not None:
        player["marker"] = read_choice(given["marker"], "A marker", MARKERS)
    for other in seated:
        if plain(other["name"]) == plain(player["name"]):
            raise Refusal(f"Two players are called {player['name']}: give each their own name.")
        if other.get("marker", "") == player.get("marker"):
            raise Refusal(f"{other['name']} and {player['name']} cannot both be {other['marker']}.")
    return player


def _read_players(value: object, fewest: int) -> tuple[Player, ...]:
    if not isinstance(value, list) or not fewest <= len(value) <= MOST_PLAYERS:
        raise Refusal(f"This game needs from {fewest} to {MOST_PLAYERS} players.")
    given: list[dict[str, Any]] = []
    for each in value:
        given.append(read_player(each, given))
    free = (marker for marker in MARKERS if all(p.get("marker") != marker for p in given))
    return tuple(Player(**p) if "marker" in p else Player(**p, marker=next(free)) for p in given)


def read_board(value: object) -> Board:
    if isinstance(value, Board):
        return value
    given = read_fields(value, "A board", ("name", "rows"))
    rows = read_list(given.get("rows"), "A board's rows", LONGEST_SIDE)
    name = read_text(given.get("name"), "A board's name", LONGEST_NAME)
    return draw_board(name, [read_row(row) for row in rows])


def _read_designs(value: object) -> tuple[str, ...]:
    names = read_list(value, "The designs", MOST_DESIGNS)
    designs = tuple(read_text(name, "A design's name", LONGEST_NAME) for name in names)
    if not designs or len(set(map(plain, designs))) < len(designs):
        raise Refusal("A deck needs designs, each with its own name.")
    return designs


_SETTINGS: dict[str, Callable[[object], object]] = {
    "goal": lambda value: read_whole(value, "The goal", 1, MOST_POINTS),
    "penalty": lambda value: read_whole(value, "The penalty", 0, MOST_PENALTY),
    "wild_points": lambda value: read_whole(value, "A wild's points", 0, MOST_PENALTY),
    "designs": _read_designs,
    "board": read_board,
}


def setting_names(game: str) -> list[str]:
    """Everything that a game can be set up with, besides `game` itself."""
    return [field.name for field in fields(RuckusSetup if game == "ruckus" else RumbleSetup)]


def read_setting(name: str, value: object) -> object:
    """One house rule. Those without a reader of their own are switches."""
    if name in _SETTINGS:
        return _SETTINGS[name](value)
    return read_switch(value, name.replace("_", " ").capitalize())


def read_setup(data: object) -> Setup:
    """Check a set-up and fill in the defaults."""
    game = read_choice(data.get("game") if isinstance(data, dict) else None, "The game", GAMES)
    given = read_fields(data, "The set-up", ["game", *setting_names(game)])
    given = {name: value for name, value in given.items() if name != "game" and value is not None}
    players = _read_players(given.pop("players", None), 2 if game == "ruckus" else 1)
    # In Rummy Rumble the dealer's left goes first, which should be whoever is listed first.
    usual_dealer = 0 if game == "ruckus" else len(players) - 1
    dealer = read_seat(given.pop("dealer", usual_dealer), [player.name for player in players])
    rules: dict[str, Any] = {name: read_setting(name, value) for name, value in given.items()}
    if game == "ruckus":
        return RuckusSetup(players, dealer, **{"goal": GOALS[len(players)], **rules})
    if "board" not in rules:
        raise Refusal("Rummy Rumble needs a board.")
    if rules.get("knocking") and len(players) == 1:
        raise Refusal("Knocking needs at least two players.")
    return RumbleSetup(players, dealer, **rules)


def write_setup(setup: Setup) -> dict[str, Any]:
    """The JSON that `read_setup` reads."""
    data = {"game": setup.game} | {f.name: getattr(setup, f.name) for f in fields(setup)}
    data["players"] = [asdict(player) for player in setup.players]
    if isinstance(setup, RuckusSetup):
        return data | {"designs": list(setup.designs)}
    return data | {"board": {"name": setup.board.name, "rows": list(setup.board.picture)}}
