"""Checks the detector's hands, and tells where each arm comes from."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.detection.detector import Detection, grouped, support
from vision.detection.networks import Reader
from vision.geometry.boxes import Array, Box, Cropper
from vision.labels import HAND_READER
from vision.observation import LIKELY, Edge


@dataclass(frozen=True)
class HandSettings:
    same_iou: float = 0.3  # of two boxes of one hand
    lengths: tuple[float, float] = (0.8, 4.5)  # in card lengths, from a child's fist up
    within: float = 0.6  # a box with this share of it on a surer hand is part of that hand
    on_arm: float = 0.3  # and so is one with this share on its arm, that points the same way
    same_way: float = math.radians(60)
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


def read_hands(
    reader: Reader,
    cropper: Cropper,
    found: list[Detection],
    card_length: float | None,
    thorough: bool,
) -> list[Limb]:
    """The hands that the detector and the reader together think likely, surest first.

    `card_length` is in the pixels of `found`. A `thorough` reading has several passes to go on, and
    takes a hand's best two boxes every way up; a quick one takes one crop.
    """
    least, most = (n * card_length for n in HANDS.lengths) if card_length else (0, math.inf)
    sized = (each for each in found if least < each.box.length < most)
    read = [_read(reader, cropper, group, thorough) for group in grouped(sized, HANDS.same_iou)]
    limbs: list[Limb] = []
    for limb in sorted(read, key=lambda limb: -limb.confidence):
        if limb.confidence > LIKELY and not any(_part_of(limb, surer) for surer in limbs):
            limbs.append(limb)
    return limbs


def _read(reader: Reader, cropper: Cropper, group: list[Detection], thorough: bool) -> Limb:
    best = group[0]
    ways = [f.box.turned(quarter * math.pi / 2) for f in group[:2] for quarter in range(4)]
    readings = reader.read([cropper.crop(way, HAND_READER) for way in ways[: 8 if thorough else 1]])
    chance = float(np.mean([each["kind"][0] for each in readings]))
    # Both networks learnt from the same scenes, so they count as one witness and not as two.
    odds = math.sqrt(_odds(chance) * _odds(support(group) if thorough else best.score))
    wrist = sum(np.roll(each["wrist"], quarter) for quarter, each in enumerate(readings[:4]))
    arm, edge = _arm(ways[int(np.argmax(wrist))], cropper.picture)
    return Limb(best.box, arm, edge, round(odds / (1 + odds), 3))


def _part_of(limb: Limb, other: Limb) -> bool:
    """Whether a box is only some fingers, or the forearm, of another hand."""
    box = limb.hand
    if box.shared_area(other.hand) > HANDS.within * min(box.area, other.hand.area):
        return True
    same_way = math.cos(limb.arm.angle - other.arm.angle) > math.cos(HANDS.same_way)
    return same_way and box.shared_area(other.arm) > HANDS.on_arm * box.area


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
