"""A pile that has been read, and whether it still lies as it did."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from vision.decks import taught
from vision.decks.designs import FITS_WELL, Hint
from vision.geometry.boxes import Array, Box
from vision.labels import BACK, UNKNOWN
from vision.tracking.coarse_frame import DISTURBED, MARGIN, CoarseFrame


class Lies(Enum):
    IN_SIGHT = auto()
    EARLY = auto()  # read before the watch has taken it for part of the table
    COVERED = auto()  # an arm hides it, and it may be as it was
    GONE = auto()


@dataclass(eq=False)
class KnownPile:
    pile: taught.Pile
    lies: Lies = Lies.IN_SIGHT
    read_again: float | None = None  # when
    wait: float = 0.0  # for how long that was put off
    new: bool = False  # this is its first reading
    _altered: float = 0.0  # the share of it that has changed since it was last undisturbed

    @cached_property
    def top(self) -> Box:
        return Box.fit(self.pile[0].extent)

    @cached_property
    def cards(self) -> list[Array]:
        return [layer.extent for layer in self.pile]

    @property
    def named(self) -> bool:
        return UNKNOWN not in self.pile[0].names

    @property
    def face_up(self) -> bool:
        return self.named and BACK not in self.pile[0].names

    @property
    def shows(self) -> bool:
        return self.lies in (Lies.IN_SIGHT, Lies.EARLY)

    @property
    def hint(self) -> Hint | None:
        top = self.pile[0]
        return (next(iter(top.names)), top.extent) if top.fit > FITS_WELL else None

    def take_in(self, glance: CoarseFrame) -> None:
        """Whether a fresh reading can stand. A top card that fits well has no hand on it."""
        if glance.settled(self.cards):
            self.lies = Lies.IN_SIGHT
        elif self.face_up and self.hint and glance.let_go(self.cards):
            self.lies = Lies.EARLY
        else:
            self.lies = Lies.GONE

    def follow(self, glance: CoarseFrame) -> None:
        if self.lies is Lies.EARLY:
            self.take_in(glance)
            return
        covered = self.lies is Lies.COVERED
        disturbed = glance.share(glance.changed, self.cards, MARGIN) >= DISTURBED
        if disturbed or covered:
            self._altered += glance.share(glance.altered, self.cards, MARGIN)
        if self._altered >= DISTURBED:
            self.lies = Lies.GONE
        elif disturbed and not glance.settled(self.cards):
            self.lies = Lies.COVERED
        elif covered and self.named and len(self.pile) == 1:
            self.lies = Lies.GONE  # a card can be added to a squared pile and hardly show
        else:
            self.lies, self._altered = Lies.IN_SIGHT, 0.0


def cards_of(piles: Iterable[KnownPile]) -> list[Array]:
    return [card for known in piles for card in known.cards]
