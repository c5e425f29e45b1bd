"""One observation in the table's own terms."""

from typing import NamedTuple

from companion.referee.places import Table, middle, obscured
from vision.labels import BACK
from vision.observation import Observation, Outline, Point, Thing

LEAN = 0.09  # how far outwards a marker's middle lies from its foot, in a corner of the picture


class Sight(NamedTuple):
    """One reading of a thing. An equal one is the same reading over again."""

    thing: Thing
    place: Point
    name: str


class View:
    """What is in sight now. `changed` says whether any thing differs from the time before."""

    def __init__(self, seen: Observation, unit: float) -> None:
        self.unit, self.seen = unit, seen
        self.table = Table(seen.size[0] / unit, seen.size[1] / unit)
        self.time, self.step, self.changed = seen.time, 0.0, True
        self._sights: dict[Outline, Sight] = {}
        self._sort()

    def see(self, seen: Observation) -> None:
        self.changed = seen.things != self.seen.things or not self.step
        self.seen, self.time, self.step = seen, seen.time, seen.time - self.time
        if self.changed:
            self._sort()

    def _sort(self) -> None:
        sights = [self._sight(thing) for thing in self.seen.things]
        self._sights = {sight.thing.extent: sight for sight in sights}
        cards = [sight for sight in sights if sight.thing.kind == "card"]
        self.faces = [card for card in cards if card.name != BACK]
        self.backs = [card for card in cards if card.name == BACK]
        self.markers = [sight for sight in sights if sight.thing.kind == "marker"]
        self.dice = [sight for sight in sights if sight.thing.kind == "die"]

    def _sight(self, thing: Thing) -> Sight:
        if (known := self._sights.get(thing.extent)) and known.thing.names == thing.names:
            return known
        x, y = self.place(thing.extent)
        if thing.kind == "marker":
            width, height = self.table.width, self.table.height
            x, y = x - LEAN * (2 * x - width) / width, y - LEAN * (2 * y - height) / width
        return Sight(thing, (x, y), thing.name)

    def place(self, outline: Outline) -> Point:
        x, y = middle(outline)
        return x / self.unit, y / self.unit

    def clear(self, place: Point) -> bool:
        """Whether something lying there would have been reported."""
        inside = 0 < place[0] < self.table.width and 0 < place[1] < self.table.height
        return inside and not obscured(self.seen, place, self.unit)

    def around(self, place: Point, reach: float) -> Outline:
        left, top, right, bottom = (
            (each + by) * self.unit for by in (-reach, reach) for each in place
        )
        return (left, top), (right, top), (right, bottom), (left, bottom)
