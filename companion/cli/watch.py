"""`railbird watch`: referee a recording."""

import json
import sys
from pathlib import Path

import click

from companion.cli.game_options import GameOptions, game_options
from companion.cli.options import detector_options, json_option
from companion.engine.errors import Refusal
from companion.engine.game import Game
from companion.sight import open_recognizer, seeing
from companion.store.home import home
from companion.store.placing import Placing


@click.command()
@click.argument("video", type=click.Path(path_type=Path))
@game_options
@json_option
@detector_options
def watch(
    video: Path, options: GameOptions, as_json: bool, runner: str, model: Path | None
) -> None:
    """Referee a recording, as fast as it can be read. Nothing goes into the history."""
    if not video.is_file():
        raise Refusal(f"There is no file called {video}.")
    table = options.table(home())
    recognizer = open_recognizer(runner, model)
    from companion.following import Following
    from companion.games.rumble.referee import rumble_report
    from companion.referee.report import ruckus_report
    from vision.capture.video import duration, looks

    game = Game(table.setup)
    following = Following(recognizer, table.deck, Placing(seats=table.seats), table.knock)
    with seeing():
        seconds, hidden = round(duration(str(video))), not sys.stderr.isatty()
        with click.progressbar(
            length=seconds, label="Watching", file=sys.stderr, hidden=hidden
        ) as bar:
            for seen in following.tracker.follow(looks(str(video))):
                for entry in following.entries(seen, game):
                    game.add(entry)
                bar.update(int(seen.time) - bar.pos)
    for entry in following.referee.finish(game):
        game.add(entry)
    report = ruckus_report if table.deck else rumble_report
    click.echo(json.dumps(report(game)) if as_json else _in_words(game))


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
