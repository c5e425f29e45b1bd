"""`railbird watch`: referee a recording, or the observations that were saved from one."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

import click

from companion.cli.game_options import GameOptions, game_options
from companion.cli.options import detector_options, json_option
from companion.engine.errors import Refusal
from companion.engine.game import Game
from companion.games.spec import TablePlan
from companion.replay.observations import holds_observations, read_observations, saving_observations
from companion.sight import open_recognizer, seeing
from companion.store.home import home
from companion.store.placing import Placing
from vision.observation import Observation, Outline


@click.command()
@click.argument("source", metavar="VIDEO|FILE.jsonl", type=click.Path(path_type=Path))
@game_options
@click.option(
    "--observations",
    metavar="FILE.jsonl",
    type=click.Path(path_type=Path),
    help="Also save what was observed, which can be watched in place of the video.",
)
@json_option
@detector_options
def watch(
    source: Path,
    options: GameOptions,
    observations: Path | None,
    as_json: bool,
    runner: str,
    model: Path | None,
) -> None:
    """Referee a recording, as fast as it can be read. Nothing goes into the history."""
    if not source.is_file():
        raise Refusal(f"There is no file called {source}.")
    if observations and observations.exists() and observations.samefile(source):
        raise Refusal(f"{source} is being watched: give --observations another name.")
    table = options.table(home())
    with ExitStack() as stack:
        save = stack.enter_context(saving_observations(observations)) if observations else None
        stack.enter_context(seeing())
        from companion.following import Following
        from companion.games.rumble.referee import rumble_report
        from companion.referee.report import ruckus_report

        game = Game(table.setup)
        following = Following(table.deck, Placing(seats=table.seats), table.taps)
        for seen in (
            read_observations(source)
            if holds_observations(source)
            else _observe(source, table, runner, model, lambda: following.referee.look_again)
        ):
            if save:
                save(seen)
            for entry in following.entries(seen, game):
                game.add(entry)
        for entry in following.referee.finish(game):
            game.add(entry)
    report = ruckus_report if table.deck else rumble_report
    click.echo(json.dumps(report(game)) if as_json else _in_words(game))


def _observe(
    video: Path,
    table: TablePlan,
    runner: str,
    model: Path | None,
    wanted: Callable[[], tuple[Outline, ...]],
) -> Iterator[Observation]:
    """After each observation, the regions that the referee has `wanted` are looked at again."""
    from companion.following import open_tracker
    from vision.capture.video import duration, looks

    tracker = open_tracker(open_recognizer(runner, model), table.deck)
    seconds, hidden = round(duration(str(video))), not sys.stderr.isatty()
    with click.progressbar(length=seconds, label="Watching", file=sys.stderr, hidden=hidden) as bar:
        for seen in tracker.follow(looks(str(video))):
            yield seen
            tracker.look_again(wanted())
            bar.update(int(seen.time) - bar.pos)


def _in_words(game: Game) -> str:
    lines = []
    for event in game.events:
        minutes, seconds = divmod(round(event.entry.t), 60)
        lines.append(f"{minutes}:{seconds:02}  {event.text}")
        if event.why:
            lines.append(f"      {'FOUL' if event.foul else 'Question'}: {event.why}")
    for number, result in enumerate(game.match.results(), 1):
        state = "" if result.over else ", unfinished"
        lines += ["", f"Round {number}{state}{'' if result.sure else ', not certain'}:"]
        scores = (
            f"{name}: {span}" for name, span in zip(game.setup.names, result.ranges, strict=True)
        )
        lines += [f"  {line}" for line in result.working or scores]
    return "\n".join(lines) or "No deal and no plays were seen: are the game and the deck right?"
