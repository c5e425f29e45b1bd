"""The confidence of a referee's entries, which decides whether a foul is called or asked about."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from companion.engine.entries import Entry
from companion.engine.game import SURE_ENOUGH, Event, Game
from companion.engine.plays import Play

PLAINLY_SEEN = 0.98  # enough to accuse
ASK_ONLY = round(SURE_ENOUGH - 0.05, 2)  # just too little


@dataclass(frozen=True)
class GapSettings:
    shortest_s: float = 1.5  # more time than this between two observations is a gap in watching
    settling_s: float = 8.0  # nobody is accused for so long after one


WATCHING_GAP = GapSettings()

# Takes an entry, the round's events so far, the time at which watching resumed after a gap in this
# round (None if there was none), and the game. Says whether the entry rests on something unseen.
RestsOnGuess = Callable[[Entry, list[Event], float | None, Game], bool]


class ConfidenceCap:
    """Holds plays to `ASK_ONLY` when what looks like a foul may be fair play that was not seen.

    It caps the kinds of play in `judged`: soon after a gap in watching, and whenever the game's own
    `rests_on_guess` says so.
    """

    def __init__(self, judged: tuple[type[Play], ...], rests_on_guess: RestsOnGuess) -> None:
        self._judged, self._rests_on_guess = judged, rests_on_guess
        self._last: float | None = None
        self._resumed = -math.inf

    def see(self, time: float, game: Game) -> None:
        """Note the time of each observation. Joining a game midway counts as a gap."""
        joined = self._last is None and game.match.round_number > 0
        if joined or (self._last is not None and time - self._last > WATCHING_GAP.shortest_s):
            self._resumed = time
        self._last = time

    def capped(self, entry: Entry, game: Game) -> Entry:
        """The entry as it should go into the log."""
        if entry.confidence <= ASK_ONLY or not isinstance(entry.play, self._judged):
            return entry
        number = game.match.round_number
        events = [event for event in game.events if event.round == number]
        resumed = self._resumed if events and events[0].entry.t <= self._resumed else None
        settling = resumed is not None and entry.t < resumed + WATCHING_GAP.settling_s
        if settling or self._rests_on_guess(entry, events, resumed, game):
            return replace(entry, confidence=ASK_ONLY)
        return entry
