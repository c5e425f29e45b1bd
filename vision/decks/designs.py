"""A taught deck: names a card by laying each design over it and seeing which one fits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, combinations, repeat

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.decks.templates import Print, guide_of
from vision.geometry.boxes import UNIT, Array, Box, Cropper, project
from vision.geometry.warps import SEEN_BLUR, flattened, in_picture, pose_of, summed

ROUGH, FINE = (22, 30), (64, 90)  # a card's size in pixels, when listing and when judging
ROUGH_PLAY, FINE_PLAY = 3, 8  # pixels round it, as room to move in
FEATURED, FEATURE_PLAY = (110, 154), 12  # the same, when finding features
SHORTLIST, ROUGHLY = 2, 0.5  # so many designs are aligned, of those that correlate so well
NEAR_FEATURE, VOTES, LEAST_INLIERS = 260, 3, 6
DESIGN_BLUR = 0.8  # in those pixels; more than of what a camera has blurred already
MISSHAPEN = 0.1
FITS, FITS_WELL = 0.5, 0.75  # from -1 to 1
LEAST_SURE, RIVAL = 0.7, 0.01  # of a design that only just fits; the odds of one worth naming too
MOST_FEATURES, FAINTEST, SIGMA = 150, 0.02, 1.4  # SIFT's
CONTRAST, MOST_GAIN = 45, 4.0  # grey levels that a dim card is stretched to, for features
INLIER, FARTHEST_ALIGNED, AREAS = 0.025, 0.25, (0.5, 1.6)  # as shares of the card's box
TOO_ALIKE = 0.72
DOUBT = 0.025  # a design that fits this much worse is e times less likely
_ALIGNING = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 15, 2e-3)

Hint = tuple[str, Array]  # a design that lay hereabouts, and its corners


@dataclass(frozen=True)
class Match:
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


def _features(cropper: Cropper, pose: Array, play: int = 0) -> tuple[Array, Array]:
    """SIFT's points, in the unit square of `pose`, and their descriptors."""
    grey = cv2.cvtColor(flattened(cropper, pose, FEATURED, play), cv2.COLOR_BGR2GRAY)
    stretched = cv2.convertScaleAbs(
        grey,
        alpha=min(MOST_GAIN, CONTRAST / (float(grey.std()) + 1), 255 / (float(grey.max()) + 1)),
    )
    sift = cv2.SIFT.create(MOST_FEATURES, contrastThreshold=FAINTEST, sigma=SIGMA)
    points, features = sift.detectAndCompute(stretched, None)
    if not points:
        return np.zeros((0, 2), np.float32), np.zeros((0, 128), np.float32)
    return ((np.array([point.pt for point in points]) + 0.5 - play) / FEATURED).astype(
        np.float32
    ), features


def _votes(ours: Array, theirs: Array) -> list[tuple[int, int]]:
    """Pairs of like features. A deck's designs share their frame, so one may vote for several."""
    # Half the squared distance, by a product, which is twice as quick as OpenCV's matcher.
    gaps = np.einsum("ij,ij->i", theirs, theirs) / 2 - ours @ theirs.T
    most = (NEAR_FEATURE**2 - np.einsum("ij,ij->i", ours, ours)) / 2
    rows, votes = np.arange(len(ours)), list[tuple[int, int, int]]()
    for rank in range(VOTES):
        nearest = gaps.argmin(1)
        near = gaps[rows, nearest] < most
        votes += zip(rows[near].tolist(), repeat(rank), nearest[near].tolist())
        gaps[rows, nearest] = np.inf
    return [(one, other) for one, _, other in sorted(votes)]


def _palette(picture: Array) -> Array:
    """The shares of its colours, however bright."""
    middle = picture[8:-8, 8:-8]
    tints = middle / (summed(middle)[..., None] + 30)
    counts = cv2.GaussianBlur(
        cv2.calcHist([tints], [0, 2], None, [24, 24], [0, 1, 0, 1]), (3, 3), 0
    )
    shares: Array = counts / counts.sum()
    return shares


