"""Which spaces hold their cards, and which cards lie anywhere else."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from companion.engine.cards import RANKS, WILD
from companion.engine.values import UNKNOWN
from companion.games.rumble.referee.grid import Grid
from companion.games.rumble.referee.view import Sight, View
from companion.games.rumble.rules.board import Space
from vision.observation import Point, Thing

# Cells from home: of print that passes for a card, of an unreadable card that is taken to be the
# space's own, of any card on it, and of its own card when that can be read.
ON_THE_PRINT, SQUARELY, ON_SPACE, NUDGED = 0.12, 0.25, 0.45, 0.9
UNMOVED, COVERING = 0.08, 0.6  # card lengths
HINTED = 0.15  # the least chance of its own name that shows a card to be still there
PLAIN_WILD = 0.95
READINGS_KEPT = 4


class Shows(Enum):
    CARD = auto()
    SOMETHING = auto()  # an unreadable card, or the print of an empty space
    NOTHING = auto()


@dataclass
class Spot:
    """What a space showed, from `since` to `last`, whenever it was in plain sight."""

    shows: Shows | None = None
    since: float = -math.inf
    last: float = -math.inf
    had_card: float = -math.inf
    dealt: float = math.inf  # when it first showed a card
    place: Point | None = None
    readings: list[Thing] = field(default_factory=list)

    @property
    def lasted(self) -> float:
        return self.last - self.since if self.shows else 0.0

    def note(self, shows: Shows, t: float) -> None:
        if shows is not self.shows:
            self.shows, self.since = shows, t
        self.last = t
        if shows is Shows.CARD:
            self.had_card, self.dealt = t, min(self.dealt, t)

    def read(self, card: Sight) -> bool:
        """Returns whether the reading is news."""
        self.place = card.place
        if card.thing in reversed(self.readings):
            return False
        if card.name == UNKNOWN and any(reading.name != UNKNOWN for reading in self.readings):
            return False
        self.readings = [*self.readings, card.thing][-READINGS_KEPT:]
        return True


def known_cards(view: View, cards: Mapping[Space, str]) -> list[tuple[Space, Point]]:
    """The cards in sight that belong on exactly one space, with the places where they lie."""
    counts = Counter(cards.values())
    homes = {name: at for at, name in cards.items() if counts[name] == 1}
    return [
        (homes[card.name], card.place)
        for card in view.faces
        if card.name in homes and card.name not in (UNKNOWN, WILD)
    ]


def _is_still(name: str, card: Sight, view: View) -> bool:
    """An empty space with a marker for its one pip hints at an ace."""
    stood_on = any(math.dist(marker.place, card.place) < ON_SPACE for marker in view.markers)
    if stood_on and card.name == UNKNOWN and name.startswith(RANKS[0]):
        return False
    return card.thing.names.get(name, 0) >= HINTED


class Spaces:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.spots = {at: Spot() for at in sorted(grid.board.spaces)}
        self.loose: list[Sight] = []  # face up, and not where the deal put them
        self.steady = True  # false while the cards in sight do not fit the grid
        self.news = False  # a card has been read afresh; for whoever names them to reset
        self._showing: dict[Space, Shows] = {}
        self._lying: Mapping[Space, str] | None = None

    def see(self, view: View, dealt: Mapping[Space, str], lying: Mapping[Space, str]) -> None:
        """`lying` is what the game has on the board now. Before a deal, both are empty."""
        if view.changed or lying != self._lying:
            self._lying = dict(lying)
            self.steady = self.grid.follow(known_cards(view, lying))
            self._sort(view, dealt, lying)
        if not self.steady:
            return
        for at, spot in self.spots.items():
            if shows := self._showing.get(at):
                spot.note(shows, view.time)
            elif (at in lying or spot.shows is not Shows.NOTHING) and self._in_sight(view, at):
                spot.note(Shows.NOTHING, view.time)

    def _in_sight(self, view: View, at: Space) -> bool:
        return view.clear(self.grid.places[at]) and not self.laid_on(at)

    def laid_on(self, at: Space) -> int:
        """How many loose cards lie on a space."""
        return sum(math.dist(card.place, self.grid.places[at]) < COVERING for card in self.loose)

    def _sort(self, view: View, dealt: Mapping[Space, str], lying: Mapping[Space, str]) -> None:
        self._showing, self.loose, others = {}, [], []
        for card in view.faces:
            for gap, at in self.grid.near(card.place):
                name = dealt.get(at, UNKNOWN)
                if gap < NUDGED and name != UNKNOWN and _is_still(name, card, view):
                    self._showing[at] = Shows.CARD
                    if at in lying:
                        self.spots[at].read(card)
                    else:
                        self.loose.append(card)
                    break
            else:
                others.append(card)
        for card in others:
            gap, at = self.grid.near(card.place)[0]
            spot = self.spots.get(at)
            if not spot or gap > ON_SPACE or at in self._showing:
                self.loose.append(card)
                continue
            # An empty printed space with a marker on it can pass for a wild.
            not_wild = dealt.get(at, UNKNOWN) not in (UNKNOWN, WILD) and card.name == WILD
            vague = card.name == UNKNOWN or (not_wild and card.thing.confidence < PLAIN_WILD)
            unmoved = spot.place is not None and math.dist(spot.place, card.place) < UNMOVED
            there = spot.shows is not Shows.NOTHING
            stayed = (unmoved and (there or vague)) or (there and vague and gap < SQUARELY)
            unnamed = lying.get(at) == UNKNOWN and card.name not in dealt.values()
            if unnamed or not dealt or (len(lying) == len(dealt) and not vague):
                self._showing[at] = Shows.SOMETHING if vague else Shows.CARD
                self.news |= spot.read(card)
            elif at in lying and stayed:
                self._showing[at] = Shows.SOMETHING
            elif not (card.name in (UNKNOWN, WILD) and gap < ON_THE_PRINT):
                self.loose.append(card)

    def emptied(self, lying: Mapping[Space, str], since: float) -> list[Space]:
        """The spaces whose cards have gone from sight after a time, the earliest first."""
        spots = self.spots
        gone = (at for at in lying if spots[at].shows is Shows.NOTHING and spots[at].since > since)
        return sorted(gone, key=lambda at: spots[at].since)
