"""Reads the corner indices that the detector found."""

import math
from dataclasses import dataclass

import numpy as np

from vision.detection.detector import Detection, grouped
from vision.detection.networks import Answers, Reader
from vision.geometry.boxes import Array, Box, Cropper
from vision.labels import INDEX_READER
from vision.observation import LIKELY

SAME_INDEX = 0.3  # overlap
PART_OF = 0.4  # of the smaller box: half an index is often found beside the whole
LEAST_QUALITY = 0.2
JOKER_ODDS = 0.2  # jokers are so varied that the reader takes any odd print for one
SQUARISH = 1.35  # length over width: a joker's star, which has no way up
PLAIN = 0.5  # the least chance of being an upright index
MIRROR_LEAD, MIRROR_MARGIN = 1.25, 0.5  # how much better a mirrored picture must read
MIRROR_SAMPLES = 24
SAME_WAY = 0.5  # the cosine between two readings of an index


@dataclass(frozen=True)
class Index:
    box: Box  # upright
    names: Array  # the chance of each of FACES
    left: float  # the chance that it is a top left corner, not a top right one
    presence: float  # the chance that it is an index at all

    @property
    def quality(self) -> float:
        return self.presence * float(self.names.max())

    @property
    def joker(self) -> bool:
        return bool(self.names[-1] > LIKELY)

    @property
    def inwards(self) -> int:
        """The card lies to its right (1), or to its left (-1)."""
        return 1 if self.left > LIKELY else -1

    @property
    def has_direction(self) -> bool:
        return self.box.length > SQUARISH * self.box.width or not self.joker


def face_chances(rank: Array, suit: Array, joker: float) -> Array:
    return np.append(np.outer(rank, suit).ravel(), joker)


def _upright(answers: Answers) -> float:
    return float(answers["pose"][0])


def _clearness(answers: Answers) -> float:
    return _upright(answers) * float(answers["rank"].max()) ** 2


def _both_ways(cropper: Cropper, boxes: list[Box]) -> list[Array]:
    crops = [cropper.crop(box, INDEX_READER) for box in boxes]
    return [turned for crop in crops for turned in (crop, crop[::-1, ::-1])]


def read_indices(reader: Reader, cropper: Cropper, found: list[Detection]) -> list[Index]:
    """Each index once, from all the looks that found it."""
    indices, groups = [], grouped(found, SAME_INDEX)
    crops = [_both_ways(cropper, [detection.box for detection in group]) for group in groups]
    for group, read in zip(groups, reader.read_each(crops), strict=True):
        ways = [way for each in group for way in (each.box, each.box.turned(math.pi))]
        readings = list(zip(ways, read, strict=True))
        best, answers = max(readings, key=lambda reading: _clearness(reading[1]))
        if _upright(answers) < PLAIN:
            continue
        agreeing = [a for way, a in readings if math.cos(way.angle - best.angle) > SAME_WAY]
        weights = np.array([_upright(a) for a in agreeing])
        rank, suit, corner = (
            np.average([a[head] for a in agreeing], axis=0, weights=weights)
            for head in ("rank", "suit", "corner")
        )
        rank[-1] *= JOKER_ODDS
        rank /= rank.sum()
        seen = 1 - math.prod(1 - detection.score for detection in group)
        presence = seen * float(np.average(weights, weights=weights))
        indices.append(
            Index(best, face_chances(rank[:-1], suit, rank[-1]), float(corner[0]), presence)
        )
    kept: list[Index] = []
    for index in sorted(indices, key=lambda index: -index.quality * (1 - index.names[-1] / 2)):
        if index.quality > LEAST_QUALITY and not any(_same_print(index.box, k.box) for k in kept):
            kept.append(index)
    return kept


def _same_print(one: Box, other: Box) -> bool:
    return one.shared_area(other) > PART_OF * min(one.area, other.area)


def looks_mirrored(reader: Reader, cropper: Cropper, found: list[Detection]) -> bool:
    """Some cameras show a mirror image, where a 2 passes for a 5."""
    crops = _both_ways(
        cropper, [group[0].box for group in grouped(found, SAME_INDEX)[:MIRROR_SAMPLES]]
    )

    def clearness(some: list[Array]) -> float:
        return sum(map(_clearness, reader.read(some)))

    return (
        clearness([crop[:, ::-1] for crop in crops])
        > MIRROR_LEAD * clearness(crops) + MIRROR_MARGIN
    )
