"""Everything that is known of the table once the board has been found."""

from collections import Counter
from collections.abc import Mapping

from companion.games.rumble.referee.dice import Dice
from companion.games.rumble.referee.grid import Grid
from companion.games.rumble.referee.handovers import Handovers
from companion.games.rumble.referee.markers import Markers, Stand
from companion.games.rumble.referee.spaces import ON_THE_PRINT, Spaces
from companion.games.rumble.referee.view import View
from companion.games.rumble.rules.board import Space
from companion.games.rumble.rules.round import RumbleRound
from companion.games.rumble.rules.setup import RumbleSetup
from companion.referee.arms import Arms
from vision.observation import Edge, Point

OWN_EDGE = 0.4  # the share of a player's reaches that makes an edge theirs


class Senses:
    def __init__(self, setup: RumbleSetup, view: View, arms: Arms, grid: Grid) -> None:
        self.setup, self.view, self.arms = setup, view, arms
        self.dice, self.handovers = Dice(), Handovers()
        self._edges = [Counter[Edge]() for _ in setup.seats]
        self.grid, self.spaces, self.markers = grid, Spaces(grid), Markers(setup, grid)

    def turn_to(self, grid: Grid) -> None:
        """Take the same board another way round."""
        old = self.spaces
        self.spaces, self.markers = Spaces(grid), Markers(self.setup, grid)
        for at, spot in old.spots.items():
            if (new := grid.near(self.grid.places[at])[0][1]) in grid.board.spaces:
                self.spaces.spots[new] = spot
        self.grid, self.spaces.news = grid, True

    def regain(self, grid: Grid) -> None:
        """The board has been found again, after a move too great to follow."""
        self.grid = self.spaces.grid = self.markers.grid = grid
        self.view.changed = True

    def see(self, dealt: Mapping[Space, str], now: RumbleRound | None) -> None:
        lying = now.cards if now else {}
        homes: list[Stand] = now.markers if now else [None for _ in self.setup.seats]
        self.spaces.see(self.view, dealt, lying)
        backs = [back.place for back in self.view.backs if not self._printed(back.place, lying)]
        self.handovers.see(self.view, backs)
        if self.spaces.steady:
            self.markers.see(self.view, homes, now.turn if now else None)
            self.dice.see(self.view, self.grid)

    def _printed(self, place: Point, lying: Mapping[Space, str]) -> bool:
        """Beside a hand, a coloured space or START can pass for a card's back."""
        gap, at = self.grid.near(place)[0]
        return (
            gap < (ON_THE_PRINT if at in self.grid.board.spaces else 3 * ON_THE_PRINT)
            and at not in lying
        )

    def bringer(self, place: Point, t: float) -> Edge | None:
        """The edge of the arm that put something down."""
        visits = self.arms.bringers(place, t)
        return max(visits, key=lambda edge: visits[edge].seconds, default=None)

    def note_reach(self, player: int, place: Point, t: float) -> None:
        """People move their own markers, which shows where they sit."""
        if edge := self.bringer(place, t):
            self._edges[player][edge] += 1

    def sitting_at(self, edge: Edge | None) -> list[int]:
        return [
            player
            for player, edges in enumerate(self._edges)
            if edge and edges[edge] > OWN_EDGE * edges.total()
        ]

    def fractions(self, at: Space) -> Point:
        return self.view.table.fractions(self.grid.places[at])
