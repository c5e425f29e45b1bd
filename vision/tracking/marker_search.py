"""Looks for a marker that has left its place, by its own colour and size, where the table changed.

The detector knows markers in general. This knows the ones on this table.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.detection.detector import Detection
from vision.geometry.boxes import Array, Box, Window, box_of
from vision.labels import UNKNOWN
from vision.objects.pieces import in_lab
from vision.observation import Thing
from vision.recognizer import Recognizer
from vision.tracking.coarse_frame import CoarseFrame


@dataclass(frozen=True)
class MarkerSearchSettings:
    """Colour distances are in CIELAB."""

    learnt_confidence: float = 0.8  # of a reading that shows what a marker looks like
    marker_px: int = 14  # its width in the picture that is searched
    lightness: float = 0.35  # its weight in a distance, since a lamp changes it most
    spread: float = 18.0  # of a marker's colour from place to place
    relief: float = 12.0  # from its surroundings, at which a spot fully stands out
    least_score: float = 0.15  # from 0 to 1: a spot's likeness times how far it stands out
    spots: int = 2  # that the reader is asked about, for each marker
    score: float = 0.9  # that such a spot counts for, in place of the detector's


MARKER_SEARCH = MarkerSearchSettings()


def _side(marker: Thing) -> float:
    return box_of(marker.outline).length


class MarkerSearch:
    def __init__(self, recognizer: Recognizer) -> None:
        self._recognizer = recognizer
        self._known: dict[str, Thing] = {}  # the latest plain reading of each colour

    def learn(self, things: Iterable[Thing]) -> None:
        for thing in things:
            if thing.kind == "marker" and thing.confidence >= MARKER_SEARCH.learnt_confidence:
                self._known[thing.name] = thing

    def missing_from(
        self, things: list[Thing], coarse: CoarseFrame, region: Array, window: Window
    ) -> Iterator[Thing]:
        """The known markers that `things` lack, and that stand in the thumbnail mask `region`."""
        missing = self._known.keys() - {thing.name for thing in things if thing.kind == "marker"}
        # A named card has pips and pictures in every colour, so there the detector must do.
        others = (t for t in things if missing and (t.kind != "card" or t.name != UNKNOWN))
        taken = [box_of(thing.outline) for thing in others]
        for name in sorted(missing):
            for box in _spots(self._known[name], coarse, region, window):
                if any(other.holds(box.center) for other in taken):
                    continue
                found = self._recognizer.piece_at(
                    coarse.cropper, Detection("marker", box, MARKER_SEARCH.score)
                )
                if found and (found.kind, found.name) == ("marker", name):
                    taken.append(box)
                    yield found
                    break


def _spots(marker: Thing, coarse: CoarseFrame, region: Array, window: Window) -> Iterator[Box]:
    """Where something of the marker's colour and size stands out most, likeliest first."""
    side, px = _side(marker), MARKER_SEARCH.marker_px
    small, corner = coarse.cropper.resized(px / side, window)
    lab, ground = in_lab(small), in_lab(cv2.medianBlur(small, 2 * px + 1))
    gaps = np.linalg.norm((lab - marker.tint) * (MARKER_SEARCH.lightness, 1, 1), axis=2)
    relief = np.minimum(np.linalg.norm(lab - ground, axis=2) / MARKER_SEARCH.relief, 1)
    alike = np.exp(-((gaps / MARKER_SEARCH.spread) ** 2) / 2)
    scores = cv2.GaussianBlur(alike * relief, (0, 0), px / 4)
    to_thumbnail = np.column_stack([np.eye(2) * side / px, corner]) * coarse.scale
    scores *= cv2.warpAffine(region, to_thumbnail, small.shape[1::-1], flags=cv2.WARP_INVERSE_MAP)
    for _ in range(MARKER_SEARCH.spots):
        _, best, _, spot = cv2.minMaxLoc(scores)
        if best < MARKER_SEARCH.least_score:
            return
        x, y = (corner + (np.array(spot) + 0.5) * side / px).tolist()
        yield Box(x, y, side, side, 0)
        cv2.circle(scores, spot, px, (0,), -1)
