"""The options that set a game up from the shell, for `watch` and `serve`."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from companion.cli.options import read_sizes
from companion.engine.errors import Refusal, quoted
from companion.engine.setup import GAMES, Setup, read_setup
from companion.engine.values import read_choice, read_list
from companion.games.rumble.rules.board import MARKERS
from companion.games.rumble.rules.matchup import HAND_SIZES, MOST_PLAYERS
from companion.store.boards import Boards
from companion.store.decks import Decks, TaughtDeck
from companion.store.placing import load_placing, read_seats

VARIATIONS = ("regular", "beginner", "advanced", "mixed", "solitaire", "knocking")
_RUCKUS_ONLY = ("deck", "seats", "out_on_play")


@dataclass(frozen=True)
class Table:
    """A game, and what the camera needs to know to follow it."""

    setup: Setup
    deck: TaughtDeck | None = None
    seats: tuple[str, ...] | None = None
    knock: tuple[float, int] | None = None  # seconds into a recording, and who


@dataclass(frozen=True)
class GameOptions:
    """As typed. None is an option that was not given."""

    game: str | None = None
    deck: str | None = None
    seats: str | None = None
    out_on_play: bool | None = None
    markers: str | None = None
    first: str | None = None
    variation: str | None = None
    size: str | None = None
    beginners: str | None = None
    board: str | None = None
    face_up: bool | None = None
    knock: str | None = None
    players: str | None = None

    def table(self, home: Path) -> Table:
        if not self.game:
            raise Refusal("Say which game is played, with --game ruckus or --game rumble.")
        for name in (field.name for field in fields(self)[1:-1]):
            if getattr(self, name) is not None and (name in _RUCKUS_ONLY) != (
                self.game == "ruckus"
            ):
                raise Refusal(f"--{name.replace('_', '-')} is not an option of {self.game}.")
        return self._ruckus(home) if self.game == "ruckus" else self._rumble(home)

    def _names(self, usual: list[str], each: str) -> list[str]:
        if self.players is None:
            return usual
        if len(names := self.players.split(",")) != len(usual):
            raise Refusal(f"--players takes one name for each {each}, with commas between them.")
        return names

    def _ruckus(self, home: Path) -> Table:
        taught = Decks(home).named(self.deck) if self.deck else load_placing(home).taught(home)
        if not taught:
            raise Refusal("No deck has been taught: teach one with railbird deck learn.")
        if not self.seats:
            raise Refusal("Say at which edge of the picture each player sits: --seats bottom,top.")
        seats = read_seats(self.seats)
        players = self._names([f"Player {seat + 1}" for seat in range(len(seats))], "seat")
        rules = {"out_on_play": self.out_on_play, "designs": taught.designs}
        return Table(read_setup({"game": self.game, "players": players, **rules}), taught, seats)

    def _rumble(self, home: Path) -> Table:
        if not self.markers:
            raise Refusal("Name the markers in the order of play: --markers red,blue.")
        markers = _colours(self.markers, MARKERS)
        if twice := [marker for marker in MARKERS if markers.count(marker) > 1]:
            raise Refusal(f"Two players cannot both be {twice[0]}.")
        if self.variation == "solitaire" and len(markers) > 1:
            raise Refusal(f"Solitaire is played with one marker, not {len(markers)}.")
        sizes = read_sizes(self.size) if self.size else HAND_SIZES[self.variation == "advanced"]
        sizes = [sizes] * len(markers) if isinstance(sizes, int) else sizes
        if len(sizes) != len(markers):
            raise Refusal("--size takes one number for all, or one for each marker.")
        beginners = _colours(self.beginners, markers) if self.beginners else []
        names = self._names([marker.title() for marker in markers], "marker")
        players = [
            {"name": name, "marker": marker, "size": size}
            | {"beginner": marker in beginners or self.variation == "beginner"}
            for name, marker, size in zip(names, markers, sizes, strict=True)
        ]
        first = markers.index(read_choice(self.first or markers[0], "--first", markers))
        rules = {"knocking": self.variation == "knocking", "face_up": self.face_up}
        given = {"players": players, "dealer": (first - 1) % len(markers), **rules}
        setup = read_setup({"game": self.game, "board": Boards(home).named(self.board), **given})
        return Table(setup, knock=self._knock(markers))

    def _knock(self, markers: list[str]) -> tuple[float, int] | None:
        if self.knock is None:
            return None
        if self.variation != "knocking":
            raise Refusal("--knock needs --variation knocking.")
        if not (found := re.fullmatch(r"\s*([0-9]{1,6}(?:[.,][0-9]*)?)\s*s?\s*:(.+)", self.knock)):
            raise Refusal(
                f"--knock is seconds and a marker, as in 93.5:red, not {quoted(self.knock)}."
            )
        return float(found[1].replace(",", ".")), markers.index(
            read_choice(found[2], "The knocker", markers)
        )


def _colours(text: str, among: Sequence[str]) -> list[str]:
    words = read_list(text.replace(",", " "), "The markers", MOST_PLAYERS)
    return [read_choice(word, "A marker", among) for word in words]


_OPTIONS = (
    click.option(
        "--game", type=click.Choice(GAMES, case_sensitive=False), help="The game that is played."
    ),
    click.option(
        "--players", metavar="Ann,Bo,...", help="Their names, in the order of the seats or markers."
    ),
    click.option(
        "--deck", metavar="NAME", help="Ruckus: a taught deck. By default the one in use."
    ),
    click.option(
        "--seats", metavar="bottom,top,...", help="Ruckus: each player's edge of the picture."
    ),
    click.option(
        "--out-on-play/--no-out-on-play",
        default=None,
        help="Ruckus: whether a set, build or steal can go out. By default it can.",
    ),
    click.option(
        "--markers", metavar="red,blue,...", help="Rumble: the markers, in the order of play."
    ),
    click.option(
        "--first", metavar="COLOUR", help="Rumble: who moves first. By default the first named."
    ),
    click.option(
        "--variation",
        type=click.Choice(VARIATIONS, case_sensitive=False),
        help="Rumble: by default regular.",
    ),
    click.option(
        "--size", metavar="7|10|7,10,...", help="Rumble: cards in a full hand, for all or for each."
    ),
    click.option(
        "--beginners", metavar="red,...", help="Rumble: who is dealt five cards to start with."
    ),
    click.option("--board", metavar="NAME", help="Rumble: by default Classic."),
    click.option(
        "--face-up/--concealed",
        default=None,
        help="Rumble: how hands are held. By default concealed.",
    ),
    click.option(
        "--knock", metavar="SECONDS:COLOUR", help="Rumble: stands for that tap in a recording."
    ),
)


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gathers them into one argument, `options`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        options = GameOptions(
            **{field.name: given.pop(field.name) for field in fields(GameOptions)}
        )
        command(options=options, **given)

    decorated: Callable[..., None] = gathered
    for option in reversed(_OPTIONS):
        decorated = option(decorated)
    return decorated
