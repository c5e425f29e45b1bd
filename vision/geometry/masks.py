"""Binary masks (uint8, 0 or 1): drawing, measuring and boxing them."""

import cv2
import numpy as np

from vision.geometry.boxes import Array, Window


def drawn(shape: tuple[int, ...], shapes: list[Array]) -> Array:
    """A mask of `shape` (height, width) with the convex polygons `shapes` filled in."""
    mask = np.zeros(shape[:2], np.uint8)
    for corners in shapes:
        cv2.fillConvexPoly(mask, np.rint(corners).astype(np.int32), (1,))
    return mask


def share_of(mask: Array, shapes: list[Array]) -> float:
    """The share of the convex polygons `shapes`, in the mask's pixels, that `mask` covers."""
    x, y, across, down = cv2.boundingRect(np.concatenate(shapes, dtype=np.float32))
    left, top = max(0, x), max(0, y)
    near = mask[top : max(0, y + down + 1), left : max(0, x + across + 1)]
    if not np.count_nonzero(near):
        return 0.0
    return float(cv2.mean(near, drawn(near.shape, [s - (left, top) for s in shapes]))[0])


def boxed(mask: Array, margin: float) -> Array:
    """A mask of separate rectangles round everything in `mask`, `margin` pixels larger."""
    boxes = np.zeros_like(mask)
    # Rectangles that touch are boxed again.
    for some, more in ((mask, round(margin)), (boxes, 0), (boxes, 0)):
        for x, y, across, down in _bounds(some):
            far = x + across + more - 1, y + down + more - 1
            cv2.rectangle(boxes, (x - more, y - more), far, (1,), -1)
    return boxes


def windows(boxes: Array, width: int) -> list[Window]:
    """The rectangles of a mask, in the pixels of a picture of that width."""
    scale = boxes.shape[1] / width
    return [
        (np.array([x, y]) / scale, np.array([x + across, y + down]) / scale)
        for x, y, across, down in _bounds(boxes)
    ]


def _bounds(mask: Array) -> list[cv2.typing.Rect]:
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return [cv2.boundingRect(contour) for contour in contours]
