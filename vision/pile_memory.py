"""The piles of a taught deck: each is read when it comes to rest, and again once disturbed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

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
from vision.retries import SAME_PLACE, Retries, longer
from vision.watch import DISTURBED, MARGIN, SAMPLES, Glance

# After which a new pile is read again, which a doubtful play waits for; and any other.
SECOND_LOOK_S, LATER_LOOK_S = 0.15, 0.55
AGAIN_AT_ONCE = 2  # second looks that one glance takes, so that none holds the next play up
STRANGER_LOOK_S = 1.0  # at first, for a card that has no name yet
NEXT_CARD = 0.4  # card lengths from a pile, within which an arm could hide more of it
BLANK = (255, 0, 255)  # where the bare table has not been seen: no card is near to this colour


@dataclass(eq=False)
class _Known:
    pile: taught.Pile
    read_again: float | None = None  # when
    wait: float = 0.0  # for how long that was put off

    @cached_property
    def top(self) -> Box:
        return Box.fit(self.pile[0].extent)

    @property
    def named(self) -> bool:
        return UNKNOWN not in self.pile[0].names

    def precedence(self) -> tuple[bool, bool, float]:
        """New piles are read again first, and nameless ones last."""
        return self.wait != SECOND_LOOK_S, not self.named, self.read_again or 0.0


def _extents(piles: Iterable[_Known]) -> list[Array]:
    return [layer.extent for known in piles for layer in known.pile]


def _unexplained(box: Box, piles: Iterable[_Known]) -> bool:
    return not taught.explained(box, _extents(piles))


class PileMemory:
    def __init__(self, eye: Eye, deck: Deck) -> None:
        self._eye, self._deck = eye, deck
        self._known: list[_Known] = []
        self._bare: Cropper | None = None
        self._retries = Retries()

    def card_lengths(self, picture: Array) -> list[float]:
        cropper = Cropper(picture)
        return [
            Box.fit(match.corners).length if match else found.box.length
            for found in self._eye.whole_cards(picture, closely=False)[:SAMPLES]
            if (match := self._deck.match(cropper, found.box))
            or (found.score > taught.STRANGER_SCORE and taught.is_back(self._deck, cropper, found))
        ]

    def forget(self) -> None:
        self._known, self._retries = [], Retries()

    def pending(self, time: float) -> list[Array]:
        return _extents(self._due(time)) + self._retries.sought(time)

    def _due(self, time: float) -> list[_Known]:
        due = (k for k in self._known if k.read_again is not None and k.read_again <= time)
        return sorted(due, key=_Known.precedence)[:AGAIN_AT_ONCE]

    def look_again(self, regions: Iterable[Outline], time: float) -> None:
        for region in (np.array(region, np.float32) for region in regions):
            for known in self._known:
                if cv2.pointPolygonTest(region, (known.top.x, known.top.y), False) >= 0:
                    known.read_again = known.read_again or time + LATER_LOOK_S

    def update(self, glance: Glance) -> list[Thing]:
        lately = [known.top for known in self._known]
        undisturbed = [
            k
            for k in self._known
            if glance.share(glance.changed, _extents([k]), MARGIN) < DISTURBED
        ]
        due = self._due(glance.time)
        kept = [known for known in undisturbed if known not in due]
        for known in due:
            known.read_again = None
        cards = (each for each in glance.found if each.kind in ("card", "back"))
        new = [
            best
            for best, *_ in grouped(cards, taught.SAME_CARD)
            if taught.could_be_whole(best, glance.card_length)
            and _unexplained(best.box, kept)
            and glance.still([best.box.corners])
        ]
        kept += self._read(self._retries.worth_reading(new, glance), kept, undisturbed, glance)
        # A second look that finds nothing does not outweigh an unchanged picture.
        self._known = kept + [known for known in undisturbed if _unexplained(known.top, kept)]

        held = self._backs(new, glance)
        lately += [Box.fit(back.extent) for (back,) in held]
        self._retries.seek(lately, _extents(self._known), glance)
        self._note_bare_table(glance)
        things = taught.as_things(known.pile for known in self._known)
        return things + [replace(back, under_arm=True) for back in taught.as_things(held)]

    def _backs(self, found: list[Detection], glance: Glance) -> list[taught.Pile]:
        """Takes in those too untidy to have been read. Returns those with a hand on them."""
        held = []
        for each in found:
            unread = _unexplained(each.box, self._known)
            if unread and taught.is_back(self._deck, glance.cropper, each):
                if glance.touched([each.box.corners]):
                    held.append(taught.lone(BACK, each))
                else:
                    self._known.append(_Known(taught.lone(BACK, each)))
        return held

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

    def _read(
        self, found: list[Detection], kept: list[_Known], before: list[_Known], glance: Glance
    ) -> Iterator[_Known]:
        for pile in taught.read_piles(
            self._deck, glance.cropper, found, _extents(kept), self._bare, glance.card_length
        ):
            known = _Known(pile)
            cards = _extents([known])
            self._retries.note(cards, settled := glance.settled(cards))
            if not settled:
                continue
            earlier = [old for old in before if known.top.overlap(old.top) > SAME_PLACE]
            if not known.named:
                known.wait = longer([old.wait for old in earlier], STRANGER_LOOK_S)
            elif not earlier:
                known.wait = LATER_LOOK_S if BACK in pile[0].names else SECOND_LOOK_S
            elif glance.share(glance.unsettled, cards, NEXT_CARD) > 0:
                known.wait = LATER_LOOK_S
            known.read_again = glance.time + known.wait if known.wait else None
            yield known
