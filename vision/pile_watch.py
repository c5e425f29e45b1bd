"""Follows the piles of a taught deck through a film, region by region.

In Ruckus the whole table is never still. So a pile is read when its own part of the table has
come to rest with no arm over it, and is then taken as read until something passes over it.
"""

import statistics
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision import motion, taught
from vision.boxes import Array, Box, Cropper
from vision.designs import Deck
from vision.detector import grouped
from vision.eye import Eye
from vision.intruders import arms_of, drawn, intruders, share_of
from vision.labels import BACK, UNKNOWN
from vision.observation import Arm, Observation, Outline
from vision.pieces import Reach
from vision.survey import look_at
from vision.video import Frame

STEP_S = 0.19  # between observations
SURVEY_S = 1.0  # between searches for the first card
SECOND_LOOK_S, STRANGER_LOOK_S = (
    0.55,
    1.0,
)  # after which a new pile, and an unnamed card, is read again
REST_S = 0.7  # an arm that has been still this long hides only what lies under it
STAY_S = 8.0  # something large that has been still this long is part of the table
LARGE = 3.5  # in square card lengths
GLANCE = 72  # a card's length in the detector's view
MARGIN = 0.14  # card lengths round a pile that must be clear too
DISTURBED, TOUCHED = 0.02, 0.04  # shares of a pile that have changed, or have an arm on them


@dataclass
class _Known:
    pile: taught.Pile
    read_again: float | None  # when

    @property
    def top(self) -> Box:
        return Box.fit(self.pile[0].extent)


