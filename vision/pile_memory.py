"""The piles of a taught deck: each is read when it comes to rest, and again once disturbed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import taught
from vision.boxes import Array, Box, Cropper
from vision.designs import Deck
from vision.detector import Detection, grouped
from vision.eye import Eye
from vision.intruders import drawn
from vision.labels import BACK, UNKNOWN
from vision.observation import Outline, Thing
from vision.watch import DISTURBED, MARGIN, SAMPLES, TOUCHED, Glance

SECOND_LOOK_S = 0.55  # after which a new pile is read again
STRANGER_LOOK_S = 1.0  # the same for a card that has no name yet
RETRY_S = 0.3  # after a reading that came to nothing
NEXT_CARD = 0.4  # card lengths from a pile, within which an arm could hide more of it
SAME_PLACE = 0.7  # overlap
BLANK = (255, 0, 255)  # where the bare table has not been seen: no card is near to this colour


@dataclass(eq=False)
class _Known:
    pile: taught.Pile
    read_again: float | None  # when

    @property
    def top(self) -> Box:
        return Box.fit(self.pile[0].extent)

    @property
    def named(self) -> bool:
        return UNKNOWN not in self.pile[0].names

    def due(self, time: float) -> bool:
        return self.read_again is not None and self.read_again <= time


def _extents(piles: Iterable[_Known]) -> list[Array]:
    return [layer.extent for known in piles for layer in known.pile]


def _unexplained(box: Box, piles: Iterable[_Known]) -> bool:
    return taught.share(box, _extents(piles)) < taught.EXPLAINED


class PileMemory:
    def __init__(self, eye: Eye, deck: Deck) -> None:
        self._eye, self._deck = eye, deck
        self._known: list[_Known] = []
        self._bare: Cropper | None = None
        self._tried: list[tuple[Box, float]] = []  # not worth reading again before then

    def card_lengths(self, picture: Array) -> list[float]:
        cropper = Cropper(picture)
        return [
            Box.fit(match.corners).length if match else found.box.length
            for found in self._eye.whole_cards(picture, closely=False)[:SAMPLES]
            if (match := self._deck.match(cropper, found.box))
            or (found.score > taught.STRANGER_SCORE and taught.is_back(self._deck, cropper, found))
        ]

    def forget(self) -> None:
        self._known = []

    def pending(self, time: float) -> list[Array]:
        return _extents(known for known in self._known if known.due(time))

    def look_again(self, regions: Iterable[Outline], time: float) -> None:
        for region in (np.array(region, np.float32) for region in regions):
            for known in self._known:
                if cv2.pointPolygonTest(region, (known.top.x, known.top.y), False) >= 0:
                    known.read_again = known.read_again or time + SECOND_LOOK_S

    def update(self, glance: Glance) -> list[Thing]:
        undisturbed = [
            k
            for k in self._known
            if glance.share(glance.changed, _extents([k]), MARGIN) < DISTURBED
        ]
        kept = [known for known in undisturbed if not known.due(glance.time)]
        for known in set(undisturbed) - set(kept):
            known.read_again = None
        groups = grouped((each for each in glance.found if each.kind in ("card", "back")), 0.6)
        new = [
            best
            for best, *_ in groups
            if taught.could_be_whole(best, glance.card_length)
            and _unexplained(best.box, kept)
            and glance.still([best.box.corners])
        ]
        unread, cropper, length = (
            self._worth_reading(new, glance),
            glance.cropper,
            glance.card_length,
        )
        for pile in taught.read_piles(
            self._deck, cropper, unread, _extents(kept), self._bare, length
        ):
            cards = [layer.extent for layer in pile]
            if glance.share(glance.unsettled, cards, MARGIN) < TOUCHED and glance.still(cards):
                crowded = glance.share(glance.unsettled, cards, NEXT_CARD) > 0
                kept.append(
                    _Known(pile, _next_reading(pile, glance.time, [] if crowded else undisturbed))
                )
        # A second look that finds nothing does not outweigh an unchanged picture.
        self._known = kept + [known for known in undisturbed if _unexplained(known.top, kept)]

        held = []
        for each in new:
            if _unexplained(each.box, self._known) and taught.is_back(
                self._deck, glance.cropper, each
            ):
                if glance.touched([each.box.corners]):
                    held.append(taught.lone(BACK, each))
                else:
                    self._known.append(_Known(taught.lone(BACK, each), None))
        self._note_bare_table(glance)
        things = taught.as_things(known.pile for known in self._known)
        return things + [replace(back, under_arm=True) for back in taught.as_things(held)]

    def _note_bare_table(self, glance: Glance) -> None:
        """Between rounds, and with whatever might be a card or an arm painted out."""
        faces = any(BACK not in known.pile[0].names for known in self._known if known.named)
        if faces or not glance.whole:
            return
        picture = glance.cropper.picture.copy()
        cards = (each.box.corners for each in glance.found if each.kind in ("card", "back"))
        unsettled = glance.unsettled
        covered: Array = unsettled | drawn(unsettled.shape, glance.small(cards, MARGIN))
        where = cv2.resize(covered, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
        if self._bare and self._bare.picture.shape == picture.shape:
            cv2.copyTo(self._bare.picture, where, picture)
        else:
            picture[where > 0] = BLANK
        self._bare = Cropper(picture)

    def _worth_reading(self, found: list[Detection], glance: Glance) -> list[Detection]:
        tried = [
            (box, until)
            for box, until in self._tried
            if until > glance.time and glance.still([box.corners])
        ]
        fresh = [
            each
            for each in found
            if not glance.touched([each.box.corners])
            and all(each.box.overlap(box) < SAME_PLACE for box, _ in tried)
        ]
        self._tried = tried + [(each.box, glance.time + RETRY_S) for each in fresh]
        return fresh


def _next_reading(pile: taught.Pile, time: float, before: list[_Known]) -> float | None:
    if UNKNOWN in pile[0].names:
        return time + STRANGER_LOOK_S
    top = Box.fit(pile[0].extent)
    return (
        None if any(top.overlap(old.top) > SAME_PLACE for old in before) else time + SECOND_LOOK_S
    )
