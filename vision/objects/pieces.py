"""Names dice and markers."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.detection.detector import Detection, grouped
from vision.detection.networks import Answers, Reader
from vision.geometry.boxes import Array, Box, Cropper, outline_of
from vision.labels import FACES, PIECE_READER, UNKNOWN
from vision.objects.pips import count_pips
from vision.observation import LEAST_CHANCE, Thing, Tint


@dataclass(frozen=True)
class PieceSettings:
    """What counts as a die or a marker. Support is the mean of the detector's two best scores."""

    same_iou: float = 0.3  # of two boxes of one piece
    well_inside: float = 0.3  # of the way to a piece's middle: a box there is one of its pips
    least_support: float = 0.2
    full_support: float = 0.6  # with less, a name is given with less confidence
    least_belief: float = 0.75  # the factor for that at `least_support`
    die_chance: float = 0.85  # the reader's, that it is one
    marker_chance: float = 0.75
    counted_odds: float = 3.0  # by which the count of pips favours its value
    unconfirmed: float = 0.85  # the factor for a value that the count of pips does not bear out
    die_sizes: tuple[float, float] = (0.1, 0.45)  # in card lengths
    marker_sizes: tuple[float, float] = (0.12, 0.58)
    card_middle: float = 0.5  # of its size: there an ornament can pass for an unreadable die


PIECES = PieceSettings()
_KINDS = PIECE_READER.heads["kind"]


def _upright(box: Box) -> Box:
    """A piece has no way up of its own, and the picture's tells a die's top from its sides."""
    side = (box.width + box.length) / 2
    return Box(box.x, box.y, side, side, 0)


def _answers(reader: Reader, cropper: Cropper, box: Box) -> Answers:
    """The mean of the readings of a crop and its mirror image."""
    crop = cropper.crop(box, PIECE_READER)
    one, other = reader.read([crop, crop[:, ::-1]])
    return {head: (one[head] + other[head]) / 2 for head in one}


def in_lab(picture: Array) -> Array:
    return cv2.cvtColor(picture.astype(np.float32) / 255, cv2.COLOR_BGR2Lab)


def _tint(cropper: Cropper, box: Box) -> Tint:
    middle = cropper.crop(box, replace(PIECE_READER, size=(9, 9), margin=0.35))
    lightness, a, b = np.median(in_lab(middle), axis=(0, 1)).round().tolist()
    return lightness, a, b


def read_piece(reader: Reader, cropper: Cropper, boxes: list[Box], support: float) -> Thing | None:
    """The piece in whichever of some boxes looks most like one, if the reader believes in it."""
    readings = [(box, _answers(reader, cropper, box)) for box in map(_upright, boxes)]
    box, answers = min(readings, key=lambda each: each[1]["kind"][_KINDS.index("nothing")])
    die, marker, _ = answers["kind"].tolist()
    outline = outline_of(box.corners)
    supports = PIECES.least_support, PIECES.full_support
    belief = float(np.interp(support, supports, (PIECES.least_belief, 1)))
    if marker > PIECES.marker_chance:
        names = _likeliest("colour", answers["colour"] * marker * belief)
        return Thing("marker", outline, names, outline, tint=_tint(cropper, box))
    if die > PIECES.die_chance:
        values = np.average(
            [each["value"] for _, each in readings], 0, [each["kind"][0] for _, each in readings]
        )
        pips = count_pips(cropper, box)
        values[np.arange(1, 7) == pips] *= PIECES.counted_odds
        values /= values.sum()
        belief *= die * (1 if pips == values.argmax() + 1 else PIECES.unconfirmed)
        return Thing("die", outline, _likeliest("value", values * belief), outline, pips=pips)
    return None


def _likeliest(head: str, chances: Array) -> dict[str, float]:
    ranked = sorted(zip(chances.tolist(), PIECE_READER.heads[head], strict=True), reverse=True)
    return {name: round(chance, 3) for chance, name in ranked[:3] if chance >= LEAST_CHANCE}


def read_pieces(reader: Reader, cropper: Cropper, found: list[Detection]) -> list[Thing]:
    """One thing for each die and marker among the detections of several passes."""
    pieces: list[Thing] = []
    for group in grouped(found, PIECES.same_iou):
        # A real one is found at more than one scale; a pip or a letter seldom is.
        support, boxes = sum(f.score for f in group[:2]) / 2, [f.box for f in group[:2]]
        inside = (_box(piece).holds(boxes[0].center, -PIECES.well_inside) for piece in pieces)
        if support >= PIECES.least_support and not any(inside):
            pieces += filter(None, [read_piece(reader, cropper, boxes, support)])
    return pieces


def _box(thing: Thing) -> Box:
    return Box.fit(np.array(thing.outline))


def sorted_out(cards: list[Thing], pieces: list[Thing], card_length: float | None) -> list[Thing]:
    """A die seen close up passes for a card; beside real cards, pieces have their own size."""
    dice = [_box(piece) for piece in pieces if piece.kind == "die"]

    def is_die(card: Box) -> bool:
        return any(card.shared_area(die) > card.area / 2 for die in dice)

    cards = [card for card in cards if card.name in FACES or not is_die(_box(card))]
    if not card_length or all(card.name == UNKNOWN for card in cards):
        return cards + pieces

    def real(piece: Thing) -> bool:
        box, unread = _box(piece), piece.kind == "die" and piece.name == UNKNOWN
        printed = unread and any(_box(c).holds(box.center, PIECES.card_middle - 1) for c in cards)
        least, most = PIECES.die_sizes if piece.kind == "die" else PIECES.marker_sizes
        return least < box.length / card_length < most and not printed

    return cards + list(filter(real, pieces))