class PileWatch:
    """Runs on the frames' timestamps, so that a file and a camera give the same observations."""

    def __init__(self, eye: Eye, deck: Deck) -> None:
        self._eye, self._deck = eye, deck
        self._known: list[_Known] = []
        self._lengths: deque[float] = deque(maxlen=25)
        self._last: Observation | None = None
        self._surveyed = -SURVEY_S
        self._previous = self._table = np.zeros((1, 1, 3), np.uint8)  # the table as last settled
        self._moved_at = np.zeros((1, 1), np.float32)
        self._lively = True
        self._tried: list[tuple[Box, float]] = []  # not worth reading again before then

    def due(self, time: float) -> bool:
        return self._last is None or time - self._last.time >= STEP_S

    def look_again(self, regions: Iterable[Outline]) -> None:
        for region in regions:
            for known in self._known:
                if (
                    cv2.pointPolygonTest(
                        np.array(region, np.float32), (known.top.x, known.top.y), False
                    )
                    >= 0
                ):
                    known.read_again = (
                        known.read_again or (self._last.time if self._last else 0) + SECOND_LOOK_S
                    )

    def see(self, frame: Frame) -> Observation:
        small, (height, width) = motion.thumbnail(frame.picture), frame.picture.shape[:2]
        if self._last is None or self._last.size != (width, height):
            self._previous = self._table = small
            self._moved_at = np.full(small.shape[:2], frame.time - STAY_S, np.float32)
            self._known, self._lively, self._last = (
                [],
                True,
                Observation(frame.time, (width, height), None),
            )
            self._lengths.clear()
        moving = motion.changed(self._previous, small)
        self._previous = small
        self._moved_at[moving > 0] = frame.time
        if not self._lengths and frame.time - self._surveyed >= SURVEY_S:
            self._surveyed = frame.time
            self._find_scale(frame.picture)
        due = any(k.read_again is not None and k.read_again <= frame.time for k in self._known)
        if not self._lengths:
            self._table = small
        elif self._lively or due or moving.any() or motion.changed(self._table, small).any():
            self._last = self._look(frame, small, moving)
        self._last = replace(self._last, time=frame.time)
        return self._last

    def _find_scale(self, picture: Array) -> None:
        cropper = Cropper(picture)
        for found in self._eye.whole_cards(picture)[:6]:
            if self._deck.match(cropper, found.box) or (
                found.kind == "back" and found.score > taught.STRANGER_SCORE
            ):
                self._lengths.append(found.box.length)

    def _look(self, frame: Frame, small: Array, moving: Array) -> Observation:
        length, scale = statistics.median(self._lengths), small.shape[1] / frame.picture.shape[1]
        cropper, changes = Cropper(frame.picture), motion.changed(self._table, small)
        found = look_at(self._eye.detector, cropper, GLANCE / length).found
        reaches = self._eye.reaches(cropper, [each for each in found if each.kind == "hand"])
        hidden, arms = self._hidden(frame.time, changes | moving, reaches, scale, length)

        def covered(mask: Array, cards: Iterable[Array], margin: float = MARGIN) -> float:
            boxes, more = map(Box.fit, cards), 2 * margin * length
            return share_of(
                mask,
                [
                    replace(b, width=b.width + more, length=b.length + more).scaled(scale).corners
                    for b in boxes
                ],
            )

        def clear(pile: list[Array]) -> bool:
            return covered(moving, pile, 0) < DISTURBED and covered(hidden, pile) < TOUCHED

        again = [k for k in self._known if k.read_again is not None and k.read_again <= frame.time]
        for known in again:
            known.read_again = None
        undisturbed = [k for k in self._known if covered(changes, _extents(k.pile)) < DISTURBED]
        kept = [k for k in undisturbed if not any(k is other for other in again)]
        taken = [extent for known in kept for extent in _extents(known.pile)]
        cards = (
            group[0] for group in grouped((f for f in found if f.kind in ("card", "back")), 0.6)
        )
        new = [
            f
            for f in cards
            if taught.could_be_whole(f, length) and taught.share(f.box, taken) < taught.EXPLAINED
        ]
        still = [each for each in new if covered(moving, [each.box.corners], 0) < DISTURBED]
        self._tried = [
            (box, until)
            for box, until in self._tried
            if until > frame.time and covered(moving, [box.corners]) < DISTURBED
        ]
        fresh = [
            f
            for f in still
            if clear([f.box.corners]) and all(f.box.overlap(box) < 0.8 for box, _ in self._tried)
        ]
        for pile in taught.read_piles(self._deck, cropper, fresh, taken):
            if clear(_extents(pile)):
                kept.append(self._learn(pile, frame.time, undisturbed))
        self._tried += [(each.box, frame.time + 1.5 * STEP_S) for each in fresh]
        # A second look that finds nothing does not outweigh an unchanged picture.
        taken = [extent for known in kept for extent in _extents(known.pile)]
        kept += [k for k in undisturbed if taught.share(k.top, taken) < taught.EXPLAINED]
        self._known = kept

        taken = [extent for known in kept for extent in _extents(known.pile)]
        things = taught.as_things(known.pile for known in kept)
        for each in still:
            if taught.share(each.box, taken) < taught.EXPLAINED and taught.is_back(
                self._deck, cropper, each
            ):
                (back,) = taught.as_things([taught.lone(BACK, each)])
                things.append(
                    replace(back, under_arm=covered(hidden, [each.box.corners]) >= TOUCHED)
                )
        unsettled = cv2.dilate(hidden | moving, np.ones((3, 3), np.uint8))
        self._table = np.where(unsettled[..., None] > 0, motion.relit(self._table, small), small)
        self._lively = bool(unsettled.any())
        height, width = frame.picture.shape[:2]
        regions = motion.outlines(hidden, width), motion.outlines(moving, width)
        return Observation(
            frame.time, (width, height), round(length, 1), tuple(things), tuple(arms), *regions
        )

    def _learn(self, pile: taught.Pile, time: float, before: list[_Known]) -> _Known:
        known = _Known(pile, time + SECOND_LOOK_S)
        if UNKNOWN in pile[0].names:
            known.read_again = time + STRANGER_LOOK_S
        elif any(known.top.overlap(old.top) > 0.7 for old in before):
            known.read_again = None
        else:
            self._lengths.append(known.top.length)
        return known

    def _hidden(
        self, time: float, changes: Array, reaches: list[Reach], scale: float, length: float
    ) -> tuple[Array, list[Arm]]:
        hands = [reach.hand.scaled(scale).corners for reach in reaches]
        limbs = drawn(
            changes.shape, [*hands, *(reach.arm.scaled(scale).corners for reach in reaches)]
        )
        hidden = drawn(changes.shape, hands)
        lively, resting = [], []
        for intruder in intruders(changes, length * scale):
            still_for = time - float(self._moved_at[intruder.mask > 0].max())
            large = intruder.mask.sum() > LARGE * (length * scale) ** 2
            handed = any(share_of(intruder.mask, [hand]) > 0.15 for hand in hands)
            if still_for < REST_S or (large and not handed and still_for < STAY_S):
                hidden |= intruder.mask
            elif handed:
                hidden |= intruder.mask & cv2.dilate(limbs, np.ones((9, 9), np.uint8))
            (lively if still_for < STEP_S / 2 else resting).append(intruder)
        return hidden, arms_of(reaches, lively, resting, scale, length * scale)


def _extents(pile: taught.Pile) -> list[Array]:
    return [layer.extent for layer in pile]
