"""Draws an observation on its picture."""

import cv2
import numpy as np

from vision.geometry.boxes import Array
from vision.labels import UNKNOWN
from vision.observation import Observation, Outline

NAMED_BGR, DOUBTFUL_BGR, PIECE_BGR, ARM_BGR = (
    (70, 150, 20),
    (20, 120, 235),
    (190, 90, 20),
    (150, 60, 150),
)


def marked_up(picture: Array, seen: Observation) -> Array:
    marks: list[tuple[Outline, str, tuple[int, int, int]]] = [
        (arm.hand, f"from {arm.edge}", ARM_BGR) for arm in seen.arms
    ]
    for thing in seen.things:
        colour = (
            DOUBTFUL_BGR
            if thing.name == UNKNOWN
            else NAMED_BGR
            if thing.kind == "card"
            else PIECE_BGR
        )
        marks.append(
            (thing.outline, f"die {thing.name}" if thing.kind == "die" else thing.name, colour)
        )
    drawn = picture.copy()
    size = max(0.4, (seen.card_length or max(seen.size) / 6) / 330)
    line, pad = max(1, round(size * 2)), round(size * 5)
    for outline, _, colour in marks:
        cv2.polylines(drawn, [np.array(outline, np.int32)], True, colour, line, cv2.LINE_AA)
    for outline, text, colour in marks:
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, size, line)
        x, y = np.mean(outline, axis=0).astype(int).tolist()
        x, y = x - width // 2, int(min(p[1] for p in outline)) - pad if colour == PIECE_BGR else y
        cv2.rectangle(drawn, (x - pad, y - height - pad), (x + width + pad, y + pad), colour, -1)
        cv2.putText(
            drawn, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, size, (255, 255, 255), line, cv2.LINE_AA
        )
    return drawn
