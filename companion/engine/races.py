"""Photo finishes: two plays whose order matters, and whether it can be told."""

from collections.abc import Callable
from dataclasses import dataclass

from companion.engine.game import Event, Game

RACE_S = 3.0  # plays that are farther apart were no race
TOO_CLOSE_S = 0.6  # a hand covers the card that it lays, so the moment is known only so well


@dataclass(frozen=True)
class Race:
    first: Event  # as the log has them
    second: Event

    @property
    def timed(self) -> bool:
        return self.first.entry.landed is not None and self.second.entry.landed is not None

    @property
    def margin(self) -> float:
        return landed(self.second) - landed(self.first)

    @property
    def winner(self) -> Event | None:
        return self.first if self.timed and self.margin >= TOO_CLOSE_S else None


def landed(event: Event) -> float:
    """When the play's card went down, in seconds of game time."""
    return event.entry.t if event.entry.landed is None else event.entry.landed


def race_of(game: Game, event: Event, rivals: Callable[[Event, Event], bool]) -> Race | None:
    """The closest race that a play was in. `rivals` says if two plays, in order, compete."""
    at = game.events.index(event)
    races = [Race(other, event) for other in game.events[:at]]
    races += [Race(event, other) for other in game.events[at + 1 :]]
    close = (race for race in races if abs(race.margin) < RACE_S)
    real = [race for race in close if rivals(race.first, race.second)]
    return min(real, key=lambda race: abs(race.margin), default=None)
