"""`python -m models`: retrain, export and validate the networks."""

from pathlib import Path

import click
import cv2
import torch

from datasets.scenes.art import Art
from datasets.scenes.options import art_options
from models import detector, readers, validation

NETWORKS = ("detector", *readers.COURSES)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_weights = click.option(
    "--weights",
    type=_FOLDER,
    default=Path(__file__).with_name("weights"),
    help="The weights' folder.",
)


@click.group()
def main() -> None:
    cv2.setNumThreads(1)  # scenes are small, and its threads would fight PyTorch's


@main.command()
@click.argument("networks", nargs=-1, type=click.Choice(NETWORKS))
@click.option("--runs", type=_FOLDER, default="runs", help="Checkpoints, from which a run resumes.")
@click.option("--steps", type=click.IntRange(1), help="In place of each network's own number.")
@click.option("--threads", type=click.IntRange(1), help="By default, every core.")
@click.option(
    "--start-from",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A detector.pt to go on from.",
)
@click.option(
    "--imagenet/--no-imagenet",
    default=True,
    help="Start the piece and hand readers from ImageNet weights, which are downloaded.",
)
@_weights
@art_options
def train(
    networks: tuple[str, ...],
    runs: Path,
    steps: int | None,
    threads: int | None,
    start_from: Path | None,
    imagenet: bool,
    weights: Path,
    art: Art,
) -> None:
    """Train and export the named networks, or all of them."""
    torch.set_num_threads(threads or torch.get_num_threads())
    for folder in (runs, weights):
        folder.mkdir(parents=True, exist_ok=True)
    for name in networks or NETWORKS:
        if name == "detector":
            detector.export(detector.train(art, runs, steps or detector.STEPS, start_from), weights)
        else:
            course = readers.COURSES[name]
            readers.export(readers.train(art, runs, course, steps, imagenet), course.spec, weights)


@main.command()
@click.option("--scenes", default=1500, type=click.IntRange(40), help="How many to measure on.")
@_weights
@art_options
def validate(scenes: int, weights: Path, art: Art) -> None:
    """Print the model card's figures."""
    for measure, count in (
        (validation.detector_recall, scenes),
        (validation.ultralytics_map, scenes // 5),
        (validation.reader_accuracy, scenes // 5),
        (validation.smallest_card, scenes // 40),
    ):
        for line in measure(art, weights, count):
            click.echo(line)


if __name__ == "__main__":
    main()
