"""Proposes which designs a card may be, and where each would lie, for alignment to refine."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision.geometry.boxes import Array, Cropper
from vision.geometry.warps import HALF_TURN, SEEN_BLUR, flattened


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


PROPOSALS = ProposalSettings()


def softened(face: Array, size: tuple[int, int], blur: float) -> Array:
    """A design as a float picture of `size`, blurred by a sigma of `blur` pixels."""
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


def _centred(patches: Array) -> Array:
    """Rows whose products are the patches' correlations. Each patch is given colour by colour."""
    rows = (patches - patches.mean(-1, keepdims=True)).reshape(len(patches), -1)
    unit: Array = rows / (np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None] + 1e-6)
    return unit


class Proposer:
    """Each proposal is a design's name and a pose."""

    def __init__(self, faces: Mapping[str, Array]) -> None:
        self._names = list(faces)
        found = {
            name: _features(Cropper(face), np.diag([*face.shape[1::-1], 1.0]))
            for name, face in faces.items()
        }
        self._owners = [name for name, (points, _) in found.items() for _ in points]
        self._points, self._features = map(np.vstack, zip(*found.values(), strict=True))
        rough = np.array(
            [softened(face, PROPOSALS.rough_size, SEEN_BLUR)[2:-2, 2:-2] for face in faces.values()]
        )
        self._rough = _centred(rough.transpose(0, 3, 1, 2).reshape(len(faces), 3, -1))

    def by_features(self, cropper: Cropper, pose: Array) -> Iterator[tuple[str, Array]]:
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

    def by_sliding(self, cropper: Cropper, pose: Array) -> Iterator[tuple[str, Array]]:
        """Designs and poses proposed by correlation, which is quick but needs a good box."""
        tries = []
        for way in (pose, pose @ HALF_TURN):
            rough = flattened(cropper, way, PROPOSALS.rough_size, PROPOSALS.rough_pad)
            patches = sliding_window_view(
                rough, (PROPOSALS.rough_size[1] - 4, PROPOSALS.rough_size[0] - 4), (0, 1)
            )
            rows, columns = patches.shape[:2]
            scores = self._rough @ _centred(patches.reshape(rows * columns, 3, -1)).T
            for name, score, at in zip(self._names, scores.max(1), scores.argmax(1), strict=True):
                tries.append((score, name, way, divmod(at, columns)[::-1]))
        for score, name, way, at in sorted(tries, key=lambda each: -each[0])[: PROPOSALS.shortlist]:
            if score > PROPOSALS.min_correlation:
                x, y = (np.array(at) - 2 - PROPOSALS.rough_pad) / PROPOSALS.rough_size
                yield name, way @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]])
