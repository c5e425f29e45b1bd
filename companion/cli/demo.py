"""`railbird demo`: the dashboard on a bundled, rendered film."""

import json
import tempfile
from pathlib import Path

import click

from companion.cli.options import GameOptions
from companion.cli.serve import address_options, run_dashboard
from companion.sight import open_eye

DEMOS = Path(__file__).parent.parent / "demos"


@click.command()
@click.argument("game", type=click.Choice(["ruckus"], case_sensitive=False), default="ruckus")
@address_options
def demo(game: str, host: str, port: int | None) -> None:
    """Watch a rendered game being refereed. It is kept out of your history."""
    eye, folder = open_eye(), DEMOS / game
    from companion import teaching

    table = json.loads((folder / "truth.json").read_text("utf-8"))
    options = GameOptions(game, "demo", tuple(table["seats"]), table["out_on_play"])
    with tempfile.TemporaryDirectory(prefix="railbird-demo-", ignore_cleanup_errors=True) as home:
        teaching.learn(Path(home), options.deck, teaching.faces_in_folder(eye, folder / "deck"))
        run_dashboard(Path(home), str(folder / "film.mp4"), host, port, options)
