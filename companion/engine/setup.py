"""Who is playing what, and by which house rules. A game's set-up never changes."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any, ClassVar, Self

from companion.engine.errors import Refusal, quoted
from companion.engine.fields import Field, Setting
from companion.engine.fouls import FoulWords
from companion.engine.plays import Play
from companion.engine.values import (
    plain,
    read_choice,
    read_fields,
    read_switch,
    read_text,
    read_whole,
)

if TYPE_CHECKING:
    from companion.engine.match import Match

MARKERS = ("red", "blue", "green", "yellow")
MOST_PLAYERS = len(MARKERS)
HAND_SIZES = (7, 10)
LONGEST_PLAYER_NAME = 20
MOST_POINTS = 9999
MOST_PENALTY = 50
GOAL = Setting(lambda value: read_whole(value, "The goal", 1, MOST_POINTS))


@dataclass(frozen=True)
class Player:
    """`marker` is a colour. Every game stores the handicaps, whether or not it uses them."""

    name: str
    marker: str
    size: int = HAND_SIZES[0]  # the cards that it takes to win
    beginner: bool = False


@dataclass(frozen=True)
class Setup(ABC):
    """Each game has a subclass, whose class attributes tell the engine all that it needs."""

    game: ClassVar[str]  # its name in JSON, in records and on the command line
    round_word: ClassVar[str] = "round"
    fewest_players: ClassVar[int] = 2
    handicaps: ClassVar[bool] = False  # whether a player's `size` and `beginner` matter
    settings: ClassVar[Mapping[str, Setting]] = {"goal": GOAL}  # one for each further field
    plays: ClassVar[Sequence[type[Play]]]  # besides those that every game has
    play_fields: ClassVar[Mapping[str, Field]] = {}  # likewise, by name
    fouls: ClassVar[Mapping[str, FoulWords]] = {}

    players: tuple[Player, ...]  # in the order of play: each sits to the left of the one before
    dealer: int
    goal: int | None = None

    @abstractmethod
    def new_match(self) -> "Match[Any, Any]":
        """The rules, with nothing played yet."""

    @property
    @abstractmethod
    def title(self) -> str:
        """What the players call this game."""

    @property
    def variation(self) -> str | None:
        return None

    @classmethod
    def build(cls, players: tuple[Player, ...], dealer: int | None, given: dict[str, Any]) -> Self:
        """Fill in the defaults, and refuse settings that do not go together."""
        return cls(players, dealer or 0, **given)

    @property
    def names(self) -> list[str]:
        return [player.name for player in self.players]

    @property
    def seats(self) -> range:
        return range(len(self.players))

    def left_of(self, seat: int) -> int:
        return (seat + 1) % len(self.players)


Setups = Mapping[str, type[Setup]]  # the games that there are, by name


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


def setup_type(name: object, games: Setups) -> type[Setup]:
    return games[read_choice(name, "The game", list(games))]


def read_setup(data: object, games: Setups) -> Setup:
    """Check the JSON of a set-up for one of `games`, and fill in the defaults."""
    kind = setup_type(data.get("game") if isinstance(data, dict) else None, games)
    given = read_fields(data, "The set-up", ["game", "players", "dealer", *kind.settings])
    given = {name: value for name, value in given.items() if name != "game" and value is not None}
    players = _read_players(given.pop("players", None), kind.fewest_players)
    names = [player.name for player in players]
    dealer = read_seat(given.pop("dealer"), names) if "dealer" in given else None
    settings = {name: kind.settings[name].read(value) for name, value in given.items()}
    return kind.build(players, dealer, settings)


def write_setup(setup: Setup) -> dict[str, Any]:
    """The JSON that `read_setup` reads."""
    players = [asdict(player) for player in setup.players]
    settings = {name: each.write(getattr(setup, name)) for name, each in setup.settings.items()}
    return {"game": setup.game, "players": players, "dealer": setup.dealer, **settings}