def _print_at(cropper: Cropper, pose: Array) -> Print:
    return Print(flattened(cropper, pose, FINE), in_picture(cropper, pose, FINE))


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
        self._prints = {name: Print(self.shrunk(name, FINE)) for name in faces}
        self._palettes = {name: _palette(self.shrunk(name, FINE)) for name in faces}
        found = {
            name: _features(Cropper(face), np.diag([*face.shape[1::-1], 1.0]))
            for name, face in faces.items()
        }
        self._owners = [name for name, (points, _) in found.items() for _ in points]
        self._points, self._features = map(np.vstack, zip(*found.values(), strict=True))
        rough = np.array([_shrunk(face, ROUGH, SEEN_BLUR)[2:-2, 2:-2] for face in faces.values()])
        self._rough = _centred(rough.transpose(0, 3, 1, 2).reshape(len(faces), 3, -1))

    def shrunk(self, name: str, size: tuple[int, int]) -> Array:
        if (name, size) not in self._shrunk:
            self._shrunk[name, size] = _shrunk(self.faces[name], size, DESIGN_BLUR)
        return self._shrunk[name, size]

    def match(self, cropper: Cropper, box: Box, hints: Iterable[Hint] = ()) -> Match | None:
        """The design of the whole card in `box`, if it is one of this deck's."""
        rough = pose_of(box.corners)
        fits: dict[str, tuple[float, Array]] = {}
        # A box of the wrong shape distorts the features, so one of the deck's shape is tried too.
        length = max(box.length, box.width * self.aspect)
        shaped = pose_of(replace(box, width=length / self.aspect, length=length).corners)
        poses = [rough] + [shaped] * (abs(box.length / box.width / self.aspect - 1) > MISSHAPEN)
        hinted = ((name, pose_of(corners)) for name, corners in hints)
        featured = (self._by_features(cropper, pose) for pose in poses)
        for name, guess in chain(hinted, self._by_sliding(cropper, rough), *featured):
            pose = self._aligned(cropper, name, guess)
            fit = self._prints[name].likeness(_print_at(cropper, pose))
            fits[name] = max(fits.get(name, (-2.0, pose)), (fit, pose), key=lambda each: each[0])
            if fit > FITS_WELL:
                break
        best, pose = max(fits.values(), key=lambda each: each[0], default=(-2.0, rough))
        if best < FITS:
            return None
        # Once the card's place is known, every design can be tried in it.
        flat = _print_at(cropper, pose)
        scores = {
            name: max(design.likeness(flat), fits.get(name, (-2,))[0])
            for name, design in self._prints.items()
        }
        weights = {
            name: np.exp((score - max(scores.values())) / DOUBT) for name, score in scores.items()
        }
        sure = float(np.interp(best, [FITS, FITS_WELL], [LEAST_SURE, 1])) / sum(weights.values())
        ranked = sorted(weights.items(), key=lambda each: -each[1])[:3]
        return Match(
            {name: round(float(w * sure), 3) for name, w in ranked if w > RIVAL}, best, pose
        )

    def _by_features(self, cropper: Cropper, pose: Array) -> Iterator[tuple[str, Array]]:
        """Guesses from SIFT, which does not mind a box that is well off."""
        points, features = _features(cropper, pose, FEATURE_PLAY)
        if len(points) < LEAST_INLIERS or not len(self._features):
            return
        votes = _votes(features, self._features)
        for name, _ in Counter(self._owners[theirs] for _, theirs in votes).most_common(SHORTLIST):
            ours, theirs = np.array([vote for vote in votes if self._owners[vote[1]] == name]).T
            if len(ours) >= LEAST_INLIERS:
                warp, inliers = cv2.estimateAffine2D(
                    self._points[theirs], points[ours], ransacReprojThreshold=INLIER, maxIters=300
                )
                if (
                    warp is not None
                    and inliers.sum() >= LEAST_INLIERS
                    and AREAS[0] < np.linalg.det(warp[:, :2]) < AREAS[1]
                ):
                    yield name, pose @ np.vstack([warp, [0, 0, 1]])

    def _by_sliding(self, cropper: Cropper, pose: Array) -> Iterator[tuple[str, Array]]:
        """Quick guesses, which need a good box but suit art that has few features."""
        tries = []
        for way in (pose, pose @ np.array([[-1, 0, 1], [0, -1, 1], [0, 0, 1]])):
            rough = flattened(cropper, way, ROUGH, ROUGH_PLAY)
            patches = sliding_window_view(rough, (ROUGH[1] - 4, ROUGH[0] - 4), (0, 1))
            rows, columns = patches.shape[:2]
            scores = self._rough @ _centred(patches.reshape(rows * columns, 3, -1)).T
            for name, score, at in zip(self.faces, scores.max(1), scores.argmax(1), strict=True):
                tries.append((score, name, way, divmod(at, columns)[::-1]))
        for score, name, way, at in sorted(tries, key=lambda each: -each[0])[:SHORTLIST]:
            if score > ROUGHLY:
                x, y = (np.array(at) - 2 - ROUGH_PLAY) / ROUGH
                yield name, way @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])

    def colour_shares(self, cropper: Cropper, box: Box) -> dict[str, float]:
        """How much of what lies in `box` is in each design's own colours."""
        seen = _palette(flattened(cropper, pose_of(box.corners), FINE))
        return {name: float(np.minimum(seen, own).sum()) for name, own in self._palettes.items()}

    def _aligned(self, cropper: Cropper, name: str, pose: Array) -> Array:
        seen = flattened(cropper, pose, FINE, FINE_PLAY)
        warp: Array = np.array([[1, 0, FINE_PLAY], [0, 1, FINE_PLAY], [0, 0, 1]], np.float32)
        design, guide = guide_of(self.shrunk(name, FINE)), guide_of(seen)
        shown = in_picture(cropper, pose, FINE, FINE_PLAY)
        try:
            for blur in (5, 1):
                _, warp = cv2.findTransformECC(
                    design, guide, warp, cv2.MOTION_HOMOGRAPHY, _ALIGNING, shown, blur
                )
        except cv2.error:  # nothing like it: it did not converge
            return pose
        moved = (project(warp, UNIT * FINE - 0.5) + 0.5 - FINE_PLAY) / FINE
        if not np.abs(moved - UNIT).max() < FARTHEST_ALIGNED:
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
            if match and match.fit > TOO_ALIKE:
                pairs.append((one, other))
        return pairs
