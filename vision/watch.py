"""Follows a table through a film, region by region.

The whole table is seldom still. So motion and arms are followed on small pictures, and a `Memory`
looks closely only where something has changed and come to rest.
"""

import statistics
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Protocol

import cv2
import numpy as np

from vision import motion
from vision.boxes import Array, Box, Cropper
from vision.detector import Detection
from vision.eye import Eye
from vision.intruders import HOLDS_HAND, Intruder, arms_of, drawn, intruders, share_of
from vision.labels import UNKNOWN
from vision.observation import Arm, Observation, Outline, Point, Thing
from vision.pieces import Reach
from vision.survey import look_at
from vision.video import STEP_S, Frame

SURVEY_S = 1.0  # between searches for the first card
SAMPLES = 6  # cards that are tried, to find the scale
WHOLE_LOOK_S = 4.0  # between looks at all of a table that has changed, for anything that was missed
AROUND = 0.75  # card lengths round a change that are looked at too
LOST_S = 10.0  # with no card for this long, the camera may have been raised or lowered
REST_S = 0.7  # an arm that has been still this long hides only what lies under it
STAY_S = 3.0  # something large that has been still this long is part of the table
LASTING_S = 5.0
LARGE = 3.5  # in square card lengths
SLEEVE = 1.5  # its width with its shadow, in card lengths
BUMPED = 0.3  # of the picture
GLANCE = 58  # a card's length in the detector's view
MARGIN = 0.14  # card lengths round a thing that must be clear too
DISTURBED, TOUCHED = 0.02, 0.04  # shares of a thing that have changed, or have an arm on them


@dataclass(frozen=True)
class Glance:
    """One frame, roughly seen. Masks are thumbnails; shapes are in the picture's pixels."""

    time: float
    cropper: Cropper
    card_length: float
    found: list[Detection]
    changed: Array  # since the table was last settled there
    moving: Array
    hidden: Array
    limbs: Array  # of what is hidden, the part that is surely under a hand or an arm
    whole: bool  # all of the picture was searched

    @cached_property
    def scale(self) -> float:
        return float(self.changed.shape[1] / self.cropper.picture.shape[1])

    @cached_property
    def unsettled(self) -> Array:
        return cv2.dilate(cv2.max(self.hidden, self.moving), np.ones((3, 3), np.uint8))

    @cached_property
    def handled(self) -> Array:
        return cv2.dilate(cv2.max(self.limbs, self.moving), np.ones((3, 3), np.uint8))

    @cached_property
    def altered(self) -> Array:
        """What has changed and come to rest."""
        altered: Array = self.changed & (1 - self.unsettled)
        return altered

    def small(self, shapes: Iterable[Array], margin: float = 0.0) -> list[Array]:
        more = 2 * margin * self.card_length
        grown = (
            replace(b, width=b.width + more, length=b.length + more) for b in map(Box.fit, shapes)
        )
        return [box.scaled(self.scale).corners for box in grown]

    def mask(self, shapes: Iterable[Array], margin: float = 0.0) -> Array:
        return drawn(self.changed.shape, self.small(shapes, margin))

    def share(self, mask: Array, shapes: Iterable[Array], margin: float = 0.0) -> float:
        return share_of(mask, self.small(shapes, margin))

    def still(self, shapes: list[Array]) -> bool:
        return self.share(self.moving, shapes) < DISTURBED

    def touched(self, shapes: list[Array], margin: float = MARGIN) -> bool:
        return self.share(self.hidden, shapes, margin) >= TOUCHED

    def near(self, mask: Array, point: Point) -> bool:
        """A quick test of whether a mask comes within a card's length of a point."""
        x, y, reach = (round(value * self.scale) for value in (*point, self.card_length))
        return bool(mask[max(0, y - reach) : y + reach, max(0, x - reach) : x + reach].any())

    def clear(self, shapes: list[Array], margin: float = MARGIN) -> bool:
        return self.still(shapes) and not self.touched(shapes, margin)

    def let_go(self, shapes: list[Array]) -> bool:
        """Still, with no limb on or just beside them, though they may yet count as hidden."""
        return self.still(shapes) and self.share(self.handled, shapes, MARGIN) < TOUCHED

    def settled(self, shapes: list[Array]) -> bool:
        """Clear, and with nothing moving just beside them either."""
        return self.still(shapes) and self.share(self.unsettled, shapes, MARGIN) < TOUCHED


