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


@dataclass(frozen=True)
class WindowSettings:
    """The lengths of replays."""

    tapped_lead_ms: int = 12_000  # before a tap, since people tap some time after the play
    tail_ms: int = 3000  # after a play
    recent_ms: int = 15_000  # "What just happened?"
    linger_ms: int = 60_000  # for which that can be watched again while hands are concealed
    longest_ms: int = 40_000


WINDOWS = WindowSettings()
_UNFILMED = ("ruling", "open", "finish")


class ClipWindow(NamedTuple):
    start: int
    end: int
    earliest: int  # a clip may begin a little before `start`, but never before this


def ms(seconds: float) -> int:
    return round(seconds * 1000) if math.isfinite(seconds) else 0


@dataclass(frozen=True)
class Filmed:
    """A game with its footage. Every window that it gives has been filmed, and may be shown."""

    number: int
    game: Game
    footage: Footage
    secrecy: Secrecy

    @cached_property
    def _span(self) -> tuple[int, int] | None:
        return self.footage.span(self.number)

    @cached_property
    def _barred(self) -> tuple[int, int]:
        """The stretch that may not be shown. It runs on over moves that were never entered."""
        secrecy, span = self.secrecy, self._span
        if not (secrecy.barred and span):
            return 0, 0
        fresh = span[1] - WINDOWS.linger_ms
        if secrecy.last_move is not None:
            fresh = min(fresh, ms(secrecy.last_move) - WINDOWS.tapped_lead_ms)
        return ms(secrecy.barred[0]), max(ms(secrecy.barred[1]), fresh)

    def window(self, start: int, end: int, focus: int) -> ClipWindow | None:
        """The part of a stretch that may be shown, on the side of the bar where `focus` is."""
        since, until = self._barred
        earliest = 0
        if since < until and focus < since:
            end = min(end, since)
        elif since < until:
            earliest = until
        start = max(start, earliest)
        end = min(end, start + WINDOWS.longest_ms)
        there = start <= end and self.footage.covers(self.number, start, end)
        return ClipWindow(start, end, earliest) if there else None

    def around(self, event: Event) -> ClipWindow | None:
        """The replay of an event."""
        if event.kind in _UNFILMED or event.id in self.secrecy.hidden:
            return None
        if not self._span:
            return None
        entry = event.entry
        tapped = entry.source is Source.TAP and not entry.place
        lead = WINDOWS.tapped_lead_ms if tapped else spec_of(self.game.setup).replay_lead_ms
        t = ms(entry.t)
        return self.window(
            min(t - lead, ms(entry.landed or entry.t) - WINDOWS.tail_ms), t + WINDOWS.tail_ms, t
        )

    def recent(self) -> ClipWindow | None:
        """The latest footage."""
        span = self._span
        return self.window(span[1] - WINDOWS.recent_ms, span[1], span[1]) if span else None
