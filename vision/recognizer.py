"""From a picture to an observation."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import cv2

from vision.decks.designs import Deck
from vision.decks.enrolment import card_shaped, subject
from vision.decks.piles import as_things, read_piles, whole_cards
from vision.decks.splays import Surroundings
from vision.detection.detector import Detection, Detector
from vision.detection.networks import WEIGHTS, Reader
from vision.detection.scale_search import SCALES, ScaleSearch, hand_passes, search_scales
from vision.geometry.boxes import Array, Box, Cropper, outline_of
from vision.geometry.occlusion import with_covers
from vision.labels import FACE_READER, FACES, HAND_READER, INDEX_READER, PIECE_READER, UNKNOWN
from vision.objects import cards, pieces
from vision.objects.hands import Limb, read_hands
from vision.objects.indices import looks_mirrored, read_indices
from vision.observation import Arm, Observation, Outline, Thing


@dataclass(frozen=True)
class RecognizerSettings:
    """Probabilities are the least at which a reading is believed."""

    standard_card: float = 0.7  # that a card is a standard one, by the face reader
    mirrored_name: float = 0.9  # of a name read in the flipped picture, to call the camera mirrored

    second_turn: float = 35.0  # degrees by which a lesson is turned, if no card shows in it


RECOGNIZER = RecognizerSettings()


class Recognizer:
    """Holds the networks. `runner` and `model` choose the detector."""

    def __init__(
        self, runner: str = "onnx", model: Path | None = None, weights: Path = WEIGHTS
    ) -> None:
        self.detector = Detector(runner, model, weights)
        self._indices = Reader(INDEX_READER, weights)
        self._faces = Reader(FACE_READER, weights)
        self._pieces = Reader(PIECE_READER, weights)
        self._hands = Reader(HAND_READER, weights)

    def observe(self, picture: Array, time: float = 0.0, deck: Deck | None = None) -> Observation:
        """Every card, marker, die and arm in a BGR picture. Cards are standard, or of `deck`."""
        cropper = Cropper(picture)
        found = self._search_scales(cropper, faint=bool(deck))
        if not deck and looks_mirrored(self._indices, cropper, found.all("index")):
            flipped = Cropper(cv2.flip(picture, 1))
            seen = self._describe(flipped, self._search_scales(flipped), time, None)
            # Any other print reads as badly either way round.
            if any(
                card.name in FACES[:-1] and card.confidence > RECOGNIZER.mirrored_name
                for card in seen.things
            ):
                return _mirrored(seen)
        return self._describe(cropper, found, time, deck)

    def whole_cards(self, picture: Array, closely: bool = True) -> list[Detection]:
        """The cards of any deck that lie whole in sight, surest first."""
        cropper = Cropper(picture)
        return self._whole_cards(cropper, self._search_scales(cropper, closely, faint=True))

    def subject(self, picture: Array) -> Box | None:
        """The box of the one card that a photo was taken of."""
        box = self._subject(picture)
        if box and card_shaped(box):
            return box
        # Boxes are poor at one diagonal, where half a card can pass for the whole.
        height, width = picture.shape[:2]
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), RECOGNIZER.second_turn, 1)
        again = self._subject(
            cv2.warpAffine(picture, turn, (width, height), borderMode=cv2.BORDER_REPLICATE)
        )
        if not (again and card_shaped(again)):
            return box
        return Box.fit(cv2.transform(again.corners[None], cv2.invertAffineTransform(turn))[0])

    def _subject(self, picture: Array) -> Box | None:
        cropper = Cropper(picture)
        found = self._search_scales(cropper, faint=True)
        whole = [
            each for each in self._whole_cards(cropper, found) if each.score > SCALES.clear_score
        ]
        hints = [
            f for one_pass in found.passes for f in one_pass.found if f.kind in ("card", "back")
        ]
        return subject(whole, hints)

    def is_standard(self, cropper: Cropper, box: Box) -> bool:
        (answers,) = self._faces.read([cropper.crop(box, FACE_READER)])
        return bool(
            answers["kind"][FACE_READER.heads["kind"].index("standard")] > RECOGNIZER.standard_card
        )

    def limbs(
        self, cropper: Cropper, hands: list[Detection], card_length: float | None, thorough: bool
    ) -> list[Limb]:
        """The hands among these detections, each with its arm and its edge of the picture."""
        return read_hands(self._hands, cropper, hands, card_length, thorough)

    def piece_at(self, cropper: Cropper, found: Detection) -> Thing | None:
        """The die or marker, if any, that something other than the detector proposes."""
        return pieces.read_piece(self._pieces, cropper, [found])

    def things(self, cropper: Cropper, found: ScaleSearch, deck: Deck | None = None) -> list[Thing]:
        """Names what the detector has found."""
        seen: list[Thing] = []
        if deck:
            whole_cards = self._whole_cards(cropper, found)
            seen = as_things(read_piles(deck, cropper, whole_cards, Surroundings()))
        elif length := found.card_length:
            indices = read_indices(self._indices, cropper, found.all("index"))
            regions = cards.read_regions(self._faces, cropper, found, length)
            for card in cards.assemble(indices, regions, length):
                showing, whole = (
                    outline_of(b.corners) for b in (card.visible(), card.extent(length))
                )
                seen.append(Thing("card", showing, card.names, whole))
            seen.sort(key=lambda card: card.center)
        # With no named card to go by, the scale may be wrong, and every pass counts.
        named = any(card.name != UNKNOWN for card in seen)
        scaled = found if named else replace(found, card_length=None)
        small = pieces.read_pieces(
            self._pieces, cropper, scaled.all("die", "marker"), scaled.all("card", "back")
        )
        return pieces.sorted_out(seen, small, found.card_length)

    def _search_scales(
        self, cropper: Cropper, closely: bool = True, faint: bool = False
    ) -> ScaleSearch:
        return search_scales(
            self.detector, cropper, partial(cards.credit, self._faces, cropper), closely, faint
        )

    def _whole_cards(self, cropper: Cropper, found: ScaleSearch) -> list[Detection]:
        if not found.card_length:
            return []
        whole = [
            # Halved at worst, so that a taught design can still vouch for it.
            replace(best, score=best.score * (1 + cards.credit(self._faces, cropper, best.box)) / 2)
            for best in whole_cards(found.all("card", "back"), found.card_length)
        ]
        return sorted(whole, key=lambda each: -each.score)

    def _hands_in(self, cropper: Cropper, found: ScaleSearch, length: float | None) -> list[Limb]:
        """With no card's `length` to go by, the coarse passes must do."""
        passes = hand_passes(self.detector, cropper, length) if length else found.passes
        return self.limbs(cropper, ScaleSearch(length, passes).all("hand"), length, thorough=True)

    def _describe(
        self, cropper: Cropper, found: ScaleSearch, time: float, deck: Deck | None
    ) -> Observation:
        things = self.things(cropper, found, deck)
        any_card = any(thing.kind == "card" for thing in things)
        limbs = self._hands_in(cropper, found, found.card_length if any_card else None)
        things = with_covers(things, [limb.arm for limb in limbs])
        height, width = cropper.picture.shape[:2]
        return Observation(
            time,
            (width, height),
            round(found.card_length, 1) if found.card_length and any_card else None,
            tuple(things),
            tuple(Arm(outline_of(limb.hand.corners), limb.edge, limb.confidence) for limb in limbs),
            tuple(outline_of(limb.arm.corners) for limb in limbs),
        )


def _mirrored(seen: Observation) -> Observation:
    """An observation of a flipped picture, in the places of the picture as it came."""

    def flip(outline: Outline) -> Outline:
        return tuple((round(seen.size[0] - x, 1), y) for x, y in outline)

    def other_side(arm: Arm) -> Arm:
        edge = "left" if arm.edge == "right" else "right" if arm.edge == "left" else arm.edge
        return Arm(flip(arm.hand), edge, arm.confidence)

    return replace(
        seen,
        things=tuple(
            replace(t, outline=flip(t.outline), extent=flip(t.extent)) for t in seen.things
        ),
        arms=tuple(map(other_side, seen.arms)),
        hidden=tuple(map(flip, seen.hidden)),
        mirrored=True,
    )
