"""The throws of the die. One that lies in a new place is a new throw, whatever it shows."""

import math
from collections import Counter
from dataclasses import dataclass, field

from companion.games.rumble.referee.grid import Grid
from companion.games.rumble.referee.view import Sight, View
from companion.games.rumble.rules.board import ROLLS
from vision.observation import Point, Thing

SAME_PLACE = 0.12  # card lengths, or cells if the board and the die were bumped together
PICKED_UP_S = 0.7  # gone from plain sight for so long, a die that comes back was thrown again
CERTAIN, LIKELY, POSSIBLE = 0.9, 0.75, 0.12
SECOND_LOOK_S = 1.2  # a throw is held against nobody until it has been in sight for so long
MEMORY_S = 120.0


@dataclass(eq=False)
class Throw:
    first: float
    last: float
    place: Point
    cell: Point
    readings: list[Thing] = field(default_factory=list)
    missed_s: float = 0.0
    used: bool = False

    @property
    def chances(self) -> dict[int, float]:
        totals = {n: sum(each.names.get(str(n), 0.0) for each in self.readings) for n in ROLLS}
        return {value: total / len(self.readings) for value, total in totals.items()}

    @property
    def value(self) -> int:
        return Counter(self.chances).most_common(1)[0][0]

    @property
    def confidence(self) -> float:
        return self.chances[self.value]

    @property
    def plain(self) -> bool:
        """Pips on a card can pass for a die, though never for one that is easy to read."""
        return self.confidence >= LIKELY

    @property
    def picked_up(self) -> bool:
        return self.missed_s >= PICKED_UP_S

    def overlaps(self, other: "Throw") -> bool:
        return other.first <= self.last and self.first <= other.last


class Dice:
    def __init__(self) -> None:
        self.throws: list[Throw] = []

    def see(self, view: View, grid: Grid) -> None:
        for die in view.dice:
            throw = self._same(die, grid)
            if not throw:
                throw = Throw(view.time, view.time, die.place, grid.cell(die.place))
                self.throws = [each for each in self.throws if each.last > view.time - MEMORY_S]
                self.throws.append(throw)
            throw.last, throw.missed_s = view.time, 0.0
            if die.thing not in throw.readings:
                throw.readings.append(die.thing)
                throw.place, throw.cell = die.place, grid.cell(die.place)
        for throw in self.throws:
            if throw.last < view.time and not throw.picked_up and view.clear(throw.place):
                throw.missed_s += view.step

    def _same(self, die: Sight, grid: Grid) -> Throw | None:
        for throw in reversed(self.throws):
            if die.thing in throw.readings:
                return throw
        cell = grid.cell(die.place)
        for throw in reversed(self.throws):
            gap = min(math.dist(throw.place, die.place), math.dist(throw.cell, cell))
            unchanged = die.name == str(throw.value) and gap < SAME_PLACE / 2
            if gap < SAME_PLACE and (unchanged or not throw.picked_up):
                return throw
        return None

    def fresh(self, since: float, until: float, faint: bool = False) -> list[Throw]:
        """The throws in a time that no move has used; with `faint`, those hard to read too."""
        unused = (each for each in self.throws if not each.used and since < each.first <= until)
        return [each for each in unused if faint or each.plain]

    def certain(self, throw: Throw) -> bool:
        """Read plainly and looked at again, with no second die in sight to make it a phantom."""
        rivals = (each for each in self.throws if each is not throw and each.overlaps(throw))
        checked = len(throw.readings) > 1 or throw.last - throw.first >= SECOND_LOOK_S
        return checked and throw.confidence >= CERTAIN and not any(each.plain for each in rivals)

    def idle(self, t: float) -> bool:
        """Whether the die of an earlier move still lay there at a time."""
        newest = next(
            (each for each in reversed(self.throws) if each.plain and each.first < t), None
        )
        return newest is not None and newest.used and (t <= newest.last or not newest.picked_up)
