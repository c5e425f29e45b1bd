"""What reaches in over the table from the edges of the picture: arms, sleeves, heads."""

import math
from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from vision.geometry.boxes import Array, Box, outline_of
from vision.objects.pieces import Reach
from vision.observation import Arm, Edge

NARROWEST_ARM, WIDEST_ARM = 0.25, 2.2  # card lengths, where it crosses the edge
HAND = (1.0, 1.5)  # its width and length, in card lengths
LEAST_REACH = 0.35  # card lengths
HOLDS_HAND = 0.15  # the share of a hand that must lie in a region for it to be that arm
ASKEW = math.radians(55)  # the most that a hand turns from its arm


@dataclass(frozen=True)
class Intruder:
    """A changed region that touches the edge. Places are in thumbnail pixels."""

    mask: Array
    doors: list[tuple[Edge, Array]]  # the middle of each place at which it comes in


def intruders(changed: Array, card_length: float) -> list[Intruder]:
    _, regions = cv2.connectedComponents(changed)
    height, width = regions.shape
    borders: dict[Edge, Array] = {
        "top": regions[1],
        "bottom": regions[-2],
        "left": regions[:, 1],
        "right": regions[:, -2],
    }
    doors: dict[int, list[tuple[Edge, Array]]] = {}
    for edge, border in borders.items():
        cuts = [0, *(np.flatnonzero(np.diff(border)) + 1), len(border)]
        for start, end in pairwise(cuts):
            if region := int(border[start]):
                along = (start + end) / 2
                point = {
                    "top": (along, 0),
                    "bottom": (along, height),
                    "left": (0, along),
                    "right": (width, along),
                }
                found = doors.setdefault(region, [])
                if NARROWEST_ARM < (end - start) / card_length < WIDEST_ARM:
                    found.append((edge, np.array(point[edge])))
    return [
        Intruder((regions == region).astype(np.uint8), found) for region, found in doors.items()
    ]


def arms_of(
    reaches: list[Reach],
    moving: list[Intruder],
    resting: list[Intruder],
    scale: float,
    card_length: float,
) -> list[Arm]:
    """Each hand with the edge that its own arm crosses, and arms whose hand was too fast to see.

    `scale` takes the picture's pixels to the thumbnail's, in which `card_length` is given.
    """
    arms, handed = [], set()
    for reach in reaches:
        hand, edge = reach.hand.scaled(scale), reach.edge
        for intruder in (*moving, *resting):
            if share_of(intruder.mask, [hand.corners]) > HOLDS_HAND:
                handed.add(id(intruder))
                ways = (
                    (_askew(reach.arm.axes[1], door - hand.center), at)
                    for at, door in intruder.doors
                )
                angle, door_edge = min(ways, default=(math.pi, edge))
                edge = door_edge if angle < ASKEW or len(intruder.doors) == 1 else edge
        arms.append(Arm(outline_of(reach.hand.corners), edge))
    for intruder in moving:
        if id(intruder) not in handed and len(intruder.doors) == 1:
            edge, door = intruder.doors[0]
            points = np.argwhere(intruder.mask)[:, ::-1] - door
            tip = points[np.square(points).sum(1).argmax()]
            if (length := float(np.linalg.norm(tip))) > LEAST_REACH * card_length:
                x, y = door + tip * max(0.5, 1 - HAND[1] / 2 * card_length / length)
                hand = Box(
                    x, y, HAND[0] * card_length, HAND[1] * card_length, math.atan2(-tip[0], tip[1])
                )
                arms.append(Arm(outline_of(hand.scaled(1 / scale).corners), edge))
    return arms


def _askew(one: Array, other: Array) -> float:
    return abs(math.atan2(one[0] * other[1] - one[1] * other[0], float(one @ other)))


def drawn(shape: tuple[int, ...], shapes: list[Array]) -> Array:
    mask = np.zeros(shape[:2], np.uint8)
    for corners in shapes:
        cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), (1,))
    return mask


def share_of(mask: Array, shapes: list[Array]) -> float:
    """How much of some shapes a mask covers."""
    x, y, across, down = cv2.boundingRect(np.concatenate(shapes, dtype=np.float32))
    left, top = max(0, x), max(0, y)
    near = mask[top : max(0, y + down + 1), left : max(0, x + across + 1)]
    if not np.count_nonzero(near):
        return 0.0
    return float(cv2.mean(near, drawn(near.shape, [s - (left, top) for s in shapes]))[0])
