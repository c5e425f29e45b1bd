"""A taught deck: names a card by laying each design over it and seeing which one fits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, combinations, repeat

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.decks.templates import Template, guide_of
from vision.geometry.boxes import UNIT, Array, Box, Cropper, project
from vision.geometry.warps import SEEN_BLUR, flattened, in_picture, pose_of, summed

_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 2e-3)

Hint = tuple[str, Array]  # a design that lay hereabouts, and its corners


@dataclass(frozen=True)
class ProposalSettings:
    """Finding which designs to align, and where: by correlation, or by SIFT features."""

    rough_size: tuple[int, int] = (22, 30)  # a card in pixels, for correlation
    rough_pad: int = 3  # pixels round it, as room to move in
    shortlist: int = 2  # designs that each method proposes
    min_correlation: float = 0.5
    sift_size: tuple[int, int] = (110, 154)  # a card in pixels, for SIFT
    sift_pad: int = 12
    sift_features: int = 150
    sift_contrast: float = 0.02
    sift_sigma: float = 1.4
    stretch_to: int = 45  # the standard deviation, in grey levels, that a dim card is given
    max_stretch: float = 4.0
    max_distance: int = 260  # between descriptors
    votes: int = 3  # designs that one feature may vote for
    min_inliers: int = 6
    inlier_error: float = 0.025  # a share of the card's box
    areas: tuple[float, float] = (0.5, 1.6)  # of the proposed card, as shares of the box's


@dataclass(frozen=True)
class MatchSettings:
    """Aligning and scoring a design. A fit is a correlation, from -1 to 1."""

    size: tuple[int, int] = (64, 90)  # a card in pixels
    pad: int = 8  # pixels round it, as room to move in
    # pixels; more than for a picture, which the camera has blurred already
    design_blur: float = 0.8
    aspect_error: float = 0.1  # relative: beyond it, a box is not of the deck's shape
    max_shift: float = 0.25  # of a corner by alignment, as a share of the card
    min_fit: float = 0.5
    good_fit: float = 0.75
    min_confidence: float = 0.7  # of a design at `min_fit`
    temperature: float = 0.025  # a design that fits this much worse is e times less likely
    rival_odds: float = 0.01  # at which another design is listed too
    alike_fit: float = 0.72  # between two designs, above which they get a warning


PROPOSALS = ProposalSettings()
MATCHING = MatchSettings()


@dataclass(frozen=True)
class DesignMatch:
    """A card's likeliest designs with their chances, the best fit (-1 to 1), and its pose."""

    names: dict[str, float]
    fit: float
    pose: Array  # from the design's unit square to the picture

    @property
    def name(self) -> str:
        return next(iter(self.names))

    @property
    def corners(self) -> Array:
        return project(self.pose, UNIT)


def _shrunk(face: Array, size: tuple[int, int], blur: float) -> Array:
    small = cv2.resize(face, size, interpolation=cv2.INTER_AREA).astype(np.float32)
    return cv2.GaussianBlur(small, (0, 0), blur)


def _features(cropper: Cropper, pose: Array, pad: int = 0) -> tuple[Array, Array]:
    """SIFT's points, in the unit square of `pose`, and their descriptors."""
    grey = cv2.cvtColor(flattened(cropper, pose, PROPOSALS.sift_size, pad), cv2.COLOR_BGR2GRAY)
    stretched = cv2.convertScaleAbs(
        grey,
        alpha=min(
            PROPOSALS.max_stretch,
            PROPOSALS.stretch_to / (float(grey.std()) + 1),
            255 / (float(grey.max()) + 1),
        ),
    )
    sift = cv2.SIFT.create(
        PROPOSALS.sift_features,
        contrastThreshold=PROPOSALS.sift_contrast,
        sigma=PROPOSALS.sift_sigma,
    )
    points, features = sift.detectAndCompute(stretched, None)
    if not points:
        return np.zeros((0, 2), np.float32), np.zeros((0, 128), np.float32)
    return ((np.array([point.pt for point in points]) + 0.5 - pad) / PROPOSALS.sift_size).astype(
        np.float32
    ), features


def _votes(ours: Array, theirs: Array) -> list[tuple[int, int]]:
    """Pairs of like features. A deck's designs share their frame, so one may vote for several."""
    # Half the squared distance, by a product, which is twice as quick as OpenCV's matcher.
    gaps = np.einsum("ij,ij->i", theirs, theirs) / 2 - ours @ theirs.T
    most = (PROPOSALS.max_distance**2 - np.einsum("ij,ij->i", ours, ours)) / 2
    rows, votes = np.arange(len(ours)), list[tuple[int, int, int]]()
    for rank in range(PROPOSALS.votes):
        nearest = gaps.argmin(1)
        near = gaps[rows, nearest] < most
        votes += zip(rows[near].tolist(), repeat(rank), nearest[near].tolist())
        gaps[rows, nearest] = np.inf
    return [(one, other) for one, _, other in sorted(votes)]


