"""Reads the corner indices that the detector found."""

import math
from dataclasses import dataclass, replace

import numpy as np

from vision.detection.detector import Detection, grouped
from vision.detection.networks import Answers, Reader
from vision.geometry.boxes import Array, Box, Cropper
from vision.labels import FACES, INDEX_READER
from vision.observation import LIKELY


@dataclass(frozen=True)
class IndexSettings:
    """Reading corner indices."""

    same_iou: float = 0.3
    # a share of the smaller box: half an index is often found beside the whole
    part_of: float = 0.4
    min_quality: float = 0.2
    joker_odds: float = 0.2  # jokers are so varied that the reader takes any odd print for one
    # length over width: below it, a joker's mark is a star with no way up
    star_aspect: float = 1.35
    word_aspect: float = 2.8  # a longer box that reads poorly may be part of a joker's word
    retry_quality: float = 0.7
    word_lengths: tuple[float, float] = (1.3, 1.7)  # that are then tried, in its own lengths
    word_doubt: float = 0.27
    min_upright: float = 0.5  # the chance of being an upright index
    same_way: float = 0.5  # the cosine between two readings of an index
    mirror_ratio: float = 1.25  # a mirrored picture must read so many times better
    mirror_margin: float = 0.5  # and this much more
    mirror_samples: int = 24  # indices that are tried


INDICES = IndexSettings()


@dataclass(frozen=True)
class CornerIndex:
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
        return self.box.length > INDICES.star_aspect * self.box.width or not self.joker


def face_chances(rank: Array, suit: Array, joker: float) -> Array:
    return np.append(np.outer(rank, suit).ravel(), joker)


def _upright(answers: Answers) -> float:
    return float(answers["pose"][0])


def _clearness(answers: Answers) -> float:
    return _upright(answers) * float(answers["rank"].max()) ** 2


def _both_ways(cropper: Cropper, boxes: list[Box]) -> list[Array]:
    crops = [cropper.crop(box, INDEX_READER) for box in boxes]
    return [turned for crop in crops for turned in (crop, crop[::-1, ::-1])]


def read_indices(reader: Reader, cropper: Cropper, found: list[Detection]) -> list[CornerIndex]:
    """Each index once, with the readings from all the passes that found it averaged."""
    groups = grouped(found, INDICES.same_iou)
    indices = _read_groups(reader, cropper, groups)
    # A joker's word is a long box, of which the detector often takes only a part.
    doubtful = [
        [longer]
        for group, index in zip(groups, indices, strict=True)
        if not index or index.quality < INDICES.retry_quality
        if group[0].box.length > INDICES.word_aspect * group[0].box.width
        for longer in _lengthened(group)
    ]
    words = [word for word in _read_groups(reader, cropper, doubtful) if word and word.joker]
    # The best of so many tries is less sure than it looks.
    doubt = INDICES.word_doubt
    words = [replace(word, names=word.names * (1 - doubt) + doubt / len(FACES)) for word in words]
    read = [*filter(None, indices), *words]
    kept: list[CornerIndex] = []
    for index in sorted(read, key=lambda index: -index.quality * (1 - index.names[-1] / 2)):
        if index.quality > INDICES.min_quality and not any(
            _same_print(index.box, k.box) for k in kept
        ):
            kept.append(index)
    return kept


def _lengthened(group: list[Detection]) -> list[Detection]:
    """The group's best box, drawn out at one end, at the other, and at both."""
    box, score = group[0].box, 1 - math.prod(1 - each.score for each in group)
    return [
        Detection("index", replace(box, length=box.length * by).moved(*box.axes[1] * shift), score)
        for by in INDICES.word_lengths
        for shift in np.array([-0.5, 0, 0.5]) * box.length * (by - 1)
    ]


def _read_groups(
    reader: Reader, cropper: Cropper, groups: list[list[Detection]]
) -> list[CornerIndex | None]:
    crops = [_both_ways(cropper, [detection.box for detection in group]) for group in groups]
    return [_averaged(*each) for each in zip(groups, reader.read_each(crops), strict=True)]


def _averaged(group: list[Detection], read: list[Answers]) -> CornerIndex | None:
    """The index that a group's boxes show, from their readings both ways up."""
    ways = [way for each in group for way in (each.box, each.box.turned(math.pi))]
    readings = list(zip(ways, read, strict=True))
    best, answers = max(readings, key=lambda reading: _clearness(reading[1]))
    if _upright(answers) < INDICES.min_upright:
        return None
    agreeing = [a for way, a in readings if math.cos(way.angle - best.angle) > INDICES.same_way]
    weights = np.array([_upright(a) for a in agreeing])
    rank, suit, corner = (
        np.average([a[head] for a in agreeing], axis=0, weights=weights)
        for head in ("rank", "suit", "corner")
    )
    rank[-1] *= INDICES.joker_odds
    rank /= rank.sum()
    seen = 1 - math.prod(1 - detection.score for detection in group)
    presence = seen * float(np.average(weights, weights=weights))
    return CornerIndex(best, face_chances(rank[:-1], suit, rank[-1]), float(corner[0]), presence)


def _same_print(one: Box, other: Box) -> bool:
    return one.shared_area(other) > INDICES.part_of * min(one.area, other.area)


def looks_mirrored(reader: Reader, cropper: Cropper, found: list[Detection]) -> bool:
    """Whether the indices read better flipped. In a mirror image, a 2 passes for a 5."""
    crops = _both_ways(
        cropper,
        [group[0].box for group in grouped(found, INDICES.same_iou)[: INDICES.mirror_samples]],
    )

    def clearness(some: list[Array]) -> float:
        return sum(map(_clearness, reader.read(some)))

    return (
        clearness([crop[:, ::-1] for crop in crops])
        > INDICES.mirror_ratio * clearness(crops) + INDICES.mirror_margin
    )
