"""The options that both simulators take for their films."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from datasets.filming.shoot import FilmCamera
from datasets.scenes.art import MissingArtError


def film_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `folder`, `seed`, `camera` and `plain`."""

    @click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
    @click.option("--seed", default=0, type=click.IntRange(0), help="Picks whatever is not given.")
    @click.option("--height", default=FilmCamera.height, type=click.Choice([360, 720, 1080]))
    @click.option("--fps", default=FilmCamera.fps, type=click.IntRange(5, 60))
    @click.option("--small", is_flag=True, help="A steady, clean camera and a small file.")
    @click.option("--plain", is_flag=True, help="Draw with no art packages.")
    @wraps(command)
    def filming(height: int, fps: int, small: bool, **given: Any) -> None:
        camera = FilmCamera(height, fps)
        try:
            command(camera=camera.steadied() if small else camera, **given)
        except (MissingArtError, OSError) as error:
            raise click.ClickException(str(error)) from None

    return filming
