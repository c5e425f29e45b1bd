"""`python -m datasets FOLDER`: write labelled scenes for ultralytics."""

import sys
from pathlib import Path

import click

from datasets.scenes.art import Art
from datasets.scenes.compose import HELD_OUT, Recipe, scene
from datasets.scenes.options import art_options
from datasets.scenes.yolo_format import write_description, write_split


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--count",
    default=1000,
    type=click.IntRange(1),
    help="Scenes to train on; a fifth as many are held out.",
)
@click.option(
    "--seed", default=0, type=click.IntRange(0, HELD_OUT // 2), help="The first scene's seed."
)
@click.option(
    "--size", default=256, type=click.IntRange(128, 2048), help="A scene's side in pixels."
)
@art_options
def main(folder: Path, count: int, seed: int, size: int, art: Art) -> None:
    """Write labelled scenes in ultralytics' OBB format."""
    try:
        for split, first, number in (
            ("train", seed, count),
            ("val", HELD_OUT + seed, max(1, count // 5)),
        ):
            with click.progressbar(
                range(first, first + number), label=split, file=sys.stderr
            ) as seeds:
                write_split(
                    folder, split, ((n, scene(art, n, Recipe(size=(size, size)))) for n in seeds)
                )
        click.echo(write_description(folder))
    except OSError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
