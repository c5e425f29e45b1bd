"""After a gap in watching or a doubtful move, what looks like a foul may be fair play."""

import math
from dataclasses import replace

from companion.engine.entries import Entry
from companion.engine.game import SURE_ENOUGH, Event, Game
from companion.games.ruckus.rules.plays import Build, Out, Set, Steal
from companion.games.rumble.rules.plays import Move, Pass
from companion.referee.reconciler import MOMENT_S

GAP_S = 1.5  # between two observations
WARY_S = 8.0  # after one
WARY = round(SURE_ENOUGH - 0.05, 2)
_JUDGED = (Set, Build, Steal, Out, Move, Pass)


class Wariness:
    """Lowers the confidence of such plays, so that they ask and never accuse."""

    def __init__(self) -> None:
        self._then: float | None = None
        self._resumed = -math.inf

    def see(self, time: float, game: Game) -> None:
        joined = self._then is None and game.match.round_number > 0
        if joined or (self._then is not None and time - self._then > GAP_S):
            self._resumed = time
        self._then = time

    def tempered(self, entry: Entry, game: Game) -> Entry:
        if entry.confidence <= WARY or not isinstance(entry.play, _JUDGED):
            return entry
        number = game.match.round_number
        events = [event for event in game.events if event.round == number]
        wary = self._after_a_gap(entry, events, game) or _after_a_doubt(entry, events, game)
        return replace(entry, confidence=WARY) if wary else entry

    def _after_a_gap(self, entry: Entry, events: list[Event], game: Game) -> bool:
        play, since = entry.play, self._resumed
        if not events or events[0].entry.t > since:
            return False
        # Until each marker has moved again, its place and the turn are only supposed.
        movers = {e.player for e in events if e.kind == "move" and since < e.entry.t < entry.t}
        unplaced = isinstance(play, Move | Pass) and len(movers) < len(game.setup.players)
        miscounted = isinstance(play, Out) and play.kept > 0
        return unplaced or miscounted or entry.t < since + WARY_S


def _after_a_doubt(entry: Entry, events: list[Event], game: Game) -> bool:
    """Whether a move or an ask is judged from where a doubtful move left a marker."""
    if not isinstance(play := entry.play, Move | Pass):
        return False
    earlier = [event for event in events if event.entry.t < entry.t - MOMENT_S]
    unsure: set[int | None] = set()
    for event in earlier:
        if event.kind == "move" and event.entry.confidence < WARY and not event.verdict:
            unsure.add(event.player)
        elif event.kind == "move" or (event.kind == "pass" and not event.topic):
            unsure.discard(event.player)  # a fair ask shows where the asker stood
    recent = [event for event in earlier if event.kind == "move"][-2 * len(game.setup.players) :]
    asked = any(event.question and event.entry.confidence < WARY for event in recent)
    asked |= any(event.question for event in recent[-1:])
    return asked or not unsure.isdisjoint({play.player, getattr(play, "giver", play.player)})
