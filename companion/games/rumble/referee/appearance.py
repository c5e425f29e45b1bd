"""What each player's marker looks like. It need not be the colour of its START."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from vision.labels import UNKNOWN
from vision.observation import LIKELY, Thing

SIMILAR_COLOURS = {
    "red": ("orange", "pink", "purple"),
    "orange": ("red", "yellow", UNKNOWN),
    "yellow": ("orange", "white", "green"),
    "green": ("blue", "yellow", "black"),
    "blue": ("purple", "green", "black"),
    "purple": ("blue", "pink", "black"),
    "pink": ("red", "purple", "white"),
    "white": ("yellow", "pink", UNKNOWN),
    "black": ("green", "blue", UNKNOWN),
    UNKNOWN: ("orange", "yellow", "black"),  # bare wood
}


@dataclass(frozen=True)
class MarkerLookSettings:
    similar_share: float = 0.3  # what the chance of a similar colour counts for
    teaching: float = 0.8  # the least confidence of a reading that is learnt from
    tint_spread: float = 10.0  # CIELAB units, between two markers whose colours have one name


MARKER_LOOKS = MarkerLookSettings()


def _colour(marker: Thing) -> str:
    return next(iter(marker.names), UNKNOWN)


def suits(marker: Thing, colour: str) -> float:
    """How well a reading suits a colour's name, from 0 to 1."""
    similar = sum(marker.names.get(other, 0.0) for other in SIMILAR_COLOURS[colour])
    return marker.names.get(colour, 0.0) + MARKER_LOOKS.similar_share * similar


class Appearances:
    """Until a player's marker has been learnt, it is taken to have that player's `colours`."""

    def __init__(self, colours: Sequence[str]) -> None:
        self._colours = colours
        self._learnt: dict[int, Thing] = {}

    def learn_on_start(self, player: int, marker: Thing) -> None:
        """The latest reading counts, as people change their minds before the first move."""
        old = self._learnt.get(player)
        # A START's own print passes for a marker of its colour, though for no plain one.
        printed = old and _colour(marker) == self._colours[player]
        if marker.confidence >= (old.confidence if old and printed else MARKER_LOOKS.teaching):
            self._learnt[player] = marker

    def learn_if_nobodys(self, player: int, marker: Thing) -> None:
        """From a marker that stands where this player's should, if it was missed on its START."""
        if player not in self._learnt and marker.confidence >= MARKER_LOOKS.teaching:
            seats = range(len(self._colours))
            if all(self.likeness(marker, seat) < LIKELY for seat in seats):
                self._learnt[player] = marker

    def likeness(self, marker: Thing, player: int) -> float:
        """How well a reading suits a player's marker, from 0 to 1."""
        own, learnt = self._colours[player], self._learnt.get(player)
        others = [each for seat, each in self._learnt.items() if seat != player]
        rivals = {_colour(each) for each in others} - {_colour(learnt) if learnt else own}
        if _colour(marker) in rivals and marker.confidence >= MARKER_LOOKS.teaching:
            return 0.0
        as_set_up = 0.0 if own in map(_colour, others) and learnt else suits(marker, own)
        if not learnt:
            return as_set_up
        twins = [each for each in others if _colour(each) == _colour(learnt)]
        nearest = min(_tint_gap(marker, each) for each in (learnt, *twins))
        behind = (_tint_gap(marker, learnt) - nearest) / MARKER_LOOKS.tint_spread
        return max(as_set_up, suits(marker, _colour(learnt)) * math.exp(-behind))


def _tint_gap(one: Thing, other: Thing) -> float:
    return math.dist(one.tint, other.tint) if one.tint and other.tint else 0.0
