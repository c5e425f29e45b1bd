"""The options that the games' observation benchmarks share."""

import math
from collections.abc import Callable

import click


def _read_noise(_: click.Context, __: click.Parameter, noise: float) -> float:
    if not 0 <= noise < math.inf:
        raise click.BadParameter("give a number from 0 up, such as 3.")
    return noise


def benchmark_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command `games`, `seed`, `noise` and `verbose`."""
    options = (
        click.option("--games", default=200, type=click.IntRange(1)),
        click.option("--seed", default=0, type=click.IntRange(0), help="The first game's seed."),
        click.option(
            "--noise",
            default=1.0,
            metavar="N",
            callback=_read_noise,
            help="Make every misreading N times as likely, the lasting ones too. By default 1.",
        ),
        click.option("--verbose", is_flag=True, help="List every mistake."),
    )
    for option in reversed(options):
        command = option(command)
    return command
