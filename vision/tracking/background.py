"""The table without its cards, against which a pile stands out however loud the cloth is."""

import cv2

from vision.geometry.boxes import Array, Cropper
from vision.tracking.coarse_frame import CLEARANCE, CoarseFrame

BLANK = (255, 0, 255)  # where the table has not been seen: no card is near to this colour


def bare_table(coarse: CoarseFrame, before: Cropper | None) -> Cropper:
    """The frame with every possible card and arm painted out, from `before` if there is one."""
    picture = coarse.cropper.picture.copy()
    cards = (each.box.corners for each in coarse.found if each.kind in ("card", "back"))
    covered: Array = coarse.unsettled | coarse.mask(cards, CLEARANCE.margin)
    where = cv2.resize(covered, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    if before and before.picture.shape == picture.shape:
        cv2.copyTo(before.picture, where, picture)
    else:
        picture[where > 0] = BLANK
    return Cropper(picture)