class Memory(Protocol):
    """What is known to lie on the table, for one kind of deck."""

    def card_lengths(self, picture: Array) -> list[float]:
        """Of some cards in a picture whose scale is unknown."""
        ...

    def forget(self) -> None: ...

    def pending(self, time: float) -> list[Array]:
        """Shapes that are to be looked at, though nothing has changed there."""
        ...

    def look_again(self, regions: Iterable[Outline], time: float) -> None: ...

    def update(self, glance: Glance) -> list[Thing]: ...


class Watch:
    """Runs on the frames' timestamps, so that a file and a camera give the same observations."""

    def __init__(self, eye: Eye, memory: Memory) -> None:
        self._eye, self._memory = eye, memory
        self._lengths: deque[float] = deque(maxlen=25)
        self._last: Observation | None = None
        self._survey_at = 0.0
        self._previous: Array = np.zeros((1, 1, 3), np.uint8)
        self._table = self._previous  # as last settled
        self._older = self._table  # each place as it lastingly was before it changed
        self._altered_at: Array = np.zeros((1, 1))
        self._moved_at: Array = np.zeros((1, 1), np.float32)
        self._unsettled: Array = np.zeros((1, 1), np.uint8)
        self._whole_look_at = 0.0
        self._unsearched = False  # something has changed since the last whole look

    def due(self, time: float) -> bool:
        return self._last is None or time - self._last.time >= STEP_S

    def look_again(self, regions: Iterable[Outline]) -> None:
        self._memory.look_again(regions, self._last.time if self._last else 0)

    def see(self, frame: Frame) -> Observation:
        small, (height, width) = frame.small, frame.picture.shape[:2]
        if self._last is None or self._last.size != (width, height):
            self._previous = self._table = self._older = small
            self._moved_at = np.full(small.shape[:2], frame.time - STAY_S, np.float32)
            self._last, self._survey_at = Observation(frame.time, (width, height), None), frame.time
            self._altered_at = np.full(small.shape[:2], -np.inf)
            self._lengths.clear()
        moving = motion.changed(self._previous, small)
        self._previous = small
        self._moved_at[moving > 0] = frame.time
        if frame.time >= self._survey_at:
            self._survey(frame)
        if not self._lengths:
            # An arm that is over the table when the first card is found must not pass for table.
            stirring = (self._moved_at > frame.time - STAY_S).astype(np.uint8)
            table = cv2.copyTo(motion.relit(self._table, small), stirring, small.copy())
            self._table = self._older = table
        else:
            changed = motion.changed(self._table, small)
            scale = small.shape[1] / width
            pending = drawn(small.shape, [s * scale for s in self._memory.pending(frame.time)])
            overdue = self._unsearched and frame.time >= self._whole_look_at
            if (active := changed | moving | pending | self._unsettled).any() or overdue:
                self._last = self._look(frame, small, changed, moving, active)
        if self._last.things:
            self._survey_at = frame.time + LOST_S
        self._last = replace(self._last, time=frame.time)
        return self._last

    def _survey(self, frame: Frame) -> None:
        # An empty table that has not changed since the last search is still empty.
        if self._moved_at.max() >= self._survey_at - LOST_S and (
            lengths := self._memory.card_lengths(frame.picture)
        ):
            self._lengths.clear()
            self._lengths.extend(lengths)
            self._memory.forget()
            self._unsettled = np.ones(self._moved_at.shape, np.uint8)
        self._survey_at = frame.time + (LOST_S if self._lengths else SURVEY_S)

    def _look(
        self, frame: Frame, small: Array, changed: Array, moving: Array, active: Array
    ) -> Observation:
        height, width = frame.picture.shape[:2]
        length, cropper = statistics.median(self._lengths), Cropper(frame.picture)
        if everywhere := frame.time >= self._whole_look_at:
            active, self._whole_look_at = np.ones_like(active), frame.time + WHOLE_LOOK_S
        self._unsearched = bool(changed.any()) or (self._unsearched and not everywhere)
        found, reaches = self._glance(frame, active, length)
        # Where an arm that was taken for the table has left, nothing new has come.
        foreign = changed & motion.changed(self._older, small)
        hidden, limbs, arms = self._hidden(
            frame.time, foreign | moving, reaches, small.shape[1] / width, length
        )
        glance = Glance(
            frame.time, cropper, length, found, changed, moving, hidden, limbs, everywhere
        )
        things = self._memory.update(glance)
        whole = [
            Box.fit(np.array(t.extent)).length
            for t in things
            if t.kind == "card" and t.name != UNKNOWN and not (t.covered_by or t.under_arm)
        ]
        if whole:
            self._lengths.append(statistics.median(whole))
        altered = cv2.dilate(changed, np.ones((3, 3), np.uint8)) > glance.unsettled
        lasting = altered & (self._altered_at < frame.time - LASTING_S)
        self._altered_at[altered] = frame.time
        older = motion.relit(self._older, small).copy()
        self._older = cv2.copyTo(self._table, lasting.astype(np.uint8), older)
        self._table = cv2.copyTo(motion.relit(self._table, small), glance.unsettled, small.copy())
        self._unsettled = glance.unsettled
        regions = motion.outlines(hidden, width), motion.outlines(moving, width)
        return Observation(
            frame.time, (width, height), round(length, 1), tuple(things), tuple(arms), *regions
        )

    def _glance(
        self, frame: Frame, active: Array, length: float
    ) -> tuple[list[Detection], list[Reach]]:
        picture = frame.half if length >= 2 * GLANCE else frame.picture
        share, cropper = picture.shape[1] / frame.picture.shape[1], Cropper(picture)
        scale = GLANCE / length / share
        found = [
            each
            for window in windows(active, picture.shape[1], AROUND * length * share)
            for each in look_at(self._eye.detector, cropper, scale, window).found
        ]
        reaches = self._eye.reaches(cropper, [each for each in found if each.kind == "hand"])
        return (
            [Detection(each.kind, each.box.scaled(1 / share), each.score) for each in found],
            [reach.scaled(1 / share) for reach in reaches],
        )

    def _hidden(
        self, time: float, changes: Array, reaches: list[Reach], scale: float, length: float
    ) -> tuple[Array, Array, list[Arm]]:
        hands = [reach.hand.scaled(scale).corners for reach in reaches]
        limbs: Array = drawn(
            changes.shape, [*hands, *(reach.arm.scaled(scale).corners for reach in reaches)]
        )
        hidden: Array = drawn(changes.shape, hands)
        lively: list[Intruder] = []
        resting: list[Intruder] = []
        limbs, side = cv2.dilate(limbs, np.ones((9, 9), np.uint8)), round(length * scale)
        still_for = time - cv2.dilate(self._moved_at, np.ones((side, side), np.uint8))
        for intruder in intruders(changes, length * scale):
            handed = [hand for hand in hands if share_of(intruder.mask, [hand]) > HOLDS_HAND]
            # A fist's box says little of where its arm runs; where the arm comes in says more.
            for hand, (_, door) in product(handed, intruder.doors):
                cv2.line(
                    limbs,
                    hand.mean(0).astype(int).tolist(),
                    door.astype(int).tolist(),
                    (1,),
                    round(SLEEVE * side),
                )
            area = int(intruder.mask.sum())
            # Too large to be a head, it is the table itself that has been bumped.
            head = not handed and LARGE * side**2 < area < BUMPED * changes.size
            stirring = still_for < (STAY_S if head else REST_S)
            hidden |= intruder.mask & (limbs | stirring.astype(np.uint8))
            moves = self._moved_at[intruder.mask > 0].max() > time - STEP_S / 2
            (lively if moves else resting).append(intruder)
        return hidden, hidden & limbs, arms_of(reaches, lively, resting, scale, length * scale)


def windows(active: Array, width: int, margin: float) -> list[tuple[Array, Array]]:
    """The corners of separate rectangles round everything in a mask, in the picture's pixels."""
    scale, boxed = active.shape[1] / width, np.zeros_like(active)
    around = round(margin * scale)
    for mask, more in ((active, around), (boxed, 0), (boxed, 0)):
        contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        boxes = np.array([cv2.boundingRect(contour) for contour in contours])
        for x, y, across, down in boxes.tolist():
            far = x + across + more - 1, y + down + more - 1
            cv2.rectangle(boxed, (x - more, y - more), far, (1,), -1)
    return [(box[:2] / scale, (box[:2] + box[2:]) / scale) for box in boxes]
