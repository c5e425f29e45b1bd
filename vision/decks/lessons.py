"""Cuts cards out of a picture, square and upright, to teach a deck from."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import cv2
import numpy as np

from vision.detection.detector import Detection
from vision.geometry.boxes import UNIT, Array, Box, Cropper
from vision.tracking.arms import drawn

FACE_LENGTH = 336  # pixels, as a design is kept
# In card widths: how far either side of an edge it is sought, how finely, and a shadow's breadth.
SEARCHES, GRADE, SHADOW = (0.16, 0.1), 0.005, 0.03
# An edge's step, in grey levels; as a share of the largest near by; against the table's grain.
FAINTEST_EDGE, FAINTEST_SHARE, GRAIN = 1.2, 0.1, 4
CARD_SHAPES, FILLS_PICTURE = (1.3, 1.65), 0.9
PATCH_LENGTH, PATCH_AROUND = 80, 3.2  # a box in pixels, and the lengths of it that are searched
FAINTEST_PATCH, RECTANGULAR = 9, 0.88  # grey levels; the share of its rectangle that a patch fills
AGREEING, FRAME_SCORE, FRAMES = 0.6, 0.7, (1.8, 4)  # an overlap, a score, and ratios of areas
NO_SMALLER = 0.9  # of a box: a smaller patch is not the card round it
WITH_SHADOW = (1.08, 1.06)  # a card's width and length
_ALONG = 48  # samples along an edge


def _edge(picture: Array, start: Array, end: Array, reach: float, width: float) -> Array:
    """Two points on the outermost straight line near a side. Inner ones are the card's frame."""
    along = end - start
    outwards = np.array([along[1], -along[0]]) / np.linalg.norm(along)
    shares, offsets = np.linspace(0.1, 0.9, _ALONG), np.arange(-reach, reach, GRADE) * width
    points = (start + shares[:, None, None] * along + offsets[:, None] * outwards - 0.5).astype(
        np.float32
    )
    strip = cv2.remap(
        picture, points[..., 0], points[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    rows, columns = np.arange(_ALONG)[:, None], np.arange(len(offsets))
    leans = np.arange(-len(offsets) // 2, len(offsets) // 2 + 1) / 2
    shifts = np.rint(leans[:, None] * np.linspace(-1, 1, _ALONG)).astype(int)[..., None]
    profiles = strip[rows, (columns + shifts).clip(0, columns[-1])].mean(1)
    steps = np.abs(np.gradient(profiles, axis=1)).max(2)
    lean = int(np.argmax(np.square(steps).sum(1)))
    step = steps[lean]
    grain = float(np.median(step[-len(step) // 4 :]))
    least = max(FAINTEST_EDGE, GRAIN * grain, FAINTEST_SHARE * step.max())
    peaks = [n for n in columns[1:-1] if step[n] >= max(least, step[n - 1], step[n + 1])]
    # A line in the wood has table on both sides of it.
    table = strip[:, -len(step) // 4 :].reshape(-1, 3)
    unlike = np.abs(profiles[lean] - np.median(table, axis=0)).max(1) > GRAIN * table.std(0).min()
    peaks = [n for n in peaks if unlike[max(0, n - 3)]] or peaks
    # The card's shadow is a fainter line just outside it.
    near = [n for n in peaks if (peaks[-1] - n) * GRADE < SHADOW]
    at = offsets[max(near, key=step.__getitem__)] if near else 0.0
    tilt = leans[lean] * GRADE * width
    ends: Array = start + shares[[0, -1], None] * along + np.outer([at - tilt, at + tilt], outwards)
    return ends


def _patch(picture: Array, box: Box) -> Box:
    """The card as the patch that is unlike the table, since a box may be of its inner frame."""
    scale = PATCH_LENGTH / box.length
    side = round(PATCH_LENGTH * PATCH_AROUND)
    to_picture = np.column_stack([np.eye(2) / scale, box.center - side / 2 / scale])
    smooth = cv2.GaussianBlur(picture, (0, 0), 0.5 / scale)
    near = cv2.warpAffine(
        smooth,
        to_picture,
        (side, side),
        flags=cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    ).astype(np.float32)
    rim = np.vstack([near[0], near[-1], near[:, 0], near[:, -1]])
    table = np.median(rim, axis=0)
    least = max(FAINTEST_PATCH, 2 * float(np.percentile(np.abs(rim - table).max(1), 85)))
    unlike = (np.abs(near - table).max(2) > least).astype(np.uint8)
    unlike = cv2.morphologyEx(unlike, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8))
    for contour in cv2.findContours(unlike, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        (x, y), (width, length), degrees = cv2.minAreaRect(contour)
        found = Box(x + 0.5 - side / 2, y + 0.5 - side / 2, width, length, np.radians(degrees))
        found = found.scaled(1 / scale).moved(box.x, box.y).lengthwise()
        square = cv2.contourArea(contour) > RECTANGULAR * width * length
        if square and found.holds(box.center) and found.area > box.area * NO_SMALLER:
            return found if CARD_SHAPES[0] < found.length / found.width < CARD_SHAPES[1] else box
    return box


def _corners(picture: Array, box: Box) -> Array:
    corners = box.corners
    for search in SEARCHES:
        sides = [
            _edge(picture, corners[n], corners[(n + 1) % 4], search, box.width) for n in range(4)
        ]
        lines = [np.cross(np.append(one, 1), np.append(other, 1)) for one, other in sides]
        meetings = np.array([np.cross(lines[n - 1], lines[n]) for n in range(4)])
        corners = meetings[:, :2] / meetings[:, 2:]
    return corners


def _alone(picture: Array, box: Box, others: list[Box]) -> Array:
    """With the cards beside it painted out, since their edges would pass for its own."""
    own = drawn(picture.shape, [box.corners]) > 0
    grown = (
        replace(b, width=b.width * WITH_SHADOW[0], length=b.length * WITH_SHADOW[1]) for b in others
    )
    beside = (drawn(picture.shape, [other.corners for other in grown]) > 0) & ~own
    if (table := picture[~own & ~beside]).size:
        picture[beside] = np.median(table[::11], axis=0)
    return picture


def cut_out(picture: Array, box: Box, others: Sequence[Box] = ()) -> Array:
    """The card in `box`, with the camera's slant taken out."""
    scale, reach = min(1.0, FACE_LENGTH / box.length), box.length * PATCH_AROUND / 2
    small, (left, top) = Cropper(picture).resized(scale, (box.center - reach, box.center + reach))
    own, *beside = (each.moved(-left, -top).scaled(scale) for each in (box, *others))
    small = _alone(small, own, beside)
    card = _patch(small, own)
    corners = _corners(small, card if np.cos(card.angle) >= 0 else card.turned(np.pi)).astype(
        np.float32
    )
    fitted = Box.fit(corners)
    size = round(FACE_LENGTH * fitted.width / fitted.length), FACE_LENGTH
    warp = cv2.getPerspectiveTransform(corners - 0.5, (UNIT * size - 0.5).astype(np.float32))
    return cv2.warpPerspective(
        small, warp, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def subject(cards: list[Detection], hints: list[Detection]) -> Box | None:
    """The plainest of some whole cards. `hints` are all that any look took for one."""
    shaped = [f for f in hints if CARD_SHAPES[0] < f.box.length / f.box.width < CARD_SHAPES[1]]
    # A busy cloth can leave only faint finds, but two that agree are a card.
    agreed = [f for f in shaped if sum(f.box.overlap(g.box) > AGREEING for g in hints) > 1]
    if not (cards := cards or agreed):
        return None
    card = max(cards, key=lambda each: each.box.length * each.score**4).box
    if card.length / card.width >= CARD_SHAPES[0]:
        return card
    # What a card's frame holds can look more like a card than the card does.
    sure = [f.box for f in sorted(shaped, key=lambda f: -f.score) if f.score > FRAME_SCORE]
    around = (box for box in sure if box.holds(card.center))
    frames = (box for box in around if FRAMES[0] < box.area / card.area < FRAMES[1])
    # So can the square of a checked cloth that it lies on.
    on_it = (box for box in sure if card.holds(box.center) and box.area < card.area / FRAMES[1])
    return next(chain(frames, on_it), card)


def lesson_in(picture: Array, card: Box | None) -> Array | None:
    """That card, or the picture itself if it has been cut to the card."""
    short, long = sorted(picture.shape[:2])
    card_shaped = CARD_SHAPES[0] < long / short < CARD_SHAPES[1]
    if card_shaped and card and card.area > FILLS_PICTURE * short * long:
        upright = (
            picture if picture.shape[0] == long else cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
        )
        size = round(FACE_LENGTH * short / long), FACE_LENGTH
        return cv2.resize(upright, size, interpolation=cv2.INTER_AREA)
    return cut_out(picture, card) if card else None
