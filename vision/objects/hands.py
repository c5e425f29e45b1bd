"""Checks the detector's hands, and tells where each arm comes from."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.detection.detector import Detection, grouped
from vision.detection.networks import Reader
from vision.geometry.boxes import Array, Box, Cropper
from vision.labels import HAND_READER
from vision.observation import LIKELY, Edge


@dataclass(frozen=True)
class HandSettings:
    same_iou: float = 0.3  # of two boxes of one hand
    within: float = 0.5  # a box with this share of it on a surer hand is part of that hand
    detector_weight: float = 1.0  # of its log odds, against the reader's
    forearm: float = 0.9  # its width, in hand widths


HANDS = HandSettings()


@dataclass(frozen=True)
class Limb:
    hand: Box
    arm: Box  # from the fingertips to the edge of the picture
    edge: Edge
    confidence: float

    def scaled(self, by: float) -> "Limb":
        return replace(self, hand=self.hand.scaled(by), arm=self.arm.scaled(by))


def _odds(chance: float) -> float:
    return (chance + 0.01) / (1.01 - chance)


def read_hands(reader: Reader, cropper: Cropper, found: list[Detection]) -> list[Limb]:
    """The hands that the detector and the reader together think likely, surest first."""
    limbs: list[Limb] = []
    for best, *_ in grouped(found, HANDS.same_iou):
        box = best.box
        if any(box.shared_area(o.hand) > HANDS.within * min(box.area, o.hand.area) for o in limbs):
            continue
        turns = [box.turned(quarter * math.pi / 2) for quarter in range(4)]
        readings = reader.read([cropper.crop(turn, HAND_READER) for turn in turns])
        chance = float(np.mean([answers["kind"][0] for answers in readings]))
        odds = _odds(chance) * _odds(best.score) ** HANDS.detector_weight
        if (confidence := odds / (1 + odds)) > LIKELY:
            wrist = sum(np.roll(answers["wrist"], n) for n, answers in enumerate(readings))
            arm, edge = _arm(turns[int(np.argmax(wrist))], cropper.picture)
            limbs.append(Limb(box, arm, edge, round(confidence, 3)))
    return limbs


def _arm(hand: Box, picture: Array) -> tuple[Box, Edge]:
    """From a `hand` that is turned wrist down, on to where it leaves the picture."""
    height, width = picture.shape[:2]
    dx, dy = hand.axes[1] + 1e-9
    ways: list[tuple[float, Edge]] = [
        ((width - hand.x) / dx, "right") if dx > 0 else (-hand.x / dx, "left"),
        ((height - hand.y) / dy, "bottom") if dy > 0 else (-hand.y / dy, "top"),
    ]
    distance, edge = min(ways)
    distance = max(distance, 0) + hand.width / 2
    x, y = hand.center + hand.axes[1] * (distance - hand.length / 2) / 2
    return Box(x, y, hand.width * HANDS.forearm, distance + hand.length / 2, hand.angle), edge
