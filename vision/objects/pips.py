"""Counts the pips on a die's top face by plain geometry, as a check on the network.

Every face's pips are symmetric about its middle, and are squashed alike by the slant. The top is
the face that is squashed least and lies furthest up the picture.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, combinations_with_replacement
from statistics import fmean

import cv2
import numpy as np

from vision.geometry.boxes import Array, Box, Cropper
from vision.labels import ReaderSpec

_CROP = ReaderSpec("pips", (80, 80), 1.2, {})
_DIE = _CROP.size[0] / _CROP.margin  # its width in the crop, in pixels


@dataclass(frozen=True)
class PipSettings:
    """Lengths are in widths of the die's outline."""

    levels: int = 9  # thresholds between the crop's darkest and lightest
    radii: tuple[float, float] = (0.028, 0.21)
    reach: float = 0.53  # from the die's middle
    elliptic: float = 0.93  # the share of its own ellipse that a pip fills
    lasting: int = 2  # thresholds at which it shows
    symmetric: float = 0.055  # the most that a pip lies from its place
    alike: float = 1.9  # the greatest ratio of two pips' areas on a face
    same_slant: float = 0.28  # the greatest difference in stretch
    face: float = 0.45  # from a face's middle to its corners
    spans: tuple[float, float] = (0.07, 0.4)  # from a face's middle to its outer pips
    flattest: float = 0.5  # a top's pips: their width over their length
    off_middle: float = 0.1  # beyond where its slant puts a face's middle
    upwards: float = 0.6  # the worth of lying further up, against rounder pips
    lead: float = 0.08  # over the next face


SETTINGS = PipSettings()


@dataclass(frozen=True)
class _Pip:
    place: complex  # from the die's middle
    area: float
    stretch: complex  # 0 for a circle; its angle is twice that of the long axis

    @property
    def roundness(self) -> float:
        return math.sqrt((1 - abs(self.stretch)) / (1 + abs(self.stretch)))


def _blobs(plane: Array) -> Iterator[_Pip]:
    """The ellipses that are lighter than their surroundings, at each of some thresholds."""
    middle = plane[20:-20, 20:-20]
    levels = np.linspace(middle.min(), middle.max(), SETTINGS.levels + 2)[1:-1]
    least, most = (math.pi * (radius * _DIE) ** 2 for radius in SETTINGS.radii)
    for level in levels:
        contours, _ = cv2.findContours((plane > level).view(np.uint8), cv2.RETR_LIST, 1)
        for contour in contours:
            # A hole runs the other way round.
            if not least < -cv2.contourArea(contour, oriented=True) < most:
                continue
            m = cv2.moments(contour)
            size, stretch = m["mu20"] + m["mu02"], complex(m["mu20"] - m["mu02"], 2 * m["mu11"])
            ellipse = 2 * math.pi * math.sqrt(size**2 - abs(stretch) ** 2) / m["m00"]
            place = complex(m["m10"], m["m01"]) / m["m00"] - (len(plane) - 1) * (0.5 + 0.5j)
            if m["m00"] > SETTINGS.elliptic * ellipse and abs(place) < SETTINGS.reach * _DIE:
                yield _Pip(place / _DIE, m["m00"] / _DIE**2, stretch / size)


def _pips(plane: Array) -> list[tuple[_Pip, int]]:
    """Each blob once, as it is at its middle threshold, and the number at which it shows."""
    stacks: list[list[_Pip]] = []
    for blob in _blobs(plane):
        near = (s for s in stacks if abs(s[-1].place - blob.place) < math.sqrt(blob.area) / 2)
        if stack := next(near, None):
            stack.append(blob)
        else:
            stacks.append([blob])
    most = max(map(len, stacks), default=0)
    lasting = (s for s in stacks if len(s) >= max(SETTINGS.lasting, most * 0.34))
    return [(stack[(len(stack) - 1) // 2], len(stack)) for stack in lasting]


def _is_pattern(offsets: list[complex]) -> bool:
    """Whether pips that are symmetric about 0 lie as a die's do."""
    outer = [offset for offset in offsets if abs(offset) > SETTINGS.symmetric]
    if len(outer) <= 2:
        return len(offsets) - len(outer) <= 1
    if len(outer) == 4:
        one, other = outer[0], max(outer, key=lambda each: abs((each / outer[0]).imag))
        return len(offsets) <= 5 and abs((other / one).imag) > 0.55 * abs(other / one)
    rows = (
        abs((a + b) / 2 - c) < SETTINGS.symmetric
        for a, b in combinations(outer, 2)
        for c in outer
        if c not in (a, b)
    )
    return len(offsets) == len(outer) == 6 and sum(rows) == 2


def _faces(pips: list[_Pip]) -> Iterator[list[_Pip]]:
    """The sets of pips that could be all of one face."""
    for one, other in combinations_with_replacement(pips, 2):
        middle, span = (one.place + other.place) / 2, abs(one.place - other.place) / 2
        if one is not other and not SETTINGS.spans[0] < span < SETTINGS.spans[1]:
            continue
        area = (one.area + other.area) / 2
        alike = [
            pip
            for pip in pips
            if 1 / SETTINGS.alike < pip.area / area < SETTINGS.alike
            if abs(pip.stretch - (one.stretch + other.stretch) / 2) < SETTINGS.same_slant
        ]
        face = [
            pip
            for pip in alike
            if abs(pip.place - middle) < span + SETTINGS.symmetric
            if any(abs(pip.place + twin.place - 2 * middle) < SETTINGS.symmetric for twin in alike)
        ]
        roundness = fmean([pip.roundness for pip in face or [one]])
        # A pip that is left over, inside the face or just like its own, shows it to be only a part.
        room = max(span, 0.27) * roundness
        whole = all(
            pip in face or abs(pip.place - middle) > (SETTINGS.face if pip in alike else room)
            for pip in pips
        )
        slant = 0.36 * math.sqrt(1 - min(1, roundness) ** 2)
        placed = abs(middle) < slant + SETTINGS.off_middle
        if one in face and whole and placed and _is_pattern([pip.place - middle for pip in face]):
            yield face


def _worth(face: list[_Pip]) -> float:
    return fmean(pip.roundness - SETTINGS.upwards * pip.place.imag for pip in face)


def count_pips(cropper: Cropper, box: Box) -> int | None:
    """The value of the die in an upright `box`, or None if its pips do not plainly show one."""
    crop = cv2.GaussianBlur(cropper.crop(box, _CROP), (3, 3), 0)
    # Red and blue pips are dark in their weakest colour, and gold ones are light in green.
    plane = cv2.addWeighted(crop.min(2), 0.5, crop[..., 1], 0.5, 0)
    found = max(map(_pips, (plane, 255 - plane)), key=lambda pips: sum(n**2 for _, n in pips))
    faces = {frozenset(face) for face in _faces([pip for pip, _ in found])}
    whole = [list(face) for face in faces if not any(face < other for other in faces)]
    if not whole:
        return None
    top = max(whole, key=_worth)
    rivals = (face for face in whole if len(face) != len(top))
    clear = all(_worth(face) < _worth(top) - SETTINGS.lead for face in rivals)
    return len(top) if clear and fmean(pip.roundness for pip in top) > SETTINGS.flattest else None
