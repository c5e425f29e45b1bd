"""Tracks the die. One that lies in a new place is a new throw, whatever it shows."""

import math
from collections import Counter
from dataclasses import dataclass, field

from companion.games.rumble.referee.grid import Grid
from companion.games.rumble.referee.readings import FrameReadings, Reading
from companion.games.rumble.rules.board import ROLLS
from vision.observation import Point, Thing


@dataclass(frozen=True)
class DieTrackSettings:
    same_place: float = 0.12  # card lengths, or cells if board and die were bumped together
    picked_up_s: float = 0.7  # gone from plain sight for so long, a die has been thrown again
    second_look_s: float = 1.2  # a throw read once accuses nobody until it has lain so long
    memory_s: float = 120.0
    # The mean chance of a value, over a track's readings, that is needed:
    certain: float = 0.9  # to accuse
    legible: float = 0.75  # to count as a throw with no move to bear it out
    possible: float = 0.12  # to be taken as the roll of a move that fits it


DIE_TRACKING = DieTrackSettings()


@dataclass(eq=False)
class DieTrack:
    """One throw: a die that was seen in one place from time `first` to `last`."""

    first: float
    last: float
    place: Point
    cell: Point  # the same place on the board's grid
    readings: list[Thing] = field(default_factory=list)
    missed_s: float = 0.0  # for how long its place has been visible without it
    used: bool = False  # it is the roll of a move, or belongs to none

    @property
    def chances(self) -> dict[int, float]:
        """The mean chance of each value, over the readings."""
        totals = {n: sum(each.names.get(str(n), 0.0) for each in self.readings) for n in ROLLS}
        return {value: total / len(self.readings) for value, total in totals.items()}

    @property
    def value(self) -> int:
        return Counter(self.chances).most_common(1)[0][0]

    @property
    def confidence(self) -> float:
        return self.chances[self.value]

    @property
    def legible(self) -> bool:
        """Whether its value is easy to read. A card's pips that pass for a die never are."""
        return self.confidence >= DIE_TRACKING.legible

    @property
    def picked_up(self) -> bool:
        return self.missed_s >= DIE_TRACKING.picked_up_s

    def overlaps(self, other: "DieTrack") -> bool:
        """Whether the two were in sight at the same time."""
        return other.first <= self.last and self.first <= other.last


class DieTracks:
    """The recent throws, oldest first."""

    def __init__(self) -> None:
        self.throws: list[DieTrack] = []

    def see(self, frame: FrameReadings, grid: Grid) -> None:
        for die in frame.dice:
            throw = self._match(die, grid)
            if not throw:
                throw = DieTrack(frame.time, frame.time, die.place, grid.cell(die.place))
                oldest = frame.time - DIE_TRACKING.memory_s
                self.throws = [*(each for each in self.throws if each.last > oldest), throw]
            throw.last, throw.missed_s = frame.time, 0.0
            if die.thing not in throw.readings:
                throw.readings.append(die.thing)
                throw.place, throw.cell = die.place, grid.cell(die.place)
        for throw in self.throws:
            if throw.last < frame.time and not throw.picked_up and frame.visible(throw.place):
                throw.missed_s += frame.step

    def _match(self, die: Reading, grid: Grid) -> DieTrack | None:
        """The track that a reading continues."""
        for throw in reversed(self.throws):
            if die.thing in throw.readings:
                return throw
        cell = grid.cell(die.place)
        for throw in reversed(self.throws):
            gap = min(math.dist(throw.place, die.place), math.dist(throw.cell, cell))
            unchanged = die.name == str(throw.value) and gap < DIE_TRACKING.same_place / 2
            if gap < DIE_TRACKING.same_place and (unchanged or not throw.picked_up):
                return throw
        return None

    def unused(self, since: float, until: float, faint: bool = False) -> list[DieTrack]:
        """The legible throws between two times that no move has used; with `faint`, all of them."""
        unused = (each for each in self.throws if not each.used and since < each.first <= until)
        return [each for each in unused if faint or each.legible]

    def verified(self, throw: DieTrack) -> bool:
        """Whether the network and the count of pips agree on a throw that has been checked.

        A legible second die in sight makes either a possible phantom.
        """
        rivals = (each for each in self.throws if each is not throw and each.overlaps(throw))
        checked = len(throw.readings) > 1 or throw.last - throw.first >= DIE_TRACKING.second_look_s
        counted = {each.pips for each in throw.readings} - {None} == {throw.value}
        agreed = counted and throw.confidence >= DIE_TRACKING.certain
        return checked and agreed and not any(each.legible for each in rivals)

    def idle(self, t: float) -> bool:
        """Whether the die of an earlier move still lay there at a time."""
        earlier = (each for each in reversed(self.throws) if each.legible and each.first < t)
        newest = next(earlier, None)
        return newest is not None and newest.used and (t <= newest.last or not newest.picked_up)
