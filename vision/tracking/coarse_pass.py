"""Follows motion and arms on small pictures, and runs the detector roughly where there is any."""

import math
import statistics
from collections import deque
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from vision.capture.video import STEP_S, Frame
from vision.detection.detector import Detection
from vision.detection.scale_search import look_at
from vision.geometry.boxes import Array, Cropper
from vision.objects.pieces import Reach
from vision.observation import Arm
from vision.recognizer import Recognizer
from vision.tracking import motion
from vision.tracking.arms import HOLDS_HAND, Intruder, arms_of, drawn, intruders, share_of
from vision.tracking.coarse_frame import CoarseFrame, boxed, windows

SURVEY_S = 1.0  # between searches for the first card
WHOLE_LOOK_S = 4.0  # between looks at all of a table that has changed, for anything that was missed
AROUND = 0.75  # card lengths round a change that are looked at too
LOST_S = 10.0  # with no card for this long, the camera may have been raised or lowered
REST_S = 0.7  # an arm that has been still this long hides only what lies under it
STAY_S = 3.0  # something large that has been still this long is part of the table
LASTING_S = 5.0  # a place that was as it was for this long was table, and no arm
LARGE = 3.5  # in square card lengths
SLEEVE = 1.5  # its width with its shadow, in card lengths
BUMPED = 0.3  # of the picture
GLANCE = 58  # a card's length in the detector's view
LENGTHS_KEPT = 25


class Feedback(NamedTuple):
    """What a closer reading made of an earlier frame."""

    time: float = -math.inf
    anything: bool = False
    card_length: float | None = None


class CoarsePass:
    """`card_lengths` gives those of some cards in a picture whose scale is unknown."""

    def __init__(
        self, recognizer: Recognizer, card_lengths: Callable[[Array], list[float]]
    ) -> None:
        self._recognizer, self._card_lengths = recognizer, card_lengths
        self._lengths: deque[float] = deque(maxlen=LENGTHS_KEPT)
        self._size: tuple[int, ...] = ()
        self._survey_at = self._scaled_at = 0.0
        self._previous: Array = np.zeros((1, 1, 3), np.uint8)
        self._table = self._previous  # as last settled
        self._older = self._table  # each place as it lastingly was before it changed
        self._altered_at: Array = np.zeros((1, 1))
        self._moved_at: Array = np.zeros((1, 1), np.float32)
        self._unsettled: Array = np.zeros((1, 1), np.uint8)
        self._whole_look_at = 0.0
        self._unsearched = False  # something has changed since the last whole look

    def glance(self, frame: Frame, tidings: Feedback) -> CoarseFrame | None:
        """None until a card has shown the scale."""
        small, time = frame.small, frame.time
        if self._size != frame.picture.shape:
            self._previous = self._table = self._older = small
            self._moved_at = np.full(small.shape[:2], time - STAY_S, np.float32)
            self._size, self._survey_at, self._scaled_at = frame.picture.shape, time, time
            self._altered_at = np.full(small.shape[:2], -np.inf)
            self._lengths.clear()
        if tidings.anything and tidings.time >= self._scaled_at:
            self._survey_at = max(self._survey_at, tidings.time + LOST_S)
            self._lengths.extend(filter(None, [tidings.card_length]))
        moving = motion.changed(self._previous, small)
        self._previous = small
        self._moved_at[moving > 0] = time
        afresh = time >= self._survey_at and self._survey(frame)
        if self._lengths:
            return self._look(frame, moving, afresh)
        # An arm that is over the table when the first card is found must not pass for table.
        stirring = (self._moved_at > time - STAY_S).astype(np.uint8)
        table = cv2.copyTo(motion.relit(self._table, small), stirring, small.copy())
        self._table = self._older = table
        return None

    def _survey(self, frame: Frame) -> bool:
        # An empty table that has not changed since the last search is still empty.
        stirred = self._moved_at.max() >= self._survey_at - LOST_S
        if lengths := self._card_lengths(frame.picture) if stirred else []:
            self._lengths, self._scaled_at = deque(lengths, LENGTHS_KEPT), frame.time
            self._unsettled = np.ones(self._moved_at.shape, np.uint8)
        self._survey_at = frame.time + (LOST_S if self._lengths else SURVEY_S)
        return bool(lengths)

    def _look(self, frame: Frame, moving: Array, afresh: bool) -> CoarseFrame:
        small, time, length = frame.small, frame.time, statistics.median(self._lengths)
        changed = motion.changed(self._table, small)
        active, cropper = changed | moving | self._unsettled, frame.croppers[0]
        if everywhere := time >= self._whole_look_at and (self._unsearched or active.any()):
            active, self._whole_look_at = np.ones_like(active), time + WHOLE_LOOK_S
        elif not active.any():
            return CoarseFrame.of_still_table(time, cropper, length, active.shape)
        self._unsearched = bool(changed.any()) or (self._unsearched and not everywhere)
        searched, found = self.search(frame, active, length)
        rough, share = _rough(frame, length)
        reaches = self._recognizer.reaches(
            rough, [_scaled(f, share) for f in found if f.kind == "hand"]
        )
        # Where an arm that was taken for the table has left, nothing new has come.
        foreign = changed & motion.changed(self._older, small)
        hidden, limbs, arms = self._hidden(
            time,
            foreign | moving,
            [reach.scaled(1 / share) for reach in reaches],
            small.shape[1] / frame.picture.shape[1],
            length,
        )
        glance = CoarseFrame(
            time, cropper, length, found, changed, moving, hidden, limbs, searched, arms, afresh
        )
        self._settle(glance, small)
        return glance

    def _settle(self, glance: CoarseFrame, small: Array) -> None:
        """Takes whatever has come to rest for the table."""
        altered = cv2.dilate(glance.changed, np.ones((3, 3), np.uint8)) > glance.unsettled
        lasting = altered & (self._altered_at < glance.time - LASTING_S)
        self._altered_at[altered] = glance.time
        older = motion.relit(self._older, small).copy()
        self._older = cv2.copyTo(self._table, lasting.astype(np.uint8), older)
        self._table = cv2.copyTo(motion.relit(self._table, small), glance.unsettled, small.copy())
        self._unsettled = glance.unsettled

    def search(self, frame: Frame, where: Array, length: float) -> tuple[Array, list[Detection]]:
        """What the detector roughly finds round a mask, and the mask of all that it was shown."""
        searched = boxed(where, AROUND * length * where.shape[1] / frame.picture.shape[1])
        cropper, share = _rough(frame, length)
        return searched, [
            _scaled(each, 1 / share)
            for window in windows(searched, cropper.picture.shape[1])
            for each in look_at(
                self._recognizer.detector, cropper, GLANCE / length / share, window
            ).found
        ]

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


def _rough(frame: Frame, length: float) -> tuple[Cropper, float]:
    """The smallest picture that will do for a glance, and its share of the frame's width."""
    whole, half = frame.croppers
    cropper = half if length >= 2 * GLANCE else whole
    return cropper, cropper.picture.shape[1] / frame.picture.shape[1]


def _scaled(found: Detection, by: float) -> Detection:
    return Detection(found.kind, found.box.scaled(by), found.score)