def _palette(picture: Array) -> Array:
    """A flattened card's chromaticity histogram, which sums to 1."""
    middle = picture[8:-8, 8:-8]
    tints = middle / (summed(middle)[..., None] + 30)
    counts = cv2.GaussianBlur(
        cv2.calcHist([tints], [0, 2], None, [24, 24], [0, 1, 0, 1]), (3, 3), 0
    )
    shares: Array = counts / counts.sum()
    return shares


def _template_at(cropper: Cropper, pose: Array) -> Template:
    return Template(
        flattened(cropper, pose, MATCHING.size), in_picture(cropper, pose, MATCHING.size)
    )


def _centred(patches: Array) -> Array:
    """Rows whose products are the patches' correlations. Each patch is given colour by colour."""
    rows = (patches - patches.mean(-1, keepdims=True)).reshape(len(patches), -1)
    unit: Array = rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-6)
    return unit


class Deck:
    """`faces` are upright BGR pictures, one for each design, and one called BACK if it is known."""

    def __init__(self, faces: Mapping[str, Array]) -> None:
        self.faces = dict(faces)
        self.aspect = float(np.median([face.shape[0] / face.shape[1] for face in faces.values()]))
        self._shrunk: dict[tuple[str, tuple[int, int]], Array] = {}
        self._templates = {name: Template(self.shrunk(name, MATCHING.size)) for name in faces}
        self._palettes = {name: _palette(self.shrunk(name, MATCHING.size)) for name in faces}
        found = {
            name: _features(Cropper(face), np.diag([*face.shape[1::-1], 1.0]))
            for name, face in faces.items()
        }
        self._owners = [name for name, (points, _) in found.items() for _ in points]
        self._points, self._features = map(np.vstack, zip(*found.values(), strict=True))
        rough = np.array(
            [_shrunk(face, PROPOSALS.rough_size, SEEN_BLUR)[2:-2, 2:-2] for face in faces.values()]
        )
        self._rough = _centred(rough.transpose(0, 3, 1, 2).reshape(len(faces), 3, -1))

    def shrunk(self, name: str, size: tuple[int, int]) -> Array:
        """A design as a slightly blurred float picture of `size`, in pixels."""
        if (name, size) not in self._shrunk:
            self._shrunk[name, size] = _shrunk(self.faces[name], size, MATCHING.design_blur)
        return self._shrunk[name, size]

    def match(self, cropper: Cropper, box: Box, hints: Iterable[Hint] = ()) -> DesignMatch | None:
        """The design of the whole card in `box`, if it is one of this deck's."""
        rough = pose_of(box.corners)
        fits: dict[str, tuple[float, Array]] = {}
        # A box of the wrong shape distorts the features, so one of the deck's shape is tried too.
        length = max(box.length, box.width * self.aspect)
        shaped = pose_of(replace(box, width=length / self.aspect, length=length).corners)
        poses = [rough] + [shaped] * (
            abs(box.length / box.width / self.aspect - 1) > MATCHING.aspect_error
        )
        hinted = ((name, pose_of(corners)) for name, corners in hints)
        featured = (self._by_features(cropper, pose) for pose in poses)
        for name, guess in chain(hinted, self._by_sliding(cropper, rough), *featured):
            pose = self._aligned(cropper, name, guess)
            fit = self._templates[name].likeness(_template_at(cropper, pose))
            fits[name] = max(fits.get(name, (-2.0, pose)), (fit, pose), key=lambda each: each[0])
            if fit > MATCHING.good_fit:
                break
        best, pose = max(fits.values(), key=lambda each: each[0], default=(-2.0, rough))
        if best < MATCHING.min_fit:
            return None
        # Once the card's place is known, every design can be tried in it.
        flat = _template_at(cropper, pose)
        scores = {
            name: max(design.likeness(flat), fits.get(name, (-2,))[0])
            for name, design in self._templates.items()
        }
        weights = {
            name: np.exp((score - max(scores.values())) / MATCHING.temperature)
            for name, score in scores.items()
        }
        sure = float(
            np.interp(best, [MATCHING.min_fit, MATCHING.good_fit], [MATCHING.min_confidence, 1])
        ) / sum(weights.values())
        ranked = sorted(weights.items(), key=lambda each: -each[1])[:3]
        return DesignMatch(
            {name: round(float(w * sure), 3) for name, w in ranked if w > MATCHING.rival_odds},
            best,
            pose,
        )

    def _by_features(self, cropper: Cropper, pose: Array) -> Iterator[tuple[str, Array]]:
        """Designs and poses proposed by SIFT, which does not mind a box that is well off."""
        points, features = _features(cropper, pose, PROPOSALS.sift_pad)
        if len(points) < PROPOSALS.min_inliers or not len(self._features):
            return
        votes = _votes(features, self._features)
        for name, _ in Counter(self._owners[theirs] for _, theirs in votes).most_common(
            PROPOSALS.shortlist
        ):
            ours, theirs = np.array([vote for vote in votes if self._owners[vote[1]] == name]).T
            if len(ours) >= PROPOSALS.min_inliers:
                warp, inliers = cv2.estimateAffine2D(
                    self._points[theirs],
                    points[ours],
                    ransacReprojThreshold=PROPOSALS.inlier_error,
                    maxIters=300,
                )
                if (
                    warp is not None
                    and inliers.sum() >= PROPOSALS.min_inliers
                    and PROPOSALS.areas[0] < np.linalg.det(warp[:, :2]) < PROPOSALS.areas[1]
                ):
                    yield name, pose @ np.vstack([warp, [0, 0, 1]])

    def _by_sliding(self, cropper: Cropper, pose: Array) -> Iterator[tuple[str, Array]]:
        """Designs and poses proposed by correlation, which is quick but needs a good box."""
        tries = []
        for way in (pose, pose @ np.array([[-1, 0, 1], [0, -1, 1], [0, 0, 1]])):
            rough = flattened(cropper, way, PROPOSALS.rough_size, PROPOSALS.rough_pad)
            patches = sliding_window_view(
                rough, (PROPOSALS.rough_size[1] - 4, PROPOSALS.rough_size[0] - 4), (0, 1)
            )
            rows, columns = patches.shape[:2]
            scores = self._rough @ _centred(patches.reshape(rows * columns, 3, -1)).T
            for name, score, at in zip(self.faces, scores.max(1), scores.argmax(1), strict=True):
                tries.append((score, name, way, divmod(at, columns)[::-1]))
        for score, name, way, at in sorted(tries, key=lambda each: -each[0])[: PROPOSALS.shortlist]:
            if score > PROPOSALS.min_correlation:
                x, y = (np.array(at) - 2 - PROPOSALS.rough_pad) / PROPOSALS.rough_size
                yield name, way @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])

    def colour_shares(self, cropper: Cropper, box: Box) -> dict[str, float]:
        """For each design, the intersection of its colour histogram with that of `box`."""
        seen = _palette(flattened(cropper, pose_of(box.corners), MATCHING.size))
        return {name: float(np.minimum(seen, own).sum()) for name, own in self._palettes.items()}

    def _aligned(self, cropper: Cropper, name: str, pose: Array) -> Array:
        """`pose` refined by ECC alignment with a design, or unchanged if that fails."""
        seen = flattened(cropper, pose, MATCHING.size, MATCHING.pad)
        warp: Array = np.array([[1, 0, MATCHING.pad], [0, 1, MATCHING.pad], [0, 0, 1]], np.float32)
        design, guide = guide_of(self.shrunk(name, MATCHING.size)), guide_of(seen)
        shown = in_picture(cropper, pose, MATCHING.size, MATCHING.pad)
        try:
            for blur in (5, 1):
                _, warp = cv2.findTransformECC(
                    design, guide, warp, cv2.MOTION_HOMOGRAPHY, _ALIGNING, shown, blur
                )
        except cv2.error:  # nothing like it: it did not converge
            return pose
        moved = (project(warp, UNIT * MATCHING.size - 0.5) + 0.5 - MATCHING.pad) / MATCHING.size
        if not np.abs(moved - UNIT).max() < MATCHING.max_shift:
            return pose
        aligned: Array = pose @ pose_of(moved)
        return aligned

    def look_alikes(self) -> list[tuple[str, str]]:
        """Pairs of designs that a camera could take for each other."""
        pairs = []
        singles = {name: Deck({name: face}) for name, face in self.faces.items()}
        for one, other in combinations(self.faces, 2):
            height, width = self.faces[other].shape[:2]
            whole = Box(width / 2, height / 2, width, height, 0)
            match = singles[one].match(Cropper(self.faces[other]), whole)
            if match and match.fit > MATCHING.alike_fit:
                pairs.append((one, other))
        return pairs
