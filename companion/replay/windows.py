"""Which stretches of a game's footage there are, and may be shown. Times are in milliseconds."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from companion.engine.entries import Source
from companion.engine.game import Event, Game
from companion.engine.secrecy import Secrecy
from companion.games.registry import spec_of
from companion.store.footage import Footage

TAPPED_LEAD_MS = 12_000  # people tap some time after the play
TAIL_MS = 3000
RECENT_MS = 15_000  # "What just happened?"
LINGER_MS = 60_000  # for which that stays open while hands are concealed, to be watched again
LONGEST_MS = 40_000
_UNFILMED = ("ruling", "open", "finish")


class Window(NamedTuple):
    start: int
    end: int
    earliest: int  # a clip may begin a little before `start`, but never before this


def ms(seconds: float) -> int:
    return round(seconds * 1000) if math.isfinite(seconds) else 0


@dataclass(frozen=True)
class Filmed:
    number: int
    game: Game
    footage: Footage
    secrecy: Secrecy

    @cached_property
    def _span(self) -> tuple[int, int] | None:
        return self.footage.span(self.number)

    @cached_property
    def _barred(self) -> tuple[int, int]:
        """Moves that were never entered are as secret as those that were."""
        secrecy, span = self.secrecy, self._span
        if not (secrecy.barred and span):
            return 0, 0
        fresh = span[1] - LINGER_MS
        if secrecy.last_move is not None:
            fresh = min(fresh, ms(secrecy.last_move) - TAPPED_LEAD_MS)
        return ms(secrecy.barred[0]), max(ms(secrecy.barred[1]), fresh)

    def window(self, start: int, end: int, focus: int) -> Window | None:
        """The part of a stretch that may be shown, on the side of the bar where `focus` is."""
        since, until = self._barred
        earliest = 0
        if since < until and focus < since:
            end = min(end, since)
        elif since < until:
            earliest = until
        start = max(start, earliest)
        end = min(end, start + LONGEST_MS)
        there = start <= end and self.footage.covers(self.number, start, end)
        return Window(start, end, earliest) if there else None

    def around(self, event: Event) -> Window | None:
        if event.kind in _UNFILMED or event.id in self.secrecy.hidden:
            return None
        if not self._span:
            return None
        entry = event.entry
        tapped = entry.source is Source.TAP and not entry.place
        lead = TAPPED_LEAD_MS if tapped else spec_of(self.game.setup).replay_lead_ms
        t = ms(entry.t)
        return self.window(min(t - lead, ms(entry.landed or entry.t) - TAIL_MS), t + TAIL_MS, t)

    def recent(self) -> Window | None:
        span = self._span
        return self.window(span[1] - RECENT_MS, span[1], span[1]) if span else None
