"""After a gap in watching, what would be a foul may be two fair plays that nobody saw."""

import math
from dataclasses import replace

from companion.rules.entries import Entry
from companion.rules.game import SURE_ENOUGH, Game
from companion.rules.plays import Build, Move, Out, Pass, Set, Steal

GAP_S = 1.5  # between two observations
WARY_S = 8.0  # after one
WARY = SURE_ENOUGH - 0.05


class Wariness:
    """Lowers the confidence of plays that may rest on a gap, so that they ask and never accuse."""

    def __init__(self) -> None:
        self._then: float | None = None
        self._resumed = -math.inf

    def see(self, time: float, game: Game) -> None:
        joined = self._then is None and game.match.round_number > 0
        if joined or (self._then is not None and time - self._then > GAP_S):
            self._resumed = time
        self._then = time

    def tempered(self, entry: Entry, game: Game) -> Entry:
        play, since = entry.play, self._resumed
        if since == -math.inf or not isinstance(play, Set | Build | Steal | Out | Move | Pass):
            return entry
        events = [event for event in game.events if event.round == game.match.round_number]
        if not events or events[0].entry.t > since:
            return entry
        # Until each marker has moved again, its place and the turn are only supposed.
        movers = [e.player for e in events if e.kind == "move" and since < e.entry.t < entry.t]
        unplaced = isinstance(play, Move | Pass) and len(set(movers)) < len(game.setup.players)
        miscounted = isinstance(play, Out) and play.kept > 0
        wary = unplaced or miscounted or entry.t < since + WARY_S
        return replace(entry, confidence=min(entry.confidence, WARY)) if wary else entry
