"""`python -m datasets.rumble FOLDER`: film a simulated game."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from companion.rules.fouls import Foul
from datasets.art import Art, MissingArtError, installed_art
from datasets.filming import Camera
from datasets.rumble.acting import play
from datasets.rumble.film import write_film
from datasets.rumble.style import BOARDS, FOULS, OUTCOMES, SHOWINGS, VARIATIONS, Style


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", default=0, type=click.IntRange(0), help="Picks whatever is not given.")
@click.option("--variation", type=click.Choice(VARIATIONS))
@click.option("--players", type=click.IntRange(2, 4))
@click.option("--board", type=click.Choice(BOARDS))
@click.option("--beginners", is_flag=True, help="Deal everybody five cards, to shorten the game.")
@click.option("--outcome", type=click.Choice(OUTCOMES), help="Of a Knocking game.")
@click.option("--showing", type=click.Choice(SHOWINGS), help="How the hands go down.")
@click.option("--face-up/--concealed", default=None)
@click.option("--printed/--bare", default=None)
@click.option("--dealt-in-view/--dealt-already", default=None)
@click.option("--bustle", type=click.FloatRange(0, 1), help="Pauses, take-backs, heads and bumps.")
@click.option("--foul", multiple=True, type=click.Choice([*map(str, FOULS), "none"]))
@click.option("--height", default=Camera.height, type=click.Choice([360, 720, 1080]))
@click.option("--fps", default=Camera.fps, type=click.IntRange(5, 60))
@click.option("--small", is_flag=True, help="A steady, clean camera and a small file.")
@click.option("--plain", is_flag=True, help="Draw with no art packages.")
def main(folder: Path, seed: int, beginners: bool, foul: tuple[str, ...], **given: Any) -> None:
    """Write film.mp4 and truth.json for one simulated game of Rummy Rumble."""
    camera = Camera(given.pop("height"), given.pop("fps"))
    camera, plain = camera.steadied() if given.pop("small") else camera, given.pop("plain")
    style = Style.drawn(seed, given.pop("variation"), given.pop("players"), given.pop("board"))
    style = replace(style, **{name: value for name, value in given.items() if value is not None})
    if beginners:
        style = replace(style, beginners=style.markers)
    if foul:
        style = replace(style, fouls=tuple(Foul(name) for name in foul if name != "none"))
    if style.outcome != "complete" and not style.knocking:
        raise click.UsageError(f"Only --variation knocking can end in that {style.outcome}.")
    timeline = play(seed, style)
    try:
        write_film(folder, timeline, Art() if plain else installed_art(), camera)
    except (MissingArtError, OSError) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"{folder}: {timeline.length:.0f} s, {len(timeline.events)} events")


if __name__ == "__main__":
    main()
