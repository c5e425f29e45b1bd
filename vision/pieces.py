"""Names dice and markers, and tells where each arm comes from."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.boxes import Array, Box, Cropper, outline_of
from vision.detector import Detection, grouped
from vision.labels import PIECE_READER
from vision.networks import Answers, Reader
from vision.observation import Edge, Thing

SAME_PIECE = 0.3  # overlap
LEAST_SCORE, LEAST_CHANCE = 0.2, 0.7  # from the detector, and from the reader
FOREARM = 0.9  # its width, in hand widths
KINDS = PIECE_READER.heads["kind"]


@dataclass(frozen=True)
class Reach:
    hand: Box
    arm: Box  # from the fingertips to the edge of the picture
    edge: Edge


def _from_every_side(reader: Reader, cropper: Cropper, box: Box) -> Answers:
    """The mean of four readings, a quarter turn apart."""
    turns = [box.turned(quarter * math.pi / 2) for quarter in range(4)]
    readings = reader.read([cropper.crop(turn, PIECE_READER) for turn in turns])
    for quarter, answers in enumerate(readings):
        answers["wrist"] = np.roll(answers["wrist"], quarter)
    return {head: np.mean([answers[head] for answers in readings], axis=0) for head in readings[0]}


def read_pieces(reader: Reader, cropper: Cropper, found: list[Detection]) -> list[Thing]:
    pieces: list[Thing] = []
    for best, *_ in grouped((f for f in found if f.score > LEAST_SCORE), SAME_PIECE):
        if any(best.box.holds(piece.center, -0.3) for piece in pieces):
            continue
        answers = _from_every_side(reader, cropper, best.box)
        kind = KINDS[answers["kind"].argmax()]
        if kind in ("die", "marker") and answers["kind"].max() > LEAST_CHANCE:
            head = "value" if kind == "die" else "colour"
            ranked = sorted(
                zip(answers[head].tolist(), PIECE_READER.heads[head], strict=True), reverse=True
            )
            names = {name: round(chance, 3) for chance, name in ranked[:3] if chance >= 0.005}
            outline = outline_of(best.box.corners)
            pieces.append(Thing("die" if kind == "die" else "marker", outline, names, outline))
    return pieces


def read_arms(reader: Reader, cropper: Cropper, found: list[Detection]) -> list[Reach]:
    reaches = []
    for best, *_ in grouped((f for f in found if f.score > LEAST_SCORE), SAME_PIECE):
        answers = _from_every_side(reader, cropper, best.box)
        if answers["kind"][KINDS.index("hand")] > LEAST_CHANCE:
            to_wrist = best.box.turned(int(answers["wrist"].argmax()) * math.pi / 2)
            reaches.append(_reach(best.box, to_wrist, cropper.picture))
    return reaches


def _reach(hand: Box, to_wrist: Box, picture: Array) -> Reach:
    height, width = picture.shape[:2]
    dx, dy = to_wrist.axes[1] + 1e-9
    ways: list[tuple[float, Edge]] = [
        ((width - hand.x) / dx, "right") if dx > 0 else (-hand.x / dx, "left"),
        ((height - hand.y) / dy, "bottom") if dy > 0 else (-hand.y / dy, "top"),
    ]
    distance, edge = min(ways)
    distance = max(distance, 0) + hand.width / 2
    x, y = hand.center + to_wrist.axes[1] * (distance - hand.length / 2) / 2
    arm = replace(to_wrist, x=x, y=y, width=hand.width * FOREARM, length=distance + hand.length / 2)
    return Reach(hand, arm, edge)
