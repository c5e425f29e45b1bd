"""The command-line options that choose what scenes are drawn from."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from datasets.scenes.art import MissingArtError, chosen_art


def art_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command `art`, from its `--plain` and `--hands`."""

    @click.option(
        "--plain", is_flag=True, help="Draw from strokes and shapes, with no art packages."
    )
    @click.option(
        "--hands",
        type=click.Path(exists=True, file_okay=False, path_type=Path),
        help="A folder of photographed hands, cut out, with the wrist to the right.",
    )
    @wraps(command)
    def with_art(plain: bool, hands: Path | None, **options: Any) -> None:
        try:
            art = chosen_art(plain, hands)
        except MissingArtError as error:
            raise click.ClickException(str(error)) from None
        command(art=art, **options)

    return with_art
