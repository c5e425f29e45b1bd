"""The table without its cards, against which a pile stands out however loud the cloth is."""

import cv2

from vision.geometry.boxes import Array, Cropper
from vision.tracking.coarse_frame import MARGIN, CoarseFrame

BLANK = (255, 0, 255)  # where the table has not been seen: no card is near to this colour


def bare_table(glance: CoarseFrame, before: Cropper | None) -> Cropper:
    """The picture of a whole glance, with whatever might be a card or an arm painted out."""
    picture = glance.cropper.picture.copy()
    cards = (each.box.corners for each in glance.found if each.kind in ("card", "back"))
    covered: Array = glance.unsettled | glance.mask(cards, MARGIN)
    where = cv2.resize(covered, picture.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    if before and before.picture.shape == picture.shape:
        cv2.copyTo(before.picture, where, picture)
    else:
        picture[where > 0] = BLANK
    return Cropper(picture)
