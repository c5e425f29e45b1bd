"""From a picture to an observation."""

from dataclasses import replace
from pathlib import Path

import cv2

from vision import cards, pieces
from vision.boxes import Array, Box, Cropper
from vision.detector import Detector
from vision.indices import looks_mirrored, read_indices
from vision.labels import FACE_READER, INDEX_READER, PIECE_READER
from vision.networks import WEIGHTS, Reader
from vision.observation import Arm, Observation, Outline, Thing
from vision.survey import Survey, survey

COVERS = 0.15  # the share of the smaller of two things that must overlap


class Eye:
    """Holds the networks. `runner` and `model` choose the detector."""

    def __init__(
        self, runner: str = "onnx", model: Path | None = None, weights: Path = WEIGHTS
    ) -> None:
        self._detector = Detector(runner, model, weights)
        self._indices = Reader(INDEX_READER, weights)
        self._faces = Reader(FACE_READER, weights)
        self._pieces = Reader(PIECE_READER, weights)

    def observe(self, picture: Array, time: float = 0.0) -> Observation:
        """Every card, marker, die and arm in a BGR picture, whatever their size."""
        cropper = Cropper(picture)
        found = survey(self._detector, cropper)
        if not looks_mirrored(self._indices, cropper, found.all("index")):
            return self._describe(cropper, found, time)
        cropper = Cropper(cv2.flip(picture, 1))
        return _mirrored(self._describe(cropper, survey(self._detector, cropper), time))

    def _describe(self, cropper: Cropper, found: Survey, time: float) -> Observation:
        length, seen = found.card_length, []
        if length:
            indices = read_indices(self._indices, cropper, found.all("index"))
            outlines = cards.read_outlines(self._faces, cropper, found, length)
            seen = cards.assemble(indices, outlines, length)
        seen.sort(key=lambda card: card.visible().x)
        small = pieces.read_pieces(self._pieces, cropper, found.all("die", "marker"))
        reaches = pieces.read_arms(self._pieces, cropper, found.all("hand"))
        boxes = [*(card.visible() for card in seen), *(piece.box for piece in small)]
        hidden = [reach.arm for reach in reaches]
        things = []
        for n, card in enumerate(seen):
            extent = card.extent(length or 0)
            over = tuple(
                m
                for m, box in enumerate(boxes)
                if m != n and _covers(box, extent, boxes[n], m >= len(seen))
            )
            things.append(
                Thing(
                    "card",
                    _outline(boxes[n]),
                    card.names,
                    _outline(extent),
                    over,
                    _under(extent, hidden),
                )
            )
        for piece in small:
            outline, under = _outline(piece.box), _under(piece.box, hidden)
            things.append(
                Thing(
                    "die" if piece.kind == "die" else "marker",
                    outline,
                    piece.names,
                    outline,
                    (),
                    under,
                )
            )
        height, width = cropper.picture.shape[:2]
        return Observation(
            time,
            (width, height),
            round(length, 1) if length and seen else None,
            tuple(things),
            tuple(Arm(_outline(reach.hand), reach.edge) for reach in reaches),
            tuple(map(_outline, hidden)),
        )


def _covers(box: Box, extent: Box, visible: Box, stands: bool) -> bool:
    """A piece covers what it stands on; a card covers where another should be seen and is not."""
    shared = box.shared_area(extent) - (0 if stands else box.shared_area(visible))
    return shared > COVERS * min(box.area, extent.area)


def _under(box: Box, arms: list[Box]) -> bool:
    return any(arm.shared_area(box) > COVERS * box.area for arm in arms)


def _outline(box: Box) -> Outline:
    return tuple((round(x, 1), round(y, 1)) for x, y in box.corners.tolist())


def _mirrored(seen: Observation) -> Observation:
    """An observation of a flipped picture, in the places of the picture as it came."""

    def flip(outline: Outline) -> Outline:
        return tuple((round(seen.size[0] - x, 1), y) for x, y in outline)

    def other_side(arm: Arm) -> Arm:
        edge = "left" if arm.edge == "right" else "right" if arm.edge == "left" else arm.edge
        return Arm(flip(arm.hand), edge)

    return replace(
        seen,
        things=tuple(
            replace(thing, outline=flip(thing.outline), extent=flip(thing.extent))
            for thing in seen.things
        ),
        arms=tuple(map(other_side, seen.arms)),
        hidden=tuple(map(flip, seen.hidden)),
        mirrored=True,
    )
