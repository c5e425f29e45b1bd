"""Photo finishes: two plays of Ruckus whose order matters, and whether it can be told."""

from dataclasses import dataclass

from companion.engine.game import Event, Game

RACE_S = 3.0  # plays that are farther apart were no race
TOO_CLOSE_S = 0.6  # a hand covers the card that it lays, so the moment is known only so well
_LAYS = ("set", "build", "steal")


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
    return event.entry.t if event.entry.landed is None else event.entry.landed


def _rivals(first: Event, second: Event) -> bool:
    if first.player == second.player or first.round != second.round:
        return False
    kinds = {first.kind, second.kind}
    if kinds == {"steal"}:
        alike = first.facts["design"] == second.facts["design"]
        return alike and second.facts["from"] == first.player
    return "out" in kinds and kinds <= {"out", *_LAYS}


def race_of(game: Game, event: Event) -> Race | None:
    """The closest race that a play was in."""
    at = game.events.index(event)
    races = [Race(other, event) for other in game.events[:at]]
    races += [Race(event, other) for other in game.events[at + 1 :]]
    close = (race for race in races if abs(race.margin) < RACE_S)
    real = [race for race in close if _rivals(race.first, race.second)]
    return min(real, key=lambda race: abs(race.margin), default=None)


def contested_place(game: Game, event: Event) -> tuple[float, float] | None:
    """Where a play's card landed: for a steal, that is where the pile lay before."""
    if event.kind != "steal":
        return event.entry.place
    for before in reversed(game.events[: game.events.index(event)]):
        pile = before.facts.get("design"), before.player
        if before.kind in _LAYS and pile == (event.facts["design"], event.facts["from"]):
            raced = before.kind == "steal" and landed(event) < before.entry.t
            return contested_place(game, before) if raced else before.entry.place
    return None
