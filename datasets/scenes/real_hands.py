"""Photographed hands, each given a forearm, to stand in for the drawn ones."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.geometry.boxes import Array

PALM = 80  # pixels across, thumb and all
WRIST_SHARE = 0.66  # of the palm's width
SKIN_ROWS = 9  # at the cut end, from which a forearm's skin is taken


@dataclass(frozen=True)
class RealHand:
    """Fingers point up. `wrist` is a row, and may lie below the cut end."""

    sprite: Array
    wrist: int


def _prepared(photo: Array) -> RealHand:
    upright = cv2.rotate(photo, cv2.ROTATE_90_CLOCKWISE)
    # The rim of a cut-out is ragged, and still has the colour of its background.
    soft = cv2.GaussianBlur(upright[..., 3], (0, 0), 2.2, borderType=cv2.BORDER_REPLICATE)
    upright[..., 3] = ((soft - 205.0) * 7).clip(0, 255)
    x, y, width, _ = cv2.boundingRect(upright[..., 3])
    scale = PALM / np.count_nonzero(upright[..., 3], axis=1).max()
    part = upright[y:-2, x : x + width]
    sprite = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    widths = np.count_nonzero(sprite[..., 3], axis=1)
    palm = int(widths.argmax())
    narrow = np.flatnonzero(widths[palm:] < PALM * (WRIST_SHARE + 0.06))
    missing = (widths[-1] - PALM * WRIST_SHARE) * 0.7  # rows that it takes to narrow so much
    return RealHand(sprite, palm + int(narrow[0]) if len(narrow) else len(sprite) + int(missing))


def load(folder: Path) -> list[RealHand]:
    """From pictures with a clear background, seen from above, with the wrist to the right."""
    files = (np.fromfile(path, np.uint8) for path in sorted(folder.iterdir()) if path.is_file())
    photos = (cv2.imdecode(file, cv2.IMREAD_UNCHANGED) for file in files if file.size)
    cut_outs = (p for p in photos if p is not None and p.shape[2:] == (4,) and p[:, -3, 3].any())
    hands = map(_prepared, cut_outs)
    return [h for h in hands if np.count_nonzero(h.sprite[-SKIN_ROWS:, :, 3], 1).min() > PALM / 3]


def with_forearm(hand: RealHand, size: tuple[int, int], wrist: int, elbow: float) -> Array:
    """A sprite of `size`, with the wrist in the middle of that row and the elbow at that column."""
    (width, height), photo = size, hand.sprite
    rows = np.arange(height) + hand.wrist - wrist  # of the photo, and on past its end
    past = (rows - len(photo) + 1).clip(0)
    # The last rows are drawn out, to and fro.
    source = np.minimum(rows, len(photo) - 1) - np.abs(
        (past / 3 + SKIN_ROWS - 1) % (2 * SKIN_ROWS - 2) - SKIN_ROWS + 1
    )
    solid = photo[..., 3] > 127
    lefts, rights = solid.argmax(1), solid.shape[1] - solid[:, ::-1].argmax(1)
    middles, widths = (
        np.interp(source, range(len(photo)), v) for v in ((lefts + rights) / 2, rights - lefts)
    )
    cut_middle, cut_width = (lefts[-1] + rights[-1]) / 2, rights[-1] - lefts[-1]
    narrowest = max(1, hand.wrist - len(photo) + 1)
    profile = [cut_width, min(cut_width, PALM * WRIST_SHARE), PALM * 1.1]
    wanted = np.interp(past, [0, narrowest, narrowest + 220], profile)
    stretch = np.where(past > 0, widths / wanted, 1)
    spine = np.interp(range(height), [wrist, height], [width / 2, elbow])
    columns = (np.arange(width) - spine[:, None]) * stretch[:, None]
    columns += np.where(past > 0, middles, cut_middle)[:, None]
    across, down = (m.astype(np.float32) for m in np.broadcast_arrays(columns, source[:, None]))
    sprite: Array = cv2.remap(photo, across, down, cv2.INTER_LINEAR)
    forearm = sprite[past > 0]
    if len(forearm):
        sprite[past > 0] = cv2.blur(forearm, (1, 15))
    return sprite
