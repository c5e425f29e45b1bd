"""What a shared screen must not show while Rummy Rumble hands are concealed."""

import math

from companion.engine.fouls import MISFIT
from companion.engine.game import Event, Game
from companion.engine.plays import OpenRecord
from companion.games.rumble.rules.match import Rumble

_ENDINGS = ("show", "hands", "draw", "finish")
TAKING_S = 2.5  # from a marker coming to rest until its card is out of sight


class Secrecy:
    """`hidden` holds the events that may be told only in brief, and cannot be changed.

    Footage between the two times in `barred` would show their cards being taken.
    """

    def __init__(self, game: Game) -> None:
        self.hidden: set[int] = set()
        self.concealed = False
        self.opened = False
        self.barred: tuple[float, float] | None = None
        self.last_move: float | None = None
        match = game.match
        if not isinstance(match, Rumble) or match.setup.face_up or match.setup.solitaire:
            return
        running = None if match.stopped else match.running
        live = _live_events(game, bool(running))
        # An undo conceals the hands again, but must not hide that somebody could have looked.
        since = min((event.id for event in live), default=game.next_id)
        standing = {event.entry.id for event in game.events}
        self.opened = any(
            isinstance(entry.play, OpenRecord)
            or (bool(running) and entry.play.kind in _ENDINGS and entry.id not in standing)
            for entry in game.entries
            if entry.id >= since
        )
        if any(event.kind == OpenRecord.kind for event in live):
            return
        fitting = [event for event in live if event.topic != MISFIT]
        moves = [event.id for event in fitting if event.kind == "move"]
        shows = [event.id for event in fitting if event.kind == "show"]
        # The last move, and a hand that has just been refused, are still fresh on the table.
        fresh = moves[-1:] + (shows[-1:] if running and running.refusal else [])
        secret = (e for e in live if e.brief or (e.kind == "deal" and moves))
        self.hidden = {event.id for event in secret} - set(fresh)
        self.concealed = bool(running or self.hidden)
        if not self.concealed:
            return
        earlier = game.events[: len(game.events) - len(live)]
        endings = [event.entry.t for event in earlier if event.kind in _ENDINGS]
        start = max(endings) + TAKING_S if endings else -math.inf
        taken = [e.entry.t for e in live if e.id in self.hidden and e.kind in ("deal", "move")]
        self.barred = start, max(start, max(taken, default=-math.inf) + TAKING_S)
        self.last_move = game.event(moves[-1]).entry.t if moves else None


def _live_events(game: Game, running: bool) -> list[Event]:
    """The events of the game being played, or any strays after the last one ended."""
    if running:
        number = game.match.round_number
        return [event for event in game.events if event.round == number]
    ends = (at for at, event in enumerate(game.events) if event.kind in _ENDINGS and event.counts)
    return game.events[max(ends, default=-1) + 1 :]
