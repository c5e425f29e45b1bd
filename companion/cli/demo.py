"""`railbird demo`: the dashboard on a bundled, rendered film."""

import json
import tempfile
from pathlib import Path
from typing import Any

import click

from companion.cli.game_options import GameOptions
from companion.cli.serve import address_options, run_dashboard
from companion.engine.setup import GAMES
from companion.store.decks import Decks

DEMOS = Path(__file__).parent.parent / "demos"
DECK = "Demo"  # is taught already, so that the film starts at once
WORD = "A rendered game is playing now, for about a minute. Nothing of it is kept."


def _options(film: dict[str, Any]) -> GameOptions:
    """Only what the players would enter: the plays and scores in the same file are not read."""
    if film["game"] == "ruckus":
        return GameOptions("ruckus", DECK, ",".join(film["seats"]), film["out_on_play"])
    markers, knock = film["markers"], film["knock"]
    return GameOptions(
        "rumble",
        markers=",".join(markers),
        first=markers[film["first"]],
        variation="knocking",
        beginners=",".join(film.get("beginners", ())) or None,
        face_up=True,  # nobody holds these hands, and the film is there to be seen
        knock=f"{knock['t']}:{markers[knock['player']]}",
    )


@click.command()
@click.argument("game", type=click.Choice(GAMES, case_sensitive=False), default=GAMES[0])
@address_options
def demo(game: str, host: str, port: int | None) -> None:
    """Watch a rendered game being refereed. It is kept out of your history."""
    folder = DEMOS / game
    options = _options(json.loads((folder / "truth.json").read_text("utf-8")))
    with tempfile.TemporaryDirectory(prefix="railbird-demo-", ignore_cleanup_errors=True) as home:
        if options.deck:
            Decks(Path(home)).save(DECK, Decks(folder).named(DECK).pictures)
        run_dashboard(Path(home), str(folder / "film.mp4"), host, port, options, closing_word=WORD)
