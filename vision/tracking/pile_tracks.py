"""The piles of a taught deck: each is read when it comes to rest, and again once it has changed."""

from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np

from vision.decks import taught
from vision.decks.designs import Deck, Hint
from vision.decks.splays import Surroundings
from vision.detection.detector import Detection
from vision.geometry.boxes import Array, Box, Cropper
from vision.labels import BACK
from vision.observation import Outline, Thing
from vision.recognizer import Recognizer
from vision.tracking import motion
from vision.tracking.background import bare_table
from vision.tracking.coarse_frame import DISTURBED, CoarseFrame
from vision.tracking.pile_track import KnownPile, Lies, cards_of
from vision.tracking.regions import changed_places, closer_look
from vision.tracking.retries import SAME_PLACE, Retries, longer
from vision.tracking.tracker import SAMPLES

# After which a new pile is read again, which a doubtful play waits for; and any other.
SECOND_LOOK_S, LATER_LOOK_S = 0.15, 0.55
AGAIN_AT_ONCE = 2  # second looks that one glance takes, so that none holds the next play up
STRANGER_LOOK_S = 1.0  # after that, for a card that still has no name
NEW = 0.5  # of a card: so much of its place has changed
NEXT_CARD = 0.4  # card lengths from a pile, within which an arm could hide more of it


def _unexplained(box: Box, piles: Iterable[KnownPile]) -> bool:
    return not taught.explained(box, cards_of(piles))


class PileTracks:
    def __init__(self, recognizer: Recognizer, deck: Deck) -> None:
        self._recognizer, self._deck = recognizer, deck
        self._known: list[KnownPile] = []
        self._covered: list[KnownPile] = []
        self._bare: Cropper | None = None
        self._retries = Retries()

    def card_lengths(self, picture: Array) -> list[float]:
        cropper = Cropper(picture)
        return [
            Box.fit(match.corners).length if match else found.box.length
            for found in self._recognizer.whole_cards(picture, closely=False)[:SAMPLES]
            if (match := self._deck.match(cropper, found.box))
            or (found.score > taught.STRANGER_SCORE and taught.is_back(self._deck, cropper, found))
        ]

    def forget(self) -> None:
        self._known, self._covered, self._retries = [], [], Retries()

    def pending(self, time: float) -> list[Array]:
        return cards_of(self._due(time)) + self._retries.sought(time)

    def _due(self, time: float) -> list[KnownPile]:
        """New piles are read again first, and nameless ones last."""
        due = (k for k in self._known if k.read_again is not None and k.read_again <= time)
        return sorted(due, key=lambda k: (not k.new, not k.named, k.read_again))[:AGAIN_AT_ONCE]

    def look_again(self, regions: Iterable[Outline], time: float) -> None:
        for region in (np.array(region, np.float32) for region in regions):
            for known in self._known:
                if cv2.pointPolygonTest(region, (known.top.x, known.top.y), False) >= 0:
                    known.read_again = known.read_again or time + LATER_LOOK_S

    def update(self, glance: CoarseFrame) -> list[Thing]:
        lately, due = [known.top for known in self._known], self._due(glance.time)
        before = [*self._known, *self._covered]
        for known in before:
            known.follow(glance)
        showing = [known for known in before if known.shows]
        self._covered = [known for known in before if known.lies is Lies.COVERED]
        self._known = [known for known in showing if known not in due]
        for known in set(due).intersection(showing):
            known.read_again = None

        new = self._unread(taught.whole_cards(glance.found, glance.card_length), glance)
        hints = [known.hint for known in before if known.hint]
        for known in self._read(self._to_read(new, hints, glance), hints, glance):
            self._plan_second_look(known, showing, glance)
            self._known.append(known)
        # A second look that finds nothing does not outweigh an unchanged picture.
        self._known += [k for k in showing if k in due and _unexplained(k.top, self._known)]
        self._covered = [known for known in self._covered if _unexplained(known.top, self._known)]

        held = self._backs(new, glance)
        lately += [Box.fit(back.extent) for (back,) in held]
        # A new card that could not be read may be tried again, though nothing else changes.
        lately += [
            each.box for each in new if glance.share(glance.altered, [each.box.corners]) > NEW
        ]
        self._retries.seek(lately, cards_of(self._known), glance)
        if glance.whole and not any(known.face_up for known in (*self._known, *self._covered)):
            self._bare = bare_table(glance, self._bare)
        things = taught.as_things(known.pile for known in self._known)
        return things + [replace(back, under_arm=True) for back in taught.as_things(held)]

    def _to_read(
        self, new: list[Detection], hints: list[Hint], glance: CoarseFrame
    ) -> list[Detection]:
        """With better boxes for the faces that have just come."""
        found = [*cards_of(self._known), *(each.box.corners for each in new)]
        places = [*new, *self._unread(changed_places(glance, found), glance)]
        tries = self._retries.worth_reading(places, glance)
        unchanged = [c for _, c in hints if glance.share(glance.changed, [c]) < DISTURBED]
        plain = [
            each
            for each in tries
            if each.kind == "back" or taught.share(each.box, unchanged) > taught.SAME_CARD
        ]
        if rough := [each for each in tries if each not in plain]:
            return plain + self._unread(
                closer_look(self._recognizer.detector, glance, rough), glance
            )
        return plain

    def _unread(self, cards: Iterable[Detection], glance: CoarseFrame) -> list[Detection]:
        """Those at rest that no known pile accounts for."""
        topped = (k for k in self._covered if glance.share(glance.changed, k.cards[:1]) < DISTURBED)
        known = cards_of([*self._known, *topped])
        return [
            each
            for each in cards
            if not taught.explained(each.box, known) and glance.still([each.box.corners])
        ]

    def _backs(self, found: list[Detection], glance: CoarseFrame) -> list[taught.Pile]:
        """Takes in those too untidy to have been read. Returns those with a hand on them."""
        held = []
        for each in found:
            unread = _unexplained(each.box, self._known)
            if unread and taught.is_back(self._deck, glance.cropper, each):
                if glance.touched([each.box.corners]):
                    held.append(taught.lone(BACK, each))
                else:
                    self._known.append(KnownPile(taught.lone(BACK, each)))
        return held

    def _read(
        self, found: list[Detection], hints: list[Hint], glance: CoarseFrame
    ) -> list[KnownPile]:
        if not found:
            return []
        apart = (
            known
            for known in self._covered
            if all(taught.share(each.box, known.cards) < taught.OVERLAPPED for each in found)
        )
        arms = map(np.array, motion.outlines(glance.handled, glance.cropper.picture.shape[1]))
        around = Surroundings(cards_of([*self._known, *apart]), list(arms), self._bare)
        piles = taught.read_piles(
            self._deck, glance.cropper, found, around, glance.card_length, hints
        )
        read = [KnownPile(pile) for pile in piles]
        for known in read:
            known.take_in(glance)
            self._retries.note(known.cards, known.shows, glance)
        return [known for known in read if known.shows]

    def _plan_second_look(
        self, known: KnownPile, before: list[KnownPile], glance: CoarseFrame
    ) -> None:
        earlier = [old for old in before if known.top.overlap(old.top) > SAME_PLACE]
        if not earlier:
            known.new = known.face_up or not known.named
            known.wait = SECOND_LOOK_S if known.new else LATER_LOOK_S
        elif not known.named:
            known.wait = longer([old.wait for old in earlier], STRANGER_LOOK_S)
        elif glance.share(glance.unsettled, known.cards, NEXT_CARD) > 0:
            known.wait = LATER_LOOK_S
        known.read_again = glance.time + known.wait if known.wait else None
