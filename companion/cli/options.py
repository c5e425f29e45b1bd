"""Options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import click

from companion.engine.errors import Refusal, quoted
from companion.sight import RUNNERS

_Command = TypeVar("_Command", bound=Callable[..., None])

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")
source_option = click.option(
    "--source",
    metavar="0|FILE|URL|none",
    help="A camera's number, a video or photo, a stream's address, or none. "
    "By default the camera chosen in the set-up, or else camera 0.",
)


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


def read_sizes(text: str) -> int | list[int]:
    """What --size says: one number for every hand, or one for each."""
    words = text.replace(",", " ").split()
    if not words or not all(re.fullmatch("[0-9]{1,3}", word) for word in words):
        raise Refusal(f"--size is 7, 10, or a list such as 7,10, not {quoted(text)}.")
    return int(words[0]) if len(words) == 1 else list(map(int, words))
