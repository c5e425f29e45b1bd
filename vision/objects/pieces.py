"""Names dice and markers, and tells where each arm comes from."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.detection.detector import Detection, grouped
from vision.detection.networks import Answers, Reader
from vision.geometry.boxes import Array, Box, Cropper, outline_of
from vision.labels import FACES, PIECE_READER, UNKNOWN
from vision.observation import LEAST_CHANCE, Edge, Thing

SAME_PIECE = 0.3  # overlap
LEAST_SUPPORT, PLAIN_HAND = 0.3, 0.5  # from the detector
BELIEVED = {"die": 0.85, "marker": 0.75}  # from the reader
HAND_CHANCE = 0.7
SIZES = {"die": (0.1, 0.42), "marker": (0.12, 0.55)}  # in card lengths
MIDDLE_OF_A_CARD = 0.5  # of its size: there an ornament can pass for a die with no clear value
WELL_INSIDE = 0.3  # of the way to a piece's middle: a find there is one of its pips
FOREARM = 0.9  # its width, in hand widths
KINDS = PIECE_READER.heads["kind"]


@dataclass(frozen=True)
class Reach:
    hand: Box
    arm: Box  # from the fingertips to the edge of the picture
    edge: Edge

    def scaled(self, by: float) -> "Reach":
        return Reach(self.hand.scaled(by), self.arm.scaled(by), self.edge)


def _from_every_side(reader: Reader, cropper: Cropper, box: Box) -> Answers:
    """The mean of four readings, a quarter turn apart."""
    turns = [box.turned(quarter * math.pi / 2) for quarter in range(4)]
    readings = reader.read([cropper.crop(turn, PIECE_READER) for turn in turns])
    for quarter, answers in enumerate(readings):
        answers["wrist"] = np.roll(answers["wrist"], quarter)
    return {head: np.mean([answers[head] for answers in readings], axis=0) for head in readings[0]}


def read_pieces(reader: Reader, cropper: Cropper, found: list[Detection]) -> list[Thing]:
    pieces: list[Thing] = []
    boxes: list[Box] = []
    for best, *others in grouped(found, SAME_PIECE):
        # A real one is found at more than one scale; a pip or a letter seldom is.
        support = (best.score + max((other.score for other in others), default=0)) / 2
        if support < LEAST_SUPPORT or any(
            box.holds(best.box.center, -WELL_INSIDE) for box in boxes
        ):
            continue
        readings = ((f, _from_every_side(reader, cropper, f.box)) for f in (best, *others[:1]))
        best, answers = min(
            readings, key=lambda reading: reading[1]["kind"][KINDS.index("nothing")]
        )
        kind = KINDS[answers["kind"].argmax()]
        if answers["kind"].max() > BELIEVED.get(kind, 1):
            boxes.append(best.box)
            head = "value" if kind == "die" else "colour"
            ranked = sorted(
                zip(answers[head].tolist(), PIECE_READER.heads[head], strict=True), reverse=True
            )
            names = {
                name: round(chance, 3) for chance, name in ranked[:3] if chance >= LEAST_CHANCE
            }
            outline = outline_of(best.box.corners)
            pieces.append(Thing("die" if kind == "die" else "marker", outline, names, outline))
    return pieces


def sorted_out(cards: list[Thing], pieces: list[Thing], card_length: float | None) -> list[Thing]:
    """A die seen close up passes for a card; beside real cards, pieces have their own size."""
    sized = [(piece, Box.fit(np.array(piece.outline))) for piece in pieces]
    dice = [box for piece, box in sized if piece.kind == "die"]

    def is_die(card: Thing) -> bool:
        box = Box.fit(np.array(card.outline))
        return any(box.shared_area(die) > box.area / 2 for die in dice)

    cards = [card for card in cards if card.name in FACES or not is_die(card)]
    if not card_length or all(card.name == UNKNOWN for card in cards):
        return cards + pieces
    faces = [Box.fit(np.array(card.outline)) for card in cards]

    def real(piece: Thing, box: Box) -> bool:
        unread = piece.kind == "die" and piece.name == UNKNOWN
        printed = unread and any(face.holds(box.center, MIDDLE_OF_A_CARD - 1) for face in faces)
        least, most = SIZES[piece.kind]
        return least < box.length / card_length < most and not printed

    return cards + [piece for piece, box in sized if real(piece, box)]


def read_arms(reader: Reader, cropper: Cropper, found: list[Detection]) -> list[Reach]:
    reaches = []
    for best, *_ in grouped(found, SAME_PIECE):
        answers = _from_every_side(reader, cropper, best.box)
        if best.score > PLAIN_HAND or answers["kind"][KINDS.index("hand")] > HAND_CHANCE:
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
