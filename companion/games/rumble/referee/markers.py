"""Where each player's marker has been seen to stand."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from companion.games.rumble.referee.grid import Grid
from companion.games.rumble.referee.view import Sight, View
from companion.games.rumble.rules.board import Space
from companion.games.rumble.rules.setup import RumbleSetup
from vision.observation import Point, Thing

ALIKE = {
    "red": ("orange", "pink", "purple"),
    "yellow": ("orange", "white", "green"),
    "green": ("blue", "yellow", "black"),
    "blue": ("purple", "green", "black"),
}
ALIKE_SHARE, FAINTEST = 0.3, 0.1
# How much likelier a colour is: where the game has that marker, when it is due to move, and once
# it has been found at home.
UNMOVED, DUE, ELSEWHERE = 2.5, 2.0, 0.3
AT_HOME, ON_SPACE, ON_START = 0.62, 0.75, 1.3  # cells
STRADDLING = 0.3  # cells: a second space this much further off may be the one that is meant
MISSED_S, FORGOTTEN_S = 0.7, 6.0  # unseen in plain sight for so long

Stand = Space | None  # None is START


def likeness(marker: Thing, colour: str) -> float:
    """How well a reading suits a colour, from 0 to 1."""
    alike = sum(marker.names.get(other, 0.0) for other in ALIKE[colour])
    return marker.names.get(colour, 0.0) + ALIKE_SHARE * alike


@dataclass(eq=False)
class Stay:
    """A time that a marker, or something like one, spent in one place."""

    player: int
    spaces: tuple[Stand, ...]  # the nearest first; two or more if it straddles a line
    first: float
    last: float
    likeness: float = 0.0  # of its best reading; 0 if it is only inferred
    missed_s: float = 0.0
    spent: bool = False  # it has been accounted for
    readings: set[Point] = field(default_factory=set)


class Markers:
    def __init__(self, setup: RumbleSetup, grid: Grid) -> None:
        self.grid, self.colours = grid, [player.marker for player in setup.players]
        self.stays: dict[tuple[int, Stand], Stay] = {}
        self._last: dict[tuple[int, Stand], float] = {}

    def place(self, player: int, at: Stand) -> Point:
        return self.grid.places[at or self.grid.board.starts[self.colours[player]][0]]

    def last_seen(self, player: int, at: Stand) -> float:
        return self._last.get((player, at), -math.inf)

    def _stands(self, marker: Sight, player: int, home: Stand) -> tuple[Stand, ...]:
        board, near = self.grid.board, self.grid.near(marker.place)
        starts, nearest = board.starts[self.colours[player]], near[0][0]
        stands: list[Stand] = []
        for gap, at in near:
            if at in starts and gap < ON_START and (gap == nearest or nearest > ON_SPACE):
                return (None,)
            if at == home and gap < AT_HOME:
                return (home,)
            if at in board.spaces and gap < min(ON_SPACE, nearest + STRADDLING):
                stands.append(at)
        return tuple(stands)

    def see(self, view: View, homes: Sequence[Stand], turn: int | None) -> None:
        """Where the game has the markers, and whose turn it is, tell similar colours apart."""
        options = [
            (alike, n, player, stands)
            for n, marker in enumerate(view.markers)
            for player, colour in enumerate(self.colours)
            if (alike := likeness(marker.thing, colour)) >= FAINTEST
            and (stands := self._stands(marker, player, homes[player]))
        ]
        found: set[int] = set()

        def weight(option: tuple[float, int, int, tuple[Stand, ...]]) -> float:
            alike, _, player, stands = option
            if player in found:
                return alike * ELSEWHERE
            return alike * (UNMOVED if stands[0] == homes[player] else DUE if player == turn else 1)

        while options:
            alike, n, player, stands = max(options, key=weight)
            options = [option for option in options if option[1] != n]
            if stands[0] and stands[0] == homes[player]:  # a START circle passes for its marker
                found.add(player)
            self._note(player, stands, alike, view.markers[n].place, view.time)
        for key, stay in list(self.stays.items()):
            if stay.last < view.time and view.clear(self.place(*key)):
                stay.missed_s += view.step
                if stay.missed_s > FORGOTTEN_S:
                    del self.stays[key]

    def _note(
        self, player: int, stands: tuple[Stand, ...], alike: float, place: Point, t: float
    ) -> None:
        key = player, stands[0]
        stay = self.stays.get(key)
        been_away = stay is not None and any(
            other.player == player and other.first > stay.last and other.likeness > 2 * FAINTEST
            for other in self.stays.values()
        )
        if not stay or been_away:
            stay = self.stays[key] = Stay(player, stands, t, t)
        stay.last, stay.missed_s, stay.likeness = t, 0.0, max(stay.likeness, alike)
        stay.readings.add(place)
        self._last[key] = t

    def arrivals(self, homes: Sequence[Stand]) -> list[Stay]:
        """The markers that stand where the game does not have them, the earliest first."""
        for (player, at), stay in self.stays.items():
            stay.spent |= at == homes[player]
        new = (s for s in self.stays.values() if not s.spent and s.missed_s < MISSED_S)
        return sorted(new, key=lambda stay: stay.first)
