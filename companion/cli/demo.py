"""`railbird demo`: the dashboard on a bundled, rendered film."""

import json
import tempfile
from pathlib import Path

import click

from companion.cli.game_options import GameOptions
from companion.cli.serve import address_options, run_dashboard
from companion.games.registry import GAMES
from companion.games.spec import DEMO_DECK
from companion.store.decks import Decks

DEMOS = [name for name, spec in GAMES.items() if (spec.folder / "demo").is_dir()]
WORD = "A rendered game is playing now, for about a minute. Nothing of it is kept."


@click.command()
@click.argument("game", type=click.Choice(DEMOS, case_sensitive=False), default=DEMOS[0])
@address_options
def demo(game: str, host: str, port: int | None) -> None:
    """Watch a rendered game being refereed. It is kept out of your history."""
    spec = GAMES[game]
    folder = spec.folder / "demo"
    truth = json.loads((folder / "truth.json").read_text("utf-8"))
    options = GameOptions(game, spec.demo_options(truth))
    with tempfile.TemporaryDirectory(prefix="railbird-demo-", ignore_cleanup_errors=True) as home:
        if spec.uses_deck:
            Decks(Path(home)).save(DEMO_DECK, Decks(folder).named(DEMO_DECK).pictures)
        run_dashboard(Path(home), str(folder / "film.mp4"), host, port, options, closing_word=WORD)
