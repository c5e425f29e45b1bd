"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar

import click

from companion.rules.errors import Refusal
from companion.rules.setup import RuckusSetup, read_setup
from companion.sight import RUNNERS
from companion.store.decks import Decks, TaughtDeck
from companion.store.placing import load_placing, read_seats

_Command = TypeVar("_Command", bound=Callable[..., None])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def detector_options(command: _Command) -> _Command:
    runner = click.option(
        "--runner",
        type=click.Choice(RUNNERS, case_sensitive=False),
        default=RUNNERS[0],
        help="What runs the detector. ultralytics needs the yolo extra, and uses a GPU if it can.",
    )
    model = click.option(
        "--model",
        type=click.Path(path_type=Path),
        help="A YOLO OBB detector of your own: .onnx, or .pt with --runner ultralytics.",
    )
    return runner(model(command))


@dataclass(frozen=True)
class GameOptions:
    game: str | None = None
    deck: str | None = None
    seats: tuple[str, ...] | None = None
    out_on_play: bool = True

    def ruckus(self, home: Path) -> tuple[TaughtDeck, RuckusSetup]:
        if not self.game:
            raise Refusal("Say which game is played, with --game ruckus.")
        taught = Decks(home).named(self.deck) if self.deck else load_placing(home).taught(home)
        if not taught:
            raise Refusal("No deck has been taught: teach one with railbird deck learn.")
        if not self.seats:
            raise Refusal(
                "Say which edge of the picture each player is at, as in --seats bottom,top."
            )
        players = [f"Player {seat + 1}" for seat in range(len(self.seats))]
        rules = {"out_on_play": self.out_on_play, "designs": taught.designs}
        setup = read_setup({"game": self.game, "players": players, **rules})
        assert isinstance(setup, RuckusSetup)
        return taught, setup


def game_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gathers these into one argument, `options`."""

    @click.option(
        "--game",
        type=click.Choice(["ruckus"], case_sensitive=False),
        help="The game that is played.",
    )
    @click.option("--deck", metavar="NAME", help="A taught deck. By default the one in use.")
    @click.option(
        "--seats", metavar="bottom,top,...", help="The edge of the picture that each player is at."
    )
    @click.option(
        "--out-on-play/--no-out-on-play",
        default=True,
        help="Whether a set, build or steal can go out. By default it can.",
    )
    @wraps(command)
    def gathered(
        game: str | None, deck: str | None, seats: str | None, out_on_play: bool, **rest: Any
    ) -> None:
        edges = None if seats is None else read_seats(seats)
        command(options=GameOptions(game, deck, edges, out_on_play), **rest)

    return gathered
