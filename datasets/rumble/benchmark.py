"""`python -m datasets.rumble.benchmark`: referee simulated games from their observations."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

import click

from companion.engine.game import Event, Game
from companion.games.rumble.referee import RumbleReferee, rumble_report
from companion.games.rumble.referee.round_log import rumble_match
from companion.games.rumble.rules.plays import Knock
from companion.referee.refereed_game import tap_entry
from datasets.filming.benchmarking import benchmark_options
from datasets.filming.judging import LATE_S, Json, mark_events, mark_scores, summary
from datasets.rumble.acting import play
from datasets.rumble.observer import RumbleFaults, RumbleObserver
from vision.observation import Observation


def refereeing(
    observer: RumbleObserver, referee: RumbleReferee, game: Game
) -> Iterator[Observation]:
    """Referee a whole game, pausing after each observation. The knock is the only tap."""
    knock = observer.timeline.truth()["knock"]
    for seen in observer:
        if knock and seen.time >= knock["t"] and rumble_match(game).running:
            game.add(tap_entry(game, knock["t"], Knock(knock["player"])))
            knock = None
        for entry in referee.judge(seen, game):
            game.add(entry)
        observer.look_again = referee.look_again
        yield seen
    for entry in referee.finish(game):
        game.add(entry)


def marked(observer: RumbleObserver) -> tuple[Counter[str], dict[str, list[Json]]]:
    """The figures for one game, and what went wrong in it."""
    truth, game = observer.timeline.truth(), Game(observer.timeline.style.setup)
    accused: dict[int, Event] = {}
    for _ in refereeing(observer, RumbleReferee(), game):
        accused |= {event.id: event for event in game.events[-4:] if event.foul}
    report = rumble_report(game)
    marks, faults = mark_events(truth, report)
    fouls = [event for event in truth["events"] if event["foul"]]
    faults["ever accused"] = [
        {"t": event.entry.t, "player": event.player, "foul": event.foul}
        for event in accused.values()
        if not any(
            f["player"] == event.player and abs(f["t"] - event.entry.t) < LATE_S for f in fouls
        )
    ]
    marks["ever_accused"] = len(faults["ever accused"])
    marks += (score := mark_scores(truth, truth["scores"], report))
    if not score["settled"]:
        faults["scored"] = [
            {"truly": truth["scores"], "said": report["scores"], "sure": report["sure"]}
        ]
    dealt, read = list(chain(*truth["board"])), list(chain(*report["board"] or ()))
    marks["cards"] = sum(map(bool, dealt))
    marks["read"] = sum(card == said for card, said in zip(dealt, read, strict=False) if card)
    if marks["read"] < marks["cards"]:
        faults["board"] = [{"unread": marks["cards"] - marks["read"]}]
    return marks, faults


@click.command()
@benchmark_options
def main(games: int, seed: int, noise: float, verbose: bool) -> None:
    """Referee simulated games of Rummy Rumble, and print how well it went."""
    totals = Counter[str]()
    for number in range(seed, seed + games):
        marks, faults = marked(RumbleObserver(play(number), RumbleFaults().times(noise)))
        totals += marks
        for word, event in ((w, e) for w, events in faults.items() for e in events if verbose):
            click.echo(
                f"game {number} {word}: "
                + " ".join(f"{k}={v}" for k, v in event.items() if v is not None)
            )
    click.echo(f"false accusations shown at any time, withdrawn or not: {totals['ever_accused']}")
    click.echo(f"{summary(totals)}, board cards {totals['read']}/{totals['cards']}")


if __name__ == "__main__":
    main()
